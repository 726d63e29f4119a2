"""A file's prices: their currency, their decimal mark, their scale, and why one cannot be used."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from babel.numbers import get_currency_precision

from shelftalk.errors import FileError
from shelftalk.importers.cells import Number
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.numbers import PriceCell, mark_shown_by, read_number, split_price
from shelftalk.importers.rows import UnusableRow
from shelftalk.money import LARGEST, PLACES
from shelftalk.products import AS_USUAL, Sale, Variant

_POINT_CURRENCIES = {"USD", "GBP", "INR", "JPY", "CAD", "AUD", "NZD", "CNY", "KRW"}  # "$1,299" is never 1.299
_RANGE = re.compile(
    r"(?:from|ab|desde|dès|à partir de|a partire da|vanaf)\s+(.+)|(.*\d.*?)\s*(?:[-–]|to)\s*\D{0,4}\d.*", re.IGNORECASE
)


def checked_price(amount: Decimal, *, keep_free: bool) -> Decimal:
    if amount < 0:
        raise UnusableRow("a negative price")
    if amount >= LARGEST:
        raise UnusableRow("a price too large to be real")
    if round(amount, PLACES) == 0 and not keep_free:
        raise UnusableRow("a price of zero (--keep-free keeps these)")
    return round(amount, PLACES)


def one_currency(file: str, named: Iterable[tuple[str, ...]], usual: str | None = None) -> str | None:
    """The likeliest currency that every sign in a file can mean."""
    distinct = list(dict.fromkeys(filter(None, named)))
    agreed = [code for code in (distinct[0] if distinct else ()) if all(code in codes for codes in distinct)]
    if distinct and not agreed:
        found = ", ".join(dict.fromkeys(codes[0] for codes in distinct))
        raise FileError(
            f"{file} has prices in several currencies ({found}). Convert them to one, or pass --currency CODE"
            " to read them all as that one, unconverted."
        )
    return usual if usual in agreed else agreed[0] if agreed else None


@lru_cache(maxsize=20_000)
def _lowest(text: str) -> tuple[PriceCell | None, bool]:
    """The price in a cell, and whether it is only the start of a range."""
    if (cell := split_price(text)) or len(text) > 60 or not (found := _RANGE.fullmatch(text)):
        return cell, False
    return split_price(found[1] or found[2]), True


def _has_a_figure(text: str) -> bool:
    """Other than zero."""
    return any(own.isdecimal() and int(own) for own in text)


@dataclass(frozen=True)
class Priced:
    price: Decimal
    list_price: Decimal | None
    price_from: bool
    on_request: bool = False
    sale: Sale | None = None

    def at(self, now: datetime) -> "Priced":
        own = self.variant("").priced_at(now)
        return replace(self, price=own.price, list_price=own.list_price)

    def variant(self, variant_id: str, **details: Any) -> Variant:
        prices: dict[str, Any] = {
            "list_price": self.list_price,
            "price_from": self.price_from,
            "on_request": self.on_request,
        }
        own = Variant(variant_id, self.price, sale=self.sale, **(prices | details))
        is_too_few = own.stock and own.ordering is not AS_USUAL and not own.ordering.rounded_down(own.stock)
        return replace(own, available=False) if is_too_few else own

    def plus(self, amount: Decimal, times: Decimal = Decimal(1)) -> "Priced":
        """With a surcharge, or an option's price."""

        def changed(price: Decimal) -> Decimal:
            return checked_price(price * times + amount, keep_free=not self.price)

        sale = self.sale and replace(self.sale, price=changed(self.sale.price), regular=changed(self.sale.regular))
        before = changed(self.list_price) if self.list_price else None
        return replace(self, price=changed(self.price), list_price=before, sale=sale)


@dataclass(frozen=True)
class PriceStyle:
    currency: str | None
    mark: str
    scale: Decimal
    keep_free: bool
    typed: bool
    keep_unpriced: bool = False

    def read(self, text: str) -> Decimal:
        if not any(map(str.isdigit, text)):
            raise UnusableRow("no price")
        cell = _lowest(text)[0]
        own_mark = "." if isinstance(text, Number) else cell and self.typed and mark_shown_by(cell.digits)
        amount = read_number(cell.digits, own_mark or self.mark) if cell else None
        if cell is None or amount is None:
            raise UnusableRow("a price that cannot be read")
        return checked_price((-amount if cell.negative else amount) * self.scale, keep_free=self.keep_free)

    def figure(self, text: str) -> Decimal:
        """A surcharge or a percentage, which may be absent, zero or negative."""
        if not _has_a_figure(text):
            return Decimal(0)
        size = self.read(text.replace("-", "").replace("+", "").replace("%", "").strip())
        return -size if "-" in text else size

    def written(self, amount: Decimal) -> str:
        """A price that was worked out, as a cell that reads back as just that."""
        rounded = amount.quantize(Decimal(10) ** -get_currency_precision(self.currency or "USD"), ROUND_HALF_UP)
        return Number(f"{rounded / self.scale:f}")

    @lru_cache(maxsize=20_000, typed=True)  # noqa: B019  # a style is a few small values
    def priced(self, regular: str, sale: str = "", former: str = "") -> Priced:
        """The sale price is the price. A former price counts only when it is higher."""
        text = sale if _has_a_figure(sale) else regular
        if self.keep_unpriced and not any(map(str.isdigit, text)):
            return Priced(Decimal(0), None, price_from=False, on_request=True)
        price = self.read(text)
        try:
            before = self.read(former or regular)
        except UnusableRow:
            before = price
        if text is sale and not former and before < price:
            price = before  # a "sale" at a higher price is none
        return Priced(price, before if before > price else None, _lowest(text)[1])


def price_style(
    file: str,
    texts: Iterable[str],
    stated: Iterable[tuple[str, ...]],
    mapping: Mapping,
    *,
    typed: bool,
    usual: str | None,
) -> PriceStyle:
    """`typed` is for a file that has numbers as numbers, and perhaps some as text in another style."""
    votes, signs, doubtful = Counter[str](), dict.fromkeys(stated), ""
    for cell in filter(None, (_lowest(text)[0] for text in texts if text and not isinstance(text, Number))):
        signs[cell.currencies] = None
        if shown := mark_shown_by(cell.digits):
            votes[shown] += 1
        elif "," in cell.digits or "." in cell.digits:
            doubtful = doubtful or cell.digits
    currency = mapping.currency or one_currency(file, signs, usual)
    mark = {"point": ".", "comma": ",", None: max(votes, key=lambda shown: votes[shown], default="")}[mapping.decimal]
    undecided = not votes and doubtful and not ("," in doubtful and currency in _POINT_CURRENCIES)
    if not mapping.decimal and (
        undecided or (len(votes) > 1 and (doubtful or not typed) and min(votes.values()) > 0.2 * votes.total())
    ):
        why = (
            f"the price {doubtful!r} could have a decimal mark or a thousands separator, and no other price settles it"
        )
        raise FileError(
            f"{file}: {why if undecided else 'some prices have a decimal point, and others a decimal comma'}."
            " Pass --decimal point or --decimal comma."
        )
    return PriceStyle(currency, mark or ".", mapping.price_scale or Decimal(1), mapping.keep_free, typed)
