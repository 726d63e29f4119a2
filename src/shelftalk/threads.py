"""Where a store keeps its conversations: LangGraph checkpoints, in SQLite or in PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from threading import Lock
from time import sleep
from typing import Any
from weakref import WeakValueDictionary

from filelock import FileLock
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from shelftalk.catalog_db.database import thaw_side_files
from shelftalk.catalog_db.session_store import THREADS_FILE
from shelftalk.errors import StoreError

LOCK_WAIT_S = 30
LOG_WAIT_S = 2  # for readers, such as a backup, while no turn can be saved
MOST_LOCKS = 64  # in one process, on PostgreSQL, where each holds a connection
_SERDE = JsonPlusSerializer(allowed_msgpack_modules=None)


class Threads:
    def __init__(self, folder: Path, database_url: str = "") -> None:
        self._keeper = _InPostgres(database_url) if database_url else _InSqlite(folder)
        self.saver: BaseCheckpointSaver[Any] = self._keeper.saver
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._guard = Lock()

    def taking_turn(self, thread_id: str) -> AbstractContextManager[None]:
        """Two messages on one thread are answered one after the other, in this process or any. A kill frees it."""
        return self._locked("turn", thread_id)

    def holding(self, name: str) -> AbstractContextManager[None]:
        """The same for a piece of work that takes several turns. It may be held around a turn, and not within one."""
        return self._locked("work", name)

    @contextmanager
    def _locked(self, kind: str, name: str) -> Iterator[None]:
        with self._guard:
            lock = self._locks.setdefault(f"{kind} {name}", Lock())
        with lock, self._keeper.locked(kind, blake2b(name.encode(), digest_size=8, person=kind.encode()).digest()):
            yield

    def drop_old_pages(self) -> None:
        """SQLite's log still has what was just erased. PostgreSQL's is its operator's to expire."""
        if isinstance(self._keeper, _InSqlite):
            self._keeper.empty_the_log()

    def close(self) -> None:
        self._keeper.close()


class _InSqlite:
    def __init__(self, folder: Path) -> None:
        self._path, self._locks = folder / THREADS_FILE, folder / "locks"
        thaw_side_files(self._path)
        with self._explained(), FileLock(self._locks / "setup"):
            self._connection = sqlite3.connect(self._path, timeout=LOCK_WAIT_S, check_same_thread=False)
            self.saver = SqliteSaver(self._connection, serde=_SERDE)
            self.saver.setup()
            # In WAL mode this survives a crash of the process, and spares each turn a flush to disk.
            self._connection.execute("PRAGMA synchronous=NORMAL")
            self._connection.execute("PRAGMA secure_delete=ON")

    @contextmanager
    def locked(self, kind: str, digest: bytes) -> Iterator[None]:
        # Threads share 4,096 files, so that the folder cannot grow with the shoppers.
        with self._explained(), FileLock(self._locks / f"{kind}-{digest.hex()[:3]}", poll_interval=0.01):
            yield

    def empty_the_log(self) -> None:
        with self._explained(), closing(sqlite3.connect(self._path, timeout=LOG_WAIT_S)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(
                f"Cannot keep conversations in {self._path}: {error}. Check the folder's permissions and free space."
            ) from error


class _InPostgres:
    def __init__(self, url: str) -> None:
        from langgraph.checkpoint.postgres import PostgresSaver  # the driver is slow to import
        from psycopg.rows import dict_row
        from psycopg_pool import ConnectionPool

        from shelftalk.catalog_db.postgres import CONNECT_S, connection_options

        def pool(size: int, wait_s: float, **more: Any) -> ConnectionPool[Any]:
            options = connection_options(url) | {"autocommit": True} | more
            check = ConnectionPool.check_connection
            return ConnectionPool(
                kwargs=options, min_size=1, max_size=size, timeout=wait_s, check=check, reconnect_timeout=2, open=True
            )

        # They are apart, or turns that hold every connection for their locks could never save.
        self._saving, self._locking = pool(2, CONNECT_S, row_factory=dict_row), pool(MOST_LOCKS, LOCK_WAIT_S)
        self.saver = PostgresSaver(self._saving, serde=_SERDE)
        with self.locked("setup", b"setup"):
            self.saver.setup()

    @contextmanager
    def locked(self, kind: str, digest: bytes) -> Iterator[None]:
        """Setup builds indexes, which wait for every running statement; so it is waited for between statements."""
        import psycopg

        from shelftalk.catalog_db.postgres import unreachable

        key, politely = [int.from_bytes(digest, signed=True)], kind == "setup"
        try:
            with self._locking.connection() as connection:
                if not politely:
                    connection.execute("SELECT pg_advisory_lock(%s)", key)
                while politely and not connection.execute("SELECT pg_try_advisory_lock(%s)", key).fetchone()[0]:
                    sleep(0.05)
                try:
                    yield
                finally:
                    with suppress(psycopg.OperationalError):  # a lost connection has lost its lock
                        connection.execute("SELECT pg_advisory_unlock(%s)", key)
        except psycopg.Error as error:
            raise unreachable(error) from error

    def close(self) -> None:
        self._saving.close()
        self._locking.close()
