"""Any table: the headers say which column is what, and every other column is an attribute."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import Any

from shelftalk.importers.cells import (
    attribute_name,
    cell_words,
    flattened,
    images_in,
    is_no,
    is_yes,
    plain_text,
    read_stock,
    split_list,
)
from shelftalk.importers.columns import (
    assign_roles,
    header_currencies,
    is_ignored,
    is_private,
    is_rating,
    names_role,
    require_roles,
)
from shelftalk.importers.containers.grid import SHIFTED
from shelftalk.importers.prices import Priced
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.sales import Sales
from shelftalk.importers.scratch import Spool
from shelftalk.importers.sheet import MOST_NOTES, Sheet
from shelftalk.products import Product
from shelftalk.text.currencies import currencies_named
from shelftalk.text.words import terms

NAME = "table"
PRICES = ("price", "sale_price", "list_price", "highest_price")
STOCK = ("stock", "available", "sold_out")
_VOLATILE = (*PRICES, *STOCK, "currency", "sale_start", "sale_end")
NUMBERED_ROWS = 30  # a first column that counts this far is no size
SAMPLED = 500
_PAIR = re.compile(r"(\d{4,5}|\d{3}(?=,\d{4})),(\d{3,4})")  # "3840,2160" is not one number
_SHAPE = re.compile(r"\d[\d.,]*|[^\W\d]+(?: [^\W\d]+)*")
_ASIN = re.compile(r"amazon\.[a-z.]+/(?:[^/]*/)?(?:dp|gp/product)/([A-Z0-9]{10})")


def recognises(sheet: Sheet) -> bool:
    return True


def flat_rows(sheet: Sheet) -> Spool[Row]:
    """Nested fields become columns, and a record's list of variants becomes a row for each."""
    if not sheet.nested:
        return sheet.rows
    rows, headers = Spool[Row](sheet.scratch), dict[str, None]()
    for line, cells in sheet.rows:
        listed = cells.get("variants")
        variants = [own for own in listed if isinstance(own, dict)] if isinstance(listed, list) else []
        shared = dict(flattened({key: value for key, value in cells.items() if key != "variants" or not variants}))
        for variant in variants or [{}]:
            own = {
                "variant id" if key == "id" else key: text
                for key, text in flattened(variant)
                if key not in ("title", "name")
            }
            group = (
                {"product id": shared.get("title") or shared.get("name", "")} if variants and "id" not in shared else {}
            )
            rows.add(Row(line, row := shared | own | group))
            headers |= dict.fromkeys(row)
    sheet.headers = list(headers)
    return rows


def read_sales(sheet: Sheet, rows: Spool[Row]) -> Sales:
    priced = [sheet.columns[role] for role in PRICES if role in sheet.columns]
    stated = {header_currencies(header) for header in priced}
    if "currency" in sheet.columns:
        stated |= {currencies_named(row.cells.get(sheet.columns["currency"], "")) for row in rows}
    style = sheet.prices((row.cells.get(header, "") for row in rows for header in priced), sorted(stated))
    style = replace(style, keep_unpriced=sheet.mapping.keep_unpriced)
    in_cents = not sheet.mapping.price_scale and "cent" in terms(sheet.columns.get("price", ""))
    style = replace(style, scale=Decimal("0.01")) if in_cents else style
    return Sales(sheet, style, *(sheet.columns.get(role, "") for role in ("sale_start", "sale_end")))


def choose_columns(sheet: Sheet) -> None:
    ignored = set(map(terms, sheet.mapping.ignore))
    headers = [header for header in sheet.headers if terms(header) not in ignored]
    sheet.columns = assign_roles(headers, sheet.mapping.columns)
    if _names_no_maker(sheet):
        del sheet.columns["brand"]
    sheet.hiding = {header: role for header in headers for role in ("published", "hidden") if names_role(header, role)}
    sheet.hiding |= {sheet.columns[role]: role for role in ("published", "hidden") if role in sheet.columns}
    used = set(sheet.columns.values())
    unused = (h for h in sheet.headers if h not in used and (is_ignored(h) or terms(h) in ignored or h in sheet.hiding))
    sheet.unused = dict.fromkeys(header for header in unused if not sheet.is_shown_anyway(header))


def _names_no_maker(sheet: Sheet) -> bool:
    """A supplier is the brand in a list of goods. Beside the merchant's costs, it is only where they buy."""
    header, title = sheet.columns.get("brand", ""), sheet.columns.get("title", "")
    if not is_private(header) or "brand" in sheet.mapping.columns or sheet.is_shown_anyway(header):
        return False
    sample = [row.cells for row in islice(sheet.rows, SAMPLED) if isinstance(row.cells.get(header), str)]
    titled = sum(own[header].lower() in str(own.get(title)).lower() for own in sample if own[header])
    return titled <= len(sample) / 5 and any(
        is_private(own) for own in sheet.headers if own not in sheet.columns.values()
    )


def has_stock(sheet: Sheet) -> bool:
    return not sheet.columns.keys().isdisjoint(STOCK)


def pieces(sheet: Sheet) -> Iterator[Piece]:
    rows = flat_rows(sheet)
    choose_columns(sheet)
    require_roles(sheet.name, sheet.headers, sheet.columns, sheet.mapping.columns)
    if "id" in sheet.columns and _numbers_its_rows(sheet.headers[0], rows, sheet):
        sheet.unused[sheet.headers[0]] = None  # or it would be the option that tells a product's repeated rows apart
    if not has_stock(sheet):
        sheet.notes["No stock column was found, so everything counts as in stock. --map stock=COLUMN names one."] = None
    sales, shifted = read_sales(sheet, rows), _shifted_lines(sheet, rows)
    for row in rows:
        with sheet.reading(row.line):
            if row.line in shifted:
                raise UnusableRow(SHIFTED)
            yield row_piece(row, sheet, sales)


