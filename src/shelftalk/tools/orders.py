"""The orders of a thread: telling of them, and cancelling one after the shopper's yes."""

from dataclasses import dataclass
from typing import Literal

from shelftalk.state.commands import Command, LookUpOrders, TrackOrder, as_call
from shelftalk.state.orders import Order
from shelftalk.state.questions import Offer, OrdersInView
from shelftalk.state.turn import Intent
from shelftalk.tools.checkout import sent
from shelftalk.tools.context import ToolContext
from shelftalk.tools.live_shop import on_the_account_page, track_order
from shelftalk.tools.outcomes import NoOrder, Notice, OrderNews, Step, ToCancel, WhichOrder

MOST_TOLD = 5
About = Literal["status", "cancelled", "cancelling"]  # the second asks whether it is


@dataclass(frozen=True)
class Cancellation:
    """The shopper's yes, as code read it, to cancel this order, or with no number, their only one."""

    number: str


class PointAtOrder(Command):
    """An order by its number, by its place among those in view, or with neither, "it". It never cancels."""

    tool = "point_at_order"
    number: str = ""
    place: int = 0  # from 1, or from -1 at the newest
    about: About = "status"

    @property
    def intent(self) -> Intent:
        return Intent.ORDER


def look_up_orders(command: LookUpOrders, context: ToolContext) -> Step:
    """It can offer to cancel, and never does."""
    about: About = "status" if command.cancel == "no" else "cancelling"
    return _told(_numbered(command.number, context), command.number, about, context)


def point_at_order(command: PointAtOrder, context: ToolContext) -> Step:
    orders, question, place = _numbered(command.number, context), context.memory.question, command.place
    # One order in view is "it", but "the first one" then counts among them all.
    if isinstance(question, OrdersInView) and not command.number and (len(question.numbers) > 1 or not place):
        orders = [order for order in orders if order.id in question.numbers]
    if place and abs(place) <= len(orders):
        orders = [orders[place - 1 if place > 0 else place]]
    return _told(orders, command.number, command.about, context)


def cancel_order(call: Cancellation, context: ToolContext) -> Step:
    orders, desk = _numbered(call.number, context), context.desk
    if not desk or len(standing := _standing(orders)) != 1:
        return _told(orders, call.number, "cancelling", context)
    with context.shelf.put_down():
        order = sent(desk.book.cancel(standing[0]), desk)
    return context.memory.asking(OrdersInView(numbers=(order.id,))), [OrderNews(order, "cancelled", context.contact)]


def _numbered(number: str, context: ToolContext) -> list[Order]:
    orders = context.desk.book.of_thread(context.thread_id) if context.desk else []
    return [order for order in orders if number in ("", order.id)]


def _standing(orders: list[Order]) -> list[Order]:
    return [order for order in orders if order.status in ("placed", "lapsed")]


def _told(orders: list[Order], number: str, about: About, context: ToolContext) -> Step:
    if not orders:
        return _none_here(number, about, context)
    if about == "cancelling" and (standing := _standing(orders)):
        return _offered(standing[-MOST_TOLD:], context)
    told = orders[-MOST_TOLD:]
    memory = context.memory.asking(OrdersInView(numbers=tuple(order.id for order in told)))
    return memory, [OrderNews(order, "stands" if about == "cancelled" else "status", context.contact) for order in told]


def _none_here(number: str, about: About, context: ToolContext) -> Step:
    if not context.desk:
        return context.memory, [Notice("no_orders_here")]
    if not (shop := context.desk.connected):
        return context.memory, [NoOrder(number, context.contact)]
    if about == "cancelling":
        return context.memory, [on_the_account_page("no_changes", context.desk, shop)]
    return track_order(TrackOrder(number=number if number.isdecimal() else ""), context)


def _offered(standing: list[Order], context: ToolContext) -> Step:
    numbers = [order.id for order in standing]
    if len(numbers) > 1:
        return context.memory.asking(OrdersInView(numbers=tuple(numbers), to_cancel=True)), [WhichOrder(numbers)]
    offer = Offer(calls=(as_call(LookUpOrders(number=numbers[0], cancel="yes")),))
    return context.memory.asking(offer), [ToCancel(standing[0])]
