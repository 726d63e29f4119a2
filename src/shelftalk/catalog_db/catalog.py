"""Opening a store's catalog: connections, transactions and the format version."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from threading import Lock
from time import time
from typing import Any, TypeGuard

from sqlalchemy import Connection, Select, inspect, select, update

from shelftalk.catalog_db.database import Sqlite, exclude_writers, open_database
from shelftalk.catalog_db.draft import Draft, open_draft
from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.migrating import migrate
from shelftalk.catalog_db.offers import Revision, follow_sales, keep_orders_current, revise_offers
from shelftalk.catalog_db.order_changes import lapse_holds
from shelftalk.catalog_db.precomputed import precompute
from shelftalk.catalog_db.profile import read_profile
from shelftalk.catalog_db.replacing import Basis, Replacement, Snapshot, read_basis
from shelftalk.catalog_db.shelf import BorrowedShelf, Shelf, View, all_products
from shelftalk.catalog_db.tables import CATALOG, PRODUCTS
from shelftalk.catalog_db.vector_server import ServerVectors
from shelftalk.catalog_db.vectors import FolderVectors, VectorHome
from shelftalk.catalog_db.writer import Writer, link_in, note_link
from shelftalk.errors import Busy, StoreError
from shelftalk.products import Pairing, Passage, Product
from shelftalk.state.lessons import Lessons
from shelftalk.state.shop_link import ShopLink
from shelftalk.text.packs import Pack, available_packs
from shelftalk.waiting import waiting_on

log = logging.getLogger("shelftalk")
FORMAT_VERSION = 6  # also the name of the newest migration
CATALOG_FILE = "catalog.db"
LOCK_WAIT_S = 30
CATCH_UP_RETRY_S = 300
_VERSIONS = "SELECT version, stock_version, next_sale, next_lapse FROM catalog"
Rederive = Callable[[Writer, Iterator[Product], list[Pairing], dict[str, Any], Sequence[Pack]], None]


class Catalog:
    def __init__(self, folder: Path, database_url: str = "", chroma_url: str = "") -> None:
        """With both URLs, the folder holds only the merchant's own files, and need not exist."""
        self.folder, self.database_url = folder, database_url
        self.packs = available_packs(folder)
        self.vectors: VectorHome = ServerVectors(chroma_url) if chroma_url else FolderVectors(folder)
        self._database = open_database(folder / CATALOG_FILE, database_url, LOCK_WAIT_S)
        self._edition: Edition | None = None
        self._lock = Lock()
        self._catches_up_after = 0.0

    @classmethod
    def open(
        cls, folder: Path, database_url: str = "", chroma_url: str = "", rederive: Rederive | None = None
    ) -> "Catalog":
        """An existing store's catalog, migrated to this release's format. `rederive` is then part of the migration."""
        catalog = cls(folder, database_url, chroma_url)
        if not (found := catalog.stored_format()):
            catalog.close()
            place = f"in {catalog._database.name}" if database_url else f"at {folder}"
            raise StoreError(f"There is no store {place}. Make one with: shelftalk import FILE --store {folder}")
        if isinstance(catalog._database, Sqlite):
            catalog._database.let_readers_overlap_writers()
        if found < FORMAT_VERSION:
            with catalog._alone() as connection:
                if catalog._format(connection) < FORMAT_VERSION:  # or another worker has just done it
                    migrate(connection)
                    catalog._rederive(connection, rederive)
        return catalog

    def stored_format(self) -> int:
        """Zero for a store that is yet to be made."""
        if not self._database.exists():
            return 0
        with self.transaction() as connection:
            return self._format(connection)

    @contextmanager
    def reading(self) -> Iterator[Shelf]:
        with ExitStack() as held:
            yield BorrowedShelf(partial(self._view, held), held.close, self._database.index)

    def _view(self, held: ExitStack) -> View:
        """Its transaction is left open, on `held`."""
        while True:
            connection = held.enter_context(self.transaction())
            version, stock_version, *moments = connection.exec_driver_sql(_VERSIONS).one()
            if not self._is_behind(moments):
                return View(connection, self._edition_of(version, connection), stock_version)
            held.close()
            self.catch_up()

    def catch_up(self) -> None:
        """Whoever first looks after a sale starts or ends, or a hold lapses, applies that: no process need run then."""
        with self._database.transaction("glancing") as connection:
            if not self._is_behind(connection.exec_driver_sql(_VERSIONS).one()[2:]):
                return
        try:
            with self.transaction(writing=True) as connection:
                lapse_holds(connection, time())
                follow_sales(connection)
        except Busy:
            raise
        except StoreError as error:  # a read-only store still answers
            log.warning("A sale or a hold has reached its date, but the store could not be changed: %s", error)
            self._catches_up_after = time() + CATCH_UP_RETRY_S

    def _is_behind(self, moments: Sequence[float | None]) -> bool:
        return any(moment and max(moment, self._catches_up_after) <= time() for moment in moments)

    @property
    def lessons(self) -> Lessons:
        """As of the last reading, which every turn makes."""
        if self._edition:
            return self._edition.profile.lessons
        with self.reading() as shelf:
            return shelf.profile.lessons

    @contextmanager
    def teaching(self, rederive: Rederive | None = None) -> Iterator[Connection]:
        """As a new version, which every worker sees at its next turn. `rederive` is for a change to an index."""
        with self._alone() if rederive else self.transaction(writing=True) as connection:
            yield connection
            if rederive:
                self._rederive(connection, rederive)
            else:
                keep_orders_current(connection)
                connection.execute(update(CATALOG).values(version=CATALOG.c.version + 1))

    def set_policies(self, passages: Sequence[Passage]) -> None:
        with self.teaching() as connection:
            Replacement(connection, self._database.index).replace_policies(passages)

    @contextmanager
    def _alone(self) -> Iterator[Connection]:
        """With no import and no other writer."""
        with self._database.transaction("importing") as connection:
            exclude_writers(connection)
            yield connection

    def _rederive(self, connection: Connection, rederive: Rederive | None) -> None:
        if not rederive:
            precompute(connection, self._database.index)
            return
        basis, remembered = read_basis(connection), connection.execute(select(CATALOG.c.remembered)).scalar_one()
        with self.drafting() as draft:
            rederive(Writer(draft, basis.hidden), all_products(connection), basis.pairings, remembered, self.packs)
            keep_orders_current(connection)
            replacement = Replacement(connection, self._database.index)
            replacement.prepare(draft)
            replacement.put(draft)

    def _edition_of(self, version: int, connection: Connection) -> Edition:
        with self._lock:
            if not self._edition or self._edition.profile.version != version:
                head = connection.execute(select(CATALOG)).one()
                self._edition = Edition(read_profile(connection, head, self.packs))
            return self._edition

    def link(self) -> ShopLink | None:
        """To the live shop, if it is connected to one."""
        with self._database.transaction("glancing") as connection:
            return link_in(connection)

    def claim_sync(self, every_s: float) -> bool:
        """Whether one is due. Only one of the workers that ask is told so."""

        def is_due(link: ShopLink | None) -> TypeGuard[ShopLink]:
            return link is not None and link.tried_at + every_s <= time()

        if not is_due(self.link()):  # looking must not wait for an import's lock
            return False
        with self.transaction(writing=True) as connection:
            if is_due(link := link_in(connection)):
                note_link(connection, link.model_copy(update={"tried_at": time()}))
                return True
        return False

    def note_on_link(self, **changes: object) -> None:
        self.revise((), lambda link: link.model_copy(update=changes))

    def revise(self, revisions: Sequence[Revision], noting: Callable[[ShopLink], ShopLink] = lambda link: link) -> None:
        """The offers that the shop has changed. A store that is no longer connected is left alone."""
        with self.transaction(writing=True) as connection:
            if link := link_in(connection):
                note_link(connection, noting(link))
                if revisions:
                    revise_offers(connection, revisions)

    def drafting(self) -> AbstractContextManager[Draft]:
        return open_draft(for_sqlite=isinstance(self._database, Sqlite))

    def basis(self) -> Basis:
        if not self.stored_format():
            return Basis()
        with self.transaction() as connection:
            return read_basis(connection)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self.transaction() as connection:
            yield Snapshot(connection)

    @contextmanager
    def replacing(self) -> Iterator[Replacement]:
        """Readers see the old catalog until this block ends, and for good if it fails."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot make the store {self.folder}: {error.strerror}. Choose another.") from error
        with self._database.transaction("importing") as connection:
            if self._format(connection) < FORMAT_VERSION:
                exclude_writers(connection)
                migrate(connection)
            yield Replacement(connection, self._database.index)

    def transaction(self, *, writing: bool = False) -> AbstractContextManager[Connection]:
        """A writer has the store to itself from the start, so what it reads stays true until it commits."""
        return self._writing() if writing else self._database.transaction("reading")

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with waiting_on("lock"), self._database.transaction("writing") as connection:
            yield connection

    def damage(self) -> str:
        """The first fault in SQLite's file, if it has any, and the remedy."""
        try:
            self._database.check()
        except StoreError as error:
            return str(error)
        return ""

    def remembered(self) -> dict[str, Any]:
        return next(self._scalars(select(CATALOG.c.remembered)), {})

    def product_ids(self) -> Iterator[str]:
        return self._scalars(select(PRODUCTS.c.id))

    def _scalars(self, query: Select[Any]) -> Iterator[Any]:
        """Nothing, for a store that is yet to be made."""
        if self.stored_format():
            with self.transaction() as connection:
                yield from connection.scalars(query)

    def close(self) -> None:
        self._database.close()

    def _format(self, connection: Connection) -> int:
        if not inspect(connection).has_table(CATALOG.name):
            return 0
        found: int = connection.execute(select(CATALOG.c.format_version)).scalar_one()
        if found > FORMAT_VERSION:
            raise StoreError(
                f"The store {self.folder} has format {found}, and this shelftalk reads up to {FORMAT_VERSION}."
                " Upgrade shelftalk."
            )
        return found
