"""WooCommerce's product CSV. A variation is a row of its own, which names its parent by id or SKU."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from shelftalk.errors import FileError
from shelftalk.importers.cells import (
    attribute_name,
    is_no,
    is_yes,
    plain_text,
    read_stock,
    split_list,
    unescaped,
    whole,
)
from shelftalk.importers.formats.woocommerce_headers import (
    BARCODE,
    attribute_columns,
    has_its_types,
    headers_of,
    measures_of,
)
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.sales import Sales
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Ordering, Product, Variant

NAME = "WooCommerce CSV"
_NEEDED = ("Type", "Name", "Regular price")
_NEW_LINE = re.compile(r"(\\?)\\n")  # with one more backslash, it is the merchant's own text
_GUARD = re.compile(r"^'(?=[=+@-])")  # WooCommerce writes one, so that a spreadsheet sees no formula


def recognises(sheet: Sheet) -> bool:
    headers = headers_of(sheet)
    if not all(headers[name] for name in _NEEDED):  # as a plain table, its drafts and variations would be products
        return (
            not sheet.header("Type")
            and sheet.headers[0] == "ID"
            and len(sheet.headers) > 5
            and has_its_types(sheet, sheet.headers[1])
        )
    is_theirs = any(headers[name] for name in ("Visibility in catalog", "Backorders allowed?", "Parent"))
    return is_theirs or bool(sheet.header("Attribute 1 name")) or has_its_types(sheet, headers["Type"])


def has_stock(sheet: Sheet) -> bool:
    headers = headers_of(sheet)
    return bool(headers["In stock?"] or headers["Stock"])


def pieces(sheet: Sheet) -> Iterator[Piece]:
    headers = headers_of(sheet)
    if not all(headers[name] for name in _NEEDED):
        raise FileError(
            f"{sheet.name} is from WooCommerce, but its names or prices were not found. Export all columns."
        )
    style = sheet.prices_in(headers["Regular price"], headers["Sale price"])
    sales = Sales(sheet, style, headers["Date sale price starts"], headers["Date sale price ends"])
    if any(row.cells.get(headers["Tax status"], "taxable") == "taxable" for row in sheet.rows):
        sheet.notes[
            "WooCommerce exports prices as they were entered. If your shop adds VAT or tax to them, shoppers here will"
            " see less than they pay. `shelftalk connect URL` reads the prices that your shop shows."
        ] = None
    rows, parents = Pile[Row](sheet.scratch), Pile[bool](sheet.scratch)
    for row in _named_rows(sheet, headers):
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
        for own in sorted(variations, key=lambda own: own.line) or [row]:
            with sheet.reading(own.line):
                product = product or _product(row, variations)
                yield Piece(own.line, replace(product, variants=(_variant(own, row, sales),)))


def _named_rows(sheet: Sheet, headers: dict[str, str]) -> Iterator[Row]:
    numbered, measures = attribute_columns(sheet), measures_of(sheet)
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
        measured = {
            name: cells[header].replace(",", sheet.mark) for header, name in measures.items() if cells.get(header)
        }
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
        attributes=listed | cells["measured"],
        tags=(*split_list(html.unescape(cells["Tags"]), ","), *paths[1:], *makers[1:]),
    ).with_images(split_list(cells["Images"], ","))


def _variant(row: Row, parent: Row, sales: Sales) -> Variant:
    cells, is_variation = row.cells, row is not parent
    _check_published(row)
    dates = cells["Date sale price starts"], cells["Date sale price ends"]
    priced = sales.priced(cells["Regular price"], cells["Sale price"], *dates)
    counter = parent.cells if cells["Stock"] in ("", "parent") else cells
    backorders = "backorder" in cells["In stock?"] or (
        counter["Stock"] and (is_yes(counter["Backorders allowed?"]) or counter["Backorders allowed?"] == "notify")
    )
    stock, available = (None, True) if backorders else read_stock(counter["Stock"].replace("parent", ""))
    return priced.variant(
        cells["ID"] or cells["SKU"],
        sku=cells["SKU"],
        barcode=whole(cells[BARCODE]),
        options={name: text.replace("\\,", ",") for name, text in cells["listed"].items() if text and is_variation},
        available=available and not is_no(cells["In stock?"]),
        stock=stock,
        ordering=Ordering(most=1 if is_yes(parent.cells["Sold individually?"]) else None),
        image=next(iter(split_list(cells["Images"], ",")), "") if is_variation else "",
    )
