"""Matches a shopper's name for a product, typos and all, against some products or the whole catalog."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA

from shelftalk.catalog_db.criteria import AllOf, HasWords
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.rules.context import Context
from shelftalk.products import BRAND, CATEGORY
from shelftalk.text.words import Terms, is_function_word, terms

CONSIDERED = 60


@lru_cache(maxsize=4)
def _option_words(profile: Profile) -> frozenset[str]:
    options = [facet for facet in profile.facets.values() if facet.attribute.option]
    concepts = [facet.concept for facet in options]
    phrases = [text for own in concepts for text in (*own.words, *own.values, *own.modifiers, *own.synonyms)]
    phrases += [text for own in concepts for others in own.synonyms.values() for text in others]
    phrases += [text for facet in options for text in (facet.name, *(value.text for value in facet.values))]
    return frozenset(word for phrase in phrases for word in terms(phrase))


def is_an_option(word: str, profile: Profile) -> bool:
    """Whether it can be part of a size, a colour or another choice among variants."""
    return word in _option_words(profile) or (word[0].isdigit() and bool(_option_words(profile)))


def are_options(words: Terms, profile: Profile) -> bool:
    """Whether they say nothing but a choice among variants."""
    telling = [word for word in words if not is_function_word(word) and word not in ("instead", "size")]
    return bool(telling) and all(is_an_option(word, profile) for word in telling)


def _is_among(word: str, others: set[str]) -> bool:
    if word in others or len(word) < 3 or not word.isalpha():
        return word in others
    if len(word) == 3:  # so short a word is only forgiven a doubled letter: "mit"
        return word + word[-1] in others
    allowed = 1 if len(word) < 8 else 2
    return any(other[0] == word[0] and OSA.distance(word, other, score_cutoff=allowed) <= allowed for other in others)


def _name_words(item: Item, profile: Profile) -> set[str]:
    leaf, brand = item.facts.get(CATEGORY, "").rpartition(">")[2], item.product.brand
    makers = [name for name, own in profile.brands.items() if brand in own.labels]
    same = [word for spelling in profile.facet(CATEGORY).spellings(leaf) for word in spelling]
    return {*terms(" ".join((item.product.title, brand, leaf, *makers, profile.sole_kind))), *same}


def best_named(words: Terms, items: Sequence[Item], profile: Profile) -> tuple[list[Item], Terms]:
    """The items that these words fit best, and the words that are not in their names.

    Each word must be in the name, describe the variant, or be a possible option, and not all may be the last.
    """
    scored = []
    for item in items:
        name = _name_words(item, profile)
        rest = tuple(word for word in words if not _is_among(word, name))
        facts = {word for key, text in item.facts.items() for word in _fact_words(key, text, profile)} if rest else ()
        unmet = [word for word in rest if word not in facts and not _is_its_price(word, item)]
        if len(unmet) < len(words) and all(is_an_option(word, profile) for word in unmet):
            title = {word for word in terms(item.product.title) if not is_function_word(word)}
            whole = all(_is_among(word, set(words)) for word in title - set(terms(item.product.brand)))
            forgiven = len(set(words) - name - set(rest))
            scored.append(((len(unmet), len(rest) == len(words), forgiven, not whole), item, rest))
    best = min((score for score, _, _ in scored), default=None)
    winners = [(item, rest) for score, item, rest in scored if score == best]
    return [item for item, _ in winners], winners[0][1] if winners else ()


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
    arrays, profile = context.shelf.arrays, context.profile
    known = [word for word in words[:12] if word in profile.words]
    titled = np.sum([arrays.meeting(HasWords(((word,),), "name")) for word in known], axis=0) if known else np.zeros(1)
    if not titled.any():
        return [], (), 0
    variants = np.flatnonzero(titled == titled.max())
    relevance = np.sum([arrays.bm25((word,))[variants] for word in known], axis=0)
    variants = variants[np.lexsort((-relevance, ~arrays.in_stock[variants]))]
    firsts = variants[np.sort(np.unique(arrays.product[variants], return_index=True)[1])]
    items = context.shelf.items(firsts[:CONSIDERED].tolist())
    found, rest = best_named(words, items, profile)
    # Each product is judged here by one variant, whose options must not count for it.
    if name := tuple(word for word in words if not (word in rest and is_an_option(word, profile))):
        found = best_named(name, items, profile)[0] if found else []
    return found, rest, len(firsts) if len(found) == CONSIDERED else len(found)
