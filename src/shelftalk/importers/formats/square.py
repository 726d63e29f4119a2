"""Square's item library: a row for each variation, with columns for each location."""

import re
from collections.abc import Iterator
from functools import partial

from shelftalk.importers.cells import is_no, is_yes, plain_text, read_stock, split_list
from shelftalk.importers.options import numbered_options
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import HIDDEN, NO_TITLE, UNPUBLISHED, Piece, Row, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant

NAME = "Square catalog"
_HEADERS: dict[str, tuple[str, ...]] = {
    "title": ("Item Name",),
    "shown as": ("Customer-facing Name",),
    "variation": ("Variation Name",),
    "categories": ("Categories", "Category"),
    "visibility": ("Square Online Item Visibility",),
    "sale": ("Online Sale Price",),
    **{name: (name,) for name in ("token", "sku", "gtin", "description", "price", "archived", "sellable")},
    **{f"{part}{n}": (f"Option {part} {n}",) for n in range(1, 7) for part in ("name", "value")},
}
_COUNT = re.compile(r"current quantity (.+)", re.IGNORECASE)
_TOKEN = re.compile(r" \([A-Z0-9]{24}\)")  # tells two categories of one name apart


def recognises(sheet: Sheet) -> bool:
    return all(sheet.header(*_HEADERS[part]) for part in ("token", "title", "variation", "price"))


def has_stock(sheet: Sheet) -> bool:
    return bool(_locations(sheet))


def _locations(sheet: Sheet) -> list[str]:
    return [found[1] for found in map(_COUNT.fullmatch, sheet.headers) if found]


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style, places = sheet.prices_in(sheet.header("price"), sheet.header("Online Sale Price")), _locations(sheet)
    local = {f"{part} {place}": (f"{part} {place}",) for place in places for part in ("Current Quantity", "Enabled")}
    for row in sheet.named_rows(_HEADERS | local):
        yield from sheet.offered(row.line, partial(_product, row), partial(_variants, row, places, style))


def _product(row: Row) -> Product:
    """An item has no id of its own: its variations share its name."""
    cells = row.cells
    if not cells["title"]:
        raise UnusableRow(NO_TITLE)
    if is_yes(cells["archived"]) or is_no(cells["sellable"]):
        raise UnusableRow(UNPUBLISHED)
    if cells["visibility"].lower() not in ("", "visible"):
        raise UnusableRow(HIDDEN)
    paths = split_list(_TOKEN.sub("", cells["categories"]), ",")
    return Product(
        id=cells["title"],
        title=cells["shown as"] or cells["title"],
        variants=(),
        category=next(iter(paths), ""),
        description=plain_text(cells["description"]),
        tags=paths[1:],
    )


def _variants(row: Row, places: list[str], style: PriceStyle) -> list[Variant]:
    """Its stock is that of all the locations that sell it. One that does not count it never runs out."""
    cells = row.cells
    selling = [place for place in places if not is_no(cells[f"Enabled {place}"])]
    counts = [read_stock(cells[f"Current Quantity {place}"])[0] for place in selling]
    stock = None if None in counts or not places else sum(filter(None, counts))
    named = {"Variation": cells["variation"]} if cells["variation"] not in ("", "Regular") else {}
    details = {"options": numbered_options(cells) or named, "sku": cells["sku"], "barcode": cells["gtin"]}
    priced = style.priced(cells["price"], cells["sale"])
    return [priced.variant(cells["token"] or cells["sku"], stock=stock, available=stock != 0, **details)]
