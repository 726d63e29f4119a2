"""shelftalk's own format: JSON Lines, one product a line. What `export` prints, `import` reads back unchanged."""

import json
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from shelftalk.errors import first_fault
from shelftalk.importers.prices import UnusableRow, checked_price, one_currency
from shelftalk.importers.source import Batch, Options, Skip
from shelftalk.importers.table import attribute_name
from shelftalk.knowledge.currencies import currencies_named
from shelftalk.money import LARGEST, PLACES, Exact
from shelftalk.products import Product, Variant

Name = Annotated[str, Field(min_length=1)]


class _Variant(BaseModel):
    id: Name
    price: Exact
    options: dict[str, str] = {}
    available: bool = True
    stock: int | None = Field(None, ge=0, lt=2**31)
    list_price: Exact | None = Field(None, gt=0, lt=LARGEST, decimal_places=PLACES)
    image: str = ""


class _Line(BaseModel):
    id: Name
    title: Name
    brand: str = ""
    category: str = ""
    description: str = ""
    url: str = ""
    image: str = ""
    currency: str = ""
    attributes: dict[str, str] = {}
    variants: list[_Variant] = Field(min_length=1)


def export_line(product: Product, currency: str) -> str:
    line = _Line.model_validate(product, from_attributes=True)
    line.currency = currency
    return line.model_dump_json()


def is_exported(text: str) -> bool:
    return text.lstrip().startswith("{")


def read_exported(file: str, text: str, options: Options) -> Batch:
    batch, currencies = Batch(), []
    seen: dict[str, Product] = {}
    for number, source in enumerate(text.split("\n"), 1):
        try:
            if not source.strip():
                continue
            line = _parsed(source)
            product = _product(line)
            if seen.setdefault(product.id, product) is product:
                currencies.append(currencies_named(line.currency))
            elif seen[product.id] == product:
                batch.merged += 1
            else:
                raise UnusableRow("the id of an earlier, different row")
        except UnusableRow as reason:
            batch.skipped.append(Skip(file, number, str(reason)))
    batch.products = list(seen.values())
    batch.currency = options.currency or one_currency(file, currencies)
    return batch


def _parsed(source: str) -> _Line:
    try:
        line = _Line.model_validate(json.loads(source, parse_float=Decimal))
        line.model_dump_json()  # JSON can spell half a character, which no store can hold
    except ValidationError as error:
        raise UnusableRow(f"not a product as `shelftalk export` writes it ({first_fault(error)})") from error
    except (ValueError, RecursionError) as error:
        raise UnusableRow("not a line of JSON") from error
    return line


def _product(line: _Line) -> Product:
    if len({variant.id for variant in line.variants}) < len(line.variants):
        raise UnusableRow("two variants with one id")
    exported = Options(keep_free=True)  # a free product in an export was kept on purpose
    variants = tuple(
        Variant(v.id, checked_price(v.price, exported), _named(v.options), v.available, v.stock, v.list_price, v.image)
        for v in line.variants
    )
    parts = line.model_dump(exclude={"currency", "variants", "attributes"})
    return Product(**parts, variants=variants, attributes=_named(line.attributes))


def _named(values: dict[str, str]) -> dict[str, str]:
    return {attribute_name(name): text for name, text in values.items()}
