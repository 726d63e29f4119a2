"""What to say of the cart and of orders: what has happened, and what remains to be done."""

from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.products import full_name, with_options
from shelftalk.replies.phrases import with_contact
from shelftalk.state.orders import Order
from shelftalk.state.turn import Cart, CartLine, Question
from shelftalk.text.languages import ENGLISH, Language
from shelftalk.tools.options import values_of
from shelftalk.tools.outcomes import Notice, OptionNeeded, OrderNews, ShopOrders

MOST_LEFT = 12


def notice_text(notice: Notice, currency: str, language: Language = ENGLISH) -> str:
    price, was = ("" if amount is None else show_money(amount, currency) for amount in (notice.price, notice.was))
    price = language.say("words.price_from", price=price) if notice.price_from else price
    return language.say(
        f"notices.{notice.kind}", name=notice.name, other=notice.other, quantity=notice.quantity, price=price, was=was
    )


def what_is_left(items: list[Item], language: Language = ENGLISH) -> str:
    """ "Small and Large in Black", or where colours differ too, each pair."""
    names = list(dict.fromkeys(name for item in items for name in item.variant.options))
    varying = [name for name in names if len(values_of(items, name)) > 1] or names
    left = [" / ".join(item.variant.options.get(name, "") for name in varying) for item in items]
    if len(left) > MOST_LEFT:
        left[MOST_LEFT - 1 :] = [language.say("words.more", quantity=len(left) - MOST_LEFT + 1)]
    same = language.joined(values_of(items, name)[0] for name in names if name not in varying)
    return language.joined(left) + (f" ({same})" if same else "")


def option_text(needed: OptionNeeded, language: Language) -> str:
    asked = language.joined(language.joined(values, "or") for values in needed.asked)
    reason = needed.reason if asked or needed.reason == "unchosen" else "sold_out"
    left = what_is_left(needed.left, language)
    text = language.say(f"options.{reason}", name=needed.product.name, asked=asked, left=left)
    return f"{text} {language.say('options.substitutes')}" if needed.substitutes else text


def option_question(needed: OptionNeeded, language: Language) -> Question | None:
    if not (facet := needed.option):
        return None
    is_translated = not language.is_english and language.has(f"option_names.{facet.role}")
    label = language.say(f"option_names.{facet.role}") if is_translated else facet.label
    key, values = "options.only" if len(needed.answers) == 1 else "options.which", language.joined(needed.answers, "or")
    return Question(
        attribute=facet.name, text=language.say(key, option=label, values=values), options=list(needed.answers)
    )


def _counted(line: CartLine) -> str:
    return f"{line.quantity} × {with_options(line.name or full_name(line.title), line.options)}"


def cart_lines(lines: list[CartLine], currency: str, language: Language) -> list[str]:
    def shown(line: CartLine) -> str:
        each = f" {language.say('cart.each', price=show_money(line.price, currency))}" if line.quantity > 1 else ""
        return f"- {_counted(line)}: {show_money(line.amount, currency)}{each}"

    return list(map(shown, lines))


def cart_total(cart: Cart, currency: str, language: Language) -> str:
    if not cart.lines:
        return language.say("cart.empty")
    count = sum(line.quantity for line in cart.lines)
    return language.say("cart.total", quantity=count, price=show_money(cart.subtotal, currency))


def _facts(order: Order) -> dict[str, str]:
    return {
        "number": order.id,
        "things": "; ".join(map(_counted, order.lines)),
        "price": show_money(order.total, order.currency),
        "date": order.placed_at[:10],
        "links": " ".join(order.links),
    }


def what_would_go(order: Order, language: Language) -> str:
    return language.say("order.would_go", **_facts(order))


def order_news(news: OrderNews, language: Language) -> str:
    order, facts = news.order, _facts(news.order)
    if order.status in ("paid", "lapsed"):
        return with_contact(language.say(f"order.{order.status}", **facts), news.contact)
    if order.status == "cancelled":
        keys = ["cancelled_here" if order.links else "cancelled", f"cancellation_{order.webhook}"]
        last = with_contact(language.say("order.refund"), news.contact)
    elif order.links:
        keys = [news.news, order.webhook]
        last = language.say("order.pay_at_links" if len(order.links) > 1 else "order.pay_at_link", **facts)
    else:  # this chat takes no address, so the store cannot be the one to get in touch
        keys, last = [news.news, order.webhook], with_contact(language.say("order.pay_by_number"), news.contact)
    told = keys[:1] if order.webhook == "none" else keys
    return " ".join((*(language.say(f"order.{key}", **facts) for key in told), last))


def shop_orders(news: ShopOrders, language: Language) -> str:
    if order := news.order:
        key = f"statuses.{order.status.replace('.', '')}"
        status = language.say(key) if language.has(key) else f"“{order.status[:40]}”"  # a shop may add its own
        return language.say("shop.status", number=news.number, date=order.date, status=status)
    said = [] if news.kind == "see_account" else [language.say(f"shop.{news.kind}")]
    said = [with_contact(said[0], news.contact)] if news.kind == "no_changes" else said
    return " ".join((*said, language.say("shop.see_account", link=news.account_page)) if news.account_page else said)
