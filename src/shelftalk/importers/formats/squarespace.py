"""Squarespace's product CSV. A product's further variants follow it, in rows with no title."""

from collections.abc import Iterator
from functools import partial

from shelftalk.importers.cells import images_in, is_no, is_yes, plain_text, read_stock, split_list
from shelftalk.importers.families import families
from shelftalk.importers.options import numbered_options
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import HIDDEN, NO_TITLE, Piece, Row, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant

NAME = "Squarespace CSV"
_HEADERS: dict[str, tuple[str, ...]] = {
    "id": ("Product ID [Non Editable]",),
    "variant": ("Variant ID [Non Editable]",),
    "slug": ("Product URL",),
    **{name.lower(): (name,) for name in ("Title", "Description", "SKU", "GTIN", "Price", "Sale Price", "On Sale")},
    **{name.lower(): (name,) for name in ("Stock", "Categories", "Tags", "Visible")},
    "images": ("Hosted Image URLs",),
    **{f"{part}{n}": (f"Option {part} {n}",) for n in range(1, 7) for part in ("name", "value")},
}


def recognises(sheet: Sheet) -> bool:
    return all(sheet.header(*_HEADERS[part]) for part in ("variant", "title", "price"))


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("Stock"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style = sheet.prices_in(sheet.header("Price"), sheet.header("Sale Price"))
    for family in families(sheet.name, sheet.named_rows(_HEADERS), _opens_a_product):
        for row in family:
            yield from sheet.offered(row.line, partial(_product, family[0]), partial(_variants, row, family[0], style))


def _opens_a_product(row: Row, head: Row) -> bool:
    return row.cells["id"] != head.cells["id"] if row.cells["id"] else bool(row.cells["title"])


def _product(head: Row) -> Product:
    cells = head.cells
    if not cells["title"]:
        raise UnusableRow(NO_TITLE)
    if is_no(cells["visible"]):
        raise UnusableRow(HIDDEN)
    slugs = sorted(split_list(cells["categories"], ","), key=lambda path: -path.count("/"))
    paths = [" > ".join(step.replace("-", " ") for step in path.strip("/").split("/")) for path in slugs]
    return Product(
        id=cells["id"] or cells["slug"] or cells["title"],
        title=cells["title"],
        variants=(),
        category=next(iter(paths), ""),
        description=plain_text(cells["description"]),
        tags=(*split_list(cells["tags"], ","), *paths[1:]),
    ).with_images(images_in(cells["images"]))


def _variants(row: Row, head: Row, style: PriceStyle) -> list[Variant]:
    cells = row.cells
    priced = style.priced(cells["price"], cells["sale price"] if is_yes(cells["on sale"]) else "")
    names = {key: text for key, text in head.cells.items() if key.startswith("name") and not cells[key]}
    stock, available = read_stock(cells["stock"])
    details = {"options": numbered_options(cells | names), "sku": cells["sku"], "barcode": cells["gtin"]}
    return [priced.variant(cells["variant"] or cells["sku"], stock=stock, available=available, **details)]
