"""Writing products, and all that is worked out from them, into a draft."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import blake2b
from itertools import islice
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection, Table, delete, insert, select, update

from shelftalk.catalog_db.database import load_rows, upsert
from shelftalk.catalog_db.draft import Draft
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
    WORDS,
)
from shelftalk.catalog_db.text_index import Document
from shelftalk.products import BRAND, CATEGORY, RESERVED, Attribute, Edge, Product, Variant
from shelftalk.state.shop_link import ShopLink
from shelftalk.text.codes import plain_code
from shelftalk.text.links import link_words
from shelftalk.text.units import without_units
from shelftalk.text.words import terms

BATCH = 1000
# Past these an attribute is prose or a part number. It is shown, and its words are found, but nothing filters on it.
LONGEST_VALUE, MOST_VALUES = 120, 10_000
WORDS_HELD = 100_000
_SEAM = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])")
_JOINED_NAME = re.compile(r"\b[A-Z][a-z]{2,}[A-Z][a-z]\w*")
_NOT_WORDS = frozenset({"yes", "no", "true", "false"})


def _unglued(text: str) -> str:
    """Stripped of its tags, a list reads "rubber soleWarranty". A name such as "PowerShot" is kept whole as well."""
    parted = _SEAM.sub(" . ", text)
    return text if len(parted) == len(text) else " ".join((parted, *_JOINED_NAME.findall(text)))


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
    values: dict[str, tuple[int, str]] = field(default_factory=dict)  # each one's key and words
    counts: Counter[str] = field(default_factory=Counter)
    products: int = 0
    derived: int = 0
    option: bool = False


class Writer:
    def __init__(self, draft: Draft, hidden: frozenset[str]) -> None:
        """`hidden` are the columns that the merchant has taught the store to hide."""
        self._draft, self._connection, self._hidden = draft, draft.connection, hidden
        self.columns: dict[str, Column] = {}
        self.products = self.variants = self._values = 0
        self._too_varied: set[str] = set()
        self._words: Counter[str] = Counter()
        self._rows: dict[Table, list[tuple[Any, ...]]] = {
            PRODUCTS: [],
            VARIANTS: [],
            FACTS: [],
            CODES: [],
        }  # in their columns' order
        self._documents: list[Document] = []
        self._with_sales: list[Variant] = []

    def shown(self, product: Product) -> Product:
        return product.without(self._hidden)

    def add(self, product: Product, derived: dict[str, str], codes: Sequence[str] = ()) -> None:
        """`codes` are the product's own, beside its variants'."""
        self.products += 1
        texts = (product.id, product.title, product.brand, product.category, product.description, product.url)
        packed = map(_json, (product.attributes, derived, product.tags, product.more_images))
        self._rows[PRODUCTS].append((self.products, *texts, product.image, *packed))
        product = self.shown(product)  # the row keeps a hidden column, for an undo
        shared = {BRAND: product.brand, CATEGORY: product.category} | derived | product.attributes
        held: dict[tuple[str, str], tuple[int, str]] = {}
        for variant in product.variants:
            self._add_variant(product, variant)
            options, key = variant.options, self.variants
            plain = {plain_code(own) for own in (variant.sku, variant.barcode, *codes) if own}
            self._rows[CODES] += [(code, key) for code in plain if code]
            own = {pair: self._value(*pair, pair[0] in options) for pair in (shared | options).items() if pair[1]}
            self._rows[FACTS] += [(value, key) for value, _ in own.values() if value]
            held |= own
        counted, searchable = set(), []
        for (name, text), (value, words) in held.items():
            if value and (column := self.columns.get(name)):
                column.counts[text] += 1
                if name not in counted:
                    column.products += 1
                    column.derived += name in derived
                    counted.add(name)
            if name not in derived and name not in RESERVED:
                searchable.append(words)
        self._index_words(product, searchable)
        if self.products % BATCH == 0:
            self._flush()

    def finish(self, typed: Iterable[tuple[Attribute, dict[str, float]]], packs: list[str]) -> None:
        """Store each column's type and its values' numbers, and make the draft whole."""
        self._flush(last=True)
        attributes, values = [], []
        for attribute, numbers in typed:
            column = self.columns[attribute.name]
            attributes.append({"key": column.key, **asdict(attribute)})
            values += [
                {
                    "key": key,
                    "attribute_key": column.key,
                    "text": text,
                    "number": numbers.get(text),
                    "products": column.counts[text],
                }
                for text, (key, _) in column.values.items()
            ]
        self._insert(ATTRIBUTES, attributes)
        self._insert(VALUES, values)
        if self._too_varied:
            self._connection.execute(delete(FACTS).where(FACTS.c.value_key.not_in(select(VALUES.c.key))))
        head = {"products": self.products, "packs": packs, "next_sale": next_sale(self._with_sales)}
        self._connection.execute(update(CATALOG).values(head))
        precompute(self._connection, self._draft.index)
        self._draft.finish()

    def add_edges(self, edges: Iterable[Edge]) -> None:
        """Of two edges between the same products, the first stands."""
        statement, rest = upsert(self._connection, EDGES).on_conflict_do_nothing(), iter(edges)
        text = str(statement.compile(self._connection))
        while batch := list(islice(rest, 50 * BATCH)):
            self._connection.exec_driver_sql(text, batch)

    def _add_variant(self, product: Product, variant: Variant) -> None:
        self.variants += 1
        name = f"{product.brand}\n{product.title}".lower().encode()
        family = int.from_bytes(blake2b(name, digest_size=4).digest(), signed=True)
        *offer, sale, ordering = stored_offer(variant).values()
        details = _json(variant.options), variant.image, variant.price_from, variant.sku, family, variant.on_request
        own = self.variants, self.products, variant.id
        self._rows[VARIANTS].append((*own, *offer, *details, variant.barcode, sale, ordering))
        if variant.sale:
            self._with_sales.append(variant)

    def _value(self, name: str, text: str, option: bool) -> tuple[int, str]:
        """A value's key, which is 0 where nothing filters on it, and its words."""
        column = self.columns.get(name)
        if column and (known := column.values.get(text)):
            column.option |= option
            return known
        words = "" if text.lower() in _NOT_WORDS else " ".join(terms(text))
        is_exempt = option or name in RESERVED
        if column and len(column.values) >= MOST_VALUES and not (is_exempt or column.option):
            self._too_varied.add(name)
            del self.columns[name]
        if name in self._too_varied or (len(text) > LONGEST_VALUE and not is_exempt):
            return 0, words
        self._values += 1
        column = column or self.columns.setdefault(name, Column(key=self._values))
        column.option |= option
        column.values[text] = self._values, words
        return self._values, words

    def _index_words(self, product: Product, values: Iterable[str]) -> None:
        title = terms(product.title)
        document = Document(
            key=self.products,
            name=" ".join((*without_units(title), ".", *terms(product.brand))),
            title=" ".join(title),
            category=" . ".join(" ".join(terms(text)) for text in (product.category, *product.tags)),
            attributes=" . ".join(
                (*values, *filter(None, [" ".join(terms(link_words(product)))]))
            ),  # no phrase spans a dot
            description=" ".join(terms(_unglued(product.description))),
        )
        self._documents.append(document)
        self._words.update(set(" ".join(document[1:]).split()))

    def _flush(self, *, last: bool = False) -> None:
        for table, rows in self._rows.items():
            load_rows(self._connection, table, rows)
            rows.clear()
        if self._documents:
            self._draft.add_documents(self._documents)
            self._documents.clear()
        if len(self._words) > 1 and (last or len(self._words) > WORDS_HELD):
            adding = upsert(self._connection, WORDS)
            statement = adding.on_conflict_do_update(
                index_elements=["term"], set_={"products": WORDS.c.products + adding.excluded.products}
            )
            self._connection.execute(
                statement, [{"term": term, "products": n} for term, n in sorted(self._words.items()) if term != "."]
            )
            self._words.clear()

    def _insert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._connection.execute(insert(table), rows)
