"""Matches a shopper's name for a product, typos and all, against some products or the whole catalog."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from shelftalk.catalog_db.criteria import AllOf, HasWords
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.rules.context import Context
from shelftalk.products import BRAND, CATEGORY
from shelftalk.text.words import Terms, is_function_word, terms

CONSIDERED = 60


@lru_cache(maxsize=4)
def _option_words(profile: Profile) -> frozenset[str]:
    options = (facet for facet in profile.facets.values() if facet.attribute.option)
    return frozenset(word for facet in options for phrase in _phrases_of(facet) for word in terms(phrase))


def _phrases_of(facet: Facet) -> Iterator[str]:
    concept = facet.concept
    yield from (facet.name, *concept.words, *concept.values, *concept.modifiers)
    for name, others in concept.synonyms.items():
        yield from (name, *others)
    yield from (value.text for value in facet.values)


def is_an_option(word: str, profile: Profile) -> bool:
    """Whether it can be part of a size, a colour or another choice among variants."""
    return word in _option_words(profile) or (word[0].isdigit() and bool(_option_words(profile)))


def are_options(words: Terms, profile: Profile) -> bool:
    """Whether they say nothing but a choice among variants."""
    telling = [word for word in words if not is_function_word(word) and word not in ("instead", "size")]
    return bool(telling) and all(is_an_option(word, profile) for word in telling)


def _is_among(word: str, others: Set[str]) -> bool:
    if word in others or len(word) < 3 or not word.isalpha():
        return word in others
    if len(word) == 3:  # so short a word is only forgiven a doubled letter: "mit"
        return word + word[-1] in others
    allowed = 1 if len(word) < 8 else 2
    return any(other[0] == word[0] and OSA.distance(word, other, score_cutoff=allowed) <= allowed for other in others)


def _name_words(item: Item, profile: Profile) -> frozenset[str]:
    return _words_for(item.product.title, item.product.brand, item.facts.get(CATEGORY, ""), profile)


@lru_cache(maxsize=4 * CONSIDERED)  # one message may try many names on the same products
def _words_for(title: str, brand: str, category: str, profile: Profile) -> frozenset[str]:
    leaf = category.rpartition(">")[2]
    makers = [name for name, maker in profile.brands.items() if brand in maker.labels]
    same = [word for spelling in profile.facet(CATEGORY).spellings(leaf) for word in spelling]
    return frozenset((*terms(" ".join((title, brand, leaf, *makers, profile.sole_kind))), *same))


def best_named(words: Terms, items: Sequence[Item], profile: Profile) -> tuple[list[Item], Terms]:
    """The items that these words fit best, and the words that are not in their names.

    Each word must be in the name, describe the variant, or be a possible option, and not all may be the last.
    """
    fits = [fit for item in items if (fit := _fit(words, item, profile))]
    best = min((fit.faults for fit in fits), default=None)
    winners = [fit for fit in fits if fit.faults == best]
    return [fit.item for fit in winners], winners[0].rest if winners else ()


class _Fit(NamedTuple):
    item: Item
    rest: Terms  # the words that are not in its name
    faults: tuple[int, ...]  # the gravest kind first


def _fit(words: Terms, item: Item, profile: Profile) -> _Fit | None:
    name = _name_words(item, profile)
    rest = tuple(word for word in words if not _is_among(word, name))
    unmet = _not_describing(rest, item, profile) if rest else []
    if len(unmet) == len(words) or not all(is_an_option(word, profile) for word in unmet):
        return None
    is_unnamed, typos = len(rest) == len(words), len(set(words) - name - set(rest))
    return _Fit(item, rest, (len(unmet), is_unnamed, typos, not _is_its_whole_title(words, item)))


def _not_describing(words: Terms, item: Item, profile: Profile) -> list[str]:
    facts = {word for name, text in item.facts.items() for word in _fact_words(name, text, profile)}
    return [word for word in words if word not in facts and not _is_its_price(word, item)]


def _is_its_whole_title(words: Terms, item: Item) -> bool:
    title, said = set(terms(item.product.title)) - set(terms(item.product.brand)), set(words)
    return all(is_function_word(word) or _is_among(word, said) for word in title)


def _is_its_price(word: str, item: Item) -> bool:
    """ "The 285 one". A small whole number is more likely a size."""
    return word == f"{item.variant.price:.2f}" or (
        word.isdecimal() and len(word) > 2 and abs(int(word[:12]) - item.variant.price) < 1
    )


def is_anothers_name(words: Terms, item: Item, context: Context) -> bool:
    """Whether they fit this product only as typos, and are in some other's title just as they are."""
    if set(words) <= _name_words(item, context.profile) or not set(words) <= context.profile.words.keys():
        return False
    return context.shelf.has(AllOf(tuple(HasWords(((word,),), "name") for word in words)))


def _fact_words(name: str, text: str, profile: Profile) -> Terms:
    facet = profile.facet(name)
    if not (facet.attribute.option or facet.concept.headline or facet.concept.ask or name == BRAND):
        return ()
    same = (word for spelling in facet.spellings(text) for word in spelling) if facet.attribute.option else ()
    return (*terms(text), *same, *terms(facet.label), *terms(facet.attribute.unit))


def in_catalog(words: Terms, context: Context) -> tuple[list[Item], Terms, int]:
    """The products with this name, those in stock first; the words left over; and how many such products there are."""
    profile = context.profile
    keys = _with_most_of([word for word in words[:12] if word in profile.words], context)
    items = context.shelf.items(keys[:CONSIDERED].tolist())
    found, rest = best_named(words, items, profile)
    # Each product is judged here by one variant, whose options must not count for it.
    name = tuple(word for word in words if not (word in rest and is_an_option(word, profile)))
    if found and name:
        found = best_named(name, items, profile)[0]
    return found, rest, len(keys) if len(found) == CONSIDERED else len(found)


def _with_most_of(words: list[str], context: Context) -> NDArray[np.intp]:
    """One variant of each product that has the most of these words in its title, the likeliest first."""
    arrays = context.shelf.arrays
    titled = np.sum([arrays.meeting(HasWords(((word,),), "name")) for word in words], axis=0)
    if not titled.any():
        return np.zeros(0, np.intp)
    variants = np.flatnonzero(titled == titled.max())
    relevance = np.sum([arrays.bm25((word,))[variants] for word in words], axis=0)
    variants = variants[np.lexsort((-relevance, ~arrays.in_stock[variants]))]
    return variants[np.sort(np.unique(arrays.product[variants], return_index=True)[1])]
