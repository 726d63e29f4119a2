"""Opening a store's catalog: connections, transactions and the format version."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Select, event, inspect, select
from sqlalchemy.exc import DBAPIError
from sqlmodel import create_engine

from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.shelf import Shelf, read_profile
from shelftalk.catalog_db.tables import CATALOG, PRODUCTS
from shelftalk.catalog_db.text_index import Fts5Index, TextIndex
from shelftalk.catalog_db.writer import Writer
from shelftalk.errors import StoreError
from shelftalk.knowledge.packs import available_packs

FORMAT_VERSION = 2  # also the name of the newest migration
CATALOG_FILE = "catalog.db"
LOCK_WAIT_S = 30


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.packs = available_packs(folder)
        url = URL.create("sqlite", database=str(folder / CATALOG_FILE))
        self._engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_S}, max_overflow=-1)
        event.listen(self._engine, "connect", _leave_transactions_to_us)
        self._index: TextIndex = Fts5Index()
        self._edition: Edition | None = None
        self._lock = Lock()

    @classmethod
    def open(cls, folder: Path) -> "Catalog":
        """An existing store's catalog, migrated to this release's format."""
        missing = StoreError(f"There is no store at {folder}. Make one with: shelftalk import FILE --store {folder}")
        if not (folder / CATALOG_FILE).is_file():
            raise missing
        catalog = cls(folder)
        with catalog._transaction("BEGIN") as connection:
            found = catalog._format(connection)
        if not found:
            raise missing
        if found < FORMAT_VERSION:
            with catalog._transaction("BEGIN IMMEDIATE") as connection:
                _migrate(connection)
        return catalog

    @contextmanager
    def reading(self) -> Iterator[Shelf]:
        with self._transaction("BEGIN") as connection:
            version, stock_version = connection.exec_driver_sql("SELECT version, stock_version FROM catalog").one()
            with self._lock:
                if not self._edition or self._edition.profile.version != version:
                    head = connection.execute(select(CATALOG)).one()
                    self._edition = Edition(read_profile(connection, head, self.packs))
                edition = self._edition
            yield Shelf(connection, self._index, edition, stock_version)

    @contextmanager
    def replacing(self, *, keep: bool = True) -> Iterator[Writer]:
        """Readers see the old catalog until this block ends, and for good if it fails or is not to be kept."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot make the store {self.folder}: {error.strerror}. Choose another.") from error
        with self._transaction("PRAGMA journal_mode=WAL", "PRAGMA cache_size=-32000", "BEGIN IMMEDIATE") as connection:
            if self._format(connection) < FORMAT_VERSION:
                _migrate(connection)
            yield Writer(connection, self._index)
            if not keep:
                connection.rollback()

    def transaction(self, *, writing: bool = False) -> AbstractContextManager[Connection]:
        """A writer has the store to itself from the start, so what it reads stays true until it commits."""
        return self._transaction("BEGIN IMMEDIATE" if writing else "BEGIN")

    def remembered(self) -> dict[str, Any]:
        return next(self._scalars(select(CATALOG.c.remembered)), {})

    def product_ids(self) -> Iterator[str]:
        return self._scalars(select(PRODUCTS.c.id))

    def _scalars(self, query: Select[Any]) -> Iterator[Any]:
        """Nothing, for a store that is yet to be made."""
        if (self.folder / CATALOG_FILE).is_file():
            with self._transaction("BEGIN") as connection:
                yield from connection.scalars(query) if self._format(connection) else ()

    def close(self) -> None:
        self._engine.dispose()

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

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
        except DBAPIError as error:
            raise StoreError(
                f"Cannot use {self.folder / CATALOG_FILE}: {error.orig}. Check the folder's permissions and free"
                " space, and that no other import is running. If the file is damaged, restore it from a backup; or"
                " move it away, with the orders that it holds, and import again."
            ) from error


def _leave_transactions_to_us(connection: sqlite3.Connection, _: object) -> None:
    # Left alone, the driver opens no transaction for a SELECT or a CREATE, so neither would be isolated.
    connection.isolation_level = None


def _migrate(connection: Connection) -> None:
    from alembic import command  # slow to import, and rarely needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
