"""Carts and checkouts. What the protocol needs besides the thread is noted on it."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel

from shelftalk.errors import UnknownThread
from shelftalk.replies.shopping import with_options
from shelftalk.server.storefront import Storefront
from shelftalk.server.ucp import shapes
from shelftalk.server.ucp.catalog import variant_named
from shelftalk.server.ucp.shapes import Json, error, failure, head, item_id, minor, not_found, warning
from shelftalk.state.basket import Ids
from shelftalk.state.commands import ChangeCart, PlaceOrder
from shelftalk.state.turn import CartLine
from shelftalk.state.views import ThreadView
from shelftalk.understanding.references import by_ids

Kind = Literal["cart", "checkout"]
_EXTRAS = {
    "type": "info",
    "code": "totals_partial",
    "content": "The store adds any shipping and tax when the buyer pays.",
}


class Note(BaseModel):
    kind: Kind | None = None  # none, for a thread that began elsewhere
    is_canceled: bool = False
    errors: list[Json] = []  # with the lines that were last sent
    summary_id: str = ""  # of the checkout as it was last given to the agent
    checkout_id: str = ""  # the one that a cart became


class Sessions:
    def __init__(self, front: Storefront, kind: Kind, home: str) -> None:
        self._front, self._kind, self._home = front, kind, home

    def create(self, lines: list[shapes.LineItem]) -> Json:
        wanted, errors = self._resolved(lines)
        if not wanted and (errors or self._kind == "checkout"):
            return failure(*errors or [error("invalid_request", "A checkout needs line_items or a cart_id.")])
        return self._filled(
            self._front.issue(Note(kind=self._kind).model_dump()), Note(kind=self._kind), wanted, errors
        )

    def create_from(self, cart_id: str) -> Json:
        """A cart has one open checkout at a time."""
        if not (note := self._note(cart_id, "cart")):
            return not_found("cart")
        lines = [
            shapes.LineItem(item=shapes.Item(id=item_id(_ids(line))), quantity=line.quantity)
            for line in self._front.view(cart_id).cart.lines
        ]
        if (earlier := self._note(note.checkout_id)) and self._is_open(note.checkout_id, earlier):
            return self.update(note.checkout_id, lines)
        checkout = self.create(lines)
        self._front.book.touch(cart_id, note.model_dump() | {"checkout_id": checkout.get("id", "")})
        return checkout

    def get(self, thread_id: str) -> Json:
        return self._given(thread_id, note) if (note := self._note(thread_id)) else not_found(self._kind)

    def update(self, thread_id: str, lines: list[shapes.LineItem]) -> Json:
        if not (note := self._note(thread_id)):
            return not_found(self._kind)
        if not self._is_open(thread_id, note):
            return self._closed(thread_id, note)
        return self._filled(thread_id, note, *self._resolved(lines))

    def cancel(self, thread_id: str) -> Json:
        if not (note := self._note(thread_id)):
            return not_found(self._kind)
        if not self._is_open(thread_id, note):
            return self._closed(thread_id, note)
        return self._given(thread_id, note.model_copy(update={"is_canceled": True}))

    def complete(self, thread_id: str) -> Json:
        """The agent's yes is to the checkout as it was last given. If that has changed, it gets the new one."""
        if not (note := self._note(thread_id)):
            return not_found(self._kind)
        if not self._is_open(thread_id, note) or note.errors or not note.summary_id:
            return self._closed(thread_id, note) if note.is_canceled else self._given(thread_id, note)
        turn = self._front.perform(thread_id, [PlaceOrder(summary_id=note.summary_id)], "Place the order")
        return self._given(thread_id, note, *[error("checkout_changed", turn.lead)] * (turn.order is None))

    def _note(self, thread_id: str, kind: Kind | None = None) -> Note | None:
        try:
            note = Note.model_validate(self._front.admit(thread_id))
        except UnknownThread:
            return None
        return note if note.kind == (kind or self._kind) and not (note.kind == "cart" and note.is_canceled) else None

    def _is_open(self, thread_id: str, note: Note) -> bool:
        return note.kind == "cart" or not (note.is_canceled or self._front.assistant.desk.book.of_thread(thread_id))

    def _closed(self, thread_id: str, note: Note) -> Json:
        return self._given(thread_id, note, error("checkout_closed", "This checkout has ended.", "unrecoverable"))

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

    def _given(self, thread_id: str, note: Note, *news: Json) -> Json:
        view = self._front.view(thread_id)
        self._front.book.touch(thread_id, note.model_dump() | {"summary_id": view.summary_id})
        messages = [*news, *note.errors, *(warning("cart_changed", text) for text in view.changes), _EXTRAS]
        handoff = f"{self._home}/#thread={thread_id}"
        body = {"id": thread_id, **_priced(view.cart.lines, view.currency), "messages": messages}
        if self._kind == "cart":
            return {"ucp": head(shapes.CART), **body} | ({} if note.is_canceled else {"continue_url": handoff})
        body = {"ucp": head(shapes.CHECKOUT) | {"payment_handlers": {}}, **body, "links": []}
        if view.orders:
            return body | self._completed(view, handoff, [own for own in news if own["code"] == "checkout_closed"])
        if note.is_canceled:
            return body | {"status": "canceled"}
        if not (view.cart.lines or note.errors):
            messages.append(error("empty_checkout", "There is nothing to order. Send line_items."))
        is_ready = view.cart.lines and not note.errors
        return body | {"status": "ready_for_complete" if is_ready else "incomplete", "continue_url": handoff}

    def _completed(self, view: ThreadView, handoff: str, news: list[Json]) -> Json:
        order, contact = view.orders[0], self._front.shop.contact
        how = f"open {' and '.join(order.links)}" if order.links else f"give the store order number {order.id}"
        unpaid = f"No payment was taken. To pay and arrange delivery, {how}" + (f" ({contact})" if contact else "")
        standing = (
            warning("payment_required", unpaid)
            if order.status == "placed"
            else warning("order_canceled", "The order was cancelled.")
        )
        return _priced(order.lines, order.currency) | {
            "status": "completed",
            "order": {"id": order.id, "permalink_url": order.links[0] if len(order.links) == 1 else handoff},
            "messages": [*news, standing, _EXTRAS],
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
