"""Reading the catalog. A shelf is one consistent view, whatever is imported meanwhile."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import BindParameter, ColumnElement, Connection, Integer, Row, Select, bindparam, or_, select

from shelftalk.catalog_db.arrays import Arrays
from shelftalk.catalog_db.criteria import IN_STOCK, AllOf, Criterion, written_out
from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.tables import CODES, EDGES, PASSAGES, PRODUCTS, VARIANTS
from shelftalk.catalog_db.text_index import TextIndex
from shelftalk.money import from_stored
from shelftalk.products import (
    AS_USUAL,
    CATEGORY,
    Ordering,
    Passage,
    Product,
    Relation,
    Sale,
    Variant,
    full_name,
    with_options,
)
from shelftalk.text.codes import plain_code
from shelftalk.text.words import Terms

_VARIANT_COLUMNS = [column.label(f"variant_{column.name}") for column in VARIANTS.c]
# Building a statement takes longer than running it, so those of every turn are built once.
_KEYS: BindParameter[int] = bindparam("wanted", expanding=True, literal_execute=True, type_=Integer)
_IDS: BindParameter[str] = bindparam("wanted", expanding=True)
_ITEMS = select(PRODUCTS, *_VARIANT_COLUMNS, IN_STOCK.label("in_stock")).join(VARIANTS)
_ITEMS_BY_KEY, _ITEMS_BY_ID = _ITEMS.where(VARIANTS.c.key.in_(_KEYS)), _ITEMS.where(PRODUCTS.c.id.in_(_IDS))
_WHOLE_BY_KEY = _ITEMS.where(PRODUCTS.c.key.in_(_KEYS)).order_by(VARIANTS.c.key)
_KEYS_BY_ID = select(PRODUCTS.c.id, PRODUCTS.c.key).where(PRODUCTS.c.id.in_(_IDS))
_TEXTS = {name: select(PRODUCTS.c.key, PRODUCTS.c[name]).where(PRODUCTS.c.key.in_(_KEYS)) for name in ("id", "title")}
_SALE, _ORDERING = TypeAdapter(Sale), TypeAdapter(Ordering)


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
    product_key: int = 0

    @property
    def variant(self) -> Variant:
        return self.product.variants[0]

    @property
    def ids(self) -> tuple[str, str]:
        return self.product.id, self.variant.id

    @property
    def name(self) -> str:
        """A bare title has its subtitle's opening, or a bed and a bedside table would both be "the TRYSIL"."""
        kind = self.product.subtitle.partition(",")[0] if self.has_a_bare_title else ""
        return full_name(f"{self.product.title} {kind[:1].lower()}{kind[1:]}", self.product.brand)

    @property
    def has_a_bare_title(self) -> bool:
        return CATEGORY in self.derived and bool(self.product.subtitle)

    @property
    def variant_name(self) -> str:
        return with_options(self.name, self.variant.options)

    @property
    def facts(self) -> dict[str, str]:
        named = {"brand": self.product.brand, "category": self.product.category}
        return {k: v for k, v in named.items() if v} | self.derived | self.product.attributes | self.variant.options


class View(NamedTuple):
    connection: Connection
    edition: Edition
    stock_version: int


