"""What a server notes beside its conversations: the threads that it issued, replies, tries, sign-ins and tokens.

In SQLite these share the conversations' file, so that no import's lock holds them up.
"""

from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Float,
    Integer,
    MetaData,
    String,
    Table,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from shelftalk.catalog_db.catalog import LOCK_WAIT_S
from shelftalk.catalog_db.database import make_tables, open_database, upsert
from shelftalk.catalog_db.sqlite_faults import THREADS_FILE as THREADS_FILE

REPLY_LIFETIME_S = 24 * 3600
TRIES_LIFETIME_S = 3600

_METADATA = MetaData()
_ISSUED = Table(
    "issued_thread",
    _METADATA,
    Column("id", String, primary_key=True),
    Column("used_at", Float, nullable=False, index=True),
    Column("note", JSON, nullable=False),
)
_REPLIES = Table(
    "kept_reply",
    _METADATA,
    Column("key", String, primary_key=True),
    Column("thread_id", String, nullable=False, index=True),
    Column("request", String, nullable=False),
    Column("status", Integer, nullable=False),
    Column("body", JSON, nullable=False),
    Column("kept_at", Float, nullable=False, index=True),
)
_SPENDING = Table(
    "model_spending", _METADATA, Column("day", String, primary_key=True), Column("tokens", BigInteger, nullable=False)
)
_TRIES = Table(
    "counted_try",
    _METADATA,
    Column("key", String, primary_key=True),
    Column("since", Float, nullable=False, index=True),
    Column("tries", Integer, nullable=False),
)
_PASSES = Table(
    "console_pass", _METADATA, Column("digest", String, primary_key=True), Column("expires", Float, nullable=False)
)
_FINDING = select(_ISSUED.c.used_at, _ISSUED.c.note).where(_ISSUED.c.id == bindparam("id"))  # every turn asks


class Issued(NamedTuple):
    used_at: float
    note: dict[str, Any]


class Reply(NamedTuple):
    request: str  # a digest of the request that it answered
    status: int
    body: dict[str, Any]


class SessionStore:
    def __init__(self, folder: Path, database_url: str = "") -> None:
        self._database = open_database(folder / THREADS_FILE, database_url, LOCK_WAIT_S)
        make_tables(self._database, _PASSES)

    def issue(self, thread_id: str, note: dict[str, Any]) -> None:
        self._write(insert(_ISSUED).values(id=thread_id, used_at=time(), note=note))

    def find(self, thread_id: str) -> Issued | None:
        found = self._read(_FINDING, id=thread_id)
        return Issued._make(found[0]) if found else None

    def touch(self, thread_id: str, note: dict[str, Any] | None = None) -> None:
        changes = {"used_at": time()} | ({} if note is None else {"note": note})
        self._write(update(_ISSUED).where(_ISSUED.c.id == thread_id).values(changes))

    def unused_since(self, moment: float, most: int) -> list[str]:
        return [own for (own,) in self._read(select(_ISSUED.c.id).where(_ISSUED.c.used_at < moment).limit(most))]

    def forget(self, thread_id: str) -> None:
        self._write(delete(_REPLIES).where(_REPLIES.c.thread_id == thread_id))
        self._write(delete(_ISSUED).where(_ISSUED.c.id == thread_id))

    def reply(self, key: str) -> Reply | None:
        found = self._read(select(_REPLIES.c.request, _REPLIES.c.status, _REPLIES.c.body).where(_REPLIES.c.key == key))
        return Reply._make(found[0]) if found else None

    def keep_reply(self, key: str, thread_id: str, reply: Reply) -> None:
        self._write(insert(_REPLIES).values(key=key, thread_id=thread_id, kept_at=time(), **reply._asdict()))

    def drop_old_replies(self) -> None:
        self._write(delete(_REPLIES).where(_REPLIES.c.kept_at < time() - REPLY_LIFETIME_S))

    def count_try(self, key: str, more: int = 1) -> int:
        """How many there have been, with this one, in the hour since the first."""
        with self._database.transaction("noting") as connection:
            connection.execute(delete(_TRIES).where(_TRIES.c.since < time() - TRIES_LIFETIME_S))
            adding = upsert(connection, _TRIES).values(key=sha256(key.encode()).hexdigest(), since=time(), tries=more)
            counting = adding.on_conflict_do_update(index_elements=["key"], set_={"tries": _TRIES.c.tries + more})
            return int(connection.execute(counting.returning(_TRIES.c.tries)).scalar_one())

    def add_pass(self, digest: str, lifetime_s: float) -> None:
        self._write(delete(_PASSES).where(_PASSES.c.expires < time()))
        self._write(insert(_PASSES).values(digest=digest, expires=time() + lifetime_s))

    def has_pass(self, digest: str) -> bool:
        return bool(self._read(select(_PASSES.c.digest).where(_PASSES.c.digest == digest, _PASSES.c.expires > time())))

    def take_pass(self, digest: str) -> bool:
        """Whether it was there. Only one of several who ask at once is told so."""
        with self._database.transaction("noting") as connection:
            return bool(
                connection.execute(
                    delete(_PASSES).where(_PASSES.c.digest == digest, _PASSES.c.expires > time())
                ).rowcount
            )

    def spent_today(self) -> int:
        return sum(tokens for (tokens,) in self._read(select(_SPENDING.c.tokens).where(_SPENDING.c.day == _today())))

    def spend(self, tokens: int) -> None:
        with self._database.transaction("noting") as connection:
            adding = upsert(connection, _SPENDING).values(day=_today(), tokens=tokens)
            connection.execute(
                adding.on_conflict_do_update(index_elements=["day"], set_={"tokens": _SPENDING.c.tokens + tokens})
            )

    def check(self) -> None:
        """It raises if the conversations' file is damaged anywhere."""
        self._database.check()

    def close(self) -> None:
        self._database.close()

    def _read(self, query: Any, **values: object) -> list[Any]:
        with self._database.transaction("glancing") as connection:
            return list(connection.execute(query, values))

    def _write(self, statement: Any) -> None:
        with self._database.transaction("noting") as connection:
            connection.execute(statement)


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
