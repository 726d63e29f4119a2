"""The words that tell some products apart, for an open question."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log2
from statistics import fmean

from shelftalk.catalog_db.profile import Profile
from shelftalk.knowledge.units import unit_named
from shelftalk.knowledge.words import fold, is_function_word, term, terms
from shelftalk.products import BRAND, CATEGORY

COMMONEST = 0.7  # a word in more of the titles tells few apart
TOGETHER = 0.7  # of a word's uses; past this it is offered with its neighbour: "slim fit"


@lru_cache(maxsize=4)
def _asked_otherwise(profile: Profile) -> frozenset[str]:
    """Brands, kinds, colours and wearers have questions of their own."""
    names = [value.text for value in profile.facet(BRAND).values] + list(profile.kinds)
    names += [value.leaf for value in profile.facet(CATEGORY).values if " " not in value.leaf]
    for concept in (profile.facet(role).concept for role in ("color", "gender")):
        names += [*concept.values, *concept.synonyms]
    return frozenset(words[0] for name in names if len(words := terms(name)) == 1)


def telling_features(titles: Sequence[str], profile: Profile, said: Container[str]) -> tuple[list[str], float]:
    """The commonest, and how many bits a typical word of these titles gives."""
    skipped = _asked_otherwise(profile)

    def tells(word: str) -> bool:
        plain = word.isalpha() and len(word) > 2 and not is_function_word(word) and not unit_named(word)
        return plain and term(word) not in skipped and term(word) not in said

    split = [fold(title).replace(",", " , ").split() for title in titles]
    own = [list(dict.fromkeys(filter(tells, words))) for words in split]
    counts = Counter(word for words in own for word in words)
    pairs = Counter(pair for words in split for pair in dict.fromkeys(pairwise(words)) if all(map(counts.get, pair)))
    bits = fmean(fmean(log2(len(titles) / counts[word]) for word in words) if words else 0 for words in own)
    features: list[str] = []
    for word, count in counts.most_common(20):
        usual = next((pair for pair, n in pairs.most_common(40) if word in pair and n >= TOGETHER * count), (word,))
        is_new = not any(part in feature.split() for feature in features for part in usual)
        if 1 < count <= COMMONEST * len(titles) and is_new:
            features.append(" ".join(usual))
    return features, bits
