"""Google Merchant feeds, XML or tab-separated. Items that share an `item_group_id` are one product's variants."""

import re
from collections.abc import Iterator

from shelftalk.importers.cells import attribute_name, is_past, is_running, plain_text, read_stock, split_list
from shelftalk.importers.columns import is_private
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import Piece, UnusableRow
from shelftalk.importers.scratch import Pile
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Product, Variant
from shelftalk.text.currencies import currencies_named

NAME = "Google Merchant feed"
_OPTIONS = ("color", "size", "material", "pattern")
_SOMETIMES_OPTIONS = ("gender", "age_group", "size_type", "size_system")
_LISTS = re.compile(r"(product_type|product_highlight|product_detail)(?:\(section_name:.*:.*\))?(?:_\d+)?")
_PART = r'\s*+("(?:[^"]|"")*+"|[^:,|]*+)\s*+'
_DETAIL = re.compile(rf"(?:^|[,|]){_PART}:{_PART}:\s*(.*?)(?=[,|][^:,|]*+:[^:,|]*+:|$)")
_READ = """id item_group_id title description link image_link price sale_price sale_price_effective_date availability
brand product_type google_product_category product_highlight currency quantity expiration_date product_detail
structured_title structured_description"""
_NOT_FOR_SHOPPERS = (
    "additional_",
    "custom_label",
    "shipping",
    "tax",
    "ads_",
    "adwords",
    "identifier_",
    "mobile_",
    "canonical_",
    "unit_pricing",
    "cost_of",
    "promotion",
    "excluded_",
    "included_",
    "availability_",
    "updated",
    "guid",
    "pubdate",
    "published",
    "issued",
    "modified",
    "pause",
    "display_ads",
    "shopping_ads",
    "free_shipping",
    "installment",
    "loyalty_",
    "external_seller",
    "link_template",
    "return_policy",
    "transit_time",
    "min_handling",
    "max_handling",
    "sell_on_google",
)


def recognises(sheet: Sheet) -> bool:
    is_theirs = sheet.header("image_link", "g:image_link", "item_group_id", "google_product_category")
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
    varying = _varying(sheet)
    for line, cells in sheet.rows:
        with sheet.reading(line):
            yield Piece(line, _product(_item(cells, fields), (*_OPTIONS, *varying), style))


def _field(header: str) -> str:
    return header.lower().removeprefix("g:").replace(" ", "_")


def _item(cells: dict[str, str], fields: dict[str, str]) -> dict[str, str]:
    """A table may repeat a column, as XML repeats an element."""
    item: dict[str, str] = {}
    for header, text in cells.items():
        if text and (listed := _LISTS.fullmatch(fields[header])):
            item[listed[1]] = f"{item[listed[1]]} | {text}" if listed[1] in item else text
        elif text:
            item[fields[header]] = text
    return item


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


def _product(cells: dict[str, str], option_names: tuple[str, ...], style: PriceStyle) -> Product:
    cell = {field: cells.pop(field, "") for field in _READ.split()}
    cell |= {field: cell[field] or _content(cell[f"structured_{field}"]) for field in ("title", "description")}
    if not cell["title"] or not cell["id"]:
        raise UnusableRow("no title" if cell["id"] else "no id")
    if is_past(cell["expiration_date"]):
        raise UnusableRow("a product past its expiration date")
    details = _DETAIL.findall(cell["product_detail"])  # section:name:value
    cells = {_field(_unquoted(name)): _unquoted(text) for _, name, text in details if name and text} | cells
    start, _, end = cell["sale_price_effective_date"].partition("/")
    priced = style.priced(cell["price"], cell["sale_price"] if is_running(start, end) else "")
    stock, available = read_stock(cell["quantity"], cell["availability"])
    options = {name: cells.pop(name) for name in option_names if name in cells}
    variant = Variant(cell["id"], priced.price, options, available, stock, priced.list_price, cell["image_link"])
    paths = [
        path
        for path in (*split_list(cell["product_type"].replace("|", ","), ","), cell["google_product_category"])
        if path and not path.isdigit()
    ]
    return Product(
        id=cell["item_group_id"] or cell["id"],
        title=cell["title"],
        variants=(variant,),
        brand=cell["brand"],
        category=next(iter(paths), ""),
        description=plain_text("\n".join(filter(None, (cell["description"], cell["product_highlight"])))),
        url=cell["link"],
        image=cell["image_link"],
        attributes={
            attribute_name(name): text
            for name, text in cells.items()
            if not (name.startswith(_NOT_FOR_SHOPPERS) or is_private(name) or text.startswith(("http://", "https://")))
        },
        tags=tuple(paths[1:]),
    )
