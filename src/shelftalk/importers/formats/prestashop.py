"""PrestaShop's products: the layout that its import takes, or the short one that its product list exports."""

from collections.abc import Iterator
from functools import partial

from shelftalk.importers.cells import attribute_name, images_in, is_no, plain_text, read_stock, split_list, whole
from shelftalk.importers.rows import HIDDEN, NO_TITLE, UNPUBLISHED, Piece, Row, UnusableRow
from shelftalk.importers.sales import Sales
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Ordering, Product, Variant

NAME = "PrestaShop CSV"
_WITH_TAX, _WITHOUT = ("Price tax included", "Price (tax incl.)"), ("Price tax excluded", "Price (tax excl.)")
_HEADERS: dict[str, tuple[str, ...]] = {
    "id": ("Product ID", "ID"),
    "active": ("Active (0/1)", "Status"),
    "categories": ("Categories (x,y,z...)", "Category"),
    "price": (*_WITH_TAX, *_WITHOUT),
    "amount off": ("Discount amount",),
    "percent off": ("Discount percent",),
    "start": ("Discount from (yyyy-mm-dd)",),
    "end": ("Discount to (yyyy-mm-dd)",),
    "sku": ("Reference #", "Reference"),
    "brand": ("Manufacturer", "Brand"),
    "least": ("Minimal quantity",),
    "when out": ("Out of stock action", "Out of stock"),
    "orderable": ("Available for order (0 = No, 1 = Yes)",),
    "tags": ("Tags (x,y,z...)",),
    "images": ("Image URLs (x,y,z...)", "Image"),
    "features": ("Feature(Name:Value:Position)", "Feature (Name:Value:Position:Customized)"),
    **{name: (name,) for name in ("name", "ean13", "quantity", "visibility", "summary", "description", "condition")},
}
_SELLS_ON = "1"


def recognises(sheet: Sheet) -> bool:
    is_theirs = sheet.header("Active (0/1)", "Reference #", "Product ID")
    return bool(is_theirs) and all(sheet.header(*_HEADERS[part]) for part in ("name", "price"))


def has_stock(sheet: Sheet) -> bool:
    return bool(sheet.header("quantity"))


def pieces(sheet: Sheet) -> Iterator[Piece]:
    style = sheet.prices_in(sheet.header(*_HEADERS["price"]))
    sales = Sales(sheet, style, *_HEADERS["start"], *_HEADERS["end"])
    if not sheet.header(*_WITH_TAX):
        sheet.notes[
            f"{sheet.name} has prices without tax. If shoppers see them with tax, export the price with tax,"
            " or pass --price-scale 1.2 for a rate of 20%."
        ] = None
    for row in sheet.named_rows(_HEADERS):
        yield from sheet.offered(row.line, partial(_product, row), partial(_variants, row, sales))


def _product(row: Row) -> Product:
    cells = row.cells
    if not cells["name"]:
        raise UnusableRow(NO_TITLE)
    if is_no(cells["active"]):
        raise UnusableRow(UNPUBLISHED)
    if cells["visibility"].lower() == "none":
        raise UnusableRow(HIDDEN)
    names = [own for own in split_list(cells["categories"], ",") if not own.isdecimal() and own != "Home"]
    features = (own.split(":") for own in split_list(cells["features"], ","))
    attributes = {attribute_name(own[0]): own[1] for own in features if len(own) > 1 and own[0] and own[1]}
    return Product(
        id=whole(cells["id"]) or cells["sku"] or cells["name"],
        title=cells["name"],
        variants=(),
        brand=cells["brand"],
        category=next(iter(names), ""),
        description=plain_text("\n".join(dict.fromkeys(filter(None, (cells["summary"], cells["description"]))))),
        attributes=attributes | ({"Condition": cells["condition"]} if cells["condition"] not in ("", "new") else {}),
        tags=(*split_list(cells["tags"], ","), *names[1:]),
    ).with_images(images_in(cells["images"]))


def _variants(row: Row, sales: Sales) -> list[Variant]:
    cells, style = row.cells, sales.style
    regular = style.read(cells["price"])
    off = style.figure(cells["amount off"]) or regular * style.figure(cells["percent off"]) / style.scale / 100
    dates = (text * (not text.startswith("0000")) for text in (cells["start"], cells["end"]))  # zeros are no date
    priced = sales.priced(style.written(regular), style.written(regular - off) if off else "", *dates)
    stock, available = (None, True) if whole(cells["when out"]) == _SELLS_ON else read_stock(cells["quantity"])
    ordering = Ordering(least=read_stock(cells["least"])[0] or 1)
    details = {"sku": cells["sku"], "barcode": whole(cells["ean13"]), "ordering": ordering}
    return [priced.variant("", stock=stock, available=available and not is_no(cells["orderable"]), **details)]
