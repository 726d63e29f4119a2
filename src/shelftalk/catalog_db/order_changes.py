"""What an order does to the stock and the outbox, inside a transaction that its caller holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from time import time
from typing import Any
from uuid import uuid4

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, Row, case, func, insert, select, update

from shelftalk.catalog_db.criteria import IN_STOCK
from shelftalk.catalog_db.tables import CATALOG, ORDERS, OUTBOX, PRODUCTS, VARIANTS
from shelftalk.money import to_stored
from shelftalk.state.orders import Hold, Order
from shelftalk.state.turn import CartLine

_HOLDING = ("placed", "paid")
_VERSION = select(CATALOG.c.version).scalar_subquery()
_IS_CURRENT = ORDERS.c.catalog_version == _VERSION  # no import has set its stock since


def orders_where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Order]:
    counts = func.count(OUTBOX.c.key).label("events"), func.count(OUTBOX.c.due).label("waiting")
    query = select(ORDERS, *counts).outerjoin(OUTBOX).where(*conditions).group_by(ORDERS.c.number)
    return list(map(_order, connection.execute(query.order_by(ORDERS.c.number))))


def _order(row: Row[Any]) -> Order:
    webhook = "waiting" if row.waiting else "delivered" if row.events else "none"
    return Order.model_validate({**row._mapping, "id": str(row.number), "webhook": webhook})


def can_be_had(connection: Connection, line: CartLine) -> bool:
    enough = func.coalesce(VARIANTS.c.stock, line.quantity) >= line.quantity
    agreed = IN_STOCK, enough, VARIANTS.c.price == to_stored(line.price), ~VARIANTS.c.on_request
    return connection.execute(select(VARIANTS.c.key).where(*_variant(line), *agreed)).first() is not None


def counted_units(connection: Connection, lines: list[CartLine]) -> int:
    counted = select(VARIANTS.c.key).where(VARIANTS.c.stock.is_not(None))
    return sum(line.quantity for line in lines if connection.execute(counted.where(*_variant(line))).first())


def may_hold(connection: Connection, units: int, hold: Hold) -> bool:
    """Past one visitor's share, unpaid orders together hold half of the stock at most, whoever placed them."""
    if not (units and hold.most_units):
        return True
    held = select(func.coalesce(func.sum(ORDERS.c.held_units), 0)).where(ORDERS.c.status == "placed", _IS_CURRENT)
    if units + connection.execute(held.where(ORDERS.c.visitor == hold.visitor)).scalar_one() > hold.most_units:
        return False
    in_all: int = units + connection.execute(held).scalar_one()
    left = select(func.coalesce(func.sum(VARIANTS.c.stock), 0) - units)
    return in_all <= hold.most_units or in_all <= connection.execute(left).scalar_one()


def move_stock(connection: Connection, lines: list[CartLine], sign: int) -> None:
    for line in lines:
        counted = update(VARIANTS).where(*_variant(line), VARIANTS.c.stock.is_not(None))
        moved = VARIANTS.c.stock + sign * line.quantity
        if connection.execute(counted.values(stock=case((moved < 0, 0), else_=moved))).rowcount:
            connection.execute(update(CATALOG).values(stock_version=CATALOG.c.stock_version + 1))


def _variant(line: CartLine) -> tuple[ColumnElement[bool], ...]:
    product = select(PRODUCTS.c.key).where(PRODUCTS.c.id == line.id).scalar_subquery()
    return VARIANTS.c.product_key == product, VARIANTS.c.id == line.variant_id


@contextmanager
def as_if_before_orders(connection: Connection, since: int) -> Iterator[None]:
    """For an import, whose files were written before the orders after this number, and so cannot have counted them."""
    is_late = ORDERS.c.number > since, ORDERS.c.status.in_(_HOLDING), _IS_CURRENT
    late = orders_where(connection, *is_late)
    lines = [line for order in late for line in order.lines]
    move_stock(connection, lines, 1)
    yield
    move_stock(connection, lines, -1)
    connection.execute(
        update(ORDERS).where(ORDERS.c.number.in_([int(own.id) for own in late])).values(catalog_version=_VERSION)
    )


def set_status(connection: Connection, order: Order, status: str, *, announcing: bool) -> Order:
    """Its stock comes back, or is taken again, unless an import has since said what the stock is."""
    own, sign = ORDERS.c.number == int(order.id), (order.status in _HOLDING) - (status in _HOLDING)
    if sign and connection.execute(select(ORDERS.c.number).where(own, _IS_CURRENT)).first():
        move_stock(connection, order.lines, sign)
    connection.execute(update(ORDERS).where(own).values(status=status, held_until=None, visitor=""))
    changed = order.model_copy(update={"status": status})
    return announced(connection, changed) if announcing else changed


def lapse_holds(connection: Connection, now: float) -> None:
    """The webhook is told of an order's lapse if it was told of the order."""
    for order in orders_where(connection, ORDERS.c.held_until <= now):
        set_status(connection, order, "lapsed", announcing=order.webhook != "none")
    note_next_lapse(connection)


def note_next_lapse(connection: Connection) -> None:
    connection.execute(update(CATALOG).values(next_lapse=select(func.min(ORDERS.c.held_until)).scalar_subquery()))


def announced(connection: Connection, order: Order) -> Order:
    announce(connection, f"order.{order.status}", order.model_dump(mode="json", exclude={"webhook"}), int(order.id))
    return order.model_copy(update={"webhook": "waiting"})


def announce(connection: Connection, kind: str, data: dict[str, Any], order_number: int | None = None) -> None:
    body = to_json({"type": kind, "timestamp": datetime.now(UTC), "data": data}).decode()
    event = {"order_number": order_number, "event_id": f"msg_{uuid4().hex}", "body": body}
    connection.execute(insert(OUTBOX).values(**event, last_error="", attempts=0, due=time()))
