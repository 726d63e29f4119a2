"""What to say of the cart and of orders: what has happened, and what remains to be done."""

from collections.abc import Iterable
from decimal import Decimal

from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.replies.phrases import counted, joined, with_contact
from shelftalk.replies.results import full_name
from shelftalk.state.outcomes import OrderNews
from shelftalk.state.turn import Cart, CartLine

NEXT_STEPS = {
    "link": "No payment is taken here: I'll give you a link to pay at the store.",
    "webhook": "No payment is taken here: I'll pass the order to the store.",
    "record": "No payment is taken here: I'll record the order for the store.",
}


def with_options(title: str, options: dict[str, str]) -> str:
    return f"{title} ({', '.join(options.values())})" if options else title


def name_of(item: Item, *, options: bool = True) -> str:
    return with_options(full_name(item.product.title, item.product.brand), item.variant.options if options else {})


def values_of(items: Iterable[Item], option: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (item.variant.options.get(option) for item in items))))


def what_is_left(items: list[Item]) -> str:
    """ "Small and Large in Black", or where colours differ too, each pair."""
    names = list(dict.fromkeys(name for item in items for name in item.variant.options))
    varying = [name for name in names if len(values_of(items, name)) > 1] or names
    left = [" / ".join(item.variant.options.get(name, "") for name in varying) for item in items]
    same = joined(values_of(items, name)[0] for name in names if name not in varying)
    return joined(left if len(left) <= 12 else [*left[:11], f"{len(left) - 11} more"]) + (f" ({same})" if same else "")


def cart_lines(lines: list[CartLine], currency: str) -> list[str]:
    def shown(line: CartLine) -> str:
        each = f" ({show_money(line.price, currency)} each)" if line.quantity > 1 else ""
        name = with_options(full_name(line.title, ""), line.options)
        return f"- {line.quantity} × {name}: {show_money(line.amount, currency)}{each}"

    return list(map(shown, lines))


def cart_total(cart: Cart, currency: str) -> str:
    if not cart.lines:
        return "Your cart is empty."
    count = counted(sum(line.quantity for line in cart.lines), "item")
    return f"Your cart has {count}, for {show_money(cart.subtotal, currency)}."


def order_total(total: Decimal, currency: str) -> str:
    return f"Total: {show_money(total, currency)}, before any shipping or tax that the store adds."


def order_news(news: OrderNews) -> str:
    order, total = news.order, show_money(news.order.total, news.order.currency)
    things = joined(
        f"{line.quantity} × {with_options(full_name(line.title, ''), line.options)}" for line in order.lines
    )
    if order.status == "cancelled":
        told = {"none": "", "waiting": " The store hasn't been told yet; I'll keep trying."}
        done = f"Order {order.id} ({things}) is cancelled{' here' * bool(order.links)}."
        paid = with_contact("If you have already paid the store, ask it for a refund", news.contact)
        return f"{done}{told.get(order.webhook, ' The store has been told.')} {paid}"
    opening = {
        "placed": f"Order {order.id} is recorded: {things}, for {total}. You haven't been charged.",
        "placed_earlier": f"That cart was already ordered, as order {order.id} ({total}), so I won't order it twice.",
        "status": f"Order {order.id} was recorded on {order.placed_at[:10]}: {things}, for {total}."
        " I can't see payment or delivery from here.",
    }
    return f"{opening[news.news]} {_what_remains(news)}".strip()


def _what_remains(news: OrderNews) -> str:
    order = news.order
    sent = {
        "delivered": "The store has received it.",
        "waiting": "I couldn't reach the store yet, and will keep trying.",
    }
    if len(order.links) > 1:
        step = f"To pay, open each of these links, then check out at the store: {' '.join(order.links)}"
    elif order.links:
        step = f"To pay and arrange delivery, go to {order.links[0]}"
    else:  # this chat takes no address, so the store cannot be the one to get in touch
        step = with_contact("To pay and arrange delivery, give the store that order number", news.contact)
    return f"{sent.get(order.webhook, '')} {step}".strip()
