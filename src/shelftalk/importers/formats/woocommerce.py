"""WooCommerce's product CSV. A variation is a row of its own, which names its parent by id or SKU."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from shelftalk.importers.cells import (
    attribute_name,
    is_no,
    is_running,
    is_yes,
    plain_text,
    read_stock,
    split_list,
    unescaped,
    whole,
)
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant

NAME = "WooCommerce CSV"
_HEADERS = """ID, Type, SKU, Name, Published, Visibility in catalog, Short description, Description, Parent, In stock?,
Stock, Backorders allowed?, Sale price, Regular price, Date sale price starts, Date sale price ends, Categories, Tags,
Images, External URL, Brands"""
_BARCODE = "GTIN, UPC, EAN, or ISBN"
_MEASURE = re.compile(r"(Weight|Length|Width|Height) \(\w+\)", re.IGNORECASE)
_NEW_LINE = re.compile(r"(\\?)\\n")  # with one more backslash, it is the merchant's own text
_GUARD = re.compile(r"^'(?=[=+@-])")  # WooCommerce writes one, so that a spreadsheet sees no formula


def recognises(sheet: Sheet) -> bool:
    is_theirs = sheet.header("Visibility in catalog", "Attribute 1 name", "Backorders allowed?", "Parent")
    return bool(is_theirs) and all(map(sheet.header, ("Type", "Name", "Regular price")))


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("In stock?", "Stock"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style = sheet.prices_in(sheet.header("Regular price"), sheet.header("Sale price"))
    rows, parents = Pile[Row](sheet.scratch), Pile[bool](sheet.scratch)
    for row in _named_rows(sheet):
        is_variation = "variation" in row.cells["Type"]
        rows.add(row, (row.cells["Parent"] or "?") if is_variation else None)
        for key in () if is_variation else _keys(row):
            parents.add(True, key)
    for row in rows:
        if "variation" in row.cells["Type"]:
            if not parents.has(row.cells["Parent"]):
                sheet.skips.add(sheet.name, row.line, "a variation whose parent is not in the file")
            continue
        variations = [own for key in _keys(row) for own in rows.under(key)] if "variable" in row.cells["Type"] else []
        product = None
        for own in variations or [row]:
            with sheet.reading(own.line):
                product = product or _product(row, variations)
                yield Piece(own.line, replace(product, variants=(_variant(own, row, style),)))


def _named_rows(sheet: Sheet) -> Iterator[Row]:
    headers = {name.strip(): sheet.header(name) for name in (*_HEADERS.split(","), _BARCODE)}
    numbered = [
        [sheet.header(f"Attribute {n} {part}") for part in ("name", "value(s)", "visible", "global")]
        for n in range(1, 200)
        if sheet.header(f"Attribute {n} name")
    ]
    measures = [header for header in sheet.headers if _MEASURE.fullmatch(header)]
    for line, cells in sheet.rows:
        own = {name: _GUARD.sub("", cells.get(header, "")) for name, header in headers.items()}
        listed, unseen = {}, set()
        for columns in numbered:
            name, values, visible, shared = (_GUARD.sub("", cells.get(header, "")) for header in columns)
            if name:
                listed[attribute_name(name)] = values
                # A global attribute can still be one of the shop's filters.
                unseen |= {attribute_name(name)} if is_no(visible) and not is_yes(shared) else set()
        own |= {"ID": whole(own["ID"]), "Type": own["Type"].lower(), "Name": unescaped(own["Name"])}
        measured = {header: cells[header] for header in measures if cells.get(header)}
        yield Row(line, own | {"listed": listed, "unseen": unseen, "measured": measured})


def _keys(row: Row) -> list[str]:
    return [key for key in (row.cells["ID"] and f"id:{row.cells['ID']}", row.cells["SKU"]) if key]


def _check_published(row: Row) -> None:
    if row.cells["Published"] and not is_yes(row.cells["Published"]):
        raise UnusableRow("a product that is not published")


def _product(row: Row, variations: list[Row]) -> Product:
    cells = row.cells
    _check_published(row)
    if not cells["Name"]:
        raise UnusableRow("no title")
    if cells["Visibility in catalog"].lower() == "hidden":
        raise UnusableRow("a hidden product")
    if "grouped" in cells["Type"]:
        raise UnusableRow("a group, whose products are sold one by one")
    # What no variation fixes ("any size") stays on the product, as the list of its values.
    fixed = {
        name for name in cells["listed"] if variations and all(own.cells["listed"].get(name) for own in variations)
    }
    left_out = fixed | cells["unseen"].difference(*(own.cells["listed"] for own in variations))
    listed = {
        name: ", ".join(split_list(text, ","))
        for name, text in cells["listed"].items()
        if text and name not in left_out
    }
    paths = sorted(split_list(html.unescape(cells["Categories"]), ","), key=lambda path: -path.count(">"))
    makers = [path.rpartition(">")[2].strip() for path in split_list(html.unescape(cells["Brands"]), ",")]
    brands = [*makers, *(listed.pop(name) for name in list(listed) if name.lower().startswith("brand"))]
    about = "\n".join(filter(None, (cells["Short description"], cells["Description"])))
    return Product(
        id=cells["ID"] or cells["SKU"] or cells["Name"],
        title=cells["Name"],
        variants=(),
        brand=next(filter(None, brands), ""),
        category=next(iter(paths), ""),
        description=plain_text(_NEW_LINE.sub(lambda found: "\\n" if found[1] else "\n", about)),
        url=cells["External URL"],
        image=next(iter(split_list(cells["Images"], ",")), ""),
        attributes=listed | cells["measured"],
        tags=(*split_list(html.unescape(cells["Tags"]), ","), *paths[1:], *makers[1:]),
    )


def _variant(row: Row, parent: Row, style: PriceStyle) -> Variant:
    cells, is_variation = row.cells, row is not parent
    _check_published(row)
    on_sale = is_running(cells["Date sale price starts"], cells["Date sale price ends"])
    priced = style.priced(cells["Regular price"], cells["Sale price"] if on_sale else "")
    counter = parent.cells if cells["Stock"] in ("", "parent") else cells
    backorders = "backorder" in cells["In stock?"] or (
        counter["Stock"] and (is_yes(counter["Backorders allowed?"]) or counter["Backorders allowed?"] == "notify")
    )
    stock, available = (None, True) if backorders else read_stock(counter["Stock"].replace("parent", ""))
    return Variant(
        id=cells["ID"] or cells["SKU"],
        sku=cells["SKU"],
        barcode=whole(cells[_BARCODE]),
        price=priced.price,
        options={name: text.replace("\\,", ",") for name, text in cells["listed"].items() if text and is_variation},
        available=available and not is_no(cells["In stock?"]),
        stock=stock,
        list_price=priced.list_price,
        image=next(iter(split_list(cells["Images"], ",")), "") if is_variation else "",
    )
