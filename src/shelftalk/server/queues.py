"""From the event loop to the threads that do the work."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
# Without a model a turn only computes, and more threads would fight for the interpreter. With one, it mostly waits.
THREADS, THREADS_WITH_A_MODEL = 4, 24


class Queues:
    def __init__(self, *, has_model: bool) -> None:
        self._pool = ThreadPoolExecutor(THREADS_WITH_A_MODEL if has_model else THREADS, "shelftalk-turn")
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self, thread_id: str | None, work: Callable[[], T]) -> T:
        """One conversation's work is done in the order that it came, and while it waits it takes no thread."""
        async with self._lines.setdefault(thread_id, asyncio.Lock()) if thread_id else asyncio.Lock():
            return await asyncio.get_running_loop().run_in_executor(self._pool, copy_context().run, work)

    def close(self) -> None:
        self._pool.shutdown()
