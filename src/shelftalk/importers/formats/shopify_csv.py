"""Shopify's product CSV, with the old headers or the current ones: a row for each variant or extra image."""

import re
from collections.abc import Iterator
from dataclasses import replace

from shelftalk.importers.cells import attribute_name, is_no, is_yes, plain_text, read_stock, split_list
from shelftalk.importers.columns import is_private
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant

NAME = "Shopify CSV"
_HEADERS = {
    "handle": ("Handle", "URL handle"),
    "title": ("Title",),
    "body": ("Body (HTML)", "Description"),
    "vendor": ("Vendor",),
    "type": ("Type",),
    "category": ("Product Category", "Standardized Product Type", "Google Shopping / Google Product Category"),
    "tags": ("Tags",),
    "published": ("Published", "Published on online store"),
    "status": ("Status",),
    "sku": ("Variant SKU", "SKU"),
    "barcode": ("Variant Barcode", "Barcode"),
    "price": ("Variant Price", "Price"),
    "former": ("Variant Compare At Price", "Compare-at price"),
    "tracker": ("Variant Inventory Tracker", "Inventory tracker"),
    "quantity": ("Variant Inventory Qty", "Inventory quantity"),
    "policy": ("Variant Inventory Policy", "Continue selling when out of stock"),
    "image": ("Image Src", "Product image URL"),
    "variant_image": ("Variant Image", "Variant image URL"),
    **{f"{part}{n}": (f"Option{n} {part}",) for n in (1, 2, 3) for part in ("name", "value")},
}
_ATTRIBUTE = re.compile(
    r"(.+) \(product\.metafields\..+\)|Google Shopping / (Gender|Age Group|Condition)", re.IGNORECASE
)
_OF_AN_APP = re.compile(r"metafields\.(?:mm-google|mc-facebook|shopify--|app--|global\.|seo\.|internal\.|private\.)")


def recognises(sheet: Sheet) -> bool:
    is_theirs = sheet.header("Variant Price", "Option1 Value", "Published on online store")
    return bool(is_theirs) and all(sheet.header(*_HEADERS[part]) for part in ("handle", "title", "price"))


def has_stock(sheet: Sheet) -> bool:
    """A store with several locations exports the tracker and the policy, but no quantity."""
    return bool(sheet.header(*_HEADERS["quantity"]))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    headers = {part: sheet.header(*names) for part, names in _HEADERS.items()}
    attributes = {header: found[1] or found[2] for header in sheet.headers if (found := _ATTRIBUTE.fullmatch(header))}
    of_apps = {attribute_name(name) for header, name in attributes.items() if _OF_AN_APP.search(header)}
    style, by_handle = sheet.prices_in(headers["price"], headers["former"]), Pile[Row](sheet.scratch)
    for line, cells in sheet.rows:
        own = {part: cells.get(header, "") for part, header in headers.items()}
        own["attributes"] = {
            attribute_name(name): cells[header] for header, name in attributes.items() if cells.get(header)
        }
        own["attributes"] = sheet.shown(own["attributes"], lambda name: name in of_apps or is_private(name))
        by_handle.add(Row(line, own), own["handle"] or f"line {line}")
    for rows in by_handle.groups():
        head = next((row for row in rows if row.cells["title"]), rows[0])
        offered = [row for row in rows if row.cells["price"] or row.cells["value1"]] or [head]
        product = None
        for row in offered:
            with sheet.reading(row.line):
                product = product or _product(head, rows)
                yield Piece(
                    row.line, replace(product, variants=(_variant(row, head, style, counted=bool(headers["tracker"])),))
                )


def _product(head: Row, rows: list[Row]) -> Product:
    cells = head.cells
    if not cells["title"] or not cells["handle"]:
        raise UnusableRow("no title" if cells["handle"] else "no handle")
    if is_no(cells["published"]) or cells["status"].lower() not in ("", "active"):
        raise UnusableRow("a product that is not published")
    return Product(
        id=cells["handle"],
        title=cells["title"],
        variants=(),
        brand=cells["vendor"],
        category=cells["type"] or cells["category"],
        description=plain_text(cells["body"]),
        attributes=cells["attributes"],
        tags=(*split_list(cells["tags"], ","), *([cells["category"]] if cells["type"] and cells["category"] else [])),
    ).with_images(row.cells["image"] for row in rows)


def _variant(row: Row, head: Row, style: PriceStyle, *, counted: bool) -> Variant:
    cells, priced = row.cells, style.priced(row.cells["price"], former=row.cells["former"])
    given = {head.cells[f"name{n}"] or f"Option {n}": cells[f"value{n}"] for n in (1, 2, 3)}
    options = {} if given.get("Title") == head.cells["title"] else real_options(given)  # an old export's "no options"
    sells_on = cells["policy"].lower() == "continue" or is_yes(cells["policy"])
    stock, available = (None, True) if sells_on or (counted and not cells["tracker"]) else read_stock(cells["quantity"])
    sku = cells["sku"].removeprefix("'")  # Shopify writes one, so that a spreadsheet keeps the digits
    image, barcode = cells["variant_image"], cells["barcode"].removeprefix("'")
    return Variant(sku, priced.price, options, available, stock, priced.list_price, image, sku=sku, barcode=barcode)


def real_options(options: dict[str, str]) -> dict[str, str]:
    """Shopify gives a product without options one called Title, with the value Default Title."""
    return {attribute_name(name): value for name, value in options.items() if value and value != "Default Title"}
