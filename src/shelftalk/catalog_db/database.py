"""The two databases that can hold a store, and all that differs between them but text search."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from stat import S_IWUSR
from typing import Any, Literal, Protocol, cast

from sqlalchemy import URL, Connection, Engine, Select, Table, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlmodel import create_engine

from shelftalk.catalog_db.sqlite_faults import damaged, unusable
from shelftalk.catalog_db.text_index import Fts5Index, TextIndex
from shelftalk.errors import StoreError
from shelftalk.text.word_caches import holds_words

# Reading sees one moment, and writing has the catalog to itself. So has importing, from `exclude_writers` on.
# Glancing and noting are for one statement on rows that stand alone.
Access = Literal["glancing", "reading", "writing", "importing", "noting"]
Rows = Iterable[tuple[Any, ...]]
_PARAMETERS = 999  # as many as any SQLite takes


class Database(Protocol):
    index: TextIndex
    name: str  # for messages, and so without a password

    def exists(self) -> bool: ...

    def transaction(self, access: Access) -> AbstractContextManager[Connection]: ...

    def check(self) -> None:
        """Read all of it, and raise if it is damaged."""

    def close(self) -> None: ...


class Sqlite:
    _OPENING: dict[Access, tuple[str, ...]] = {  # noqa: RUF012
        "glancing": (),
        "reading": ("BEGIN",),
        "writing": ("BEGIN IMMEDIATE",),
        "importing": ("PRAGMA journal_mode=WAL", "PRAGMA cache_size=-32000", "BEGIN IMMEDIATE"),
        "noting": ("PRAGMA synchronous=NORMAL", "PRAGMA secure_delete=ON", "BEGIN IMMEDIATE"),
    }

    def __init__(self, path: Path, wait_s: float) -> None:
        self._path, self.name = path, str(path)
        thaw_side_files(path)
        self.index: TextIndex = Fts5Index()
        url = URL.create("sqlite", database=str(path))
        self._engine = create_engine(url, connect_args={"timeout": wait_s}, pool_size=10, max_overflow=-1)
        event.listen(self._engine, "connect", _leave_transactions_to_us)
        holds_words(self._engine, Engine.clear_compiled_cache)  # a compiled statement keeps its first values

    def exists(self) -> bool:
        return self._path.is_file()

    def let_readers_overlap_writers(self) -> None:
        """A turn orders while it reads. A copy made by VACUUM INTO has lost the mode that allows that."""
        with suppress(StoreError), self.transaction("glancing") as connection:  # a read-only one still answers
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    @contextmanager
    def transaction(self, access: Access) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                for statement in self._OPENING[access]:
                    connection.connection.cursor().execute(statement)
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            raise unusable(self._path, getattr(error, "orig", error)) from error

    def check(self) -> None:
        with self.transaction("reading") as connection:
            found = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        if found != "ok":
            raise damaged(self._path, str(found))

    def close(self) -> None:
        self._engine.dispose()


def _leave_transactions_to_us(connection: sqlite3.Connection, _: object) -> None:
    # Left alone, the driver opens no transaction for a SELECT or a CREATE, so neither would be isolated.
    connection.isolation_level = None


def thaw_side_files(path: Path) -> None:
    """Those that SQLite makes beside a read-only database are read-only, and stay so once it is writable again."""
    for side in (path.with_name(f"{path.name}-{ending}") for ending in ("wal", "shm")):
        with suppress(OSError):
            if path.stat().st_mode & S_IWUSR and not side.stat().st_mode & S_IWUSR:
                side.chmod(path.stat().st_mode)


def open_database(path: Path, url: str, wait_s: float) -> Database:
    """PostgreSQL if there is a URL, and otherwise the SQLite file."""
    if not url:
        return Sqlite(path, wait_s)
    from shelftalk.catalog_db.postgres import Postgres  # its driver is slow to import

    return Postgres(url, wait_s)


def make_tables(database: Database, newest: Table) -> None:
    """All of its metadata's. Looking first spares every later start the writer's lock."""
    with database.transaction("reading") as connection:
        is_made = connection.dialect.has_table(connection, newest.name)
    if not is_made:
        with database.transaction("writing") as connection:
            newest.metadata.create_all(connection)


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def exclude_writers(connection: Connection) -> None:
    """Until an import's transaction ends. In SQLite, it has done so from its start."""
    if is_postgres(connection):
        from shelftalk.catalog_db.postgres import WRITERS_LOCK

        connection.exec_driver_sql(WRITERS_LOCK)


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)


def load_rows(connection: Connection, table: Table, rows: Rows) -> None:
    """Tuples in the columns' order. They are the bulk of an import, so they skip SQLAlchemy's work on each."""
    if is_postgres(connection):
        from shelftalk.catalog_db.postgres import copy_rows

        copy_rows(connection, table.name, table.c.keys(), rows)
        return
    width, rest = len(table.c), iter(rows)
    start, one = f"INSERT INTO {table.name} ({', '.join(table.c.keys())}) VALUES ", f"({','.join('?' * width)})"
    while batch := list(islice(rest, _PARAMETERS // width)):  # many to a statement is twice as fast as one
        connection.connection.cursor().execute(start + ",".join([one] * len(batch)), [*chain.from_iterable(batch)])


def plain_rows(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterable[Any]:
    """The same for reading: the driver's own tuples, for a query with no parameter and no type to convert."""
    cursor = connection.connection.cursor()
    cursor.execute(str(query.compile(connection)))
    return cast(Iterable[Any], cursor)
