"""A thread as it stands, read without taking a turn."""

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.handoff.desk import Desk
from shelftalk.replies.phrases import all_preferences
from shelftalk.replies.shopping import notice_text
from shelftalk.state.memory import Memory
from shelftalk.state.questions import OrderSummary
from shelftalk.state.views import Message, ThreadView
from shelftalk.text.languages import language_of
from shelftalk.tools.cart_prices import brought_up_to_date, cart_of
from shelftalk.tools.checkout import already_ordered
from shelftalk.tools.outcomes import Notice


def thread_view(thread_id: str, memory: Memory, messages: list[Message], shelf: Shelf, desk: Desk) -> ThreadView:
    memory, changes = brought_up_to_date(already_ordered(memory, desk)[0], shelf)
    basket, currency, language = memory.basket, shelf.profile.currency, language_of(memory.language)
    return ThreadView(
        thread_id=thread_id,
        turns=memory.turn,
        messages=messages,
        preferences=all_preferences(memory, shelf.profile),
        cart=cart_of(basket, shelf),
        currency=currency,
        changes=[notice_text(change, currency, language) for change in changes if isinstance(change, Notice)],
        awaiting_confirmation=isinstance(memory.question, OrderSummary) and memory.question.lines == basket.lines,
        summary_id=basket.summary_id(currency),
        orders=desk.book.of_thread(thread_id),
    )
