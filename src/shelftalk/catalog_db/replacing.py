"""Putting a draft in the catalog's place. Orders wait only while its rows are copied."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Table, delete, func, select, update

from shelftalk.catalog_db.criteria import written_out
from shelftalk.catalog_db.database import exclude_writers, is_postgres, load_rows, plain_rows
from shelftalk.catalog_db.draft import Draft
from shelftalk.catalog_db.lessons import read_lessons
from shelftalk.catalog_db.offers import OFFER, Revision, revise_offers
from shelftalk.catalog_db.order_changes import as_if_before_orders
from shelftalk.catalog_db.receipts import receipt_in, restock
from shelftalk.catalog_db.shelf import all_products
from shelftalk.catalog_db.tables import (
    ATTRIBUTES,
    CATALOG,
    CODES,
    EDGES,
    FACTS,
    ORDERS,
    PAIRINGS,
    PASSAGES,
    PRECOMPUTED,
    PRODUCTS,
    VALUES,
    VARIANTS,
    WORDS,
)
from shelftalk.catalog_db.text_index import Fts5Index, TextIndex
from shelftalk.catalog_db.writer import BATCH, link_in, note_link
from shelftalk.products import Pairing, Passage, Product
from shelftalk.state.shop_link import ShopLink

# In each, a table comes after the one that it refers to.
_FIXED = (ATTRIBUTES, VALUES, FACTS, CODES, EDGES, WORDS)  # nothing writes to these between imports
_LIVE = (PRODUCTS, VARIANTS, PRECOMPUTED)  # an order or a sale changes these, or locks their rows
_OFFERS = select(*(VARIANTS.c[name] for name in ("product_key", *OFFER))).order_by(VARIANTS.c.key)
_LAST_ORDER = select(func.coalesce(func.max(ORDERS.c.number), 0))
_ORDERS_SINCE, _PAIRINGS_SINCE, _ANSWERS_SINCE, _LINK_SINCE, _LESSONS_SINCE = 2, 2, 3, 5, 6  # formats


@dataclass(frozen=True)
class Basis:
    """What a draft takes from the store. It is read without a lock, and so again before the draft is put in."""

    imported: int = 0  # the version that the last import made
    currency: str = ""
    hidden: frozenset[str] = frozenset()  # columns
    pairings: list[Pairing] = field(default_factory=list)
    link: ShopLink | None = None
    receipt: bytes | None = None
    last_order: int = 0


def read_basis(connection: Connection) -> Basis:
    """Of a store in any format, since one is migrated only with the import's commit."""
    head = connection.execute(select(CATALOG.c.format_version, CATALOG.c.currency, CATALOG.c.remembered)).one()
    pairings = connection.execute(select(PAIRINGS)) if head.format_version >= _PAIRINGS_SINCE else ()
    return Basis(
        imported=head.remembered.get("version", 0),
        currency=head.currency,
        pairings=list(map(Pairing._make, pairings)),
        hidden=read_lessons(connection).hidden_columns if head.format_version >= _LESSONS_SINCE else frozenset(),
        link=link_in(connection) if head.format_version >= _LINK_SINCE else None,
        receipt=receipt_in(connection) if head.format_version >= _ANSWERS_SINCE else None,
        last_order=connection.execute(_LAST_ORDER).scalar_one() if head.format_version >= _ORDERS_SINCE else 0,
    )


class Snapshot:
    """The catalog that a merge starts from. It tells later which prices and stock have moved on."""

    def __init__(self, connection: Connection) -> None:
        self.basis, self._connection = read_basis(connection), connection
        self._versions = _versions(connection)
        self._offers = array("q", map(hash, plain_rows(connection, _OFFERS)))

    def products(self) -> Iterator[Product]:
        """While its transaction is open."""
        return all_products(self._connection)

    def moved(self, connection: Connection) -> list[Product]:
        """Each as it is now. No import may have come between."""
        if _versions(connection) == self._versions:
            return []
        offers = zip(plain_rows(connection, _OFFERS), self._offers, strict=True)
        keys = {offer[0] for offer, before in offers if hash(offer) != before}
        return list(all_products(connection, PRODUCTS.c.key.in_(written_out(keys))))


def _versions(connection: Connection) -> Sequence[int]:
    return connection.execute(select(CATALOG.c.version, CATALOG.c.stock_version)).one()


