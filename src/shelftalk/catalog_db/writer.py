"""Replacing the catalog, inside one transaction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, update

from shelftalk.catalog_db.tables import ATTRIBUTES, CATALOG, FACTS, PASSAGES, PRODUCTS, VALUES, VARIANTS, WORDS
from shelftalk.catalog_db.text_index import Document, TextIndex
from shelftalk.knowledge.units import without_units
from shelftalk.knowledge.words import terms
from shelftalk.money import to_stored
from shelftalk.products import BRAND, CATEGORY, Attribute, Passage, Product

BATCH = 1000
_NOT_WORDS = frozenset({"yes", "no", "true", "false"})


@dataclass
class Column:
    """The values seen for one attribute, which its type is inferred from."""

    key: int
    keys: dict[str, int] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    products: int = 0
    option: bool = False


class Writer:
    def __init__(self, connection: Connection, index: TextIndex) -> None:
        self._connection, self._index = connection, index
        self.columns: dict[str, Column] = {}
        self.products = self.variants = 0
        self._value_words: list[str] = []
        self._words: Counter[str] = Counter()
        self._rows: dict[Table, list[dict[str, Any]]] = {PRODUCTS: [], VARIANTS: [], FACTS: []}
        self._documents: list[Document] = []
        for table in (FACTS, VALUES, ATTRIBUTES, VARIANTS, PRODUCTS, WORDS):
            connection.execute(delete(table))
        index.clear(connection)

    def add(self, product: Product, derived: dict[str, str]) -> None:
        self.products += 1
        row = {name: getattr(product, name) for name in ("id", "title", "brand", "category", "description", "url")}
        extras = {"image": product.image, "attributes": product.attributes, "derived": derived}
        self._rows[PRODUCTS].append({"key": self.products, **row, **extras})
        shared = {BRAND: product.brand, CATEGORY: product.category} | derived | product.attributes
        held: dict[tuple[str, str], int] = {}
        for variant in product.variants:
            self.variants += 1
            self._rows[VARIANTS].append(
                {
                    "key": self.variants,
                    "product_key": self.products,
                    "id": variant.id,
                    "price": to_stored(variant.price),
                    "list_price": to_stored(variant.list_price) if variant.list_price else None,
                    "available": variant.available,
                    "stock": variant.stock,
                    "options": variant.options,
                    "image": variant.image,
                }
            )
            for name, text in (shared | variant.options).items():
                if text:
                    held[name, text] = key = self._value_key(name, text, option=name in variant.options)
                    self._rows[FACTS].append({"value_key": key, "variant_key": self.variants})
        for name, text in held:
            self.columns[name].counts[text] += 1
        for name in {name for name, _ in held}:
            self.columns[name].products += 1
        self._index_words(product, (key for (name, _), key in held.items() if name not in derived))
        if self.products % BATCH == 0:
            self._flush()

    def finish(self, typed: Iterable[tuple[Attribute, dict[str, float]]], currency: str, packs: list[str]) -> None:
        """Store each column's type and its values' numbers, and make this the next version."""
        self._flush()
        for attribute, numbers in typed:
            column = self.columns[attribute.name]
            self._insert(ATTRIBUTES, [{"key": column.key, **asdict(attribute)}])
            rows = [
                {"key": key, "attribute_key": column.key, "text": text, "number": numbers.get(text)}
                | {"products": column.counts[text]}
                for text, key in column.keys.items()
            ]
            self._insert(VALUES, rows)
        self._insert(WORDS, [{"term": term, "products": count} for term, count in sorted(self._words.items())])
        head = {"version": CATALOG.c.version + 1, "currency": currency, "products": self.products, "packs": packs}
        self._connection.execute(update(CATALOG).values(head))

    def replace_policies(self, passages: Sequence[Passage]) -> None:
        self._connection.execute(delete(PASSAGES))
        self._insert(PASSAGES, [{"key": key, **asdict(passage)} for key, passage in enumerate(passages, 1)])

    def _value_key(self, name: str, text: str, *, option: bool) -> int:
        column = self.columns.get(name) or self.columns.setdefault(name, Column(key=len(self.columns) + 1))
        column.option |= option
        if text not in column.keys:
            self._value_words.append("" if text.lower() in _NOT_WORDS else " ".join(terms(text)))
            column.keys[text] = len(self._value_words)
        return column.keys[text]

    def _index_words(self, product: Product, value_keys: Iterable[int]) -> None:
        title = terms(product.title)
        document = Document(
            key=self.products,
            name=" ".join((*without_units(title), ".", *terms(product.brand))),
            title=" ".join(title),
            category=" ".join(terms(product.category)),
            attributes=" . ".join(self._value_words[key - 1] for key in value_keys),  # no phrase spans a dot
            description=" ".join(terms(product.description)),
        )
        self._documents.append(document)
        self._words.update(set(" ".join(document[1:]).split()) - {"."})

    def _flush(self) -> None:
        for table, rows in self._rows.items():
            self._insert(table, rows)
            rows.clear()
        if self._documents:
            self._index.add(self._connection, self._documents)
            self._documents.clear()

    def _insert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._connection.execute(insert(table), rows)
