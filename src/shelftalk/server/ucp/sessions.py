"""Carts and checkouts. A cart and its checkouts are one thread, so that between them they can be ordered only once."""

from collections import Counter
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from shelftalk.errors import UnknownThread
from shelftalk.products import with_options
from shelftalk.server.storefront import Storefront
from shelftalk.server.ucp import shapes
from shelftalk.server.ucp.catalog import variant_named
from shelftalk.server.ucp.shapes import Json, error, head, item_id, minor, no_resource, not_found, warning
from shelftalk.state.basket import Ids
from shelftalk.state.commands import ChangeCart, CheckOut, PlaceOrder, by_ids
from shelftalk.state.turn import CartLine, Turn
from shelftalk.state.views import ThreadView

Kind = Literal["cart", "checkout"]
_EXTRAS = {
    "type": "info",
    "code": "totals_partial",
    "content": "The store adds any shipping and tax when the buyer pays.",
}


class Note(BaseModel):
    """What the protocol needs besides the thread."""

    is_cart: bool = False
    checkouts: int = 0  # a checkout's id is its thread's, a dot and its number
    is_canceled: bool = False  # the last checkout; those before it are gone
    errors: list[Json] = []  # with the lines that were last sent
    summary_id: str = ""  # of the checkout as it was last given to the agent


def thread_in(session_id: str) -> str:
    return session_id.partition(".")[0]


