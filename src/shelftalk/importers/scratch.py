"""Lists and dictionaries on disk, so that an import's memory does not grow with its files."""

import copyreg
import pickle
import sqlite3
from collections.abc import Iterator
from functools import partial
from itertools import chain, count
from operator import attrgetter
from typing import Generic, TypeVar

from shelftalk.products import Ordering, Product, Variant

T = TypeVar("T")
BATCH = 50

# A dataclass with slots pickles itself field by field, in Python, at three times the cost.
for kind in (Product, Variant, Ordering):
    copyreg.pickle(kind, partial(lambda read, item: (type(item), read(item)), attrgetter(*kind.__slots__)))


class Scratch:
    """A private temporary database, which goes when it is closed or the process ends."""

    def __init__(self) -> None:
        self.connection = sqlite3.connect("", isolation_level=None)
        self.connection.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-16000; BEGIN"
        )
        self._numbers = count()

    def table(self) -> str:
        name = f"pile{next(self._numbers)}"
        self.connection.execute(f"CREATE TABLE {name} (place INTEGER PRIMARY KEY, key TEXT, item BLOB)")
        self.connection.execute(f"CREATE INDEX {name}_key ON {name} (key) WHERE key IS NOT NULL")
        return name

    def close(self) -> None:
        self.connection.close()


class Spool(Generic[T]):
    """Items that are only read in order. They are stored in batches, which is several times faster."""

    def __init__(self, scratch: Scratch) -> None:
        self._batches, self._last = Pile[list[T]](scratch), list[T]()
        self.size = 0

    def add(self, item: T) -> None:
        self._last.append(item)
        self.size += 1
        if len(self._last) == BATCH:
            self._batches.add(self._last)
            self._last = []

    def __iter__(self) -> Iterator[T]:
        return chain(chain.from_iterable(self._batches), self._last)


class Pile(Generic[T]):
    """Items in the order that they were added, each with an optional key. Only this process wrote what it reads."""

    def __init__(self, scratch: Scratch) -> None:
        self._run, self._name = scratch.connection.execute, scratch.table()
        self.size = 0

    def add(self, item: T, key: str | None = None) -> None:
        self._run(
            f"INSERT INTO {self._name} (key, item) VALUES (?, ?)", (key, pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        )
        self.size += 1

    def under(self, key: str) -> list[T]:
        rows = self._run(f"SELECT item FROM {self._name} WHERE key = ? ORDER BY place", (key,))
        return [pickle.loads(item) for (item,) in rows]

    def has(self, key: str) -> bool:
        return bool(self._run(f"SELECT 1 FROM {self._name} WHERE key = ? LIMIT 1", (key,)).fetchone())

    def __iter__(self) -> Iterator[T]:
        return (pickle.loads(item) for (item,) in self._run(f"SELECT item FROM {self._name} ORDER BY place"))

    def sample(self, size: int) -> list[T]:
        rows = self._run(f"SELECT item FROM {self._name} WHERE place % ? = 0", (max(1, self.size // size),))
        return [pickle.loads(item) for (item,) in rows]

    def commonest(self) -> tuple[str, int]:
        """The key with the most items, and how many it has."""
        query = f"SELECT key, count(*) FROM {self._name} WHERE key IS NOT NULL GROUP BY key ORDER BY 2 DESC LIMIT 1"
        key, size = self._run(query).fetchone() or ("", 0)
        return key, size

    def groups(self, at_least: int = 1) -> Iterator[list[T]]:
        """The items under each key, with the keys in the order that they first came."""
        query = (
            f"SELECT key FROM {self._name} WHERE key IS NOT NULL GROUP BY key HAVING count(*) >= ? ORDER BY min(place)"
        )
        return (self.under(key) for (key,) in self._run(query, (at_least,)))
