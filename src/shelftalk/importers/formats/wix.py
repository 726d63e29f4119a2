"""Wix's product CSV, in its older layout or its current one. Variant and media rows follow their product."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from shelftalk.importers.cells import is_no, is_yes, plain_text, read_stock, split_list
from shelftalk.importers.families import families
from shelftalk.importers.options import combinations, numbered_options
from shelftalk.importers.prices import Priced, PriceStyle
from shelftalk.importers.rows import HIDDEN, NO_TITLE, Piece, Row, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Ordering, Product, Variant

NAME = "Wix CSV"
_SIX = range(1, 7)
_HEADERS: dict[str, tuple[str, ...]] = {
    "handle": ("handleId", "handle"),
    "kind": ("fieldType",),
    "description": ("description", "plainDescription"),
    "images": ("productImageUrl", "media"),
    "former": ("strikethroughPrice",),
    **{name: (name,) for name in ("name", "collection", "brand", "sku", "barcode", "price", "surcharge", "visible")},
    **{name: (name,) for name in ("discountMode", "discountValue", "inventory", "preOrderEnabled")},
    **{f"name{n}": (f"productOptionName{n}",) for n in _SIX},
    **{f"value{n}": (f"productOptionDescription{n}", f"productOptionChoices{n}") for n in _SIX},
    **{f"info {part}{n}": (f"additionalInfo{part}{n}",) for n in _SIX for part in ("Title", "Description")},
}
_MEDIA = "https://static.wixstatic.com/media/"
_SWATCH = re.compile(r"^(?:#\w+|rgba?\([^)]*\)):|^([^:]+):(?=\1$)|^[a-z]+:(?=[A-Z])")  # "#ffc0cb:Pink", "Black:Black"


def recognises(sheet: Sheet) -> bool:
    return all(sheet.header(*_HEADERS[part]) for part in ("handle", "kind", "name", "price"))


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("inventory"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style = sheet.prices_in(sheet.header("price"), sheet.header("strikethroughPrice"))
    for family in families(sheet.name, sheet.named_rows(_HEADERS), _opens_a_product):
        head, variants = family[0], [row for row in family if row.cells["kind"].lower() == "variant"]
        for row in variants or [head]:
            yield from sheet.offered(row.line, partial(_product, family), partial(_variants, row, head, style))


def _opens_a_product(row: Row, head: Row) -> bool:
    return row.cells["kind"].lower() == "product" or row.cells["handle"] not in ("", head.cells["handle"])


def _product(family: list[Row]) -> Product:
    cells = family[0].cells
    if not cells["name"]:
        raise UnusableRow(NO_TITLE)
    if is_no(cells["visible"]):
        raise UnusableRow(HIDDEN)
    sections = (
        f"{cells[f'info Title{n}']}: {text}" for n in _SIX if (text := plain_text(cells[f"info Description{n}"]))
    )
    images = (own for row in family for own in split_list(row.cells["images"], ";"))
    collections = split_list(cells["collection"], ";") if ";" in cells["collection"] else (cells["collection"],)
    return Product(
        id=cells["handle"] or cells["name"],
        title=cells["name"],
        variants=(),
        brand=cells["brand"],
        category=collections[0] if len(collections) == 1 else "",  # several are in no order, and "Sale" may be first
        description="\n".join(filter(None, (plain_text(cells["description"]), *sections))),
        tags=collections if len(collections) > 1 else (),
    ).with_images(own if "/" in own else _MEDIA + own for own in images)


def _variants(row: Row, head: Row, style: PriceStyle) -> list[Variant]:
    """A product with options and no variant rows is sold in every combination."""
    cells = row.cells
    if is_no(cells["visible"]):
        raise UnusableRow("a hidden variant")
    names = {key: text for key, text in head.cells.items() if key.startswith("name")}
    listed = {name: text.split(";") for name, text in numbered_options(cells | names).items()}
    stock, available = read_stock(cells["inventory"] or head.cells["inventory"])
    ordering = Ordering(awaited="pre-order" * (not available and is_yes(cells["preOrderEnabled"])))
    stock, available = (None, True) if ordering.awaited else (stock, available)
    details = {"sku": cells["sku"], "barcode": cells["barcode"], "ordering": ordering}
    return [
        _priced(row, head, style).variant("", options=options, stock=stock, available=available, **details)
        for own in combinations(listed)
        for options in [{name: _SWATCH.sub("", text).strip() for name, text in own.items()}]
    ]


def _priced(row: Row, head: Row, style: PriceStyle) -> Priced:
    """In the older layout a variant has only a surcharge, and the product's discount comes off the sum."""
    cells, product = row.cells, head.cells
    regular = style.read(cells["price"] or product["price"]) + style.figure(cells["surcharge"])
    value = style.figure(product["discountValue"])
    discount = regular * value / style.scale / Decimal(100) if product["discountMode"].lower() == "percent" else value
    return style.priced(style.written(regular - discount), former=cells["former"] or style.written(regular))
