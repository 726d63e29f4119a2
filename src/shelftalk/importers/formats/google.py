"""Google Merchant feeds, XML or tab-separated. Items that share an `item_group_id` are one product's variants."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from shelftalk.importers.cells import attribute_name, images_in, plain_text, read_stock, split_list
from shelftalk.importers.containers.feed import FIELD_PARTS
from shelftalk.importers.dates import span_of
from shelftalk.importers.prices import Priced, PriceStyle
from shelftalk.importers.rows import Piece, UnusableRow
from shelftalk.importers.sales import Sales
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.money import show_money
from shelftalk.products import Ordering, Product
from shelftalk.text.currencies import currencies_named

NAME = "Google Merchant feed"
_OPTIONS = ("color", "size", "material", "pattern")
_SOMETIMES_OPTIONS = ("gender", "age_group", "size_type", "size_system")
_LISTS = re.compile(
    r"(product_type|product_highlight|product_detail|variant_option|additional_image_link)(?:\(.*:.*\))?(?:_\d+)?"
)
_PART = r'\s*+("(?:[^"]|"")*+"|[^:,|]*+)\s*+'
_DETAIL = re.compile(rf"(?:^|[,|]){_PART}:{_PART}:\s*(.*?)(?=[,|][^:,|]*+:[^:,|]*+:|$)")
_READ = """id item_group_id title description link image_link price sale_price sale_price_effective_date availability
brand product_type google_product_category product_highlight currency quantity expiration_date product_detail
structured_title structured_description item_group_title variant_option subscription_cost installment availability_date
additional_image_link"""
_SHOWN = """condition gtin mpn gender age_group size_type size_system multipack is_bundle product_length product_width
product_height product_weight energy_efficiency_class"""  # the rest is for Google, or the merchant's own
_OPTION = re.compile(rf"(?:^|[,|]){_PART}:\s*(.*?)(?=[,|][^:,|]*+:|$)")
_PLAN = re.compile(r"(?:(month|year):)?(\d{1,3}):([^:]+)(?::.*)?")
_AWAITED = {"preorder": "pre-order", "backorder": "back-order"}


def recognises(sheet: Sheet) -> bool:
    is_theirs = sheet.header("image_link", "g:image_link", "item_group_id", "google_product_category")
    is_theirs = is_theirs or next(
        (own for own in sheet.headers if _field(own).startswith(("subscription_cost", "variant_option"))), ""
    )
    has_title = sheet.header("title", "g:title", "structured_title")
    return bool(is_theirs and has_title) and all(
        sheet.header(name, f"g:{name}") for name in ("id", "price", "availability")
    )


def has_stock(sheet: Sheet) -> bool:
    return True


def pieces(sheet: Sheet) -> Iterator[Piece]:
    fields = {header: _field(header) for header in sheet.headers}
    stated = (currencies_named(row.cells.get(sheet.header("currency"), "")) for row in sheet.rows)
    priced = [header for header, field in fields.items() if field in ("price", "sale_price")]
    style = sheet.prices((row.cells.get(header, "") for row in sheet.rows for header in priced), stated)
    sales, options = Sales(sheet, style), (*_OPTIONS, *_varying(sheet))
    groups = Pile[Piece](sheet.scratch)
    for line, cells in sheet.rows:
        with sheet.reading(line):
            product = _product(_item(cells, fields), options, sales, sheet)
            groups.add(Piece(line, product), product.id)
    for group in groups.groups():
        yield from map(_alone, group) if _differ_only_in_title(group) else group


def _differ_only_in_title(group: list[Piece]) -> bool:
    """No option would then tell a shopper which of them they are buying."""
    offers = {(own.product.title, *own.product.variants[0].options.items()) for own in group}
    return len(offers) > len({offer[1:] for offer in offers})


def _alone(piece: Piece) -> Piece:
    return Piece(piece.line, replace(piece.product, id=piece.product.variants[0].id))


def _field(header: str) -> str:
    return header.lower().removeprefix("g:").replace(" ", "_")


def _item(cells: dict[str, str], fields: dict[str, str]) -> dict[str, str]:
    """A table may repeat a column, as XML repeats an element."""
    item: dict[str, str] = {}
    for header, text in ((header, text) for header, text in cells.items() if header in fields):
        text = _in_order(text, fields[header])
        if text and (listed := _LISTS.fullmatch(fields[header])):
            item[listed[1]] = f"{item[listed[1]]} | {text}" if listed[1] in item else text
        elif text:
            item[fields[header].partition("(")[0]] = text
    return item


def _in_order(text: str, field: str) -> str:
    """A header may give a field's parts in its own order: `variant_option(value:name)`."""
    name, _, listed = field.removesuffix(")").partition("(")
    order, usual = listed.split(":"), FIELD_PARTS.get(name, ())
    if sorted(order) != sorted(usual) or tuple(order) == usual:
        return text
    entries = (dict(zip(order, own.split(":"), strict=False)) for own in text.split(","))
    return ",".join(":".join(entry.get(part, "") for part in usual) for entry in entries) if text else ""