class Sessions:
    def __init__(self, front: Storefront, kind: Kind, home: str) -> None:
        self._front, self._kind, self._home = front, kind, home

    def create(self, lines: list[shapes.LineItem]) -> Json:
        wanted, errors = self._resolved(lines)
        if not wanted and (errors or self._kind == "checkout"):
            return no_resource(*errors or [error("invalid_request", "A checkout needs line_items or a cart_id.")])
        note = Note(is_cart=True) if self._kind == "cart" else Note(checkouts=1)
        return self._filled(self._front.issue(note.model_dump()), note, wanted, errors)

    def create_from(self, cart_id: str) -> Json:
        """A cart has one open checkout at a time."""
        if not (note := self._note(cart_id, "cart")):
            return not_found("cart")
        number = note.checkouts + (note.is_canceled or not note.checkouts)
        return self._given(cart_id, Note(is_cart=True, checkouts=number))

    def get(self, session_id: str) -> Json:
        return self._given(thread_in(session_id), note) if (note := self._note(session_id)) else not_found(self._kind)

    def update(self, session_id: str, lines: list[shapes.LineItem]) -> Json:
        return self._if_open(session_id, lambda thread, note: self._filled(thread, note, *self._resolved(lines)))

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
            if self._front.assistant.desk.connected:
                return self._given(thread, note)
            if note.errors or not note.summary_id:
                return self._shown(thread, note, self._front.view(thread))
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

    def _resolved(self, lines: list[shapes.LineItem]) -> tuple[Counter[Ids], list[Json]]:
        wanted, errors = Counter[Ids](), list[Json]()
        with self._front.catalog.reading() as shelf:
            for line in lines:
                if not (found := variant_named(line.item.id, shelf)):
                    errors.append(error("item_unavailable", f"No variant has the id {line.item.id!r}."))
                elif not found[1].in_stock:
                    errors.append(
                        error("out_of_stock", f"{with_options(found[0].title, found[1].options)} is sold out.")
                    )
                else:
                    wanted[found[0].id, found[1].id] += line.quantity
        return wanted, errors

    def _filled(self, thread_id: str, note: Note, wanted: Counter[Ids], errors: list[Json]) -> Json:
        adding = [ChangeCart(action="add", which=by_ids(*ids), quantity=count) for ids, count in wanted.items()]
        turn = self._front.perform(thread_id, [ChangeCart(action="empty"), *adding], "Fill the cart")
        short = [ids for ids in wanted if ids not in map(_ids, turn.cart.lines)]
        errors += [error("out_of_stock", f"There are not {wanted[ids]} of {item_id(ids)!r} in stock.") for ids in short]
        return self._given(thread_id, note.model_copy(update={"errors": errors}))

    def _given(self, thread_id: str, note: Note) -> Json:
        is_the_shops = self._kind == "checkout" and not note.is_canceled and self._front.assistant.desk.connected
        turn = self._front.perform(thread_id, [CheckOut()], "Check out") if is_the_shops else None
        view = self._front.view(thread_id)
        seen = {"summary_id": view.summary_id} if self._kind == "checkout" else {}
        self._front.book.touch(thread_id, note.model_dump() | seen)
        shown = self._shown(thread_id, note, view)
        return _escalated(shown, turn) if turn and shown["status"] == "ready_for_complete" else shown

    def _shown(self, thread_id: str, note: Note, view: ThreadView, *news: Json) -> Json:
        messages = [*news, *note.errors, *(warning("cart_changed", text) for text in view.changes), _EXTRAS]
        handoff = f"{self._home}/#thread={thread_id}"
        body = {**_priced(view.cart.lines, view.currency), "messages": messages}
        if self._kind == "cart":
            return {"ucp": head(shapes.CART), "id": thread_id, **body} | (
                {"continue_url": handoff} if note.is_cart else {}
            )
        ucp: Json = head(shapes.CHECKOUT) | {"payment_handlers": {}}
        body = {"ucp": ucp, "id": f"{thread_id}.{note.checkouts}", **body, "links": []}
        if note.is_canceled:
            return body | {"status": "canceled"}
        if view.orders:
            return body | self._completed(view, handoff, [own for own in news if own["code"] == "checkout_closed"])
        if not (view.cart.lines or note.errors):
            messages.append(error("empty_checkout", "There is nothing to order. Send line_items."))
        is_ready = view.cart.lines and not (note.errors or news)
        return body | {"status": "ready_for_complete" if is_ready else "incomplete", "continue_url": handoff}

    def _completed(self, view: ThreadView, handoff: str, news: list[Json]) -> Json:
        order, contact = view.orders[0], self._front.shop.contact
        how = f"open {' and '.join(order.links)}" if order.links else f"give the store order number {order.id}"
        unpaid = f"No payment was taken. To pay and arrange delivery, {how}" + (f" ({contact})" if contact else "")
        standing = (
            warning("payment_required", unpaid)
            if order.status == "placed"
            else warning(f"order_{order.status.replace('ll', 'l')}", f"The order is {order.status}.")
        )
        return _priced(order.lines, order.currency) | {
            "status": "completed",
            "order": {"id": order.id, "permalink_url": order.links[0] if len(order.links) == 1 else handoff},
            "messages": [*news, standing, _EXTRAS],
        }


def _escalated(checkout: Json, turn: Turn) -> Json:
    """A connected shop takes the address and the payment itself."""
    news = [warning("cart_changed", turn.lead)] if turn.lead else []
    why = error("checkout_at_the_shop", "The buyer must finish at the shop's own checkout.", "requires_buyer_input")
    return checkout | {
        "status": "requires_escalation",
        "continue_url": turn.checkout_url or checkout["continue_url"],
        "messages": [why, *news, *checkout["messages"]],
    }


def _ids(line: CartLine) -> Ids:
    return line.id, line.variant_id


def _totals(amount: int) -> list[Json]:
    return [{"type": "subtotal", "amount": amount}, {"type": "total", "amount": amount}]


def _priced(lines: list[CartLine], currency: str) -> Json:
    amounts = [minor(line.price, currency) * line.quantity for line in lines]
    items = [
        {
            "id": item_id(_ids(line)),
            "item": {
                "id": item_id(_ids(line)),
                "title": with_options(line.title, line.options),
                "price": minor(line.price, currency),
            },
            "quantity": line.quantity,
            "totals": _totals(amount),
        }
        for line, amount in zip(lines, amounts, strict=True)
    ]
    return {"line_items": items, "currency": currency, "totals": _totals(sum(amounts))}
