"""shelftalk's own format: JSON Lines, one product a line. What `export` prints, `import` reads back unchanged."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, ValidationError

from shelftalk.errors import first_fault
from shelftalk.importers.cells import attribute_name
from shelftalk.importers.prices import checked_price, one_currency
from shelftalk.importers.rows import Piece, UnusableRow
from shelftalk.importers.sheet import Sheet
from shelftalk.money import LARGEST, PLACES, Exact
from shelftalk.products import Ordering, Product, Sale, Variant
from shelftalk.text.currencies import currencies_named

NAME = "shelftalk export"
Name = Annotated[str, Field(min_length=1)]


_Price = Annotated[Exact, Field(ge=0, lt=LARGEST, decimal_places=PLACES)]
_Count = Annotated[int, Field(ge=1, lt=2**31)]
_NoneIfEmpty = BeforeValidator(lambda text: text or None)  # a file's null is read as an empty cell


class _Sale(BaseModel):
    price: _Price
    regular: _Price
    starts: Annotated[AwareDatetime | None, _NoneIfEmpty] = None
    ends: Annotated[AwareDatetime | None, _NoneIfEmpty] = None


class _Ordering(BaseModel):
    least: _Count = 1
    step: _Count = 1
    most: Annotated[_Count | None, _NoneIfEmpty] = None
    awaited: str = ""
    payments: str = ""


class _Variant(BaseModel):
    id: Name
    price: Exact
    options: dict[str, str] = {}
    available: bool = True
    stock: int | None = Field(None, ge=0, lt=2**31)
    list_price: Exact | None = Field(None, gt=0, lt=LARGEST, decimal_places=PLACES)
    image: str = ""
    price_from: bool = False
    sku: str = ""
    on_request: bool = Field(False, exclude_if=lambda on_request: not on_request)
    barcode: str = Field("", exclude_if=lambda barcode: not barcode)
    sale: _Sale | None = Field(None, exclude_if=lambda sale: not sale)
    ordering: _Ordering = Field(_Ordering(), exclude_if=lambda ordering: ordering == _Ordering())


class _Line(BaseModel):
    id: Name
    title: Name
    brand: str = ""
    category: str = ""
    description: str = ""
    url: str = ""
    image: str = ""
    currency: str = ""
    tags: tuple[str, ...] = ()
    more_images: tuple[str, ...] = Field((), exclude_if=lambda images: not images)
    attributes: dict[str, str] = {}
    variants: list[_Variant] = Field(min_length=1)


def export_line(product: Product, currency: str) -> str:
    line = _Line.model_validate(product, from_attributes=True)
    line.currency = currency
    return line.model_dump_json()


def recognises(sheet: Sheet) -> bool:
    variants = next(iter(sheet.rows)).cells.get("variants")
    first = variants[0] if isinstance(variants, list) and variants else None
    return (
        isinstance(first, dict)
        and "options" in first
        and set(first) <= set(_Variant.model_fields)
        and set(sheet.headers) <= set(_Line.model_fields)
    )


def has_stock(sheet: Sheet) -> bool:
    return True


def pieces(sheet: Sheet) -> Iterator[Piece]:
    stated = (currencies_named(str(row.cells.get("currency", ""))) for row in sheet.rows)
    sheet.currency = sheet.mapping.currency or one_currency(sheet.name, stated)
    for row in sheet.rows:
        with sheet.reading(row.line):
            yield Piece(row.line, _product(row.cells))


def _product(cells: dict[str, object]) -> Product:
    variants = cells.get("variants")
    given = (
        [{k: v for k, v in own.items() if v != ""} for own in variants if isinstance(own, dict)]
        if isinstance(variants, list)
        else None
    )
    try:
        line = _Line.model_validate(cells | {"variants": given})
    except ValidationError as error:
        raise UnusableRow(
            f"a field that `shelftalk export` would not write ({first_fault(error).partition(':')[0][:40]})"
        ) from error
    if len({variant.id for variant in line.variants}) < len(line.variants):
        raise UnusableRow("two variants with one id")
    own = tuple(
        # A free product in an export was kept on purpose.
        Variant(
            v.id,
            checked_price(v.price, keep_free=True),
            _named(v.options),
            v.available,
            v.stock,
            v.list_price,
            v.image,
            v.price_from,
            v.sku,
            v.on_request,
            v.barcode,
            Sale(**dict(v.sale)) if v.sale else None,
            Ordering(**dict(v.ordering)),
        )
        for v in line.variants
    )
    parts = line.model_dump(exclude={"currency", "variants", "attributes"})
    return Product(**parts, variants=own, attributes=_named(line.attributes))


def _named(values: dict[str, str]) -> dict[str, str]:
    return {attribute_name(name): text for name, text in values.items()}
