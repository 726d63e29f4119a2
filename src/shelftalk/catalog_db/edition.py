"""What is kept in memory of one version of the catalog. An import starts a new edition, and so empty caches."""

from collections.abc import Callable, Hashable, Iterable
from threading import Lock
from typing import Any, TypeVar, cast

from cachetools import TTLCache

from shelftalk.catalog_db.profile import Profile
from shelftalk.text.word_caches import holds_words

K = TypeVar("K")
T = TypeVar("T")
LIFETIME_S = 900  # only frees memory: what a cache holds cannot go out of date under its key
INDEX_BYTES, INDEX_BYTES_A_PRODUCT = 16 * 2**20, 400  # whichever is more
SEARCHES, SUMMARIES = 256, 4096
LOOKUPS = 60_000
_BYTES_AN_ENTRY = 70  # of a set or a dictionary of integers


class Cache:
    def __init__(self, size: int, weigh: Callable[[Any], int] | None = None) -> None:
        self._kept: TTLCache[Hashable, Any] = TTLCache(size, LIFETIME_S, getsizeof=weigh)
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._kept.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        if self._kept.getsizeof(value) <= self._kept.maxsize:
            with self._lock:
                self._kept[key] = value

    def fetch(self, key: Hashable, read: Callable[[], T]) -> T:
        if (kept := self.get(key)) is None:
            self.put(key, kept := read())
        return cast(T, kept)

    def drop_compound_keys(self) -> None:
        with self._lock:
            self._kept.expire()
            for key in [key for key in self._kept if not isinstance(key, str)]:
                self._kept.pop(key, None)


class Lookups:
    """Small things by their keys, fetched many at a time. It is emptied when full, which costs less than an order."""

    def __init__(self) -> None:
        self._kept: dict[Any, Any] = {}

    def fetch(self, keys: Iterable[K], read: Callable[[list[K]], dict[K, T]]) -> dict[K, T]:
        """A key that `read` does not know is left out."""
        kept = self._kept = {} if len(self._kept) > LOOKUPS else self._kept
        wanted = list(keys)
        if missing := [key for key in wanted if key not in kept]:
            kept.update(read(missing))
        return {key: kept[key] for key in wanted if key in kept}

    def note(self, key: Hashable, value: object) -> None:
        self._kept[key] = value


def _bytes_in(kept: Any) -> int:
    return int(kept.nbytes if hasattr(kept, "nbytes") else _BYTES_AN_ENTRY * len(kept)) + 2000


def _items_in(kept: Any) -> int:
    return len(kept) + 1 if isinstance(kept, list) else 1


class Edition:
    """Orders change stock between imports, so whatever shows stock has the stock's version in its key."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.index = Cache(max(INDEX_BYTES, INDEX_BYTES_A_PRODUCT * profile.products), _bytes_in)
        self.searches, self.summaries = Cache(SEARCHES), Cache(SUMMARIES, _items_in)
        self.lookups = {name: Lookups() for name in ("key", "id", "title")}
        holds_words(self, Edition._forget_words)

    def _forget_words(self) -> None:
        """A key that is one string is the code's own name for something. Any other may hold what a shopper said."""
        self.index.drop_compound_keys()
        self.searches.drop_compound_keys()
