"""The caches that can hold a shopper's words, so that an erasure can empty them all."""

import re
from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

P = ParamSpec("P")
T = TypeVar("T")
_holders: WeakKeyDictionary[Any, Callable[[Any], object]] = WeakKeyDictionary()
_lock = Lock()


def holds_words(holder: T, empty: Callable[[T], object]) -> None:
    """For as long as the holder lives."""
    with _lock:
        _holders[holder] = empty


def word_cache(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`lru_cache`, for a function that is given what shoppers say."""

    def cached(function: Callable[P, T]) -> Callable[P, T]:
        holds_words(own := lru_cache(size)(function), lambda cache: cache.cache_clear())
        return cast(Callable[P, T], own)

    return cached


def forget_words() -> None:
    """Every shopper's, in this process, since no cache knows whose a word was."""
    with _lock:
        holders = list(_holders.items())
    for holder, empty in holders:
        empty(holder)
    re.purge()
