"""Checkout and orders, where a connected shop takes them itself. Nothing here is an order, or holds any stock."""

from shelftalk.handoff.desk import Desk
from shelftalk.handoff.live import LiveShop
from shelftalk.state.commands import TrackOrder
from shelftalk.state.questions import WhoseOrder
from shelftalk.state.shop_link import ShopOrder
from shelftalk.tools.cart_prices import brought_up_to_date, priced
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Notice, Outcome, ShopCheckout, ShopOrders, Step


def hand_over(context: ToolContext, shop: LiveShop, age_s: float | None) -> None:
    """Completes a `ShopCheckout`, on a view of the catalog that has what the shop has just said."""
    context.memory, changes = brought_up_to_date(context.memory, context.shelf)
    lines = priced(context.memory.basket.lines, context.shelf)
    last: Outcome = Notice("nothing_to_order")
    if lines:
        with context.shelf.put_down():
            last = ShopCheckout(shop.checkout_link(lines), age_s, is_asked=True)
    context.outcomes = [*(own for own in context.outcomes if own != ShopCheckout()), *changes, last]


def track_order(command: TrackOrder, context: ToolContext) -> Step:
    """It asks for whichever of the number and the email it lacks."""
    memory, desk = context.memory, context.desk
    if not (desk and (shop := desk.connected)):
        return memory, [Notice("no_orders_here")]
    if not shop.tells_of_orders():
        return memory, [on_the_account_page("see_account", desk, shop)]
    if not (command.number and command.email):
        kind = "ask_email" if command.number else "ask_number" if command.email else "ask_both"
        return memory.asking(WhoseOrder(number=command.number, email=command.email)), [ShopOrders(kind)]
    with context.shelf.put_down():
        found = shop.order(command.number, command.email, context.thread_id)
    if isinstance(found, ShopOrder):
        return memory.replacing(question=None), [ShopOrders("status", number=command.number, order=found)]
    if found == "no_such_order":  # either may have been mistyped
        memory = memory.asking(WhoseOrder(number=command.number, email=command.email))
    return memory, [on_the_account_page(found, desk, shop)]


def on_the_account_page(kind: str, desk: Desk, shop: LiveShop) -> ShopOrders:
    return ShopOrders(kind, desk.shop.account_url or shop.account_page(), desk.shop.contact)
