"""A remembered cart against today's catalog."""

from collections.abc import Sequence

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import show_money
from shelftalk.state.basket import Basket, Line, with_line
from shelftalk.state.memory import Memory
from shelftalk.state.orders import total_of
from shelftalk.state.outcomes import Notice, Outcome
from shelftalk.state.turn import Cart, CartLine
from shelftalk.tools.pointing import Step


def priced(lines: Sequence[Line], shelf: Shelf) -> list[CartLine]:
    items = shelf.items_by_id([line.ids for line in lines]) if lines else []
    return [
        CartLine(
            id=item.product.id,
            variant_id=item.variant.id,
            title=item.product.title,
            options=item.variant.options,
            quantity=line.quantity,
            price=item.variant.price,
            sku=item.variant.sku,
        )
        for line, item in zip(lines, items, strict=True)
        if item and not item.variant.on_request
    ]


def cart_of(basket: Basket, shelf: Shelf) -> Cart:
    lines = priced(basket.lines, shelf)
    return Cart(lines=lines, subtotal=total_of(lines), saved=priced(basket.saved, shelf))


def brought_up_to_date(memory: Memory, shelf: Shelf) -> Step:
    """An import or another shopper's order may have changed a line. Each change is said, once."""
    basket, notices = memory.basket, list[Outcome]()
    if not basket.lines:
        return memory, []
    lines, saved = list[Line](), basket.saved
    for line, item in zip(basket.lines, shelf.items_by_id([line.ids for line in basket.lines]), strict=True):
        if not item or item.variant.on_request:
            notices.append(Notice(f"The {line.title} is no longer sold here, so it has left your cart."))
        elif not item.in_stock:
            notices.append(Notice(f"The {line.title} has sold out, so I've moved it to your saved items."))
            saved = with_line(saved, line)
        else:
            price, quantity = item.variant.price, min(line.quantity, item.variant.stock or line.quantity)
            if price != line.price:
                before, now = (show_money(amount, shelf.profile.currency) for amount in (line.price, price))
                notices.append(Notice(f"The {line.title} now costs {now}, and was {before}."))
            if quantity < line.quantity:
                notices.append(Notice(f"Only {quantity} of the {line.title} left, so that is what your cart has."))
            lines.append(line.model_copy(update={"price": price, "quantity": quantity}))
    basket = basket.model_copy(update={"lines": tuple(lines), "saved": saved})
    return memory.model_copy(update={"basket": basket}), notices
