"""Orders and their outbox. An order, its stock and its event are written in one transaction, or not at all."""

from collections.abc import Callable
from datetime import UTC, datetime
from time import time
from typing import Any, NamedTuple
from uuid import uuid4

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, Row, func, insert, select, update

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.criteria import IN_STOCK
from shelftalk.catalog_db.tables import CATALOG, ORDERS, OUTBOX, PRODUCTS, VARIANTS
from shelftalk.money import to_stored
from shelftalk.state.orders import Order
from shelftalk.state.turn import CartLine

FIRST_NUMBER = 1001
LEASE_S = 60  # an event that is being sent is left alone this long, in case its sender has died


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
        self, key: str, thread_id: str, lines: list[CartLine], currency: str, links: Callable[[Order], list[str]]
    ) -> tuple[Order, bool] | None:
        """The order with this key, and whether it is new. None if a price or the stock is no longer as agreed."""
        with self._catalog.transaction(writing=True) as connection:
            if earlier := _orders(connection, ORDERS.c.idempotency_key == key):
                return earlier[0], False
            head = connection.execute(select(CATALOG.c.version, CATALOG.c.currency)).one()
            if head.currency != currency or not all(_can_be_had(connection, line) for line in lines):
                return None
            number = (connection.scalar(select(func.max(ORDERS.c.number))) or FIRST_NUMBER - 1) + 1
            order = _new_order(number, thread_id, lines, currency, links)
            fields = order.model_dump(mode="json", exclude={"id", "total", "webhook"})
            own = {"number": number, "idempotency_key": key, "catalog_version": head.version}
            connection.execute(insert(ORDERS).values(fields | own))
            _move_stock(connection, lines, -1)
            return self._announced(connection, order), True

    def cancel(self, order: Order) -> Order:
        """Its stock comes back, unless an import has since said what the stock is."""
        own = ORDERS.c.number == int(order.id)
        with self._catalog.transaction(writing=True) as connection:
            row = connection.execute(select(ORDERS).where(own)).one()
            if row.status == "cancelled":
                return _orders(connection, own)[0]
            connection.execute(update(ORDERS).where(own).values(status="cancelled"))
            if row.catalog_version == connection.scalar(select(CATALOG.c.version)):
                _move_stock(connection, order.lines, 1)
            return self._announced(connection, order.model_copy(update={"status": "cancelled"}))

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

    def claim_event(self, *, even_early: bool = False, after: int = 0) -> Event | None:
        """The next that is due. An order's events go out in the order that they happened."""
        earlier = OUTBOX.alias()
        blocking = earlier.c.order_number == OUTBOX.c.order_number, earlier.c.key < OUTBOX.c.key, earlier.c.due > 0
        query = select(OUTBOX.c.key, OUTBOX.c.event_id, OUTBOX.c.body, OUTBOX.c.attempts).where(
            OUTBOX.c.due > 0 if even_early else OUTBOX.c.due <= time(),
            OUTBOX.c.key > after,
            ~select(earlier).where(*blocking).exists(),
        )
        with self._catalog.transaction() as connection:  # looking must not wait for an import's lock
            if not connection.execute(query).first():
                return None
        with self._catalog.transaction(writing=True) as connection:
            if row := connection.execute(query.order_by(OUTBOX.c.key)).first():
                connection.execute(update(OUTBOX).where(OUTBOX.c.key == row.key).values(due=time() + LEASE_S))
            return Event._make(row) if row else None

    def note_attempt(self, event: Event, error: str, wait_s: float) -> None:
        outcome = {"attempts": event.attempts + 1, "last_error": error, "due": time() + wait_s if error else None}
        with self._catalog.transaction(writing=True) as connection:
            connection.execute(update(OUTBOX).where(OUTBOX.c.key == event.key, OUTBOX.c.due > 0).values(outcome))

    def _read(self, *conditions: ColumnElement[bool]) -> list[Order]:
        with self._catalog.transaction() as connection:
            return _orders(connection, *conditions)

    def _announced(self, connection: Connection, order: Order) -> Order:
        if not self._announcing:
            return order
        data = order.model_dump(mode="json", exclude={"webhook"})
        body = {"type": f"order.{order.status}", "timestamp": datetime.now(UTC), "data": data}
        event = {"order_number": int(order.id), "event_id": f"msg_{uuid4().hex}", "body": to_json(body).decode()}
        connection.execute(insert(OUTBOX).values(**event, last_error="", attempts=0, due=time()))
        return order.model_copy(update={"webhook": "waiting"})


def _variant(line: CartLine) -> tuple[ColumnElement[bool], ...]:
    product = select(PRODUCTS.c.key).where(PRODUCTS.c.id == line.id).scalar_subquery()
    return VARIANTS.c.product_key == product, VARIANTS.c.id == line.variant_id


def _can_be_had(connection: Connection, line: CartLine) -> bool:
    enough = func.coalesce(VARIANTS.c.stock, line.quantity) >= line.quantity
    agreed = IN_STOCK, enough, VARIANTS.c.price == to_stored(line.price), ~VARIANTS.c.on_request
    return connection.execute(select(VARIANTS.c.key).where(*_variant(line), *agreed)).first() is not None


def _move_stock(connection: Connection, lines: list[CartLine], sign: int) -> None:
    for line in lines:
        counted = update(VARIANTS).where(*_variant(line), VARIANTS.c.stock.is_not(None))
        if connection.execute(counted.values(stock=VARIANTS.c.stock + sign * line.quantity)).rowcount:
            connection.execute(update(CATALOG).values(stock_version=CATALOG.c.stock_version + 1))


def _orders(connection: Connection, *conditions: ColumnElement[bool]) -> list[Order]:
    counts = func.count(OUTBOX.c.key).label("events"), func.count(OUTBOX.c.due).label("waiting")
    query = select(ORDERS, *counts).outerjoin(OUTBOX).where(*conditions).group_by(ORDERS.c.number)
    return list(map(_order, connection.execute(query.order_by(ORDERS.c.number))))


def _order(row: Row[Any]) -> Order:
    webhook = "waiting" if row.waiting else "delivered" if row.events else "none"
    return Order.model_validate({**row._mapping, "id": str(row.number), "webhook": webhook})


class Rehearsal(OrderBook):
    """Orders that are kept in memory. They move no stock and reach no merchant, so that an evaluation harms nothing."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._orders: dict[str, Order] = {}

    def place(
        self, key: str, thread_id: str, lines: list[CartLine], currency: str, links: Callable[[Order], list[str]]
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


def _new_order(
    number: int, thread_id: str, lines: list[CartLine], currency: str, links: Callable[[Order], list[str]]
) -> Order:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    order = Order(id=str(number), thread_id=thread_id, status="placed", placed_at=now, currency=currency, lines=lines)
    return order.model_copy(update={"links": links(order)})
