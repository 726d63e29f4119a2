"""What a store sells: the types that every importer produces and the catalog gives back."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from enum import IntEnum, StrEnum
from typing import NamedTuple
from urllib.parse import quote

# Attributes that every catalog can be asked about, under these names.
PRICE = "price"
BRAND = "brand"
CATEGORY = "category"
MODEL = "model"  # a product line, named in the title
FEATURE = "feature"  # words anywhere in a product's text
USE_CASE = "use_case"
RESERVED = (PRICE, BRAND, CATEGORY, MODEL, FEATURE, USE_CASE)
# What is wanted of a product in relation to another.
SIMILAR, FITS = "similar_to", "compatible_with"
# What a product contains, wherever its listing says so; one product; a price below a former one; a tag.
INGREDIENT, PRODUCT, SALE, TAG = "ingredient", "this_product", "on_sale", "tagged"
# The general pack's attributes that code reads or fills.
MATERIAL, COMPOSITION, INGREDIENT_LIST, CODE = "material", "composition", "ingredient list", "code"
LONGEST_SUBTITLE = 70  # characters. A description no longer than this says what the product is
LONGEST_NAME = 1000  # characters in a reply; a card has the whole title
_ENTITY = re.compile(r"&#?\w+;")


def web_address(url: str) -> str:
    """A catalog's link if it is http or https, with what an address may not hold escaped; otherwise nothing."""
    return quote(url.strip(), safe="%/:?#@!$&'()*+,;=") if re.match(r"\s*https?://\w", url, re.IGNORECASE) else ""


def full_name(title: str, brand: str = "") -> str:
    name = title if brand.lower() in title.lower() else f"{brand} {title}"
    name = name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), name).split())


def with_options(title: str, options: dict[str, str]) -> str:
    return f"{title} ({', '.join(options.values())})" if options else title


@dataclass(frozen=True, slots=True)
class Sale:
    """A reduction that is yet to start, or yet to end."""

    price: Decimal
    regular: Decimal
    starts: datetime | None = None
    ends: datetime | None = None

    def is_on(self, now: datetime) -> bool:
        return (self.starts or now) <= now and (not self.ends or now < self.ends)

    def next_change(self, now: datetime) -> datetime | None:
        return next((moment for moment in (self.starts, self.ends) if moment and moment > now), None)


@dataclass(frozen=True, slots=True)
class Ordering:
    """What a shopper must know before they order a variant, besides its price."""

    least: int = 1
    step: int = 1
    most: int | None = None
    awaited: str = ""  # "pre-order" or "back-order", with any date
    payments: str = ""  # how a price that is not paid at once is made up

    def rounded_up(self, quantity: int) -> int:
        return -(-max(quantity, self.least) // self.step) * self.step

    def rounded_down(self, quantity: int) -> int:
        """Zero, when that is too few."""
        whole = min(quantity, self.most or quantity) // self.step * self.step
        return whole if whole >= self.least else 0


AS_USUAL = Ordering()


@dataclass(frozen=True, slots=True)
class Variant:
    id: str
    price: Decimal
    options: dict[str, str] = field(default_factory=dict)
    available: bool = True
    stock: int | None = None  # None when the merchant does not count it
    list_price: Decimal | None = None  # the higher price before a discount
    image: str = ""
    price_from: bool = False  # the file gives only a range, and this is its lowest
    sku: str = ""  # the merchant's own code, which need not be unique
    on_request: bool = False  # the file gives no price, and `price` is 0
    barcode: str = ""
    sale: Sale | None = None
    ordering: Ordering = AS_USUAL

    def priced_at(self, now: datetime) -> "Variant":
        if not (sale := self.sale):
            return self
        price, before = (sale.price, sale.regular) if sale.is_on(now) else (sale.regular, None)
        return replace(self, price=price, list_price=before, sale=sale if sale.next_change(now) else None)


@dataclass(frozen=True, slots=True)
class Product:
    id: str
    title: str
    variants: tuple[Variant, ...]
    brand: str = ""
    category: str = ""
    description: str = ""
    url: str = ""
    image: str = ""
    attributes: dict[str, str] = field(default_factory=dict)  # as the file spells them
    tags: tuple[str, ...] = ()
    more_images: tuple[str, ...] = ()

    def with_images(self, images: Iterable[str]) -> "Product":
        first, *more = list(dict.fromkeys(filter(None, images))) or [""]
        return replace(self, image=first, more_images=tuple(more))

    def without(self, columns: frozenset[str]) -> "Product":
        if columns.isdisjoint(self.attributes):
            return self
        return replace(self, attributes={name: text for name, text in self.attributes.items() if name not in columns})

    @property
    def subtitle(self) -> str:
        """Under a bare name such as MALM, its description, if that is only a few words on what it is."""
        text = " ".join(self.description.split()) if self.title.isupper() else ""
        return text if len(text) <= LONGEST_SUBTITLE and not text.endswith(".") else ""


class Kind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    BOOLEAN = "boolean"


class Value(NamedTuple):
    """One distinct value of an attribute. `number` is in the dimension's base unit; 1 or 0 for yes or no."""

    key: int
    text: str
    number: float | None
    products: int

    @property
    def leaf(self) -> str:
        """The last step of a category's path."""
        return self.text.rpartition(">")[2].strip()


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    kind: Kind
    unit: str = ""  # the symbol that most of the file's values use
    products: int = 0
    option: bool = False  # it tells variants apart
    derived: bool = False  # read from titles, not from a column


@dataclass(frozen=True, slots=True)
class Passage:
    title: str
    text: str

    @property
    def parts(self) -> list[str]:
        """The whole, its title and each sentence, since a question is often about one of them."""
        sentences = filter(str.strip, re.split(r"(?<=[.!?])\s+|\n", self.text))
        return [
            f"{self.title}: {self.text}"[:1000],
            self.title,
            *(f"{self.title}: {sentence.strip()}"[:500] for sentence in sentences),
        ]


class Relation(IntEnum):
    SIMILAR_TO = 1
    COMPATIBLE_WITH = 2


class Pairing(NamedTuple):
    """The merchant's word that one product fits another."""

    product_id: str
    fits_id: str
    note: str = ""
