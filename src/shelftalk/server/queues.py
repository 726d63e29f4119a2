"""From the event loop to the threads that do the work, and the refusal of more than they can take."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from threading import Semaphore
from typing import TypeVar

from shelftalk.errors import Busy
from shelftalk.waiting import MOST_WAITING, PLACES, Lane, Lanes

T = TypeVar("T")
MOST_QUEUED = 200  # requests that have yet to start: two or three seconds' work
MOST_OF_A_THREAD = 50


class Queues:
    def __init__(self, *, has_model: bool = True) -> None:
        self._lanes, self._room = Lanes(), Semaphore(MOST_QUEUED)
        # Whatever is let in has a thread, so none is ever short of one because others wait. They are made as needed.
        waiting = sum(most for cause, most in MOST_WAITING.items() if has_model or cause != "model")
        self._pool = ThreadPoolExecutor(MOST_QUEUED + sum(PLACES.values()) + waiting, "shelftalk-turn")
        self._lines: dict[str, asyncio.Lock] = {}
        self._lengths: Counter[str] = Counter()

    async def run(self, thread_id: str | None, work: Callable[[], T], lane: Lane = "message") -> T:
        """One conversation's work is done in the order that it came. It raises `Busy` at once, or does the work."""
        if not thread_id:
            return await self._in_a_lane(work, lane)
        async with self._in_line(thread_id):
            return await self._in_a_lane(work, lane)

    async def _in_a_lane(self, work: Callable[[], T], lane: Lane) -> T:
        if not self._room.acquire(blocking=False):
            raise Busy("Too many requests are queued.")
        doing = self._pool.submit(copy_context().run, self._lanes.run, work, self._room.release, lane)
        doing.add_done_callback(lambda done: self._room.release() if done.cancelled() else None)
        return await asyncio.wrap_future(doing)

    @asynccontextmanager
    async def _in_line(self, thread_id: str) -> AsyncIterator[None]:
        if self._lengths[thread_id] >= MOST_OF_A_THREAD:
            raise Busy("Too many requests are queued on one thread.")
        self._lengths[thread_id] += 1
        try:
            async with self._lines.setdefault(thread_id, asyncio.Lock()):
                yield
        finally:
            self._lengths[thread_id] -= 1
            if not self._lengths[thread_id]:
                del self._lengths[thread_id], self._lines[thread_id]

    def close(self) -> None:
        self._pool.shutdown()
