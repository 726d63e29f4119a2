"""A table's prices: their currency, their decimal mark, and why one cannot be used."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from shelftalk.errors import FileError
from shelftalk.importers.numbers import decimal_mark, read_number, split_price
from shelftalk.importers.source import Options
from shelftalk.money import LARGEST, PLACES

_POINT_CURRENCIES = {"USD", "GBP", "INR", "JPY", "CAD", "AUD", "NZD", "CNY", "KRW"}  # "$1,299" is never 1.299


class UnusableRow(Exception):
    """Why a row is skipped."""


def checked_price(amount: Decimal, options: Options) -> Decimal:
    if amount < 0:
        raise UnusableRow("a negative price")
    if amount == 0 and not options.keep_free:
        raise UnusableRow("a price of zero (--keep-free keeps these)")
    if amount >= LARGEST:
        raise UnusableRow("a price too large to be real")
    return round(amount, PLACES)


def one_currency(file: str, named: Iterable[tuple[str, ...]]) -> str | None:
    """The likeliest currency that every sign in a file can mean."""
    distinct = list(dict.fromkeys(filter(None, named)))
    agreed = [code for code in (distinct[0] if distinct else ()) if all(code in codes for codes in distinct)]
    if distinct and not agreed:
        found = ", ".join(dict.fromkeys(codes[0] for codes in distinct))
        raise FileError(
            f"{file} has prices in several currencies ({found}). Convert them to one, or pass --currency CODE"
            " to read them all as that one, unconverted."
        )
    return agreed[0] if agreed else None


@dataclass(frozen=True)
class PriceStyle:
    currency: str | None
    mark: str

    def read(self, text: str) -> Decimal:
        if not any(map(str.isdigit, text)):
            raise UnusableRow("no price")
        cell = split_price(text)
        amount = read_number(cell.digits, self.mark) if cell else None
        if cell is None or amount is None:
            raise UnusableRow("a price that cannot be read")
        return -amount if cell.negative else amount


def price_style(file: str, texts: Iterable[str], stated: list[tuple[str, ...]], options: Options) -> PriceStyle:
    cells = [cell for text in dict.fromkeys(texts) if (cell := split_price(text))]
    currency = options.currency or one_currency(file, [*stated, *(cell.currencies for cell in cells)])
    mark = options.decimal or decimal_mark(cell.digits for cell in cells)
    doubtful = next((cell.digits for cell in cells if "," in cell.digits or "." in cell.digits), None)
    if not mark and doubtful and not ("," in doubtful and currency in _POINT_CURRENCIES):
        raise FileError(
            f"{file}: the price {doubtful!r} could have a decimal mark or a thousands separator, and no other price"
            " settles it. Pass --decimal point or --decimal comma."
        )
    return PriceStyle(currency, mark or ".")
