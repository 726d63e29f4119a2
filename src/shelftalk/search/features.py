"""The words that tell some products apart, for an open question."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import log2
from statistics import fmean

import numpy as np

from shelftalk.catalog_db.criteria import HasWords
from shelftalk.catalog_db.profile import NEARLY_ALL, Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import BRAND, CATEGORY
from shelftalk.text.dictionary import is_english
from shelftalk.text.units import unit_named
from shelftalk.text.word_caches import word_cache
from shelftalk.text.words import fold, is_function_word, term, terms

COMMONEST = 0.7  # a word in more of the titles tells few apart
SEVERAL_MAKERS = 3
TOGETHER = 0.7  # of a word's uses; past this it is offered with its neighbour: "slim fit"


@lru_cache(maxsize=4)
def _asked_otherwise(profile: Profile) -> frozenset[str]:
    """Brands, kinds, colours and wearers have questions of their own."""
    names = [value.text for value in profile.facet(BRAND).values] + list(profile.kinds)
    names += [word for kind in profile.kinds.values() for word in kind.words]
    names += [value.leaf for value in profile.facet(CATEGORY).values if " " not in value.leaf]
    for concept in (profile.facet(role).concept for role in ("color", "gender")):
        names += [*concept.values, *concept.synonyms]
    return frozenset(words[0] for name in names if len(words := terms(name)) == 1)


@lru_cache(maxsize=8192)
def _words_in(title: str) -> tuple[dict[str, str], tuple[tuple[str, str], ...]]:
    """Its plain words, each with its term, and those of them that stand side by side."""
    split = (
        fold(title).replace(",", " , ").split() if not title.isupper() or len(title.split()) > 3 else []
    )  # a bare name
    plain = {word: own for word in split if (own := _plain_term(word))}
    return plain, tuple(dict.fromkeys(pair for pair in pairwise(split) if pair[0] in plain and pair[1] in plain))


@word_cache(50_000)
def _plain_term(word: str) -> str:
    return term(word) if word.isalpha() and len(word) > 2 and not (is_function_word(word) or unit_named(word)) else ""


def telling_features(titles: Sequence[str], profile: Profile, said: Container[str]) -> tuple[list[str], float]:
    """The commonest, and how many bits a typical word of these titles gives."""
    skipped, read = _asked_otherwise(profile), list(map(_words_in, titles))
    own = [[word for word, stem in plain.items() if stem not in skipped and stem not in said] for plain, _ in read]
    counts = Counter(chain.from_iterable(own))
    pairs = Counter([pair for _, near in read for pair in near if pair[0] in counts and pair[1] in counts]).most_common(
        40
    )
    rarity = {word: log2(len(titles) / count) for word, count in counts.items()}
    bits = fmean([sum(map(rarity.__getitem__, words)) / len(words) if words else 0 for words in own])
    features: list[str] = []
    for word, count in counts.most_common(20):
        usual = next((pair for pair, n in pairs if word in pair and n >= TOGETHER * count), (word,))
        is_new = not any(part in feature.split() for feature in features for part in usual)
        if 1 < count <= COMMONEST * len(titles) and is_new:
            features.append(" ".join(usual))
    return features, bits


def is_a_name(words: str, shelf: Shelf) -> bool:
    """Only one maker's titles have it, as with "Greta" or "Mint". Where one makes nearly all, it is no English."""
    profile, phrase = shelf.profile, terms(words)
    if any(phrase == terms(own) for pack in profile.packs for own in pack.features):
        return False
    brands = profile.facet(BRAND)
    largest = max((own.products for own in brands.values), default=0)
    if len(brands.values) < SEVERAL_MAKERS or largest > NEARLY_ALL * profile.products:
        return not all(map(is_english, words.split()))
    makers = shelf.arrays.values(brands)[shelf.arrays.meeting(HasWords((phrase,), "name"))]
    return len(makers) > 0 and makers[0] > 0 and bool(np.all(makers == makers[0]))
