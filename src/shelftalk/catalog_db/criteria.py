"""The conditions that SQL can apply to a variant."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import assert_never

from sqlalchemy import BindParameter, ColumnElement, and_, bindparam, false, not_, or_, select, true

from shelftalk.catalog_db.tables import FACTS, VALUES, VARIANTS
from shelftalk.catalog_db.text_index import Field, TextIndex
from shelftalk.knowledge.words import Terms
from shelftalk.money import LARGEST, to_stored


@dataclass(frozen=True)
class PriceBetween:
    low: Decimal = Decimal(0)
    high: Decimal = LARGEST


@dataclass(frozen=True)
class NumberBetween:
    attribute_key: int
    low: float
    high: float


@dataclass(frozen=True)
class HasValue:
    value_keys: frozenset[int]


@dataclass(frozen=True)
class HasWords:
    phrases: tuple[Terms, ...]
    field: Field = "any"


@dataclass(frozen=True)
class Among:
    product_keys: frozenset[int]


@dataclass(frozen=True)
class AnyOf:
    criteria: tuple[Criterion, ...]


@dataclass(frozen=True)
class AllOf:
    criteria: tuple[Criterion, ...]


@dataclass(frozen=True)
class Not:
    criterion: Criterion


Criterion = PriceBetween | NumberBetween | HasValue | HasWords | Among | AnyOf | AllOf | Not

IN_STOCK = and_(VARIANTS.c.available, or_(VARIANTS.c.stock.is_(None), VARIANTS.c.stock > 0))


def as_sql(criterion: Criterion, index: TextIndex) -> ColumnElement[bool]:
    match criterion:
        case PriceBetween(low, high):
            return and_(VARIANTS.c.price.between(to_stored(low), to_stored(high)), not_(VARIANTS.c.on_request))
        case NumberBetween(attribute_key, least, most):
            values = select(VALUES.c.key).where(
                VALUES.c.attribute_key == attribute_key, VALUES.c.number.between(least, most)
            )
            return _with_fact(FACTS.c.value_key.in_(values))
        case HasValue(value_keys):
            return _with_fact(FACTS.c.value_key.in_(written_out(value_keys))) if value_keys else false()
        case Among(product_keys):
            return VARIANTS.c.product_key.in_(written_out(product_keys)) if product_keys else false()
        case HasWords(phrases, field):
            return VARIANTS.c.product_key.in_(index.containing(phrases, field))
        case AnyOf(criteria):
            return or_(false(), *(as_sql(part, index) for part in criteria))
        case AllOf(criteria):
            return and_(true(), *(as_sql(part, index) for part in criteria))
        case Not(inner):
            return not_(as_sql(inner, index))
        case _:
            assert_never(criterion)


def _with_fact(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return VARIANTS.c.key.in_(select(FACTS.c.variant_key).where(condition))


def written_out(keys: Iterable[int]) -> BindParameter[int]:
    """There can be more of these integers than a statement may have parameters."""
    return bindparam(None, sorted(keys), expanding=True, literal_execute=True)
