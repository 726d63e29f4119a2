"""Magento's product CSV. A configurable product lists the simple ones that are its variants."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from shelftalk.importers.cells import attribute_name, is_no, is_yes, plain_text, read_stock, whole
from shelftalk.importers.options import combinations
from shelftalk.importers.prices import Priced, PriceStyle, checked_price
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.sales import Sales
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Ordering, Product, Variant

NAME = "Magento CSV"
_QUOTED = r'"(?:[^"]|"")*+"'
_PAIR = re.compile(rf"(?:^|,)(\w+)=(?:({_QUOTED}(?:\|{_QUOTED})*+)|(.*?))(?=,[A-Za-z_]\w*=|$)", re.DOTALL)
_DATES = ("special_price_from_date", "special_price_to_date", "created_at", "updated_at")
_INTERNAL = {"has_options", "required_options", "quantity_and_stock_status", "is_returnable", "msrp_enabled"}


def recognises(sheet: Sheet) -> bool:
    is_theirs = sheet.header("attribute_set_code", "configurable_variations", "product_online", "store_view_code")
    return bool(is_theirs) and all(map(sheet.header, ("sku", "name", "price")))


def _unpacked(packed: str) -> dict[str, str]:
    """`size=M,color=Blue|Red`, or with "Fields Enclosure", `size="M",color="Blue"|"Red"`."""
    pairs = (
        (key, "|".join(own[1:-1].replace('""', '"') for own in re.findall(_QUOTED, enclosed)) if enclosed else bare)
        for key, enclosed, bare in _PAIR.findall(packed)
    )
    return {key: html.unescape(text) for key, text in pairs if text and key not in _INTERNAL}


def _variations(row: Row) -> list[dict[str, str]]:
    return [
        own
        for own in map(_unpacked, re.split(r"\|(?=sku=)", row.cells.get("configurable_variations", "")))
        if "sku" in own
    ]


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("qty", "is_in_stock"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style = sheet.prices_in(sheet.header("price"), sheet.header("special_price"))
    sales = Sales(sheet, style, *_DATES)  # they are written in the exporting admin's locale
    rows, children = Pile[Row](sheet.scratch), Pile[bool](sheet.scratch)
    for row in _default_rows(sheet):
        rows.add(row, row.cells.get("sku", ""))
        for variation in _variations(row):
            children.add(_is_enabled(row) and _is_visible(row), variation["sku"])
    for row in rows:
        parents_shown = children.under(row.cells.get("sku", ""))
        if parents_shown and (any(parents_shown) or not _is_visible(row)):
            continue
        product = None
        for options in _variations(row) or [{}]:
            own = next(iter(rows.under(options.pop("sku"))), None) if options else row
            with sheet.reading((own or row).line):
                product = product or _product(row, own)
                if own is None:
                    raise UnusableRow("a variation that is not in the file")
                for variant in _variants(own, row, options, sales):
                    yield Piece(own.line, replace(product, variants=(variant,)))


def _default_rows(sheet: Sheet) -> Iterator[Row]:
    """A store view's row holds only what differs there, so it is used only for a product that has no other."""
    sku, view, seen = sheet.header("sku"), sheet.header("store_view_code"), Pile[bool](sheet.scratch)
    websites = sheet.header("product_websites")  # a product in none is on no storefront
    has_websites = any(row.cells.get(websites) for row in sheet.rows)
    for _, cells in sheet.rows:
        if not cells.get(view):
            seen.add(True, cells.get(sku, ""))
    for line, cells in sheet.rows:
        if cells.get(view):
            if seen.has(cells.get(sku, "")):
                sheet.skips.add(sheet.name, line, "another store view of a product")
                continue
            seen.add(True, cells.get(sku, ""))
        own = {
            header.lower().replace(" ", "_"): text for header, text in cells.items() if header not in sheet.held_back
        }
        is_nowhere = has_websites and not cells.get(websites) and not cells.get(view)
        yield Row(line, own | {"product_online": "0"} if is_nowhere else own)


def _is_enabled(row: Row) -> bool:
    return is_yes(row.cells.get("product_online") or "1")


def _is_visible(row: Row) -> bool:
    return whole(row.cells.get("visibility", "")).lower() not in ("not visible individually", "1")


def _paths(categories: str) -> list[str]:
    """Deepest first, and without the root category, which shoppers never see. Only a name's slash is escaped."""
    root = re.escape(categories.partition("/")[0].partition(",")[0])
    listed = re.split(rf"[,|](?:(?!\s)|\s+(?={root}/))", categories)
    paths = (" > ".join(map(str.strip, re.split(r"(?<!\\)/", path)[1:])).replace("\\/", "/") for path in listed)
    return sorted(dict.fromkeys(filter(None, paths)), key=lambda path: -path.count(">"))


def _check_enabled(row: Row) -> None:
    if not _is_enabled(row):
        raise UnusableRow("a product that is not published")


