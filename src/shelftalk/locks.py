"""Named locks that every worker on a store respects, and that a kill frees."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path
from threading import Lock
from time import sleep
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from shelftalk.waiting import waiting_on

if TYPE_CHECKING:
    import psycopg

FIRST_POLL_S, LONGEST_POLL_S = 0.005, 0.1


class Locks:
    def __init__(self, folder: Path, database_url: str = "") -> None:
        self._shared = _AdvisoryLocks(database_url) if database_url else _FileLocks(folder / "locks")
        self._local: WeakValueDictionary[bytes, Lock] = WeakValueDictionary()
        self._guard = Lock()

    @contextmanager
    def holding(self, kind: str, name: str) -> Iterator[None]:
        digest = blake2b(name.encode(), digest_size=8, person=kind.encode()).digest()
        with self._guard:
            local = self._local.setdefault(digest, Lock())
        if not local.acquire(blocking=False):
            with waiting_on("lock"):
                local.acquire()
        try:
            with self._shared.holding(digest):
                yield
        finally:
            local.release()

    def close(self) -> None:
        self._shared.close()


def _keep_trying(take: Callable[[], bool]) -> None:
    if take():
        return
    with waiting_on("lock"):
        pause_s = FIRST_POLL_S
        while not take():
            sleep(pause_s)
            pause_s = min(2 * pause_s, LONGEST_POLL_S)


class _FileLocks:
    """Each name has a file while it is held. Names that shared one would wait for each other's model."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def holding(self, digest: bytes) -> Iterator[None]:
        path = self._folder / digest.hex()
        lock = FileLock(path, blocking=False)
        _keep_trying(partial(_has_taken, lock))
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes no open file
                path.unlink()  # whoever then locks it sees that it has gone, and makes another
            lock.release()

    def close(self) -> None:
        """Nothing stays open."""


def _has_taken(lock: FileLock) -> bool:
    with suppress(Timeout):
        lock.acquire()
    return lock.is_locked


class _AdvisoryLocks:
    """All of a worker's are on one connection, which never blocks. So a turn that waits costs PostgreSQL nothing."""

    def __init__(self, url: str) -> None:
        self._url, self._guard = url, Lock()
        self._connection: psycopg.Connection[Any] | None = None

    @contextmanager
    def holding(self, digest: bytes) -> Iterator[None]:
        key = int.from_bytes(digest, signed=True)
        _keep_trying(partial(self._has_taken, key))
        try:
            yield
        finally:
            with self._guard, _unless_lost():  # a lost connection has lost its locks
                self._ask("SELECT pg_advisory_unlock(%s)", key)

    def _has_taken(self, key: int) -> bool:
        with self._guard:
            with _unless_lost():  # the server may have restarted since the last turn
                if self._connection:
                    return self._ask("SELECT pg_try_advisory_lock(%s)", key)
            self._connect()
            return self._ask("SELECT pg_try_advisory_lock(%s)", key)

    def _connect(self) -> None:
        import psycopg  # slow to import

        from shelftalk.catalog_db.postgres import connection_options

        self.close()
        self._connection = psycopg.connect(**connection_options(self._url), autocommit=True)

    def _ask(self, query: str, key: int) -> bool:
        return bool(self._connection and self._connection.execute(query, [key]).fetchone() == (True,))

    def close(self) -> None:
        if self._connection:
            self._connection.close()


def _unless_lost() -> AbstractContextManager[None]:
    import psycopg

    return suppress(psycopg.OperationalError)
