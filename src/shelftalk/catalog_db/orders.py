"""Orders and their outbox. An order, its stock and its event are written in one transaction, or not at all."""

from collections.abc import Callable
from datetime import UTC, datetime
from time import time
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, func, insert, select, update

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.order_changes import (
    announced,
    can_be_had,
    counted_units,
    may_hold,
    move_stock,
    note_next_lapse,
    orders_where,
    set_status,
)
from shelftalk.catalog_db.tables import CATALOG, ORDERS, OUTBOX
from shelftalk.errors import RequestError
from shelftalk.state.orders import Hold, Order
from shelftalk.state.turn import CartLine

FIRST_NUMBER = 1001
LEASE_S = 120  # an event that is being sent is left alone this long: past the request and the wait to note its end
_GONE, _BUSY = "gone:", "busy:"  # with a receiver's name, a waiting event's last error that holds back every event
_UNLIMITED = Hold()


class TooMuchHeld(Exception):
    """Unpaid orders would hold more of the stock than the merchant allows. Nothing was ordered."""


class Event(NamedTuple):
    key: int
    id: str
    body: str
    attempts: int


class OrderBook:
    def __init__(self, catalog: Catalog, *, announcing: bool = False) -> None:
        """`announcing` is for a store with a webhook."""
        self._catalog, self._announcing = catalog, announcing

    def place(
        self,
        key: str,
        thread_id: str,
        lines: list[CartLine],
        currency: str,
        links: Callable[[Order], list[str]],
        hold: Hold = _UNLIMITED,
    ) -> tuple[Order, bool] | None:
        """The order with this key, and whether it is new. None if a price or the stock is no longer as agreed."""
        with self._catalog.transaction(writing=True) as connection:
            if earlier := orders_where(connection, ORDERS.c.idempotency_key == key):
                return earlier[0], False
            head = connection.execute(select(CATALOG.c.version, CATALOG.c.currency)).one()
            if head.currency != currency or not all(can_be_had(connection, line) for line in lines):
                return None
            if not may_hold(connection, units := counted_units(connection, lines), hold):
                raise TooMuchHeld
            number = (connection.scalar(select(func.max(ORDERS.c.number))) or FIRST_NUMBER - 1) + 1
            order = _new_order(number, thread_id, lines, currency, links)
            fields = order.model_dump(mode="json", exclude={"id", "total", "webhook"})
            own = {"number": number, "idempotency_key": key, "catalog_version": head.version, "held_units": units}
            until = time() + 3600 * hold.hours if units and hold.hours else None
            connection.execute(
                insert(ORDERS).values(fields | own | {"held_until": until, "visitor": hold.visitor * bool(units)})
            )
            move_stock(connection, lines, -1)
            note_next_lapse(connection)
            return announced(connection, order) if self._announcing else order, True

    def cancel(self, order: Order) -> Order:
        return self.mark(order.id, "cancelled")

    def mark(self, number: str, status: Literal["paid", "cancelled"]) -> Order:
        """Doing it twice changes nothing. A cancelled order stays so."""
        is_a_number = number.isascii() and number.isdecimal() and len(number) < 10
        with self._catalog.transaction(writing=True) as connection:
            if not (found := is_a_number and orders_where(connection, ORDERS.c.number == int(number))):
                raise RequestError(f"There is no order {number[:20]}. `shelftalk orders` lists them.")
            if found[0].status == status:
                return found[0]
            if found[0].status == "cancelled":
                raise RequestError(f"Order {number} is cancelled, so it cannot be marked as paid.")
            return set_status(connection, found[0], status, announcing=self._announcing)

    def newest(self, most: int, before: int | None = None) -> list[Order]:
        with self._catalog.transaction() as connection:
            end = before or (connection.scalar(select(func.max(ORDERS.c.number))) or 0) + 1
        return self._read(ORDERS.c.number.between(end - most, end - 1))[::-1]

    def with_key(self, key: str) -> Order | None:
        return next(iter(self._read(ORDERS.c.idempotency_key == key)), None)

    def of_summary(self, summary_id: str, thread_id: str) -> Order | None:
        """A summary's id starts with its cart's key."""
        own = ORDERS.c.idempotency_key == summary_id.partition(".")[0], ORDERS.c.thread_id == thread_id
        return next(iter(self._read(*own)), None)

    def of_thread(self, thread_id: str) -> list[Order]:
        return self._read(ORDERS.c.thread_id == thread_id)

    def all(self) -> list[Order]:
        return self._read()

    def after(self, number: int, most: int) -> list[Order]:
        first = max(number, FIRST_NUMBER - 1) + 1  # numbers have no gaps
        return self._read(ORDERS.c.number.between(first, min(first + most - 1, 2**31 - 1)))

    def claim_event(self, *, even_early: bool = False, after: int = 0, receiver: str = "") -> Event | None:
        """The next that is due, unless the receiver wants none. An order's events go out in their own order."""
        earlier = OUTBOX.alias()
        blocking = earlier.c.order_number == OUTBOX.c.order_number, earlier.c.key < OUTBOX.c.key, earlier.c.due > 0
        query = select(OUTBOX.c.key, OUTBOX.c.event_id, OUTBOX.c.body, OUTBOX.c.attempts).where(
            OUTBOX.c.due > 0 if even_early else OUTBOX.c.due <= time(),
            OUTBOX.c.key > after,
            ~select(earlier).where(*blocking).exists(),
            ~_has_failed(_GONE + receiver),
            ~_has_failed(_BUSY + receiver, due_after=time()),
        )
        turns = (OUTBOX.c.key,) if even_early else (OUTBOX.c.due, OUTBOX.c.key)  # one that always fails starves none
        with self._catalog.transaction() as connection:  # looking must not wait for an import's lock
            if not connection.execute(query).first():
                return None
        with self._catalog.transaction(writing=True) as connection:
            if row := connection.execute(query.order_by(*turns)).first():
                connection.execute(update(OUTBOX).where(OUTBOX.c.key == row.key).values(due=time() + LEASE_S))
            return Event._make(row) if row else None

    def note_attempt(self, event: Event, error: str, wait_s: float) -> None:
        outcome = {"attempts": event.attempts + 1, "last_error": error, "due": time() + wait_s if error else None}
        with self._catalog.transaction(writing=True) as connection:
            connection.execute(update(OUTBOX).where(OUTBOX.c.key == event.key, OUTBOX.c.due > 0).values(outcome))

    def note_gone(self, event: Event, receiver: str) -> None:
        """Every event is kept from this receiver until `resume_events`."""
        self.note_attempt(event, _GONE + receiver, 0)

    def note_busy(self, event: Event, receiver: str, wait_s: float) -> None:
        """Every event is kept from this receiver for that long."""
        self.note_attempt(event, _BUSY + receiver, wait_s)

    def is_gone(self, receiver: str) -> bool:
        with self._catalog.transaction() as connection:
            return bool(connection.scalar(select(_has_failed(_GONE + receiver))))

    def resume_events(self) -> None:
        with self._catalog.transaction(writing=True) as connection:
            connection.execute(update(OUTBOX).where(OUTBOX.c.due > 0).values(last_error=""))

    def _read(self, *conditions: ColumnElement[bool]) -> list[Order]:
        self._catalog.catch_up()
        with self._catalog.transaction() as connection:
            return orders_where(connection, *conditions)


