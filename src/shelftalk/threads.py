"""Where a store keeps its conversations: LangGraph checkpoints, in SQLite or in PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from shelftalk.catalog_db.database import thaw_side_files
from shelftalk.catalog_db.session_store import THREADS_FILE
from shelftalk.catalog_db.sqlite_faults import unusable
from shelftalk.locks import Locks

LOCK_WAIT_S = 30
LOG_WAIT_S = 2  # for readers, such as a backup, while no turn can be saved
_SERDE = JsonPlusSerializer(allowed_msgpack_modules=None)


class Threads:
    def __init__(self, folder: Path, database_url: str = "") -> None:
        self._locks = Locks(folder, database_url)
        self._keeper = _InPostgres(database_url) if database_url else _InSqlite(folder / THREADS_FILE)
        with self._locked("setup", "tables"):
            self.saver: BaseCheckpointSaver[Any] = self._keeper.open()

    def taking_turn(self, thread_id: str) -> AbstractContextManager[None]:
        """Two messages on one thread are answered one after the other, in this process or any. A kill frees it."""
        return self._locked("turn", thread_id)

    def holding(self, name: str) -> AbstractContextManager[None]:
        """The same for a piece of work that takes several turns. It may be held around a turn, and not within one."""
        return self._locked("work", name)

    @contextmanager
    def _locked(self, kind: str, name: str) -> Iterator[None]:
        with self._keeper.explained(), self._locks.holding(kind, name):
            yield

    def try_saving(self, thread_id: str) -> None:
        """A checkpoint on a thread that nobody uses, which is erased again."""
        config: RunnableConfig = {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
        with self.taking_turn(thread_id):
            self.saver.put(config, empty_checkpoint(), {}, {})
            self.saver.get_tuple(config)
            self.saver.delete_thread(thread_id)

    def drop_old_pages(self) -> None:
        """SQLite's log still has what was just erased. PostgreSQL's is its operator's to expire."""
        if isinstance(self._keeper, _InSqlite):
            self._keeper.empty_the_log()

    def close(self) -> None:
        self._keeper.close()
        self._locks.close()


class _InSqlite:
    def __init__(self, path: Path) -> None:
        self._path = path
        thaw_side_files(path)

    def open(self) -> SqliteSaver:
        self._connection = sqlite3.connect(self._path, timeout=LOCK_WAIT_S, check_same_thread=False)
        saver = SqliteSaver(self._connection, serde=_SERDE)
        saver.setup()
        # In WAL mode this survives a crash of the process, and spares each turn a flush to disk.
        self._connection.execute("PRAGMA synchronous=NORMAL")
        self._connection.execute("PRAGMA secure_delete=ON")
        return saver

    def empty_the_log(self) -> None:
        with self.explained(), closing(sqlite3.connect(self._path, timeout=LOG_WAIT_S)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise unusable(self._path, error) from error


class _InPostgres:
    def __init__(self, url: str) -> None:
        self._url = url

    def open(self) -> BaseCheckpointSaver[Any]:
        from langgraph.checkpoint.postgres import PostgresSaver  # the driver is slow to import
        from psycopg.rows import dict_row
        from psycopg_pool import ConnectionPool

        from shelftalk.catalog_db.postgres import CONNECT_S, connection_options

        self._pool: ConnectionPool[Any] = ConnectionPool(
            kwargs=connection_options(self._url) | {"autocommit": True, "row_factory": dict_row},
            min_size=1,
            max_size=2,
            timeout=CONNECT_S,
            check=ConnectionPool.check_connection,
            reconnect_timeout=2,
            open=True,
        )
        saver = PostgresSaver(self._pool, serde=_SERDE)
        saver.setup()
        return saver

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        import psycopg

        from shelftalk.catalog_db.postgres import unreachable

        try:
            yield
        except psycopg.Error as error:
            raise unreachable(error) from error
