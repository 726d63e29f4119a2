"""From a table's rows to products."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from shelftalk.importers.columns import header_currencies
from shelftalk.importers.prices import PriceStyle, UnusableRow, checked_price, price_style
from shelftalk.importers.source import Batch, Options, Skip
from shelftalk.knowledge.currencies import currencies_named
from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import terms
from shelftalk.products import RESERVED, Product, Variant

_PRICES = ("price", "sale_price", "list_price")
_VOLATILE = (*_PRICES, "stock", "available", "currency")
_COUNT = re.compile(r"(-?\d[\d, ]{0,10})(?:[.,]0+)?\+?(?: [a-z ]+)?")
_LARGEST_STOCK = 2**31 - 1


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


@cache
def cell_words(meaning: str) -> frozenset[str]:
    return frozenset(listed(bundled("columns")["cells"][meaning]))


def attribute_name(header: str) -> str:
    return f"{header} (column)" if header in RESERVED else header


def read_table(file: str, rows: list[Row], columns: dict[str, str], options: Options) -> Batch:
    price_headers = [columns[role] for role in _PRICES if role in columns]
    stated = [header_currencies(header) for header in price_headers]
    stated += map(currencies_named, dict.fromkeys(row.cells.get(columns.get("currency", ""), "") for row in rows))
    style = price_style(file, (row.cells.get(h, "") for row in rows for h in price_headers), stated, options)
    batch = Batch(currency=style.currency, columns=columns)
    seen: set[tuple[str, ...]] = set()
    derived: Counter[str] = Counter()
    groups: dict[str, list[tuple[int, Product]]] = {}
    for row in rows:
        try:
            product = _row_product(row, columns, style, options)
        except UnusableRow as reason:
            batch.skipped.append(Skip(file, row.line, str(reason)))
            continue
        if (identity := tuple(row.cells.values())) in seen:
            batch.merged += 1
            continue
        seen.add(identity)
        if not product.id:
            stem = _derived_id(row, columns)
            derived[stem] += 1
            product = replace(product, id=stem if derived[stem] == 1 else f"{stem}-{derived[stem]}")
        groups.setdefault(product.id, []).append((row.line, product))
    batch.products = _grouped(file, groups, batch.skipped)
    return batch


def _row_product(row: Row, columns: dict[str, str], style: PriceStyle, options: Options) -> Product:
    """A row as a product of one variant. Its id is empty when the file gives none."""
    filled = {header: text for header, text in row.cells.items() if text and text.lower() not in cell_words("missing")}
    raw = {role: row.cells.get(header, "") for role, header in columns.items()}
    part = {role: filled.pop(header, "") for role, header in columns.items()}
    if not part["title"]:
        raise UnusableRow("no title")
    regular, sale, former = (part.get(role, "") for role in _PRICES)
    on_sale = any(digit in sale for digit in "123456789")
    price = checked_price(style.read(sale if on_sale else regular), options)
    try:
        list_price = checked_price(style.read(former or regular), options)
    except UnusableRow:
        list_price = price
    stock, available = _stock(raw.get("stock", ""), raw.get("available", ""))
    variant = Variant(part.get("sku", ""), price, {}, available, stock, list_price if list_price > price else None)
    return Product(
        id=part.get("id") or variant.id,
        title=part["title"],
        variants=(variant,),
        attributes={attribute_name(header): text for header, text in filled.items()},
        **{role: part.get(role, "") for role in ("brand", "category", "description", "url", "image")},
    )


def _stock(quantity: str, availability: str) -> tuple[int | None, bool]:
    """The count, if there is one, and whether it is for sale. Either column may hold a count or a word."""
    count, available = None, True
    for text, counts in ((availability, False), (quantity, True)):
        word = text.lower().replace("_", " ")
        if found := _COUNT.fullmatch(word):
            number = min(max(0, int(re.sub("[, ]", "", found[1]))), _LARGEST_STOCK)
            count, available = (number if counts else count), available and number > 0
        elif word in cell_words("sold_out"):
            available = False
        elif word and word not in cell_words("in_stock") | cell_words("missing"):
            raise UnusableRow("a stock level that cannot be read")
    return count, available


@cache
def _is_rating(header: str) -> bool:
    concepts = bundled("packs/general")["attributes"]
    return any(
        terms(header) == terms(name) for key in ("rating", "reviews") for name in listed(concepts[key]["columns"])
    )


def _derived_id(row: Row, columns: dict[str, str]) -> str:
    """From all that does not change between exports, so that the id survives an update."""
    volatile = {columns.get(role) for role in _VOLATILE}
    stable = sorted(
        (h.lower(), text) for h, text in row.cells.items() if text and h not in volatile and not _is_rating(h)
    )
    return hashlib.sha256(json.dumps(stable).encode()).hexdigest()[:12]


def _grouped(file: str, groups: dict[str, list[tuple[int, Product]]], skipped: list[Skip]) -> list[Product]:
    """Rows that share an id are one product's variants. A column that tells any product's rows apart is an option."""
    for group in groups.values():
        distinct: dict[object, tuple[int, Product]] = {}
        for line, row in group:
            sku = row.variants[0].id
            key = (sku, *row.attributes.items())
            if key in distinct or (row.title != group[0][1].title and sku in ("", row.id)):
                skipped.append(Skip(file, line, "the id of an earlier, different row"))
            else:
                distinct[key] = (line, row)
        group[:] = distinct.values()
    options = {
        name
        for group in groups.values()
        for name in {name for _, row in group for name in row.attributes}
        if len({row.attributes[name] for _, row in group if name in row.attributes}) > 1
    }
    return [_merged([row for _, row in group], options) for group in groups.values()]


def _merged(rows: list[Product], options: set[str]) -> Product:
    first = rows[0]
    variants: dict[str, Variant] = {}
    for row in rows:
        chosen = {name: text for name, text in row.attributes.items() if name in options}
        stem = row.variants[0].id or "-".join((first.id, *terms(" ".join(chosen.values()))))
        variant_id = stem if stem not in variants else f"{stem}-{len(variants) + 1}"
        image = row.image if row.image != first.image else ""
        variants[variant_id] = replace(row.variants[0], id=variant_id, options=chosen, image=image)
    shared = {name: text for row in rows for name, text in row.attributes.items() if name not in options}
    return replace(first, variants=tuple(variants.values()), attributes=shared)
