"""A store in PostgreSQL, which any number of workers share."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from math import log
from threading import Lock
from typing import Any, cast
from weakref import WeakValueDictionary

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Select,
    Text,
    and_,
    column,
    false,
    func,
    or_,
    select,
    table,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.exc import DBAPIError
from sqlmodel import create_engine

from shelftalk.catalog_db.text_index import WEIGHTS, Document, Field, TextIndex
from shelftalk.errors import SettingsError, StoreError
from shelftalk.text.word_caches import holds_words
from shelftalk.text.words import Terms

CONNECT_S = 5
KEPT_CONNECTIONS = 8
LONGEST_TERM = 500  # characters; an index entry may have 2,712 bytes
WRITERS_LOCK = "SELECT pg_advisory_xact_lock(hashtext('shelftalk catalog'), hashtext(current_schema()))"
_IMPORTS_LOCK = WRITERS_LOCK.replace("catalog", "import")  # whoever needs both takes this one first


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold that character, and a catalog or a shopper may send one."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


def connection_options(url: str) -> dict[str, Any]:
    try:
        given = conninfo_to_dict(url.replace("postgresql+psycopg://", "postgresql://", 1))
    except psycopg.Error:
        raise SettingsError(  # the driver's own message may quote the password
            "SHELFTALK_DATABASE_URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from None
    return {"connect_timeout": CONNECT_S, "client_encoding": "utf8", **given}


def unreachable(error: BaseException) -> StoreError:
    cause = str(error).strip().partition("\n")[0]
    return StoreError(f"Cannot use PostgreSQL: {cause}. Check that it is running, and SHELFTALK_DATABASE_URL.")


class _Connections:
    """A worker's, which its catalog, sessions and turn log share: PostgreSQL allows 100 by default, for everyone."""

    def __init__(self, options: dict[str, Any], wait_s: float) -> None:
        def connect() -> psycopg.Connection[Any]:
            connection = psycopg.connect(**options)
            connection.adapters.register_dumper(str, _WithoutNul)
            connection.execute(f"SET lock_timeout = {round(1000 * wait_s)}; SET jit = off")
            connection.commit()
            return connection

        # The ping lets a worker carry on after the server has restarted.
        self.engine = create_engine(
            "postgresql+psycopg://", creator=connect, pool_size=KEPT_CONNECTIONS, max_overflow=-1, pool_pre_ping=True
        )
        holds_words(self.engine, Engine.clear_compiled_cache)  # a compiled statement keeps its first values
        self.writers = Lock()  # they queue here, so that only the first holds a connection while it waits


_SHARED: WeakValueDictionary[tuple[int, str], _Connections] = WeakValueDictionary()


class Postgres:
    def __init__(self, url: str, wait_s: float) -> None:
        options = connection_options(url)
        self.name = f"the PostgreSQL database {options.get('dbname', '')}".strip()
        self.index: TextIndex = GinIndex()
        self._wait_s = wait_s
        self._connections = _SHARED.setdefault((os.getpid(), url), _Connections(options, wait_s))

    def exists(self) -> bool:
        return True

    @contextmanager
    def transaction(self, access: str) -> Iterator[Connection]:
        try:
            with (
                self._first_in_line() if access == "writing" else nullcontext(),
                self._connections.engine.begin() as connection,
            ):
                if access == "reading":
                    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                elif access in ("writing", "importing"):
                    connection.exec_driver_sql(WRITERS_LOCK if access == "writing" else _IMPORTS_LOCK)
                yield connection
        except (DBAPIError, psycopg.Error) as error:
            raise unreachable(getattr(error, "orig", error)) from error

    @contextmanager
    def _first_in_line(self) -> Iterator[None]:
        if not self._connections.writers.acquire(timeout=self._wait_s):
            raise StoreError(f"An import has been writing to {self.name} for long. Try again when it ends.")
        try:
            yield
        finally:
            self._connections.writers.release()

    def check(self) -> None:
        """The server looks after its own files."""

    def close(self) -> None:
        """Whoever shares the connections opens new ones."""
        self._connections.engine.dispose()


