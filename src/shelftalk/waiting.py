"""Keeps one shopper's wait from becoming everyone's.

Only a few turns compute at once, since more would only fight for the interpreter and for database connections. A turn
that has to wait gives up its place, and each cause of waiting has room of its own, so a hung model cannot crowd out
an order.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from threading import Semaphore
from typing import Literal, TypeVar

from shelftalk.errors import Busy

T = TypeVar("T")
Cause = Literal["model", "shop", "lock", "vectors"]
Lane = Literal["message", "long message", "button", "resuming"]
PLACES: dict[Lane, int] = {"message": 3, "long message": 1, "button": 1, "resuming": 1}  # turns at once
LONG_FROM = 250  # characters, which can cost as much as two usual turns
# A search keeps its view of the catalog, and so a connection, while it waits for vectors.
MOST_WAITING: dict[Cause, int] = {"model": 200, "shop": 100, "lock": 100, "vectors": 8}


def lane_for(message: str) -> Lane:
    return "message" if len(message) < LONG_FROM else "long message"


class Lanes:
    """Fifty turns of one kind may come at once. They queue in their own lane, and so delay no other kind."""

    def __init__(self) -> None:
        self.places = {lane: Semaphore(most) for lane, most in PLACES.items()}
        self.rooms = {cause: Semaphore(most) for cause, most in MOST_WAITING.items()}

    def run(self, work: Callable[[], T], on_start: Callable[[], object] = lambda: None, lane: Lane = "message") -> T:
        """On the calling thread, once there is a place."""
        place = _Place(self, lane)
        token = _PLACE.set(place)
        try:
            on_start()
            return work()
        finally:
            _PLACE.reset(token)
            place.lane.release()


class _Place:
    def __init__(self, lanes: Lanes, lane: Lane) -> None:
        self._lanes, self.lane = lanes, lanes.places[lane]
        self.lane.acquire()

    @contextmanager
    def given_up(self, cause: Cause) -> Iterator[None]:
        room = self._lanes.rooms[cause]
        if not room.acquire(blocking=False):
            raise Busy(f"Too many shoppers are waiting on the {cause}. Try again in a moment.")
        token = _PLACE.set(None)  # a wait within this one has nothing more to give up
        self.lane.release()
        try:
            yield
        finally:
            self.lane = self._lanes.places["resuming"]
            self.lane.acquire()
            room.release()
            _PLACE.reset(token)


_PLACE: ContextVar[_Place | None] = ContextVar("shelftalk_place", default=None)


def waiting_on(cause: Cause) -> AbstractContextManager[None]:
    """Wrap whatever may block for long. It raises `Busy` if too many wait already. Outside `Lanes` it does nothing."""
    place = _PLACE.get()
    return place.given_up(cause) if place else nullcontext()
