"""One thing that a shopper wants."""

from __future__ import annotations

from decimal import Decimal
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from shelftalk.money import LARGEST, Exact
from shelftalk.products import PRICE
from shelftalk.text.units import unit_named
from shelftalk.text.words import terms

AROUND_PRICE = Decimal("0.1")
YES, NO = "yes", "no"


class Op(StrEnum):
    IS = "is"  # one of `values`, or the neighbourhood of `amount`; with neither, it has the attribute at all
    IS_NOT = "is_not"
    AT_MOST = "at_most"
    AT_LEAST = "at_least"  # of an amount, or of a ranked value: "RTX 4070 or better"
    BELOW = "below"
    ABOVE = "above"
    AROUND = "around"
    LOW = "low"  # a leaning: "light"
    HIGH = "high"
    LOWEST = "lowest"  # a sort order: "the lightest"
    HIGHEST = "highest"


Part = Literal["", "floor", "ceiling", "leaning"]  # some of what is wanted of one attribute
UPPER = (Op.AT_MOST, Op.BELOW)
LOWER = (Op.AT_LEAST, Op.ABOVE)
LEANINGS = (Op.LOW, Op.HIGH)
SORTS = (Op.LOWEST, Op.HIGHEST)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Constraint(Frozen):
    attribute: str
    op: Op = Op.IS
    values: tuple[str, ...] = ()
    amount: Exact | None = Field(default=None, ge=0, lt=LARGEST)
    unit: str = ""  # the shopper's own; empty for money, and for the unit that the catalog uses
    hard: bool = True
    product: str = ""  # the id of the product that `values` names, for a relation to one
    also: tuple[str, ...] = ()  # more names for an excluded ingredient
    is_an_allergy: bool = False

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.op in (*UPPER, *LOWER, Op.AROUND) and self.amount is None and not self.values:
            raise ValueError(f"{self.op} needs an amount")
        if self.op is Op.IS_NOT and not self.values:
            raise ValueError("an exclusion needs a value")
        if self.unit and not unit_named(self.unit):
            raise ValueError(f"unknown unit {self.unit!r}")
        return self

    @property
    def ceiling(self) -> Decimal | None:
        """The most that this lets a product cost, if it limits that."""
        if self.attribute != PRICE or self.amount is None or self.op in LOWER:
            return None
        return self.amount * (1 + AROUND_PRICE) if self.op is Op.AROUND else self.amount

    @property
    def part(self) -> Part:
        if self.op in (*LEANINGS, *SORTS):
            return "leaning"
        return "floor" if self.op in LOWER else "ceiling" if self.op in UPPER or self.ceiling else ""

    @property
    def is_exclusion(self) -> bool:
        return self.op is Op.IS_NOT

    @property
    def never_relaxed(self) -> bool:
        return self.hard and (self.is_exclusion or self.ceiling is not None)

    @property
    def base_amount(self) -> float:
        unit = unit_named(self.unit) if self.unit else None
        return float(self.amount or 0) * (unit.factor if unit else 1)

    def names(self, value: str) -> bool:
        return terms(value) in map(terms, self.values)

    def without(self, values: tuple[str, ...]) -> Constraint | None:
        """The same, less these values; None if that leaves nothing."""
        gone = set(map(terms, values))
        left = tuple(value for value in self.values if terms(value) not in gone)
        return self.model_copy(update={"values": left}) if left else None