def _product(row: Row, variation: Row | None) -> Product:
    cell = row.cells.get
    _check_enabled(row)
    if not cell("name") or not cell("sku"):
        raise UnusableRow("no title" if cell("sku") else "no SKU")
    if not _is_visible(row):
        raise UnusableRow("a hidden product")
    if cell("product_type") == "grouped":
        raise UnusableRow("a group, whose products are sold one by one")
    packed = _unpacked(cell("additional_attributes", ""))
    paths = _paths(cell("categories", ""))
    brand = packed.pop("manufacturer", "") or packed.pop("brand", "")
    return Product(
        id=row.cells["sku"],
        title=row.cells["name"],
        variants=(),
        brand=brand,
        category=next(iter(paths), ""),
        description=plain_text("\n".join(filter(None, (cell("short_description"), cell("description"))))),
        attributes={attribute_name(name): text.replace("|", ", ") for name, text in packed.items()}
        | _weight(variation or row),
        tags=tuple(paths[1:]),
    ).with_images((cell("base_image", ""), *cell("additional_images", "").split(",")))


def _weight(row: Row) -> dict[str, str]:
    """The file does not say in which unit: the mapping's `units` does."""
    return {"weight": text} if (text := row.cells.get("weight", "")).strip("0.,") else {}


def _variants(row: Row, parent: Row, options: dict[str, str], sales: Sales) -> list[Variant]:
    cell = row.cells.get
    _check_enabled(row)
    is_percentage = cell("product_type") == "bundle"  # a bundle's special price is a share of its price
    dates = cell("special_price_from_date", ""), cell("special_price_to_date", "")
    is_all_options = "required=1" in parent.cells.get("custom_options", "") and not sales.style.figure(
        cell("price", "")
    )
    sale = "" if is_percentage else cell("special_price", "")
    priced = Priced(Decimal(0), None, False) if is_all_options else sales.priced(cell("price", ""), sale, *dates)
    priced = replace(priced, price_from=is_percentage)
    # Where a row defers to the store's settings, Magento's defaults are assumed: stock is counted, without back-orders.
    uncounted = is_no(cell("manage_stock", "")) and not is_yes(cell("use_config_manage_stock", ""))
    backorders = whole(cell("allow_backorders", "")) in ("1", "2") and not is_yes(cell("use_config_backorders", ""))
    stock, available = (None, True) if uncounted or backorders else _for_sale(row)
    in_stock = uncounted or not any(is_no(own.cells.get("is_in_stock", "")) for own in (row, parent))
    named = {attribute_name(name): text for name, text in options.items() if name != "default"}
    image = cell("base_image", "") if row is not parent else ""
    details = {"available": available and in_stock, "stock": stock, "image": image, "ordering": _ordering(row)}
    return [
        own.variant(row.cells["sku"], options=named | chosen, sku=row.cells["sku"] if chosen else "", **details)
        for own, chosen in _customised(priced, parent, sales.style)
    ]


def _ordering(row: Row) -> Ordering:
    def own(count: str, *deferring: str) -> int | None:
        is_the_stores = any(is_yes(row.cells.get(key, "")) for key in deferring)
        return None if is_the_stores else read_stock(row.cells.get(count, ""))[0]

    step = own("qty_increments", "use_config_qty_increments", "use_config_enable_qty_inc")
    return Ordering(
        least=own("min_cart_qty", "use_config_min_sale_qty") or 1,
        step=step if step and is_yes(row.cells.get("enable_qty_increments", "")) else 1,
        most=own("max_cart_qty", "use_config_max_sale_qty") or None,
    )


class _Choice(NamedTuple):
    title: str
    amount: Decimal
    share: Decimal  # of the product's price


def _customised(priced: Priced, row: Row, style: PriceStyle) -> Iterator[tuple[Priced, dict[str, str]]]:
    """A required custom option is part of the price, and each of its choices is a variant."""
    if row.cells.get("custom_options", "").startswith(("[", "{")):
        raise UnusableRow("custom options that cannot be read")
    required: dict[str, list[_Choice]] = {}
    for own in map(_unpacked, re.split(r"\|(?=name=)", row.cells.get("custom_options", ""))):
        if is_yes(own.get("required", "")) and "name" in own:
            price = replace(style, mark=".").figure(own.get("price", ""))
            parts = (
                (Decimal(0), price / style.scale / 100) if own.get("price_type") == "percent" else (price, Decimal(0))
            )
            required.setdefault(own["name"], []).append(_Choice(own.get("option_title", ""), *parts))
    for chosen in combinations(required):
        amount = sum((own.amount for own in chosen.values()), Decimal(0))
        share = sum((own.share for own in chosen.values()), Decimal(0))
        titles = {name: own.title for name, own in chosen.items() if own.title}
        customised = priced.plus(amount, 1 + share) if chosen else priced
        checked_price(customised.price, keep_free=style.keep_free)
        yield customised, titles


def _for_sale(row: Row) -> tuple[int | None, bool]:
    """The quantity above the out-of-stock threshold. A bundle has none of its own."""
    cell = row.cells.get
    stock, available = read_stock("" if cell("product_type") == "bundle" else cell("qty", ""))
    if stock and not is_yes(cell("use_config_min_qty", "")):
        stock = max(0, stock - (read_stock(cell("out_of_stock_qty", ""))[0] or 0))
    return stock, available and stock != 0