class Rehearsal(OrderBook):
    """Orders that are kept in memory. They move no stock and reach no merchant, so that an evaluation harms nothing."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._orders: dict[str, Order] = {}

    def place(
        self,
        key: str,
        thread_id: str,
        lines: list[CartLine],
        currency: str,
        links: Callable[[Order], list[str]],
        hold: Hold = _UNLIMITED,
    ) -> tuple[Order, bool]:
        is_new, number = key not in self._orders, FIRST_NUMBER + len(self._orders)
        return self._orders.setdefault(key, _new_order(number, thread_id, lines, currency, links)), is_new

    def cancel(self, order: Order) -> Order:
        key = next(key for key, own in self._orders.items() if own.id == order.id)
        self._orders[key] = order.model_copy(update={"status": "cancelled"})
        return self._orders[key]

    def with_key(self, key: str) -> Order | None:
        return self._orders.get(key)

    def of_thread(self, thread_id: str) -> list[Order]:
        return [order for order in self._orders.values() if order.thread_id == thread_id]


def _has_failed(error: str, due_after: float = 0) -> ColumnElement[bool]:
    waiting = OUTBOX.alias()
    return select(waiting.c.key).where(waiting.c.due > due_after, waiting.c.last_error == error).exists()


def _new_order(
    number: int, thread_id: str, lines: list[CartLine], currency: str, links: Callable[[Order], list[str]]
) -> Order:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    order = Order(id=str(number), thread_id=thread_id, status="placed", placed_at=now, currency=currency, lines=lines)
    return order.model_copy(update={"links": links(order)})
