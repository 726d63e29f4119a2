"""Checkout: a summary, the shopper's yes, and the orders of a thread."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from shelftalk.catalog_db.orders import TooMuchHeld
from shelftalk.errors import StoreError
from shelftalk.handoff.desk import Desk
from shelftalk.state.basket import Basket
from shelftalk.state.commands import CheckOut, LookUpOrders, PlaceOrder, TrackOrder, as_call
from shelftalk.state.memory import Memory
from shelftalk.state.orders import Order
from shelftalk.state.questions import Offer, OrderSummary
from shelftalk.tools.cart_prices import priced
from shelftalk.tools.context import ToolContext
from shelftalk.tools.live_shop import on_the_account_page, track_order
from shelftalk.tools.outcomes import (
    NoOrder,
    Notice,
    OrderNews,
    Outcome,
    ShopCheckout,
    ShopOrders,
    Step,
    Summary,
    WhichOrder,
    YesOrNo,
)

log = logging.getLogger("shelftalk")
MOST_TOLD = 5


class OutOfDate(Exception):
    """The catalog changed between this turn's view of it and its order. Nothing was ordered."""


@dataclass(frozen=True)
class Cancellation:
    """The shopper's own word, as code read it, to cancel this order, or with no number, their only one."""

    number: str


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
    basket, shelf = context.memory.basket, context.shelf
    lines, hold = priced(basket.lines, shelf), desk.hold_for(context.thread_id)
    try:
        placed = desk.book.place(basket.key, context.thread_id, lines, shelf.profile.currency, desk.shop.links, hold)
    except TooMuchHeld:
        return context.memory, [Notice("hold_limit", quantity=hold.most_units)]
    except StoreError as error:
        log.error("An order was not recorded: %s", error)
        return _summary(context, desk, Notice("not_recorded"))
    if placed is None:
        raise OutOfDate
    order, is_new = placed
    news = OrderNews(_sent(order, desk), "placed" if is_new else "placed_earlier", desk.shop.contact)
    return _after_an_order(context.memory), [news]


def _sent(order: Order, desk: Desk) -> Order:
    """One attempt now, so that the reply can say whether the store has it. The outbox sees to the rest."""
    if desk.courier:
        with suppress(StoreError):
            desk.courier.deliver()
            return next(own for own in desk.book.of_thread(order.thread_id) if own.id == order.id)
    return order


def look_up_orders(command: LookUpOrders, context: ToolContext) -> Step:
    """It can offer to cancel, and never does."""
    found = _orders(command.number, context, to_cancel=command.cancel != "no")
    if command.cancel == "no" and isinstance(found, list) and isinstance(found[0], ShopOrders):
        return track_order(TrackOrder(number=command.number if command.number.isdecimal() else ""), context)
    if not isinstance(found, Order):
        return context.memory, found
    offer = Offer(calls=(as_call(LookUpOrders(number=found.id, cancel="yes")),))
    return context.memory.asking(offer), [YesOrNo("order", found.id)]


def cancel_order(call: Cancellation, context: ToolContext) -> Step:
    found, desk = _orders(call.number, context, to_cancel=True), context.desk
    if isinstance(found, Order) and desk:
        return context.memory, [OrderNews(_sent(desk.book.cancel(found), desk), "cancelled", context.contact)]
    return context.memory, found if isinstance(found, list) else []


def _orders(number: str, context: ToolContext, *, to_cancel: bool) -> Order | list[Outcome]:
    """The one order to cancel, or else what there is to tell."""
    if not context.desk:
        return [Notice("no_orders_here")]
    orders = [order for order in context.desk.book.of_thread(context.thread_id) if number in ("", order.id)]
    standing = [order for order in orders if order.status in ("placed", "lapsed")]
    if not orders and (shop := context.desk.connected):
        return [on_the_account_page("no_changes", context.desk, shop)]
    if not orders:
        return [NoOrder(number, context.contact)]
    if not (to_cancel and standing):
        return [OrderNews(order, "status", context.contact) for order in orders[-MOST_TOLD:]]
    return standing[0] if len(standing) == 1 else [WhichOrder([order.id for order in standing])]
