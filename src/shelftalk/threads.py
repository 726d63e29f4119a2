"""Where a store keeps its conversations: LangGraph checkpoints in SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from shelftalk.errors import StoreError

THREADS_FILE = "threads.db"
LOCK_WAIT_S = 30


class Threads:
    def __init__(self, folder: Path) -> None:
        self._path = folder / THREADS_FILE
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._guard = Lock()
        with self._explained():
            self._connection = sqlite3.connect(self._path, timeout=LOCK_WAIT_S, check_same_thread=False)
            self.saver = SqliteSaver(self._connection, serde=JsonPlusSerializer(allowed_msgpack_modules=None))
            self.saver.setup()
            # In WAL mode this survives a crash of the process, and spares each turn a flush to disk.
            self._connection.execute("PRAGMA synchronous=NORMAL")

    @contextmanager
    def taking_turn(self, thread_id: str) -> Iterator[None]:
        """Two messages on one thread are answered one after the other."""
        with self._guard:
            lock = self._locks.setdefault(thread_id, Lock())
        with lock, self._explained():
            yield

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(
                f"Cannot keep conversations in {self._path}: {error}. Check the folder's permissions and free space."
            ) from error
