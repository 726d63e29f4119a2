"""BigCommerce's product CSV. Variant and image rows follow their product."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from shelftalk.importers.cells import attribute_name, is_no, is_yes, plain_text, read_stock, split_list
from shelftalk.importers.families import families
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import HIDDEN, NO_TITLE, Piece, Row, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant

NAME = "BigCommerce CSV"
_HEADERS: dict[str, tuple[str, ...]] = {
    "tracking": ("Inventory Tracking",),
    "stock": ("Current Stock",),
    "sale": ("Sale Price",),
    "former": ("Retail Price",),
    "visible": ("Is Visible",),
    "url": ("Product URL",),
    "keywords": ("Search Keywords",),
    "fields": ("Custom Fields",),
    "barcode": ("UPC/EAN",),
    "condition": ("Product Condition",),
    "shows condition": ("Show Product Condition",),
    "image": ("Internal Image URL (Export)", "Image URL (Import)"),
    "is main": ("Image is Thumbnail",),
    "variant image": ("Variant Image URL",),
    **{name: (name,) for name in ("item", "id", "name", "sku", "options", "price", "description", "warranty")},
}
_OPTION = re.compile(r"Name=(.*?)\|Value=(.*?)(?:\[[^\]]*\])?\s*(?=\|?Type=\w+\||$)")  # "Silver[#cccccc]" is a swatch


def recognises(sheet: Sheet) -> bool:
    return all(sheet.header(*_HEADERS[part]) for part in ("item", "name", "price")) and bool(
        sheet.header("Inventory Tracking", "Is Visible")
    )


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("Current Stock"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style = sheet.prices_in(*map(sheet.header, ("Price", "Sale Price", "Retail Price")))
    for family in families(sheet.name, sheet.named_rows(_HEADERS), lambda row, _: _is_a("product", row)):
        for row in [row for row in family if _is_a("variant", row)] or family[:1]:
            yield from sheet.offered(row.line, partial(_product, family), partial(_variants, row, family[0], style))


def _is_a(kind: str, row: Row) -> bool:
    return bool(row.cells["item"].lower() == kind)


def _product(family: list[Row]) -> Product:
    """Its brand and categories are only numbers in the file."""
    cells = family[0].cells
    if not cells["name"]:
        raise UnusableRow(NO_TITLE)
    if is_no(cells["visible"]):
        raise UnusableRow(HIDDEN)
    attributes = {
        "Warranty": plain_text(cells["warranty"]),
        "Condition": cells["condition"] * is_yes(cells["shows condition"]),
    }
    pictures = sorted(family, key=lambda row: not is_yes(row.cells["is main"]))
    return Product(
        id=cells["id"] or cells["sku"] or cells["name"],
        title=cells["name"],
        variants=(),
        description=plain_text(cells["description"]),
        url=cells["url"],
        attributes={name: text for name, text in (attributes | _custom_fields(cells["fields"])).items() if text},
        tags=split_list(cells["keywords"], ","),
    ).with_images(row.cells["image"] for row in pictures)


def _custom_fields(text: str) -> dict[str, str]:
    """Themes leave out those that start with two underscores."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        fields = {str(own["name"]): str(own["value"]) for own in json.loads(text)}
        return {attribute_name(name): value for name, value in fields.items() if not name.startswith("__")}
    return {}


def _variants(row: Row, head: Row, style: PriceStyle) -> list[Variant]:
    """A variant with no price has its product's, and that product's sale."""
    cells, product = row.cells, head.cells
    pricing = cells if style.figure(cells["price"]) else product
    sale = cells["sale"] if style.figure(cells["sale"]) else pricing["sale"]
    former = pricing["former"] if style.figure(pricing["former"]) and not style.figure(sale) else ""
    counted = {"product": product["stock"], "variant": cells["stock"]}.get(product["tracking"].lower(), "")
    stock, available = read_stock(counted)
    options = {attribute_name(name): value for name, value in _OPTION.findall(cells["options"])}
    details = {"options": options, "sku": cells["sku"], "barcode": cells["barcode"], "image": cells["variant image"]}
    return [
        style.priced(pricing["price"], sale, former).variant(cells["sku"], stock=stock, available=available, **details)
    ]