def copy_rows(connection: Connection, name: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    driver = cast(psycopg.Connection[Any], connection.connection.driver_connection)
    with (
        driver.cursor() as cursor,
        cursor.copy(sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(name), names)) as copy,
    ):
        for row in rows:
            copy.write_row(row)


def _spaced(words: Iterable[str]) -> str:
    """Each word has a space of its own on both sides, so that a phrase is found, and counted, as a substring."""
    return f" {'  '.join(words)} "


class GinIndex:
    """An index on each product's terms narrows, and its text decides. The score is FTS5's BM25, so both rank alike.

    PostgreSQL's own `tsvector` forgets positions in a long text, which could hide an excluded phrase, and its ranks
    take no account of how rare a word is.
    """

    K1, B = 1.2, 0.75
    _FIELDS = Document._fields[1:]
    _TABLE = table(
        "product_text",
        column("key"),
        *(column(name, Text) for name in _FIELDS),
        column("terms", ARRAY(Text)),
        column("length"),
    )
    _TOTALS = table("product_text_totals", column("products"), column("length"))

    def clear(self, connection: Connection) -> None:
        connection.execute(self._TABLE.delete())  # TRUNCATE would hide the old catalog from its readers
        connection.execute(update(self._TOTALS).values(products=0, length=0))

    def add(self, connection: Connection, documents: Sequence[Document]) -> None:
        rows, length = [], 0
        for key, *texts in documents:
            fields = [str(text).split() for text in texts]
            terms = list({word for words in fields for word in words if len(word) <= LONGEST_TERM})
            rows.append((key, *map(_spaced, fields), terms, own := sum(map(len, fields))))
            length += own
        copy_rows(connection, self._TABLE.name, self._TABLE.c.keys(), rows)
        totals = self._TOTALS.c
        connection.execute(
            update(self._TOTALS).values(products=totals.products + len(rows), length=totals.length + length)
        )

    def containing(self, phrases: Iterable[Terms], field: Field) -> Select[Any]:
        return select(self._TABLE.c.key).where(
            or_(false(), *(self._has(phrase, field) for phrase in phrases if phrase))
        )

    def relevance(self, connection: Connection, phrases: Iterable[Terms]) -> dict[int, float]:
        products, length = connection.execute(select(self._TOTALS)).one()
        scores: dict[int, float] = {}
        for phrase in filter(None, phrases):
            text, texts = _spaced(phrase), (self._TABLE.c[name] for name in self._FIELDS)
            counts = [func.octet_length(func.replace(own, text, f"{text} ")) - func.octet_length(own) for own in texts]
            query = self.containing([phrase], "any").add_columns(self._TABLE.c.length, *counts)
            rows = connection.execute(query).all()
            rarity = max(1e-6, log((products - len(rows) + 0.5) / (len(rows) + 0.5)))
            for key, own_length, *found in rows:
                often = sum(weight * count for weight, count in zip(WEIGHTS, found, strict=True))
                damping = self.K1 * (1 - self.B + self.B * own_length * products / length)
                scores[key] = scores.get(key, 0) + rarity * often * (self.K1 + 1) / (often + damping)
        return scores

    def _has(self, phrase: Terms, field: Field) -> ColumnElement[bool]:
        indexed = [word for word in phrase if len(word) <= LONGEST_TERM]
        narrowed: ColumnElement[bool] = self._TABLE.c.terms.contains(indexed)
        if field == "any" and len(indexed) == len(phrase) == 1:
            return narrowed
        names = self._FIELDS if field == "any" else (field,)
        return and_(narrowed, or_(*(func.strpos(self._TABLE.c[name], _spaced(phrase)) > 0 for name in names)))
