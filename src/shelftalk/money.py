"""Exact amounts of money, and how they are stored and shown."""

from decimal import Decimal
from functools import cache
from typing import Annotated

from babel.numbers import get_currency_precision, get_currency_symbol
from pydantic import PlainSerializer, WithJsonSchema

PLACES = 4  # no currency has more minor digits
LARGEST = Decimal(10) ** 11  # with four places, 15 digits: a JSON number still carries it exactly


def as_json_number(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)


Exact = Annotated[Decimal, PlainSerializer(as_json_number, when_used="json"), WithJsonSchema({"type": "number"})]


def to_stored(amount: Decimal) -> int:
    return int(amount.scaleb(PLACES))


def from_stored(stored: int) -> Decimal:
    amount = Decimal(stored).scaleb(-PLACES)
    return amount.quantize(Decimal("0.01")) if stored % 100 == 0 else amount.normalize()


def symbol_of(currency: str) -> str:
    return get_currency_symbol(currency, locale="en_US")


@cache
def _style(currency: str) -> tuple[str, int]:
    symbol = symbol_of(currency)
    return (f"{symbol} " if symbol.isalpha() else symbol), get_currency_precision(currency)


def show_money(amount: Decimal, currency: str) -> str:
    """`$900`, `$1,299.90`: never rounded, and without cents when there are none."""
    symbol, digits = _style(currency)
    needed = max(0, -int(amount.normalize().as_tuple().exponent))
    return f"{symbol}{amount:,.{max(needed, digits) if needed else 0}f}"
