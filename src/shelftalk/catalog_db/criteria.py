"""The conditions that a variant can be held to. `Arrays.meeting` applies them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import BindParameter, Select, and_, bindparam, or_, select

from shelftalk.catalog_db.tables import FACTS, VALUES, VARIANTS
from shelftalk.catalog_db.text_index import Field
from shelftalk.money import LARGEST
from shelftalk.text.words import Terms


@dataclass(frozen=True)
class PriceBetween:
    low: Decimal = Decimal(0)
    high: Decimal = LARGEST


@dataclass(frozen=True)
class Reduced:
    """Its price is below a former one."""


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


Criterion = PriceBetween | Reduced | NumberBetween | HasValue | HasWords | Among | AnyOf | AllOf | Not

IN_STOCK = and_(VARIANTS.c.available, or_(VARIANTS.c.stock.is_(None), VARIANTS.c.stock > 0))


def variants_with(criterion: HasValue | NumberBetween) -> Select[Any]:
    if isinstance(criterion, HasValue):
        return select(FACTS.c.variant_key).where(FACTS.c.value_key.in_(written_out(criterion.value_keys)))
    in_range = VALUES.c.attribute_key == criterion.attribute_key, VALUES.c.number.between(criterion.low, criterion.high)
    return select(FACTS.c.variant_key).where(FACTS.c.value_key.in_(select(VALUES.c.key).where(*in_range)))


def written_out(keys: Iterable[int]) -> BindParameter[int]:
    """There can be more of these integers than a statement may have parameters."""
    return bindparam(None, sorted(keys), expanding=True, literal_execute=True)