class Replacement:
    """One transaction, which no other import overlaps. Call `prepare` or `repeat` before anything that writes."""

    def __init__(self, connection: Connection, index: TextIndex) -> None:
        self._connection, self._index = connection, index

    def basis(self) -> Basis:
        return read_basis(self._connection)

    def old_ids(self) -> Iterable[str]:
        return self._connection.scalars(select(PRODUCTS.c.id))

    def prepare(self, draft: Draft) -> None:
        """All that can be done while orders go on, which then wait until the commit."""
        if is_postgres(self._connection):
            self._send(draft)
        exclude_writers(self._connection)

    def before_orders(self, since: int) -> AbstractContextManager[None]:
        return as_if_before_orders(self._connection, since)

    def moved_since(self, snapshot: Snapshot) -> list[Product]:
        return snapshot.moved(self._connection)

    def put(self, draft: Draft) -> None:
        """As the next version. Its stock is the draft's, so an earlier order has none to give back."""
        if is_postgres(self._connection):
            self._copy(_LIVE, "pg_temp.next_")
            self._connection.exec_driver_sql("ANALYZE product (key, id), variant")
        else:
            self._copy_file(draft)
        head = draft.connection.execute(select(CATALOG.c.products, CATALOG.c.packs, CATALOG.c.next_sale)).one()
        self._connection.execute(update(CATALOG).values(version=CATALOG.c.version + 1, **head._mapping))

    def repeat(self, receipt: bytes | None, last_order: int) -> bool:
        """Do all that the import which left this would do again. False, if the catalog has changed since."""
        exclude_writers(self._connection)
        if is_unchanged := receipt_in(self._connection) == receipt:
            with self.before_orders(last_order):
                restock(self._connection)
        return is_unchanged

    def describe(self, currency: str, remembered: dict[str, Any]) -> None:
        version = self._connection.scalar(select(CATALOG.c.version))
        self._connection.execute(
            update(CATALOG).values(currency=currency, remembered=remembered | {"version": version})
        )

    def revise(self, revisions: Sequence[Revision]) -> None:
        if revisions:
            revise_offers(self._connection, revisions)

    def connect(self, link: ShopLink | None) -> None:
        note_link(self._connection, link)

    def replace_policies(self, passages: Sequence[Passage]) -> None:
        self._refill(PASSAGES, [(key, own.title, own.text) for key, own in enumerate(passages, 1)])

    def replace_pairings(self, pairings: Sequence[Pairing]) -> None:
        self._refill(PAIRINGS, pairings)

    def _refill(self, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
        self._connection.execute(delete(table))
        load_rows(self._connection, table, rows)

    def _send(self, draft: Draft) -> None:
        """PostgreSQL lets orders pass rows that are yet to be committed. The rest wait in temporary tables."""
        from shelftalk.catalog_db.postgres import copy_rows

        self._clear(_FIXED)
        for table in _LIVE:
            self._connection.exec_driver_sql(f"CREATE TEMP TABLE next_{table} (LIKE {table}) ON COMMIT DROP")
        for table in (*_FIXED, *_LIVE):
            name = f"next_{table}" if table in _LIVE else table.name
            copy_rows(self._connection, name, table.c.keys(), plain_rows(draft.connection, select(table)))
        self._index_documents(draft)
        # Or the first searches are planned for empty tables.
        self._connection.exec_driver_sql("ANALYZE attribute_value, fact, edge, product_text")

    def _copy_file(self, draft: Draft) -> None:
        self._connection.detach()  # it is closed afterwards, and takes with it the draft and FTS5's view of the index
        self._connection.exec_driver_sql("ATTACH ? AS draft", (str(draft.path),))
        self._copy((*_FIXED, *_LIVE), "draft.")
        if draft.has_the_stores_index:
            Fts5Index.copy(self._connection, "draft")
        else:
            self._index_documents(draft)

    def _index_documents(self, draft: Draft) -> None:
        self._index.clear(self._connection)
        documents = draft.documents()
        while batch := list(islice(documents, BATCH)):
            self._index.add(self._connection, batch)

    def _copy(self, tables: Sequence[Table], prefix: str) -> None:
        """With `*`, SQLite copies rows and indexes without decoding them."""
        self._clear(tables)
        for table in tables:
            own, theirs = self._columns(table.name), self._columns(f"{prefix}{table}")
            columns = "*" if own == theirs else ", ".join(f'"{name}"' for name in own)
            self._connection.exec_driver_sql(f"INSERT INTO {table} SELECT {columns} FROM {prefix}{table}")

    def _columns(self, table: str) -> list[str]:
        with self._connection.exec_driver_sql(f"SELECT * FROM {table} LIMIT 0") as nothing:
            return list(nothing.keys())

    def _clear(self, tables: Sequence[Table]) -> None:
        for table in reversed(tables):
            self._connection.execute(delete(table))
