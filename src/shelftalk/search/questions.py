"""Chooses the one question whose answer should narrow the candidates most."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from math import log2

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.shelf import Offer, Shelf
from shelftalk.money import from_stored
from shelftalk.products import CATEGORY, PRICE, USE_CASE, Kind, Value

SAMPLE = 300
OPTIONS = 4
WORTH_ASKING = 0.3
PURPOSE_WORTH = 2.2  # a purpose only ranks, so it has no bits to count; this puts it just before the budget
UNDESCRIBED = 0.2  # how answerable an attribute is taken to be when no pack says


@dataclass(frozen=True)
class Topic:
    """What to ask about, and the likeliest answers: values, amounts of money or purposes."""

    facet: Facet
    answers: list[Value] | list[Decimal] | list[str]
    worth: float


def choose_topic(offers: list[Offer], closed: Container[str], shelf: Shelf) -> Topic | None:
    """`closed` are the attributes that are settled, or were asked about before."""
    sample = offers[:: 1 + len(offers) // SAMPLE]
    topics = [topic for topic in _topics(sample, closed, shelf) if topic.worth >= WORTH_ASKING and topic.answers]
    return max(topics, key=lambda topic: topic.worth, default=None)


def _topics(offers: list[Offer], closed: Container[str], shelf: Shelf) -> Iterator[Topic]:
    profile = shelf.profile
    if USE_CASE not in closed:
        yield _purposes(offers, shelf)
    if PRICE not in closed:
        yield _budgets(offers, profile.facet(PRICE))
    for facet in profile.facets.values():
        few_plain_values = not facet.role and facet.kind is Kind.TEXT and len(facet.values) <= 12
        common = facet.attribute.products >= 0.2 * profile.products
        answerable = facet.concept.ask or (UNDESCRIBED if few_plain_values and common else 0)
        if (
            answerable
            and facet.values
            and facet.name not in closed
            and not (profile.sole_kind and facet.name == CATEGORY)
        ):
            yield _values(offers, facet, answerable, shelf)


def _values(offers: list[Offer], facet: Facet, answerable: float, shelf: Shelf) -> Topic:
    column = shelf.column(facet)
    counts = Counter(column[offer.variant] for offer in offers if offer.variant in column)
    known = counts.total()
    # An answer leaves out every product that lacks the attribute, so a patchy one is a poor question.
    bits = -sum(n / known * log2(n / known) for n in counts.values())
    worth = answerable * min(bits, log2(OPTIONS)) * (known / len(offers)) ** 3
    common = [facet.by_key[key] for key, _ in counts.most_common(OPTIONS + 2 * facet.attribute.option)]
    if facet.kind is not Kind.TEXT:
        common = [value for value in common if value.number is not None]
    return Topic(facet, sorted(common, key=lambda value: (value.number or 0, facet.place_of(value.text))), worth)


def _budgets(offers: list[Offer], facet: Facet) -> Topic:
    prices = sorted(offer.price for offer in offers)
    quartiles = (from_stored(prices[len(prices) * n // 4]) for n in (1, 2, 3))
    budgets = sorted({_rounded_up(price) for price in quartiles if price})
    return Topic(facet, budgets, facet.concept.ask * log2(len(budgets) or 1))


def _rounded_up(price: Decimal) -> Decimal:
    step = Decimal(10) ** price.adjusted() / (2 if price.as_tuple().digits[0] < 3 else 1)
    return (price / step).to_integral_value(ROUND_CEILING) * step


def _purposes(offers: list[Offer], shelf: Shelf) -> Topic:
    """The purposes on offer that would tell these products apart."""
    profile = shelf.profile

    def has_data(attribute: str) -> bool:
        column = shelf.column(profile.facet(attribute))
        return sum(offer.variant in column for offer in offers) >= 0.8 * len(offers)

    offered = [
        name for name, p in profile.purposes.items() if p.offered and any(has_data(w.attribute) for w in p.wants)
    ]
    return Topic(profile.facet(USE_CASE), offered, PURPOSE_WORTH)
