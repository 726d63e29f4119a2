"""Checkout: a summary, and the shopper's yes."""

import logging
from contextlib import suppress

from shelftalk.catalog_db.orders import TooMuchHeld
from shelftalk.errors import StoreError
from shelftalk.handoff.desk import Desk
from shelftalk.state.basket import Basket
from shelftalk.state.commands import CheckOut, PlaceOrder
from shelftalk.state.memory import Memory
from shelftalk.state.orders import Order
from shelftalk.state.questions import OrderSummary
from shelftalk.tools.cart_prices import priced
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import (
    Notice,
    OrderNews,
    ShopCheckout,
    Step,
    Summary,
)

log = logging.getLogger("shelftalk")


class OutOfDate(Exception):
    """The catalog changed between this turn's view of it and its order. Nothing was ordered."""


def _after_an_order(memory: Memory) -> Memory:
    return memory.replacing(basket=Basket(saved=memory.basket.saved), has_ordered=True, question=None)


def already_ordered(memory: Memory, desk: Desk) -> Step:
    """After a crash between an order and its checkpoint, or on a replay, the thread still has the ordered cart."""
    if memory.basket.key and (order := desk.book.with_key(memory.basket.key)):
        return _after_an_order(memory), [OrderNews(order, "placed_earlier", desk.shop.contact)]
    return memory, []


def check_out(_: CheckOut, context: ToolContext) -> Step:
    if not context.desk:
        return context.memory, [Notice("no_orders_here")]
    if context.memory.is_waiting:  # "add the gloves and check out" waits for their size
        return context.memory, []
    return _summary(context, context.desk)


def _summary(context: ToolContext, desk: Desk, *notices: Notice) -> Step:
    memory, currency = context.memory, context.shelf.profile.currency
    if not (lines := memory.basket.lines):
        return memory, [*notices, Notice("nothing_to_order")]
    if desk.connected:
        return memory.with_basket(in_hand=True, on_show=True), [ShopCheckout()]
    draft = Order(
        id="", thread_id="", status="placed", placed_at="", currency=currency, lines=priced(lines, context.shelf)
    )
    step = Summary("link" if desk.shop.links(draft) else "webhook" if desk.courier else "record")
    memory = memory.with_basket(in_hand=True, on_show=True).asking(OrderSummary(lines=lines, currency=currency))
    return memory, [*notices, step]


def place_order(command: PlaceOrder, context: ToolContext) -> Step:
    """A yes that names its summary may be repeated, and then tells of the order that it placed."""
    memory, desk, currency = context.memory, context.desk, context.shelf.profile.currency
    basket, agreed = memory.basket, context.agreed
    if not desk:
        return memory, [Notice("no_orders_here")]
    if any(isinstance(outcome, OrderNews) for outcome in context.outcomes):
        return memory, []
    if desk.connected:
        return _summary(context, desk)
    if not command.summary_id:
        is_agreed = agreed and (agreed.lines, agreed.currency) == (basket.lines, currency)
        return _placed(context, desk) if is_agreed else _summary(context, desk, Notice("not_placed"))
    if earlier := desk.book.of_summary(command.summary_id, context.thread_id):
        return memory, [OrderNews(earlier, "placed_earlier", desk.shop.contact)]
    if command.summary_id != basket.summary_id(currency):
        return _summary(context, desk, Notice("stale_summary"))
    return _placed(context, desk)


def _placed(context: ToolContext, desk: Desk) -> Step:
    basket, currency = context.memory.basket, context.shelf.profile.currency
    lines, hold = priced(basket.lines, context.shelf), desk.hold_for(context.thread_id)
    try:
        with context.shelf.put_down():
            placed = desk.book.place(basket.key, context.thread_id, lines, currency, desk.shop.links, hold)
    except TooMuchHeld:
        return context.memory, [Notice("hold_limit", quantity=hold.most_units)]
    except StoreError as error:
        log.error("An order was not recorded: %s", error)
        return _summary(context, desk, Notice("not_recorded"))
    if placed is None:
        raise OutOfDate
    order, is_new = placed
    with context.shelf.put_down():
        news = OrderNews(sent(order, desk), "placed" if is_new else "placed_earlier", desk.shop.contact)
    return _after_an_order(context.memory), [news]


def sent(order: Order, desk: Desk) -> Order:
    """A moment's wait, so that the reply can say whether the store has it. The outbox sees to the rest."""
    if desk.courier:
        with suppress(StoreError):
            desk.courier.hurry()
            return next(own for own in desk.book.of_thread(order.thread_id) if own.id == order.id)
    return order
