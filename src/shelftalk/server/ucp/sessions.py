"""Carts and checkouts. A cart and its checkouts are one thread, so that between them they can be ordered only once."""

from collections.abc import Callable
from datetime import UTC, datetime
from time import time
from typing import Literal

from pydantic import BaseModel

from shelftalk.errors import UnknownThread
from shelftalk.server.storefront import DAY_S, Storefront
from shelftalk.server.ucp import shapes
from shelftalk.server.ucp.lines import Wanted, adjustments, ids_of, priced, read_lines
from shelftalk.server.ucp.links import links
from shelftalk.server.ucp.shapes import Json, error, head, item_id, no_resource, not_found, warning
from shelftalk.state.commands import ChangeCart, CheckOut, PlaceOrder, by_ids
from shelftalk.state.turn import CartLine
from shelftalk.state.views import ThreadView

Kind = Literal["cart", "checkout"]
_EXTRAS = {
    "type": "info",
    "code": "totals_partial",
    "content": "The store adds any shipping and tax when the buyer pays.",
}
_TO_ACCEPT = {
    "type": "info",
    "code": "update_required",
    "content": "To accept the adjusted quantities, update the checkout with them.",
}


class Note(BaseModel):
    """What the protocol needs besides the thread."""

    is_cart: bool = False
    checkouts: int = 0  # a checkout's id is its thread's, a dot and its number
    is_canceled: bool = False  # the last checkout; those before it are gone
    errors: list[Json] = []  # with the lines that were last sent
    summary_id: str = ""  # of the checkout as it was last given to the agent
    asked: dict[str, int] = {}  # the quantities that were last sent, by item
    is_adjusted: bool = False  # some were not granted, and the agent has yet to send those that were
    buyer: shapes.Buyer | None = None  # only here, so that no turn, log or model has it


def thread_in(session_id: str) -> str:
    return session_id.partition(".")[0]