class Shelf:
    def __init__(self, connection: Connection, index: TextIndex, edition: Edition, stock_version: int = 0) -> None:
        self._index = index
        self._show(View(connection, edition, stock_version))

    def _show(self, view: View) -> None:
        self._connection, self.edition, self.stock_version = view
        self.profile = view.edition.profile
        self.arrays = Arrays(view.connection, self._index, view.edition, view.stock_version)

    def put_down(self) -> AbstractContextManager[None]:
        """For a wait, which should hold no connection. Afterwards the shelf may show a newer catalog."""
        return nullcontext()

    def offers(self, criteria: Sequence[Criterion]) -> list[Offer]:
        """Every variant in stock that meets all the criteria."""
        arrays = self.arrays
        keys = (arrays.in_stock & arrays.meeting(AllOf(tuple(criteria)))).nonzero()[0]
        columns = (keys, arrays.product[keys], arrays.price[keys], arrays.family[keys])
        return list(map(Offer, *(column.tolist() for column in columns)))

    def has(self, criterion: Criterion) -> bool:
        """Whether any variant meets a criterion, in stock or not."""
        return bool(self.arrays.meeting(criterion).any())

    def meeting(self, criterion: Criterion) -> frozenset[int]:
        """This and the next three give what `arrays` has as plain Python, by key."""
        return frozenset(self.arrays.meeting(criterion).nonzero()[0].tolist())

    def column(self, facet: Facet) -> dict[int, int]:
        return {variant: key for variant, key in enumerate(self.arrays.values(facet).tolist()) if key}

    def magnitudes(self, facet: Facet) -> dict[int, float]:
        known = facet.magnitudes
        return {variant: known[key] for variant, key in self.column(facet).items() if key in known}

    def relevance(self, phrases: tuple[Terms, ...]) -> dict[int, float]:
        return self._index.relevance(self._connection, phrases)

    def items(self, variant_keys: Sequence[int]) -> list[Item]:
        kept = self.edition.summaries
        found = {key: kept.get((self.stock_version, key)) for key in variant_keys}
        if missing := [key for key, item in found.items() if item is None]:
            for item in self._items(_ITEMS_BY_KEY, missing):
                found[item.key] = item
                kept.put((self.stock_version, item.key), item)
                kept.put((self.stock_version, item.ids), item)  # the next turn knows what was shown by its ids
                self.edition.lookups["key"].note(item.product.id, item.product_key)
        return [item for key in variant_keys if (item := found[key])]

    def variants_of(self, product_id: str) -> list[Item]:
        """In the file's order, sold out or not. None, for a product that the catalog no longer has."""
        return list(self._variants([product_id])[product_id])

    def keys_of(self, product_ids: Iterable[str]) -> dict[str, int]:
        return self.edition.lookups["key"].fetch(sorted(product_ids), partial(self._pairs, _KEYS_BY_ID))

    def id_at(self, path: str) -> str | None:
        """Of the only product whose own page has this path. It reads every product's address."""
        ends = (PRODUCTS.c.url.endswith(path.rstrip("/") + slash, autoescape=True) for slash in ("", "/"))
        found = self._connection.scalars(select(PRODUCTS.c.id).where(or_(*ends)).limit(2)).all()
        return found[0] if len(found) == 1 else None

    def texts(self, column: str, product_keys: Iterable[int]) -> dict[int, str]:
        """The `id` or the `title` of each of these products, in the catalog's order."""
        return self.edition.lookups[column].fetch(sorted(product_keys), partial(self._pairs, _TEXTS[column]))

    def related(self, product_key: int, relation: Relation) -> dict[int, str]:
        """The products one hop away, each with the evidence for its edge."""
        hop = (EDGES.c.source == product_key, EDGES.c.kind == relation.value)
        return dict(self._connection.execute(select(EDGES.c.target, EDGES.c.evidence).where(*hop)).all())

    def edges(self, product_keys: list[int], relation: Relation) -> dict[int, frozenset[int]]:
        """Those between these products."""
        among = (end.in_(written_out(product_keys)) for end in (EDGES.c.source, EDGES.c.target))
        query = select(EDGES.c.source, EDGES.c.target).where(EDGES.c.kind == relation.value, *among)
        rows = groupby(self._connection.execute(query.order_by(EDGES.c.source)), key=lambda row: row.source)
        return {source: frozenset(row.target for row in own) for source, own in rows}

    def items_by_id(self, ids: Sequence[tuple[str, str]]) -> list[Item | None]:
        """Variants by product id and variant id; None for one that the catalog no longer has."""
        found = {pair: self.edition.summaries.get((self.stock_version, pair)) for pair in ids}
        missing = [product_id for (product_id, _), item in found.items() if item is None]
        found |= {item.ids: item for own in self._variants(missing).values() for item in own}
        return [found.get(pair) for pair in ids]

    def products(self) -> Iterator[Product]:
        return all_products(self._connection)

    def products_by_key(self, keys: list[int]) -> dict[int, Product]:
        """Each with all its variants."""
        rows = self._connection.execute(_WHOLE_BY_KEY, {"wanted": keys}) if keys else ()
        shown = (row for row in rows if row.id not in self.profile.lessons.hidden_products)
        return {key: self._as_taught(_product(list(own))) for key, own in groupby(shown, key=lambda row: row.key)}

    def with_code(self, code: str) -> list[Item]:
        """The variants that have this SKU, barcode or part number, or else the product that has this id."""
        keys = self._connection.scalars(select(CODES.c.variant_key).where(CODES.c.code == plain_code(code)).limit(50))
        return self.items(sorted(keys)) or self.variants_of(code)

    def owner_of(self, variant_id: str) -> str | None:
        """The id of the product that has this variant, in any choice of its open options."""
        is_it = (VARIANTS.c.id == variant_id) | VARIANTS.c.id.startswith(f"{variant_id}?", autoescape=True)
        owner: str | None = self._connection.scalar(select(PRODUCTS.c.id).join(VARIANTS).where(is_it).limit(1))
        return owner

    def passages(self) -> list[Passage]:
        """The policies, and then the merchant's own answers on the shop."""
        taught = {own.question: own.answer for own in reversed(self.profile.lessons.answers) if not own.product_id}
        return [*self.policies(), *(Passage(*own) for own in taught.items())]

    def policies(self) -> list[Passage]:
        return [Passage(row.title, row.text) for row in self._connection.execute(select(PASSAGES).order_by("key"))]

    def _variants(self, product_ids: list[str]) -> dict[str, list[Item]]:
        kept = self.edition.summaries
        found = {own: kept.get((self.stock_version, own)) for own in product_ids}
        if missing := [own for own, items in found.items() if items is None]:
            found |= {own: [] for own in missing}
            for item in sorted(self._items(_ITEMS_BY_ID, missing), key=lambda item: item.key):
                found.setdefault(item.product.id, []).append(item)
            for own in missing:
                kept.put((self.stock_version, own), found[own])
        return found

    def _pairs(self, query: Select[Any, Any], wanted: list[Any]) -> dict[Any, Any]:
        return dict(self._connection.execute(query, {"wanted": wanted}).all())

    def _items(self, query: Select[*tuple[Any, ...]], wanted: list[int] | list[str]) -> list[Item]:
        rows = self._connection.execute(query, {"wanted": wanted}).all()
        return [
            Item(row.variant_key, self._as_taught(_product([row])), row.derived, bool(row.in_stock), row.key)
            for row in rows
            if row.id not in self.profile.lessons.hidden_products
        ]

    def _as_taught(self, product: Product) -> Product:
        """The merchant's answers on it are a part of its listing."""
        product, answers = (
            product.without(self.profile.lessons.hidden_columns),
            self.profile.lessons.on_products.get(product.id),
        )
        return replace(product, attributes=product.attributes | answers) if answers else product


def all_products(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Product]:
    """The whole catalog, in the order that it was imported."""
    query = select(PRODUCTS, *_VARIANT_COLUMNS).join(VARIANTS).where(*conditions).order_by(VARIANTS.c.key)
    for _, rows in groupby(connection.execute(query.execution_options(yield_per=1000)), key=lambda row: row.key):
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
            on_request=row.variant_on_request,
            barcode=row.variant_barcode,
            sale=_SALE.validate_json(row.variant_sale) if row.variant_sale else None,
            ordering=_ORDERING.validate_json(row.variant_ordering) if row.variant_ordering else AS_USUAL,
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
        tuple(row.more_images),
    )


class BorrowedShelf(Shelf):
    """One whose connection can be given back for a while."""

    def __init__(self, begin: Callable[[], View], end: Callable[[], object], index: TextIndex) -> None:
        self._begin, self._end, self._index = begin, end, index
        self._show(begin())

    @contextmanager
    def put_down(self) -> Iterator[None]:
        self._end()
        try:
            yield
        finally:
            self._show(self._begin())
