"""What a file's rows mean. To add a format, write a module that is a `Format`, and list it here."""

from collections.abc import Iterator
from typing import Protocol

from shelftalk.importers.formats import (
    bigcommerce,
    etsy,
    exported,
    google,
    magento,
    prestashop,
    shopify_csv,
    shopify_json,
    square,
    squarespace,
    table,
    wix,
    woocommerce,
    woocommerce_json,
)
from shelftalk.importers.rows import Piece
from shelftalk.importers.sheet import Sheet


class Format(Protocol):
    NAME: str

    def recognises(self, sheet: Sheet) -> bool: ...

    def has_stock(self, sheet: Sheet) -> bool:
        """Whether the file says what is in stock."""

    def pieces(self, sheet: Sheet) -> Iterator[Piece]: ...


NESTED: tuple[Format, ...] = (shopify_json, woocommerce_json, exported)
FLAT: tuple[Format, ...] = (
    shopify_csv,
    woocommerce,
    magento,
    google,
    squarespace,
    wix,
    etsy,
    square,
    bigcommerce,
    prestashop,
)


def format_of(sheet: Sheet) -> Format:
    """A merchant who names the columns is describing a plain table."""
    known = () if sheet.mapping.columns else NESTED if sheet.nested else FLAT
    return next((candidate for candidate in known if candidate.recognises(sheet)), table)