def _varying(sheet: Sheet) -> list[str]:
    """The fields that usually describe a whole product, but in this feed tell some product's variants apart."""
    group = sheet.header("item_group_id", "g:item_group_id")
    headers = {field: header for field in _SOMETIMES_OPTIONS if (header := sheet.header(field, f"g:{field}"))}
    groups = Pile[dict[str, str]](sheet.scratch)
    for _, cells in sheet.rows if group and headers else ():
        groups.add(
            {field: cells.get(header, "").lower() for field, header in headers.items()}, cells.get(group) or None
        )
    differing = {
        field for items in groups.groups(2) for field in headers if len({own[field] for own in items} - {""}) > 1
    }
    return [field for field in headers if field in differing]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def _content(structured: str) -> str:
    """In a table, it follows the kind of its source: `default:"Tall mug"`."""
    return _unquoted(re.sub("^(?:default|trained_algorithmic_media)?:", "", structured))


def _product(cells: dict[str, str], option_names: tuple[str, ...], sales: Sales, sheet: Sheet) -> Product:
    cell = {field: cells.pop(field, "") for field in _READ.split()}
    cell |= {field: cell[field] or _content(cell[f"structured_{field}"]) for field in ("title", "description")}
    if not cell["title"] or not cell["id"]:
        raise UnusableRow("no title" if cell["id"] else "no id")
    if (expiry := span_of(cell["expiration_date"])) and sheet.has_passed(expiry.ends):
        raise UnusableRow("a product past its expiration date")
    details = _DETAIL.findall(cell["product_detail"])  # section:name:value
    described = {_field(_unquoted(name)): _unquoted(text) for _, name, text in details if name and text}
    chosen = {
        _unquoted(name).lower(): _unquoted(text)
        for name, text in _OPTION.findall(cell["variant_option"])
        if name and text
    }
    options = {name: own.pop(name) for own in (described, cells) for name in (*option_names, *chosen) if name in own}
    start, _, end = cell["sale_price_effective_date"].partition("/")
    # A phone on a contract may cost nothing at first.
    first = (
        Priced(Decimal(0), None, False)
        if (cell["subscription_cost"] or cell["installment"]) and not sales.style.figure(cell["price"])
        else None
    )
    priced, payments = _in_all(first or sales.priced(cell["price"], cell["sale_price"], start, end), cell, sales.style)
    stock, available = read_stock(cell["quantity"], cell["availability"])
    variant = priced.variant(
        cell["id"],
        options=options | {attribute_name(name): text for name, text in chosen.items()},
        available=available,
        stock=stock,
        image=cell["image_link"],
        ordering=Ordering(awaited=_awaited(cell), payments=payments),
    )
    others = {
        attribute_name(name): text for name, text in cells.items() if not text.startswith(("http://", "https://"))
    }
    paths = [
        path
        for path in (*split_list(cell["product_type"].replace("|", ","), ","), cell["google_product_category"])
        if path and not path.isdigit()
    ]
    return Product(
        id=cell["item_group_id"] or cell["id"],
        title=cell["item_group_title"] if cell["item_group_title"] and variant.options else cell["title"],
        variants=(variant,),
        brand=cell["brand"],
        category=next(iter(paths), ""),
        description=plain_text("\n".join(filter(None, (cell["description"], cell["product_highlight"])))),
        url=cell["link"],
        attributes={attribute_name(name): text for name, text in described.items()}
        | sheet.shown(others, lambda name: name not in _SHOWN.split()),
        tags=tuple(paths[1:]),
    ).with_images((cell["image_link"], *images_in(cell["additional_image_link"])))


def _awaited(cell: dict[str, str]) -> str:
    kind, date = _AWAITED.get(re.sub(r"[\W_]", "", cell["availability"].lower()), ""), cell["availability_date"][:10]
    return f"{kind}, expected {date}" if kind and date else kind


def _in_all(priced: Priced, cell: dict[str, str], style: PriceStyle) -> tuple[Priced, str]:
    """The price with every payment of a contract, since that is what a budget must cover, and how it is made up."""
    currency, parts, first = style.currency or "USD", list[str](), priced.price
    for field in ("installment", "subscription_cost"):
        if not (plan := _PLAN.fullmatch(cell[field].lower())):
            if cell[field] and field == "subscription_cost":
                raise UnusableRow("a subscription_cost that cannot be read")
            continue
        count, amount = int(plan[2]), style.read(plan[3])
        # Instalments are another way to pay the price, unless that is plainly only the first payment.
        if field == "subscription_cost" or 2 * priced.price < count * amount:
            priced = priced.plus(count * amount)
            parts.append(f"{count} {plan[1] or 'month'}ly payments of {show_money(amount, currency)}")
    if not (priced.price or style.keep_free):
        raise UnusableRow("no price")
    return priced, f"{show_money(first, currency)} at first, then {' and '.join(parts)}" if parts else ""
