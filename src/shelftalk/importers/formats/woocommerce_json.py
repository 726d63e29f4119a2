"""WooCommerce's Store API: products as shoppers see them. Each variation is a record of its own."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from shelftalk.importers.cells import (
    attribute_name,
    is_no,
    is_yes,
    objects_in,
    plain_text,
    read_stock,
    text_of,
    unescaped,
)
from shelftalk.importers.options import combinations
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import HIDDEN, NO_TITLE, Piece, UnusableRow
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Ordering, Product, Variant
from shelftalk.text.currencies import currencies_named

NAME = "WooCommerce Store API"
UNCOUNTED = 9999  # the most that a cart takes of what has no stock level
Record = dict[str, Any]
_NOT_SOLD = {"grouped": "a group, whose products are sold one by one", "external": "a product that another site sells"}


def recognises(sheet: Sheet) -> bool:
    return {"id", "name", "prices", "is_in_stock"} <= set(sheet.headers)


def has_stock(sheet: Sheet) -> bool:
    return True


def pieces(sheet: Sheet) -> Iterator[Piece]:
    variations = Pile[Record](sheet.scratch)
    for _, record in sheet.rows:
        if record.get("type") == "variation":
            variations.add(record, text_of(record.get("id")))
    style = sheet.prices((), (currencies_named(_part(own, "prices")["currency_code"]) for _, own in sheet.rows))
    for line, record in (row for row in sheet.rows if row.cells.get("type") != "variation"):
        product = partial(_product, record)
        for listed in objects_in(record, "variations") or [{}]:
            own = next(iter(variations.under(text_of(listed.get("id")))), None) if listed else record
            yield from sheet.offered(line, product, partial(_variants, own, record, listed, style))


class _Texts(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return ""


def _part(record: Record, key: str = "") -> _Texts:
    inner = record.get(key) if key else record
    return _Texts({name: own for name, own in inner.items() if isinstance(own, str)} if isinstance(inner, dict) else {})


def _names(record: Record, key: str) -> list[str]:
    return [unescaped(_part(own)["name"]) for own in objects_in(record, key)]


def _product(record: Record) -> Product:
    field = _part(record)
    if not field["name"] or not field["id"]:
        raise UnusableRow(NO_TITLE)
    if is_yes(field["is_password_protected"]) or is_yes(field["is_hidden"]):
        raise UnusableRow(HIDDEN)
    if field["type"] in _NOT_SOLD:
        raise UnusableRow(_NOT_SOLD[field["type"]])
    if is_yes(field["has_options"]) and not record.get("variations"):
        raise UnusableRow("choices that only its own page can take")
    varies = bool(record.get("variations"))
    plain = [own for own in objects_in(record, "attributes") if not (varies and is_yes(_part(own)["has_variations"]))]
    attributes = {attribute_name(_name(own)): ", ".join(_names(own, "terms")) for own in plain}
    brands = [
        *_names(record, "brands"),
        *(attributes.pop(own) for own in list(attributes) if own.lower().startswith("brand")),
    ]
    measures = {"Weight": field["formatted_weight"], "Dimensions": field["formatted_dimensions"]}
    paths = sorted(map(_path, objects_in(record, "categories")), key=lambda path: -path.count(">"))
    return Product(
        id=field["id"],
        title=unescaped(field["name"]),
        variants=(),
        brand=next(iter(brands), ""),
        category=next(iter(paths), ""),
        description=plain_text("\n".join(filter(None, (field["short_description"], field["description"])))),
        url=field["permalink"],
        attributes={name: unescaped(text) for name, text in measures.items() if text[:1].isdigit()}
        | attributes
        | _rating(field),
        tags=(*_names(record, "tags"), *paths[1:]),
    ).with_images(_part(own)["src"] for own in objects_in(record, "images"))


def _name(record: Record) -> str:
    return unescaped(_part(record)["name"])


def _rating(field: _Texts) -> dict[str, str]:
    return (
        {}
        if field["review_count"] in ("", "0")
        else {"Rating": field["average_rating"], "Reviews": field["review_count"]}
    )


def _path(category: Record) -> str:
    """Only its link names its parents: /product-category/clothing/hoodies/."""
    steps = urlsplit(_part(category)["link"].replace("[", "")).path.strip("/").split("/")
    base = next((at for at, step in enumerate(steps) if "categor" in step or "kategor" in step), len(steps))
    parents = (step.replace("-", " ").capitalize() for step in steps[base + 1 : -1] if "%" not in step)
    return " > ".join((*parents, _name(category)))


def _variants(own: Record | None, parent: Record, listed: Record, style: PriceStyle) -> list[Variant]:
    """A variation that leaves an attribute open ("any size") is a variant for each value, which its id then names."""
    if own is None:
        raise UnusableRow("a variation that is not in the file")
    field, prices, cart = _part(own), _part(own, "prices"), _part(own, "add_to_cart")
    if is_no(field["is_purchasable"]):
        raise UnusableRow("a product that cannot be bought")
    priced = style.priced(_major(prices, "price"), former=_major(prices, "regular_price"))
    most, least, step = (read_stock(cart[key])[0] for key in ("maximum", "minimum", "multiple_of"))
    is_single, available = is_yes(field["sold_individually"]), not is_no(field["is_in_stock"])
    ordering = Ordering(
        least or 1, step or 1, 1 if is_single else None, "back-order" * is_yes(field["is_on_backorder"])
    )
    stock = most if available and most and most < UNCOUNTED and not is_single else None
    images = objects_in(own, "images") if own is not parent else []
    details = {"sku": field["sku"], "image": _part(images[0])["src"] if images else "", "ordering": ordering}
    return [
        priced.variant(field["id"] + choices, options=options, stock=stock, available=available, **details)
        for options, choices in _options(parent, listed)
    ]


def _major(prices: _Texts, key: str) -> str:
    digits, places = prices[key], prices["currency_minor_unit"]
    if not (digits.isdecimal() and places.isdecimal() and len(digits) < 20 and len(places) == 1):
        return ""
    return text_of(Decimal(digits).scaleb(-int(places)))


def _options(parent: Record, listed: Record) -> Iterator[tuple[dict[str, str], str]]:
    """With the values of the open ones, as the query that the shop's cart takes."""
    chosen = {_name(own): _part(own)["value"] for own in objects_in(listed, "attributes")}
    values = dict[str, list[tuple[str, str, str]]]()
    for attribute in (own for own in objects_in(parent, "attributes") if _name(own) in chosen):
        name, key = _name(attribute), _part(attribute)["taxonomy"] or _name(attribute)
        terms = {_part(own)["slug"]: _name(own) for own in objects_in(attribute, "terms")}
        fixed = [(terms.get(chosen[name], chosen[name]), "", "")]
        values[name] = fixed if chosen[name] else [(text, key, slug) for slug, text in terms.items()]
    for own in combinations(values):
        query = urlencode({key: slug for _, key, slug in own.values() if key}, quote_via=quote)
        yield {name: text for name, (text, _, _) in own.items()}, f"?{query}" if query else ""
