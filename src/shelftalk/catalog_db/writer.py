"""Writing products, and all that is worked out from them, into a draft."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import repeat
from operator import attrgetter, itemgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection, Table, delete, select, update

from shelftalk.catalog_db import titles
from shelftalk.catalog_db.database import load_rows
from shelftalk.catalog_db.draft import Draft
from shelftalk.catalog_db.indexed_text import APART, IndexedText
from shelftalk.catalog_db.offers import next_sale, stored_offer
from shelftalk.catalog_db.precomputed import precompute
from shelftalk.catalog_db.tables import (
    ATTRIBUTES,
    CATALOG,
    CODES,
    EDGES,
    FACTS,
    PRODUCTS,
    VALUES,
    VARIANTS,
)
from shelftalk.catalog_db.text_index import Document
from shelftalk.products import BRAND, CATEGORY, RESERVED, Attribute, Kind, Product, Variant
from shelftalk.state.shop_link import ShopLink
from shelftalk.text.codes import plain_code
from shelftalk.text.words import terms

BATCH = 1000
# Past these an attribute is prose or a part number. It is shown, and its words are found, but nothing filters on it.
LONGEST_VALUE, MOST_VALUES = 120, 10_000
_ATTRIBUTE_FIELDS = attrgetter(*ATTRIBUTES.c.keys()[1:])
_KEY = itemgetter(0)
_NOT_WORDS = frozenset({"yes", "no", "true", "false"})

Fact = tuple[str, str]  # an attribute's name, and a value of it


def _json(value: object) -> str:
    return to_json(value).decode()


def link_in(connection: Connection) -> ShopLink | None:
    stored = connection.scalar(select(CATALOG.c.connection))
    return ShopLink.model_validate(stored) if stored else None


def note_link(connection: Connection, link: ShopLink | None) -> None:
    connection.execute(update(CATALOG).values(connection=link.model_dump(mode="json") if link else None))


@dataclass
class Column:
    """The values seen for one attribute, which its type is inferred from."""

    key: int
    values: dict[str, int] = field(default_factory=dict)  # each one's key
    option: bool = False


class Writer:
    def __init__(self, draft: Draft, hidden: frozenset[str]) -> None:
        """`hidden` are the columns that the merchant has taught the store to hide."""
        self._draft, self._connection, self.hidden = draft, draft.connection, hidden
        self.columns: dict[str, Column] = {}
        self.products = self.variants = self._values = 0
        self._too_varied: set[str] = set()
        self._known: dict[Fact, tuple[int, str]] = {}  # each value's key and words
        self._having = Counter[int]()  # how many products have each value, by its key
        self._filling, self._deriving = Counter[str](), Counter[str]()  # and each column, at all and from their text
        self._rows: dict[Table, list[tuple[Any, ...]]] = {  # in their columns' order
            table: [] for table in (PRODUCTS, VARIANTS, FACTS, CODES, ATTRIBUTES, VALUES)
        }
        self._documents: list[Document] = []
        self._titles = bytearray()
        self._with_sales: list[Variant] = []

    def shown(self, product: Product) -> Product:
        return product.without(self.hidden)

    def add(
        self, product: Product, derived: dict[str, str], text: IndexedText, title: bytes, codes: Sequence[str]
    ) -> None:
        """`title` is packed, and `codes` are the product's own, beside its variants'."""
        self.products += 1
        self._titles += title
        texts = (product.id, product.title, product.brand, product.category, product.description, product.url)
        packed = map(_json, (product.attributes, derived, product.tags, product.more_images))
        self._rows[PRODUCTS].append((self.products, *texts, product.image, *packed))
        product = self.shown(product)  # the row keeps a hidden column, for an undo
        shared = {BRAND: product.brand, CATEGORY: product.category} | derived | product.attributes
        held: dict[Fact, tuple[int, str]] = {}
        for variant in product.variants:
            self._add_variant(product, variant, codes)
            own = self._values_of(shared, variant.options)
            self._rows[FACTS] += zip(filter(None, map(_KEY, own.values())), repeat(self.variants))
            held |= own
        self._having.update(map(_KEY, held.values()))
        filled = {name for (name, _), (value, _) in held.items() if value}
        self._filling.update(filled)
        self._deriving.update(filled.intersection(derived))
        values = [words for (name, _), (_, words) in held.items() if name not in derived and name not in RESERVED]
        attributes = APART.join((*values, text.link) if text.link else values)
        self._documents.append(
            Document(self.products, text.name, text.title, text.category, attributes, text.description)
        )
        if self.products % BATCH == 0:
            self._flush()

    def attribute(self, name: str, kind: Kind, unit: str) -> Attribute:
        products = self._filling[name]
        return Attribute(name, kind, unit, products, self.columns[name].option, self._deriving[name] == products)

    def counts(self, name: str) -> dict[str, int]:
        """How many products have each of a column's values."""
        return {text: self._having[key] for text, key in self.columns[name].values.items()}

    def finish(self, typed: Iterable[tuple[Attribute, dict[str, float]]], packs: list[str]) -> None:
        """Store each column's type and its values' numbers, and make the draft whole."""
        self._flush()
        self._draft.index.count_words(self._connection)
        for attribute, numbers in typed:
            column = self.columns[attribute.name]
            self._rows[ATTRIBUTES].append((column.key, *_ATTRIBUTE_FIELDS(attribute)))
            self._rows[VALUES] += [
                (key, column.key, text, numbers.get(text), self._having[key]) for text, key in column.values.items()
            ]
        self._flush()
        if self._too_varied:
            self._connection.execute(delete(FACTS).where(FACTS.c.value_key.not_in(select(VALUES.c.key))))
        head = {"products": self.products, "packs": packs, "next_sale": next_sale(self._with_sales)}
        self._connection.execute(update(CATALOG).values(head))
        precompute(self._connection, self._draft.index, titles.joined([self._titles]))
        self._draft.finish()

    def add_edges(self, edges: Iterable[tuple[int, int, int, str]]) -> None:
        load_rows(self._connection, EDGES, edges)

    def _add_variant(self, product: Product, variant: Variant, codes: Sequence[str]) -> None:
        self.variants += 1
        if variant.sku or variant.barcode or codes:
            plain = {plain_code(own) for own in (variant.sku, variant.barcode, *codes) if own}
            self._rows[CODES] += [(code, self.variants) for code in plain if code]
        name = f"{product.brand}\n{product.title}".lower().encode()
        family = int.from_bytes(blake2b(name, digest_size=4).digest(), signed=True)
        *offer, sale, ordering = stored_offer(variant).values()
        details = _json(variant.options), variant.image, variant.price_from, variant.sku, family, variant.on_request
        own = self.variants, self.products, variant.id
        self._rows[VARIANTS].append((*own, *offer, *details, variant.barcode, sale, ordering))
        if variant.sale:
            self._with_sales.append(variant)

    def _values_of(self, shared: dict[str, str], options: dict[str, str]) -> dict[Fact, tuple[int, str]]:
        known = self._known.get
        facts = (shared | options).items()
        values = {fact: known(fact) or self._new_value(fact, fact[0] in options) for fact in facts if fact[1]}
        for name, text in options.items():
            if text and (column := self.columns.get(name)):
                column.option = True
        return values

    def _new_value(self, fact: Fact, option: bool) -> tuple[int, str]:
        """Its key, which is 0 where nothing filters on it, and its words."""
        name, text = fact
        column = self.columns.get(name)
        words = "" if text.lower() in _NOT_WORDS else " ".join(terms(text))
        is_exempt = option or name in RESERVED
        if column and len(column.values) >= MOST_VALUES and not (is_exempt or column.option):
            self._too_varied.add(name)
            del self.columns[name]
        if name in self._too_varied or (len(text) > LONGEST_VALUE and not is_exempt):
            return 0, words
        self._values += 1
        column = column or self.columns.setdefault(name, Column(key=self._values))
        column.values[text], self._known[fact] = self._values, (self._values, words)
        return self._values, words

    def _flush(self) -> None:
        for table, rows in self._rows.items():
            load_rows(self._connection, table, rows)
            rows.clear()
        if self._documents:
            self._draft.add_documents(self._documents)
            self._documents.clear()
