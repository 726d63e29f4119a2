"""Which of a product's variants some words choose: "medium", "the black one in XL"."""

from collections.abc import Sequence

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.text.units import unit_named
from shelftalk.text.words import Terms, contains, fold, is_function_word, terms
from shelftalk.tools.options import Selection

LONGEST_VALUE = 5  # words


def selection_named(text: str, variants: Sequence[Item]) -> Selection | None:
    """When it is just some of the product's values, as the store spells them and between commas."""
    options = {pair for item in variants for pair in item.variant.options.items()}
    chosen: dict[str, set[str]] = {}
    for part in filter(None, (fold(part).strip() for part in text.split(","))):
        meant = [(name, value) for name, value in options if fold(value) == part]
        if len(meant) != 1 or meant[0][0] in chosen:
            return None
        chosen[meant[0][0]] = {meant[0][1]}
    return Selection(chosen, words=text) if chosen else None


def selection_in(words: Terms, variants: Sequence[Item], profile: Profile) -> Selection:
    """For each option that the words speak of, the values that they allow; and the words that fit no value."""
    values = _values_by_option(variants)
    facets = list(map(profile.facet, values))
    chosen: dict[str, set[str]] = {}
    unread, at = [], 0
    while at < len(words):
        if found := _longest(words[at : at + LONGEST_VALUE], values, facets):
            length, name, meant = found
            chosen[name] = chosen.get(name, meant) & meant or meant
        else:
            length = max(1, _known_elsewhere(words[at:], facets))  # "extra large" is not "large"
            if length > 1 or not _is_idle(words[at], facets):
                unread.append(" ".join(words[at : at + length]))
        at += length
    return Selection(chosen, tuple(unread), " ".join(words))


def _values_by_option(variants: Sequence[Item]) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {}
    for item in variants:
        for name, text in item.variant.options.items():
            values.setdefault(name, set()).add(text)
    return values


def _is_idle(word: str, facets: list[Facet]) -> bool:
    labels = (text for facet in facets for text in (facet.name, *facet.concept.words))
    return is_function_word(word) or any(word in terms(label) for label in labels)


def _longest(words: Terms, values: dict[str, set[str]], facets: list[Facet]) -> tuple[int, str, set[str]] | None:
    """A value that is spelled just so beats one that only has the word: Black, over Black/White."""
    for length in range(len(words), 0, -1):
        phrase = " ".join(words[:length])
        if is_function_word(phrase) or _known_elsewhere(words, facets) > length:
            continue
        for exact in (True, False):
            for facet in facets:
                if meant := {text for text in values[facet.name] if _means(phrase, text, facet, exact=exact)}:
                    return length, facet.name, meant
    return None


def _means(phrase: str, text: str, facet: Facet, *, exact: bool) -> bool:
    if exact:
        return (
            terms(facet.canonical(phrase)) == terms(facet.canonical(text))
            or phrase == "".join(terms(text))
            or (phrase[0].isdigit() and terms(text)[:1] == (phrase,) and bool(unit_named(terms(text)[-1])))
        )
    if facet.concept.whole:
        return text in {facet.by_key[key].text for key in facet.matching(phrase)}
    return any(contains(terms(text), spelling) for spelling in facet.spellings(phrase))


def _known_elsewhere(words: Terms, facets: list[Facet]) -> int:
    """The length of the longest name for a value that starts these words, whether or not this product has it."""
    spellings = (terms(text) for facet in facets for others in facet.concept.synonyms.values() for text in others)
    return max((len(spelling) for spelling in spellings if words[: len(spelling)] == spelling), default=0)
