"""Etsy's listings CSV. It has each variation's values, but only a listing's lowest price and its total stock."""

from collections.abc import Iterator
from functools import partial
from hashlib import sha256

from shelftalk.importers.cells import plain_text, read_stock, split_list, unescaped
from shelftalk.importers.options import combinations, numbered_options
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import NO_TITLE, Piece, Row, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.products import MATERIAL, Product, Variant
from shelftalk.text.currencies import currencies_named

NAME = "Etsy listings CSV"
_IMAGES = [f"image{n}" for n in range(1, 21)]
_HEADERS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in ("title", "description", "price", "quantity", "tags", "materials", "sku", *_IMAGES)},
    **{f"name{n}": (f"variation {n} name", f"variation {n} type") for n in (1, 2, 3)},
    **{f"value{n}": (f"variation {n} values",) for n in (1, 2, 3)},
}


def recognises(sheet: Sheet) -> bool:
    return all(map(sheet.header, ("title", "price", "currency_code"))) and bool(sheet.header("variation 1 values"))


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("quantity"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    stated = (currencies_named(row.cells.get(sheet.header("currency_code"), "")) for row in sheet.rows)
    style = sheet.prices((row.cells.get(sheet.header("price"), "") for row in sheet.rows), stated)
    sheet.notes["Etsy's export has no price for each variation, and no sales, so prices are shown as “from”."] = None
    for row in sheet.named_rows(_HEADERS):
        yield from sheet.offered(row.line, partial(_product, row), partial(_variants, row, style))


def _product(row: Row) -> Product:
    """The file has no ids, and two listings may share a title."""
    cells = row.cells
    if not cells["title"]:
        raise UnusableRow(NO_TITLE)
    tags, materials = ([own.replace("_", " ") for own in split_list(cells[key], ",")] for key in ("tags", "materials"))
    return Product(
        id=sha256(f"{cells['title']}\n{cells['image1']}".encode()).hexdigest()[:12],
        title=unescaped(cells["title"]),
        variants=(),
        description=plain_text(cells["description"]),
        attributes={MATERIAL: ", ".join(materials)} if materials else {},
        tags=tuple(tags),
    ).with_images(cells[key] for key in _IMAGES)


def _variants(row: Row, style: PriceStyle) -> list[Variant]:
    cells, priced = row.cells, style.priced(row.cells["price"])
    listed = {name.replace("Primary color", "Color"): text for name, text in numbered_options(cells).items()}
    choices = combinations({name: split_list(unescaped(text), ",") for name, text in listed.items()})
    stock, available = read_stock(cells["quantity"])
    details = {"sku": "" if "," in cells["sku"] else cells["sku"], "price_from": len(choices) > 1}
    return [priced.variant("", options=options, stock=stock, available=available, **details) for options in choices]