def _shifted_lines(sheet: Sheet, rows: Spool[Row]) -> set[int]:
    """Where every line ends in a delimiter, one too many puts the last column's value under the empty header."""
    width = len(sheet.headers)
    if width < 3 or sheet.headers[-1] != f"Column {width}":
        return set()
    *_, last, extra = sheet.headers
    usual = {_shape(row.cells.get(last, "")) for row in rows if not row.cells.get(extra)}
    return {row.line for row in rows if (text := row.cells.get(extra)) and _shape(text) in usual}


def _shape(text: str) -> str:
    return _SHAPE.sub(lambda found: "9" if found[0][0].isdigit() else "a", text)


def _numbers_its_rows(header: str, rows: Spool[Row], sheet: Sheet) -> bool:
    texts = [row.cells.get(header, "") for row in islice(rows, NUMBERED_ROWS)]
    counts = ([str(n) for n in range(first, first + NUMBERED_ROWS)] for first in (0, 1))
    return texts in counts and header not in sheet.columns.values()


def row_piece(row: Row, sheet: Sheet, sales: Sales) -> Piece:
    cells = {header: text for header, text in row.cells.items() if header not in sheet.unused}
    if is_hidden(row, sheet):
        raise UnusableRow("a product that is not published")
    product = _product(cells, sheet.columns, sales)
    if product.id:
        return Piece(row.line, product, "column")
    if linked := _ASIN.search(product.url):
        return Piece(row.line, replace(product, id=linked[1]), "link")
    volatile = {*map(sheet.columns.get, _VOLATILE), *sheet.hiding}
    return Piece(row.line, replace(product, id=_derived_id(cells, volatile)), "row")


def split_cells(cells: dict[str, str], columns: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The text of each role, and the other columns, as attributes."""
    missing = cell_words("missing")
    filled = {
        header: text for header, text in cells.items() if text and (len(text) > 16 or text.lower() not in missing)
    }
    parts = {role: filled.pop(header, "") for role, header in columns.items()}
    return parts, {
        attribute_name(h): text
        for h, text in filled.items()
        if not text.lstrip("[\"'").startswith(("http://", "https://"))
    }


def details(parts: dict[str, str]) -> dict[str, Any]:
    part, images = parts.get, images_in(parts.get("image", ""))
    steps = (step for role in ("category", "subcategory") for step in re.split(r"\s*>\s*| \| ", part(role, "")))
    return {
        "title": part("title", ""),
        "brand": part("brand", ""),
        "category": " > ".join(dict.fromkeys(filter(None, steps))),
        "description": plain_text("\n".join(filter(None, (part("description"), part("highlights"))))),
        "url": part("url", ""),
        "image": next(iter(images), ""),
        "more_images": tuple(images[1:]),
    }


def is_hidden(row: Row, sheet: Sheet) -> bool:
    """Any one column is enough to hide a product."""
    for header, role in sheet.hiding.items():
        word = row.cells.get(header, "").lower()
        if is_yes(word) if role == "hidden" else (is_no(word) or word in cell_words("unpublished")):
            return True
        known = (
            is_yes(word)
            or is_no(word)
            or any(word in cell_words(kind) for kind in ("published", "in_stock", "sold_out"))
        )
        if word and not known and len(sheet.notes) < MOST_NOTES:
            sheet.notes[f"Products whose {header} is {word[:30]!r} are shown. Write draft there to hide them."] = None
    return False


def stock_of(cells: dict[str, str], columns: dict[str, str]) -> tuple[int | None, bool]:
    """From the cells as written, since "not available" means sold out here, and not a missing value."""
    quantity, availability, sold_out, status = (cells.get(columns.get(role, ""), "") for role in (*STOCK, "published"))
    stock, available = read_stock(quantity, availability)
    return stock, available and not is_yes(sold_out) and status.lower() not in cell_words("sold_out")


def priced(parts: dict[str, str], sales: Sales) -> Priced:
    regular, sale, former, highest = (parts.get(role, "") for role in PRICES)
    own = sales.priced(regular, sale, parts.get("sale_start", ""), parts.get("sale_end", ""), former)
    is_range = any(map(str.isdigit, highest)) and highest != regular and sales.style.read(highest) > own.price
    return replace(own, price_from=True) if is_range else own


def _product(cells: dict[str, str], columns: dict[str, str], sales: Sales) -> Product:
    """A row as a product of one variant. Its id is empty when the file gives none."""
    parts, attributes = split_cells(cells, columns)
    if not parts.get("title"):
        raise UnusableRow("no title")
    if parts["title"].lower().rstrip(":") in cell_words("totals") and not attributes and not parts.get("brand"):
        raise UnusableRow("a total")
    own, sku = priced(parts, sales), parts.get("sku", "")
    stock, available = stock_of(cells, columns)
    variant = own.variant(sku, available=available, stock=stock, sku=sku)
    if sales.style.mark == ".":
        attributes |= {
            name: _PAIR.sub(r"\1 x \2", text)
            for name, text in attributes.items()
            if "," in text and _PAIR.fullmatch(text)
        }
    tags = split_list(parts["tags"]) if parts.get("tags") else ()
    return Product(
        id=parts.get("id") or variant.id, variants=(variant,), attributes=attributes, tags=tags, **details(parts)
    )


def _derived_id(cells: dict[str, str], volatile: set[str | None]) -> str:
    """From all that does not change between exports, so that the id survives an update."""
    missing = cell_words("missing")
    stable = sorted(
        (h.lower(), text)
        for h, text in cells.items()
        if text and h not in volatile and not is_rating(h) and text.lower() not in missing
    )
    return hashlib.sha256(json.dumps(stable).encode()).hexdigest()[:12]
