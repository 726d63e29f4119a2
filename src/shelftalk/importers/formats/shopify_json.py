"""Shopify's `products.json`, from a storefront or from the Admin API."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from shelftalk.importers.cells import is_no, objects_in, plain_text, read_stock, split_list, text_of
from shelftalk.importers.formats.shopify_csv import real_options
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import Piece, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant
from shelftalk.text.currencies import currencies_named

NAME = "Shopify products.json"
_PAGES = (30, 50, 250)  # a storefront's default, the Admin API's, and the most that either gives


def recognises(sheet: Sheet) -> bool:
    return {"handle", "variants", "title"} <= set(sheet.headers) and bool(
        sheet.header("body_html", "vendor", "product_type")
    )


def is_empty_page(sheet: Sheet) -> bool:
    """What Shopify answers after the last product."""
    return sheet.headers == ["products"] and not any(row.cells.get("products") for row in sheet.rows)


def is_full_page(sheet: Sheet) -> bool:
    return sheet.rows.size in _PAGES and recognises(sheet)


def _variants(sheet: Sheet) -> Iterator[dict[str, Any]]:
    return (variant for row in sheet.rows for variant in objects_in(row.cells, "variants"))


def has_stock(sheet: Sheet) -> bool:
    return any("available" in variant or "inventory_quantity" in variant for variant in _variants(sheet))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    stated = (currencies_named(text_of(variant.get("price_currency"))) for variant in _variants(sheet))
    style = sheet.prices((text_of(variant.get("price")) for variant in _variants(sheet)), stated)
    if "price_varies" in sheet.headers and not sheet.mapping.price_scale:  # a theme's `product.js` counts in cents
        style = replace(style, scale=Decimal("0.01"))
    for line, cells in sheet.rows:
        names = [text_of(option) for option in cells["options"]] if isinstance(cells.get("options"), list) else []
        images = {
            text_of(image.get("id") or image.get("src")): text_of(image.get("src"))
            for image in objects_in(cells, "images")
        }
        product = None
        for variant in objects_in(cells, "variants") or [{}]:
            with sheet.reading(line):
                product = product or _product(cells, list(images.values()))
                yield Piece(line, replace(product, variants=(_variant(variant, names, images, style),)))


def _product(cells: dict[str, Any], images: list[str]) -> Product:
    field = {key: text_of(value) for key, value in cells.items() if key not in ("variants", "images")}
    if not field.get("title"):
        raise UnusableRow("no title")
    if field.get("status", "active") not in ("active", "") or field.get("published_at") == "":
        raise UnusableRow("a product that is not published")
    tags = cells.get("tags")
    return Product(
        id=field.get("id") or field.get("handle") or field["title"],
        title=field["title"],
        variants=(),
        brand=field.get("vendor", ""),
        category=field.get("product_type") or field.get("type", ""),
        description=plain_text(field.get("body_html") or field.get("description", "")),
        url=field.get("url", ""),
        tags=tuple(filter(None, map(text_of, tags))) if isinstance(tags, list) else split_list(text_of(tags), ","),
    ).with_images(images or [field.get("featured_image", "")])


def _variant(cells: dict[str, Any], names: list[str], images: dict[str, str], style: PriceStyle) -> Variant:
    field = {key: text_of(value) for key, value in cells.items()}
    priced = style.priced(field.get("price", ""), former=field.get("compare_at_price", ""))
    options = real_options({name: field.get(f"option{n}", "") for n, name in enumerate(names, 1)})
    counted = field.get("inventory_management") and field.get("inventory_policy") != "continue"
    stock, available = read_stock(field.get("inventory_quantity", "")) if counted else (None, True)
    if "available" in field:  # the storefront's own verdict
        available = not is_no(field["available"])
        stock = stock or None
    image = images.get(field.get("image_id", ""), "") if field.get("image_id") else ""
    featured = text_of(cells["featured_image"].get("src")) if isinstance(cells.get("featured_image"), dict) else image
    return Variant(
        field.get("id") or field.get("sku", ""),
        priced.price,
        options,
        available,
        stock,
        priced.list_price,
        featured,
        sku=field.get("sku", ""),
        barcode=field.get("barcode", ""),
    )
