"""Reading the catalog. A shelf is one consistent view, whatever is imported meanwhile."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache
from sqlalchemy import ColumnElement, Connection, Row, func, select

from shelftalk.catalog_db.criteria import IN_STOCK, AllOf, Criterion, as_sql
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.tables import ATTRIBUTES, FACTS, PASSAGES, PRODUCTS, VALUES, VARIANTS, WORDS
from shelftalk.catalog_db.text_index import TextIndex
from shelftalk.knowledge.packs import Pack
from shelftalk.knowledge.words import Terms
from shelftalk.money import from_stored
from shelftalk.products import Attribute, Kind, Passage, Product, Value, Variant

T = TypeVar("T")
CACHED_KEYS = 2_000_000

_VARIANT_COLUMNS = [column.label(f"variant_{column.name}") for column in VARIANTS.c]


class Offer(NamedTuple):
    """A variant that can be bought now. Its keys hold for one catalog version."""

    variant: int
    product: int
    price: int  # as stored
    family: int


@dataclass(frozen=True)
class Item:
    """One variant with its product's details. `product.variants` holds this variant alone."""

    key: int
    product: Product
    derived: dict[str, str]
    in_stock: bool

    @property
    def variant(self) -> Variant:
        return self.product.variants[0]

    @property
    def facts(self) -> dict[str, str]:
        named = {"brand": self.product.brand, "category": self.product.category}
        return {k: v for k, v in named.items() if v} | self.derived | self.product.attributes | self.variant.options


@dataclass
class Edition:
    """What stays true until the next import. Stock changes between imports, so none of it is kept here."""

    profile: Profile
    lock: Lock = field(default_factory=Lock)
    cache: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(CACHED_KEYS, lambda kept: len(kept) + 500))


class Shelf:
    def __init__(self, connection: Connection, index: TextIndex, edition: Edition) -> None:
        self._connection, self._index, self._edition = connection, index, edition
        self.profile = edition.profile

    def offers(self, criteria: Sequence[Criterion]) -> list[Offer]:
        """Every variant in stock that meets all the criteria."""
        query = select(VARIANTS.c.key, VARIANTS.c.product_key, VARIANTS.c.price, VARIANTS.c.family)
        rows = self._connection.execute(query.where(IN_STOCK, as_sql(AllOf(tuple(criteria)), self._index)))
        return list(map(Offer._make, rows.all()))

    def meeting(self, criterion: Criterion) -> frozenset[int]:
        """The keys of the variants that meet a criterion, in stock or not."""

        def read() -> frozenset[int]:
            query = select(VARIANTS.c.key).where(as_sql(criterion, self._index))
            return frozenset(self._connection.scalars(query).all())

        return self._cached(criterion, read)

    def column(self, facet: Facet) -> dict[int, int]:
        """The key of each variant's value of an attribute."""

        def read() -> dict[int, int]:
            values = select(VALUES.c.key).where(VALUES.c.attribute_key == facet.key)
            query = select(FACTS.c.variant_key, FACTS.c.value_key).where(FACTS.c.value_key.in_(values))
            return dict(self._connection.execute(query).all())

        return self._cached(("column", facet.key), read)

    def magnitudes(self, facet: Facet) -> dict[int, float]:
        """Each variant's number or rank for an attribute, where it has one."""

        def read() -> dict[int, float]:
            known = facet.magnitudes
            return {variant: known[value] for variant, value in self.column(facet).items() if value in known}

        return self._cached(("magnitudes", facet.key), read)

    def relevance(self, phrases: tuple[Terms, ...]) -> dict[int, float]:
        return self._cached(("relevance", phrases), lambda: self._index.relevance(self._connection, phrases))

    def items(self, variant_keys: Sequence[int]) -> list[Item]:
        found = {item.key: item for item in self._items(VARIANTS.c.key.in_(variant_keys))}
        return [found[key] for key in variant_keys]

    def items_by_id(self, ids: Sequence[tuple[str, str]]) -> list[Item | None]:
        """Variants by product id and variant id; None for one that the catalog no longer has."""
        items = self._items(PRODUCTS.c.id.in_([product_id for product_id, _ in ids]))
        found = {(item.product.id, item.variant.id): item for item in items}
        return [found.get(pair) for pair in ids]

    def products(self) -> Iterator[Product]:
        return all_products(self._connection)

    def passages(self) -> list[Passage]:
        return [Passage(row.title, row.text) for row in self._connection.execute(select(PASSAGES).order_by("key"))]

    def _items(self, condition: ColumnElement[bool]) -> list[Item]:
        query = select(PRODUCTS, *_VARIANT_COLUMNS, IN_STOCK.label("in_stock")).join(VARIANTS).where(condition)
        rows = self._connection.execute(query)
        return [Item(row.variant_key, _product([row]), row.derived, bool(row.in_stock)) for row in rows]

    def _cached(self, key: Hashable, read: Callable[[], T]) -> T:
        cache = self._edition.cache
        with self._edition.lock:
            kept = cache.get(key)
        if kept is None:
            kept = read()
            if cache.getsizeof(kept) <= cache.maxsize:
                with self._edition.lock:
                    cache[key] = kept
        return cast(T, kept)


def all_products(connection: Connection) -> Iterator[Product]:
    """The whole catalog, in the order that it was imported."""
    query = select(PRODUCTS, *_VARIANT_COLUMNS).join(VARIANTS).order_by(VARIANTS.c.key)
    for _, rows in groupby(connection.execute(query), key=lambda row: row.key):
        yield _product(list(rows))


def _product(rows: list[Row[Any]]) -> Product:
    variants = tuple(
        Variant(
            id=row.variant_id,
            price=from_stored(row.variant_price),
            options=row.variant_options,
            available=row.variant_available,
            stock=row.variant_stock,
            list_price=from_stored(row.variant_list_price) if row.variant_list_price else None,
            image=row.variant_image,
            price_from=row.variant_price_from,
            sku=row.variant_sku,
        )
        for row in rows
    )
    row = rows[0]
    return Product(
        row.id,
        row.title,
        variants,
        row.brand,
        row.category,
        row.description,
        row.url,
        row.image,
        row.attributes,
        tuple(row.tags),
    )


def read_profile(connection: Connection, head: Row[Any], packs: Sequence[Pack]) -> Profile:
    values: dict[int, list[Value]] = {}
    for key, attribute_key, text, number, products in connection.execute(select(VALUES).order_by("key")):
        values.setdefault(attribute_key, []).append(Value(key, text, number, products))
    facets = {
        row.name: Facet(
            Attribute(row.name, Kind(row.kind), row.unit, row.products, row.option, row.derived),
            key=row.key,
            values=tuple(values.get(row.key, ())),
        )
        for row in connection.execute(select(ATTRIBUTES).order_by("key"))
    }
    lowest, highest = (connection.scalar(select(end(VARIANTS.c.price))) for end in (func.min, func.max))
    return Profile(
        version=head.version,
        currency=head.currency,
        products=head.products,
        prices=(from_stored(lowest), from_stored(highest)) if highest else (Decimal(0), Decimal(0)),
        facets=facets,
        words=dict(connection.execute(select(WORDS)).all()),
        packs=[pack for pack in packs if pack.always or pack.name in head.packs],
    )
