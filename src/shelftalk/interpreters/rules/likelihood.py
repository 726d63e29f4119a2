"""What an amount can be a measure of, going by the figures that the catalog has."""

from dataclasses import replace
from math import exp, log

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    Amount,
    Name,
    Sense,
    Value,
    attribute_of,
)
from shelftalk.products import PRICE, Kind
from shelftalk.search.conditions import bare_op
from shelftalk.state.constraints import UPPER, Op
from shelftalk.text.units import Unit, spellings, unit_named

FOREIGN = "foreign money"


def as_measure_of(amount: Amount, facet: Facet, context: Context) -> Amount | Value | None:
    if facet.name == PRICE:
        return as_money(amount, context) if not amount.unit or amount.unit == "lb" else None
    if amount.currencies:
        return None
    unit = unit_named(amount.unit) if amount.unit else None
    if facet.kind is not Kind.NUMBER:
        sized = (facet.concept.personal or facet.attribute.option) and amount.op not in UPPER
        ends = filter(None, (amount.number, amount.upper))
        return Value(facet.name, tuple(f"{number.normalize():f}" for number in ends)) if sized and not unit else None
    if unit and unit.dimension != facet.dimension:
        unit = _abbreviated(unit, facet)
        if not unit:
            return None
    if not unit and amount.op in UPPER and likelihood(amount, facet) == 0 < is_price(amount, context):
        return None  # "long battery life under 900"
    return replace(amount, attribute=facet.name, unit=unit.symbol if unit else "")


def _abbreviated(unit: Unit, facet: Facet) -> Unit | None:
    """In "16g of RAM" the g is short for GB."""
    same = (u for u in spellings().values() if u.dimension == facet.dimension and len(u.symbol) == 2)
    return next((u for u in same if len(unit.symbol) == 1 and u.symbol[0].lower() == unit.symbol.lower()), None)


def as_money(amount: Amount, context: Context) -> Amount:
    currencies = ("GBP",) if amount.unit == "lb" else amount.currencies
    foreign = currencies and context.profile.currency not in currencies
    return replace(amount, attribute=FOREIGN if foreign else PRICE, unit="")


def facets_beside(sense: Sense | None, context: Context) -> list[Facet]:
    role = context.facet(attribute_of(sense)).role if isinstance(sense, Value | Name) else ""
    return [facet for facet in context.profile.roles.values() if role and role in facet.concept.beside]


def is_price(amount: Amount, context: Context) -> bool:
    lowest, highest = context.prices
    return bool(amount.step) or lowest / 2 <= (amount.upper or amount.number) <= highest * 10


def likeliest(amount: Amount, context: Context) -> Facet | None:
    """Among the attributes in this dimension, the one that most products have about this much of."""
    unit, profile = unit_named(amount.unit), context.profile
    same = profile.measuring.get(unit.dimension, []) if unit else []
    listed = [
        f
        for f in same
        if f.values and context.applies(f.name) and (f.role or f.attribute.products > 0.3 * profile.products)
    ]
    recent = next(
        (c.attribute for c in reversed(context.memory.ledger.in_force) if context.facet(c.attribute) in listed), ""
    )

    def score(facet: Facet) -> float:
        favoured = 20 if facet.name == context.memory.asked_about else 10 if facet.name == recent else 1
        return likelihood(amount, facet) * favoured * _selectivity(amount, facet) + 1e-9 * max(
            facet.magnitudes.values(), default=0
        )

    unlisted = [facet for facet in same if not facet.values and facet.concept.unit]
    return max(listed, key=score, default=unlisted[0] if len(unlisted) == 1 == len(same) else None)


def _selectivity(amount: Amount, facet: Facet) -> float:
    """Nobody asks for a minimum that nearly every product meets, so a bare "64 GB" is RAM and not storage."""
    unit = unit_named(amount.unit)
    said = float(amount.number) * (unit.factor if unit else 1)
    below = sum(value.products for value in facet.values if (value.number or 0) < said)
    return 0.02 + below / facet.attribute.products if bare_op(facet) is Op.AT_LEAST else 1


def likelihood(amount: Amount, facet: Facet) -> float:
    """How many products have about this much; zero when the amount is far outside what any has."""
    unit = (unit_named(amount.unit) if amount.unit else None) or facet.unit
    said = float(amount.number) * (unit.factor if unit else 1)
    gaps = [(abs(log(v.number / said)), v.products) for v in facet.values if v.number and v.number > 0 and said > 0]
    reach = 0.004 if facet.role == "year" else 1.1
    return sum(products * exp(-4 * gap) for gap, products in gaps if gap <= reach)
