"""A remembered cart against today's catalog."""

from collections.abc import Sequence

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import Variant, web_address
from shelftalk.state.basket import Basket, Line, with_line
from shelftalk.state.memory import Memory
from shelftalk.state.orders import total_of
from shelftalk.state.turn import Cart, CartLine
from shelftalk.tools.outcomes import Notice, Outcome, Step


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
            name=item.name if item.has_a_bare_title else "",
            image=web_address(item.variant.image or item.product.image),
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
            notices.append(Notice("no_longer_sold", line.title))
        elif not item.in_stock or not (quantity := _to_be_had(line, item.variant)):
            notices.append(Notice("moved_to_saved", line.title))
            saved = with_line(saved, line)
        else:
            price = item.variant.price
            if price != line.price:
                notices.append(Notice("new_price", line.title, price=price, was=line.price))
            if quantity < line.quantity:
                notices.append(Notice("fewer_left", line.title, quantity=quantity))
            lines.append(line.model_copy(update={"price": price, "quantity": quantity}))
    return memory.with_basket(lines=tuple(lines), saved=saved), notices


def _to_be_had(line: Line, variant: Variant) -> int:
    return variant.ordering.rounded_down(min(line.quantity, variant.stock or line.quantity))