class Sessions:
    def __init__(self, front: Storefront, kind: Kind, home: str) -> None:
        self._front, self._kind, self._home = front, kind, home

    def create(self, request: shapes.CartRequest) -> Json:
        wanted = self._wanted(request, [])
        if not wanted.granted and (wanted.errors or self._kind == "checkout"):
            return no_resource(
                *wanted.errors or [error("invalid_request", "A checkout needs line_items or a cart_id.")]
            )
        note = Note(is_cart=True) if self._kind == "cart" else Note(checkouts=1)
        return self._filled(self._front.issue(note.model_dump()), note, wanted, request.buyer)

    def create_from(self, cart_id: str, buyer: shapes.Buyer | None) -> Json:
        """A cart has one open checkout at a time. Its own buyer stands before the one that is sent."""
        if not (note := self._note(cart_id, "cart")):
            return not_found("cart")
        number = note.checkouts + (note.is_canceled or not note.checkouts)
        return self._given(cart_id, Note(is_cart=True, checkouts=number, asked=note.asked, buyer=note.buyer or buyer))

    def get(self, session_id: str) -> Json:
        return self._given(thread_in(session_id), note) if (note := self._note(session_id)) else not_found(self._kind)

    def update(self, session_id: str, request: shapes.CartRequest) -> Json:
        def update(thread: str, note: Note) -> Json:
            wanted = self._wanted(request, self._front.view(thread).cart.lines)
            return self._filled(thread, note, wanted, request.buyer)

        return self._if_open(session_id, update)

    def cancel(self, session_id: str) -> Json:
        def cancel(thread: str, note: Note) -> Json:
            note = note.model_copy(update={"is_canceled": True, "is_cart": note.is_cart and self._kind != "cart"})
            last = self._given(thread, note)
            if not note.is_cart:
                self._front.perform(thread, [ChangeCart(action="empty")], "Cancel")
            return last

        return self._if_open(session_id, cancel)

    def complete(self, session_id: str) -> Json:
        """The agent's yes is to the checkout as it was last given.

        If that has changed, the agent must get or update it first, so that a mere retry is no yes to the new one.
        """

        def complete(thread: str, note: Note) -> Json:
            view = self._front.view(thread)
            if self._is_paid_at_the_shop(view):
                return self._given(thread, note)
            if note.errors or note.is_adjusted or not note.summary_id:
                return self._shown(thread, note, view)
            turn = self._front.perform(thread, [PlaceOrder(summary_id=note.summary_id)], "Place the order")
            changed = error("checkout_changed", f"{turn.lead} Get the checkout again, and show it to the buyer.")
            return self._shown(thread, note, self._front.view(thread), *[changed] * (turn.order is None))

        return self._if_open(session_id, complete, may_repeat=True)

    def _note(self, session_id: str, kind: Kind | None = None) -> Note | None:
        thread, _, number = session_id.partition(".")
        try:
            note = Note.model_validate(self._front.admit(thread))
        except UnknownThread:
            return None
        if (kind or self._kind) == "cart":
            return note if note.is_cart and not number and not self._has_ordered(thread) else None
        return note if note.checkouts and number == str(note.checkouts) else None

    def _has_ordered(self, thread: str) -> bool:
        return bool(self._front.assistant.desk.book.of_thread(thread))

    def _if_open(self, session_id: str, change: Callable[[str, Note], Json], *, may_repeat: bool = False) -> Json:
        if not (note := self._note(session_id)):
            return not_found(self._kind)
        thread = thread_in(session_id)
        if self._kind == "cart" or not (note.is_canceled or self._has_ordered(thread)):
            return change(thread, note)
        closed = [error("checkout_closed", "This checkout has ended.", "unrecoverable")]
        return self._shown(thread, note, self._front.view(thread), *closed * (note.is_canceled or not may_repeat))

    def _wanted(self, request: shapes.CartRequest, held: list[CartLine]) -> Wanted:
        with self._front.catalog.reading() as shelf:
            return read_lines(request.line_items, held, shelf)

    def _filled(self, thread_id: str, note: Note, wanted: Wanted, buyer: shapes.Buyer | None) -> Json:
        granted = wanted.granted
        adding = [ChangeCart(action="add", which=by_ids(*ids), quantity=count) for ids, count in granted.items()]
        turn = self._front.perform(thread_id, [ChangeCart(action="empty"), *adding], "Fill the cart")
        gone = [ids for ids in granted if ids not in map(ids_of, turn.cart.lines)]  # sold in the meantime
        errors = [error("out_of_stock", f"There are not {granted[ids]} of {item_id(ids)!r} in stock.") for ids in gone]
        sent = {
            "errors": [*wanted.errors, *errors],
            "asked": {item_id(ids): count for ids, count in wanted.asked.items()},
            "is_adjusted": wanted.is_adjusted,
            "buyer": buyer,
        }
        return self._given(thread_id, note.model_copy(update=sent))

    def _is_paid_at_the_shop(self, view: ThreadView) -> bool:
        """Whether the shop has a checkout that takes these goods without an order of ours."""
        return bool(self._front.assistant.desk.connected or self._front.shop.cart_links(view.cart.lines, view.currency))

    def _given(self, thread_id: str, note: Note) -> Json:
        is_open_checkout = self._kind == "checkout" and not note.is_canceled
        must_ask_the_shop = is_open_checkout and self._front.assistant.desk.connected
        turn = self._front.perform(thread_id, [CheckOut()], "Check out") if must_ask_the_shop else None
        view = self._front.view(thread_id)
        seen = {"summary_id": view.summary_id} if self._kind == "checkout" else {}
        self._front.book.touch(thread_id, note.model_dump() | seen)
        shown = self._shown(thread_id, note, view)
        can_go_on = is_open_checkout and view.cart.lines and not (note.errors or view.orders)
        if can_go_on and turn:
            return _escalated(shown, [turn.checkout_url], turn.lead)
        if can_go_on and (addresses := self._front.shop.cart_links(view.cart.lines, view.currency)):
            return _escalated(shown, addresses)
        return shown

    def _shown(self, thread_id: str, note: Note, view: ThreadView, *news: Json) -> Json:
        lines, handoff = view.cart.lines, f"{self._home}/#thread={thread_id}"
        changes = [warning("cart_changed", text) for text in view.changes]
        messages = [*news, *note.errors, *adjustments(lines, note.asked), *changes, _EXTRAS]
        with self._front.catalog.reading() as shelf:
            body = priced(lines, view.currency) | {"links": links(self._front.shop, shelf, self._home)}
        body["messages"] = messages
        if note.buyer:
            body["buyer"] = note.buyer.model_dump(exclude_none=True)
        while_open = {"continue_url": handoff, "expires_at": self._expiry(thread_id)}
        if self._kind == "cart":
            return {"ucp": head(shapes.CART), "id": thread_id, **body} | (while_open if note.is_cart else {})
        ucp: Json = head(shapes.CHECKOUT) | {"payment_handlers": {}}
        body = {"ucp": ucp, "id": f"{thread_id}.{note.checkouts}", **body}
        if note.is_canceled:
            return body | {"status": "canceled"}
        if view.orders:
            return body | self._completed(view, handoff, [own for own in news if own["code"] == "checkout_closed"])
        if not (lines or note.errors):
            messages.append(error("empty_checkout", "There is nothing to order. Send line_items."))
        if note.is_adjusted:
            messages.append(_TO_ACCEPT)
        is_ready = lines and not (note.errors or note.is_adjusted or news)
        return body | {"status": "ready_for_complete" if is_ready else "incomplete"} | while_open

    def _expiry(self, thread_id: str) -> str:
        """When the thread goes, unless it is used again."""
        issued = self._front.book.find(thread_id)
        moment = issued.used_at + self._front.settings.thread_days * DAY_S if issued else time()
        return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")

    def _completed(self, view: ThreadView, handoff: str, news: list[Json]) -> Json:
        order, contact = view.orders[0], self._front.shop.contact
        how = f"open {' and '.join(order.links)}" if order.links else f"give the store order number {order.id}"
        unpaid = f"No payment was taken. To pay and arrange delivery, {how}" + (f" ({contact})" if contact else "")
        standing = (
            warning("payment_required", unpaid)
            if order.status == "placed"
            else warning(f"order_{order.status.replace('ll', 'l')}", f"The order is {order.status}.")
        )
        return priced(order.lines, order.currency) | {
            "status": "completed",
            "order": {"id": order.id, "permalink_url": order.links[0] if len(order.links) == 1 else handoff},
            "messages": [*news, standing, _EXTRAS],
        }


def _escalated(checkout: Json, addresses: list[str], change: str = "") -> Json:
    """The shop takes the address and the payment itself. Where no one link holds the cart, the web chat leads there."""
    news = [warning("cart_changed", change)] if change else []
    why = error("checkout_at_the_shop", "The buyer must finish at the shop's own checkout.", "requires_buyer_input")
    only_link = addresses[0] if len(addresses) == 1 else ""
    return checkout | {
        "status": "requires_escalation",
        "continue_url": only_link or checkout["continue_url"],
        "messages": [why, *news, *(own for own in checkout["messages"] if own != _TO_ACCEPT)],
    }
