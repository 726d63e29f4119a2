"""Checkout: a summary, the shopper's yes, and the orders of a thread."""

import logging
from contextlib import suppress

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.errors import StoreError
from shelftalk.handoff.desk import Desk
from shelftalk.replies.phrases import joined, with_contact
from shelftalk.state.basket import Basket
from shelftalk.state.commands import LookUpOrders, as_call
from shelftalk.state.memory import Memory
from shelftalk.state.orders import Order
from shelftalk.state.outcomes import Notice, OrderNews, Outcome, Summary
from shelftalk.state.turn import Question
from shelftalk.tools.contents import priced
from shelftalk.tools.pointing import Step

log = logging.getLogger("shelftalk")
MOST_TOLD = 5


def _with_basket(memory: Memory, basket: Basket) -> Memory:
    return memory.model_copy(update={"basket": basket})


def _after_an_order(memory: Memory) -> Memory:
    return memory.model_copy(update={"basket": Basket(saved=memory.basket.saved), "has_ordered": True, "pending": ""})


def already_ordered(memory: Memory, desk: Desk) -> Step:
    """After a crash between an order and its checkpoint, or on a replay, the thread still has the ordered cart."""
    if memory.basket.key and (order := desk.book.with_key(memory.basket.key)):
        return _after_an_order(memory), [OrderNews(order, "placed_earlier", desk.shop.contact)]
    return memory, []


def check_out(memory: Memory, shelf: Shelf, desk: Desk) -> Step:
    basket, currency = memory.basket, shelf.profile.currency
    if not basket.lines:
        return memory, [Notice("Your cart is empty, so there's nothing to order yet. Tell me what to add.")]
    draft = Order(
        id="", thread_id="", status="placed", placed_at="", currency=currency, lines=priced(basket.lines, shelf)
    )
    step = Summary("link" if desk.shop.links(draft) else "webhook" if desk.courier else "record")
    waiting = {"summary": basket.lines, "currency": currency, "in_hand": True, "on_show": True}
    return _with_basket(memory, basket.model_copy(update=waiting)), [step]


def place_order(memory: Memory, agreed: Basket, shelf: Shelf, desk: Desk, thread_id: str) -> Step | None:
    """`agreed` is the cart as the shopper last saw it. None when the shelf is out of date, and must be read again."""
    basket = memory.basket
    if basket.lines != agreed.summary or agreed.currency != shelf.profile.currency:
        memory, outcomes = check_out(memory, shelf, desk)
        return memory, [Notice("So I haven't placed the order."), *outcomes]
    try:
        placed = desk.book.place(basket.key, thread_id, priced(basket.lines, shelf), agreed.currency, desk.shop.links)
    except StoreError as error:
        log.error("An order was not recorded: %s", error)
        memory, outcomes = check_out(memory, shelf, desk)
        return memory, [Notice("I couldn't record your order just now, so nothing is ordered yet."), *outcomes]
    if placed is None:
        return None
    news = OrderNews(_sent(placed[0], desk), "placed" if placed[1] else "placed_earlier", desk.shop.contact)
    return _after_an_order(memory), [news]


def place_named_order(memory: Memory, summary_id: str, shelf: Shelf, desk: Desk, thread_id: str) -> Step | None:
    """The same, for a yes that says which summary it is to. Repeating it tells of the order that it placed."""
    basket, currency = memory.basket, shelf.profile.currency
    if earlier := desk.book.of_summary(summary_id, thread_id):
        return memory, [OrderNews(earlier, "placed_earlier", desk.shop.contact)]
    if summary_id != basket.summary_id(currency):
        memory, outcomes = check_out(memory, shelf, desk)
        return memory, [Notice("That is no longer what the cart holds, so I haven't placed the order."), *outcomes]
    return place_order(
        memory, basket.model_copy(update={"summary": basket.lines, "currency": currency}), shelf, desk, thread_id
    )


def _sent(order: Order, desk: Desk) -> Order:
    """One attempt now, so that the reply can say whether the store has it. The outbox sees to the rest."""
    if desk.courier:
        with suppress(StoreError):
            desk.courier.deliver()
            return next(own for own in desk.book.of_thread(order.thread_id) if own.id == order.id)
    return order


def look_up_orders(memory: Memory, command: LookUpOrders, desk: Desk, thread_id: str) -> Step:
    contact = desk.shop.contact
    orders = [order for order in desk.book.of_thread(thread_id) if command.number in ("", order.id)]
    standing = [order for order in orders if order.status == "placed"]
    if not orders:
        text = f"I have no order{f' {command.number}' if command.number else ''} from this conversation."
        return memory, [Notice(with_contact(f"{text} For any other, please ask the store", contact))]
    if command.cancel == "no" or not standing:
        return memory, list[Outcome](OrderNews(order, "status", contact) for order in orders[-MOST_TOLD:])
    if len(standing) > 1:
        options = [f"cancel order {order.id}" for order in standing[-MOST_TOLD:]]
        question = Question(attribute="order", text="Which shall I cancel?", options=options)
        return memory, [Notice(f"You have orders {joined(order.id for order in standing)}.", question)]
    if command.cancel == "ask":
        question = Question(attribute="order", text=f"Shall I cancel order {standing[0].id}?", options=["yes", "no"])
        offer = as_call(LookUpOrders(number=standing[0].id, cancel="yes"))
        return memory.model_copy(update={"on_yes": (offer,)}), [Notice("", question)]
    return memory, [OrderNews(_sent(desk.book.cancel(standing[0]), desk), "cancelled", contact)]
