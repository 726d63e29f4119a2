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
        return as_money(amount, context) if amount.unit in ("", "lb") else None
    if amount.currencies:
        return None
    if unit := unit_of(amount):
        return _in_its_unit(amount, unit, facet)
    if facet.kind is not Kind.NUMBER:
        return _as_a_size(amount, facet)
    if amount.op in UPPER and not likelihood(amount, facet) and is_price(amount, context):
        return None  # "long battery life under 900"
    return replace(amount, attribute=facet.name, unit="")


def unit_of(amount: Amount) -> Unit | None:
    return unit_named(amount.unit) if amount.unit else None


def _in_its_unit(amount: Amount, said: Unit, facet: Facet) -> Amount | None:
    unit = said if said.dimension == facet.dimension else _abbreviated(said, facet)
    return replace(amount, attribute=facet.name, unit=unit.symbol) if unit and facet.kind is Kind.NUMBER else None


def _as_a_size(amount: Amount, facet: Facet) -> Value | None:
    if not (facet.concept.personal or facet.attribute.option) or amount.op in UPPER:
        return None
    ends = filter(None, (amount.number, amount.upper))
    return Value(facet.name, tuple(f"{number.normalize():f}" for number in ends))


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
    unit = unit_of(amount)
    same = context.profile.measuring.get(unit.dimension, []) if unit else []
    if listed := [facet for facet in same if _is_well_listed(facet, context)]:
        favour = {_last_set(listed, context): 10, context.memory.asked_about: 20}
        return max(listed, key=lambda facet: _score(amount, facet, favour.get(facet.name, 1)))
    is_the_only_one = len(same) == 1 and not same[0].values and same[0].concept.unit
    return same[0] if is_the_only_one else None


def _is_well_listed(facet: Facet, context: Context) -> bool:
    is_common = bool(facet.role) or facet.attribute.products > 0.3 * context.profile.products
    return bool(facet.values) and context.applies(facet.name) and is_common


def _last_set(facets: list[Facet], context: Context) -> str:
    attributes = (constraint.attribute for constraint in reversed(context.memory.ledger.in_force))
    return next((name for name in attributes if context.facet(name) in facets), "")


def _score(amount: Amount, facet: Facet, favour: int) -> float:
    tie_break = 1e-9 * max(facet.magnitudes.values(), default=0)
    return likelihood(amount, facet) * favour * _selectivity(amount, facet) + tie_break


def _selectivity(amount: Amount, facet: Facet) -> float:
    """Nobody asks for a minimum that nearly every product meets, so a bare "64 GB" is RAM and not storage."""
    unit = unit_named(amount.unit)
    said = float(amount.number) * (unit.factor if unit else 1)
    below = sum(value.products for value in facet.values if (value.number or 0) < said)
    return 0.02 + below / facet.attribute.products if bare_op(facet) is Op.AT_LEAST else 1


def likelihood(amount: Amount, facet: Facet) -> float:
    """How many products have about this much; zero when the amount is far outside what any has."""
    unit = unit_of(amount) or facet.unit
    said = float(amount.number) * (unit.factor if unit else 1)
    gaps = [(abs(log(v.number / said)), v.products) for v in facet.values if v.number and v.number > 0 and said > 0]
    reach = 0.004 if facet.role == "year" else 1.1
    return sum(products * exp(-4 * gap) for gap, products in gaps if gap <= reach)
