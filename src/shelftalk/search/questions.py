"""Chooses the one question whose answer should narrow the candidates most."""

from collections import Counter
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal
from functools import cache
from itertools import islice
from math import log2

import numpy as np

from shelftalk.catalog_db.arrays import Ints
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import from_stored
from shelftalk.products import CATEGORY, FEATURE, PRICE, USE_CASE, Kind, Value
from shelftalk.search.features import is_a_name, telling_features
from shelftalk.search.narrowing import Candidates, budgets_to_offer, in_order, merged, values_to_offer
from shelftalk.text.words import terms

SAMPLE = 300
TITLES = 80
OPTIONS = 4
WORTH_ASKING = 0.3
UNDESCRIBED = 0.2  # how answerable an attribute is taken to be when no pack says
PERSONAL_BITS = 2  # a size or a wearer is asked so that the product suits, and finer answers add nothing to that


@dataclass(frozen=True)
class Topic:
    """What to ask about, and the likeliest answers: values, amounts of money, purposes or words."""

    facet: Facet
    answers: list[Value] | list[Decimal] | list[str]
    worth: float  # the bits that an answer is expected to give, times how answerable it is


def choose_topic(
    variants: Ints, candidates: Candidates, closed: Container[str], shelf: Shelf, said: Container[str] = ()
) -> Topic | None:
    """`closed` are the attributes that are settled, or were asked about before. `said` are the shopper's words."""
    sample = variants[:: 1 + len(variants) // SAMPLE]
    topics = [own for own in _topics(sample, closed, shelf, said) if own.worth >= WORTH_ASKING]
    ranked = sorted(topics, key=lambda topic: -topic.worth)
    return next(filter(None, (_with_what_to_offer(own, candidates, shelf, said) for own in ranked)), None)


def _with_what_to_offer(topic: Topic, candidates: Candidates, shelf: Shelf, said: Container[str]) -> Topic | None:
    """A purpose or a feature only ranks. Any other answer filters, and one alone is no choice."""
    facet = topic.facet
    if facet.name == USE_CASE:
        return topic
    if facet.name == FEATURE:
        features = list(islice((own for own in map(str, topic.answers) if not is_a_name(own, shelf)), OPTIONS))
        return replace(topic, answers=features) if features else None
    if facet.name == PRICE:
        budgets = budgets_to_offer([own for own in topic.answers if isinstance(own, Decimal)], candidates, shelf)
        return replace(topic, answers=budgets) if len(budgets) > 1 else None
    known = [own for own in topic.answers if isinstance(own, Value)]
    if facet.name == CATEGORY:  # a shop may file its products under their brands
        known = [own for own in known if not all(word in said for word in terms(own.leaf))]
    offered = values_to_offer(facet, known, candidates, shelf)
    values = list(islice(offered, OPTIONS + 2 * facet.attribute.option))
    return replace(topic, answers=in_order(values, facet)) if len(values) > 1 else None


def _topics(variants: Ints, closed: Container[str], shelf: Shelf, said: Container[str]) -> Iterator[Topic]:
    if USE_CASE not in closed or FEATURE not in closed:
        yield from _open_topics(variants, closed, shelf, said)
    if PRICE not in closed:
        yield _budgets(variants, shelf)
    for facet, answerable in shelf.edition.summaries.fetch("askable", lambda: tuple(_askable(shelf.profile))):
        if facet.name not in closed:
            yield _values(variants, facet, answerable, shelf)


def _askable(profile: Profile) -> Iterator[tuple[Facet, float]]:
    """The few of a catalog's attributes that shoppers can answer on, and how readily."""
    for facet in profile.facets.values():
        few_plain_values = not facet.role and facet.kind is Kind.TEXT and len(facet.values) <= 12
        common = facet.attribute.products >= 0.2 * profile.products
        answerable = facet.concept.ask or (UNDESCRIBED if few_plain_values and common else 0)
        is_given = profile.sole_kind and facet.name == CATEGORY
        is_misread = facet.kind is Kind.BOOLEAN and facet.concept.values  # a printer's "Colour: yes"
        if answerable and facet.values and not (is_given or is_misread):
            yield facet, answerable


def _values(variants: Ints, facet: Facet, answerable: float, shelf: Shelf) -> Topic:
    keys = shelf.arrays.values(facet)[variants]
    counts = Counter(keys[keys > 0].tolist())
    counts = merged(counts, facet) if facet.concept.personal else counts
    known, bits = counts.total(), _bits(counts.values())
    bits = min(bits, PERSONAL_BITS) if facet.concept.personal or facet.kind is not Kind.TEXT else bits
    # An answer leaves out every product that lacks the attribute, so a patchy one is a poor question.
    worth = answerable * bits * (known / len(variants)) ** 3
    values = (facet.by_key[key] for key, _ in counts.most_common())
    single = [value for value in values if not (facet.attribute.derived and "," in value.leaf)]
    return Topic(facet, [value for value in single if facet.kind is Kind.TEXT or value.number is not None], worth)


def _bits(counts: Collection[int]) -> float:
    total = sum(counts)
    return -sum(n / total * log2(n / total) for n in counts)


def _budgets(variants: Ints, shelf: Shelf) -> Topic:
    facet, prices = shelf.profile.facet(PRICE), np.sort(shelf.arrays.price[variants])
    quartiles = (from_stored(int(prices[len(prices) * n // 4])) for n in (1, 2, 3))
    budgets = sorted({_rounded_up(price) for price in quartiles if price})
    # A budget places a shopper within about a factor of two, so it says little where prices are close.
    bands = Counter(np.log2(np.maximum(prices, 1) / max(prices[len(prices) // 2], 1)).round().tolist())
    return Topic(facet, budgets, facet.concept.ask * _bits(bands.values()) * (len(budgets) > 1))


def _rounded_up(price: Decimal) -> Decimal:
    step = Decimal(10) ** price.adjusted() / (2 if price.as_tuple().digits[0] < 3 else 1)
    return (price / step).to_integral_value(ROUND_CEILING) * step


def _open_topics(variants: Ints, closed: Container[str], shelf: Shelf, said: Container[str]) -> Iterator[Topic]:
    """An open answer is worth about what a word of a title is.

    Where a pack's purposes apply, products differ by specifications, and a use is easier to name than a feature.
    """
    profile = shelf.profile
    products = shelf.arrays.product[variants[:: 1 + len(variants) // TITLES]]
    features, bits = telling_features(list(shelf.texts("title", set(products.tolist())).values()), profile, said)

    @cache
    def has_data(attribute: str) -> bool:
        return bool(np.count_nonzero(shelf.arrays.values(profile.facet(attribute))[variants]) >= 0.8 * len(variants))

    offered = {name: own.wants for name, own in profile.purposes.items() if own.offered and own.wants}
    purposes = [name for name, wants in offered.items() if 2 * sum(has_data(w.attribute) for w in wants) >= len(wants)]
    use, feature = profile.facet(USE_CASE), profile.facet(FEATURE)
    if purposes and USE_CASE not in closed:
        yield Topic(use, purposes, use.concept.ask * log2(len(purposes)))
    if FEATURE not in closed:
        yield Topic(feature, features, feature.concept.ask * bits / (4 if purposes else 1))
