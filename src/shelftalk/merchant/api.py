"""All that the console does, for a program."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, Self

from langchain_core.messages import HumanMessage

from shelftalk.app import Assistant
from shelftalk.catalog_db.criteria import AllOf, HasWords
from shelftalk.catalog_db.inbox import Inbox
from shelftalk.errors import RequestError
from shelftalk.handoff.shop import Shop
from shelftalk.handoff.webhook import STOPPED
from shelftalk.importers.policies import read_policies
from shelftalk.merchant import teaching
from shelftalk.merchant.insights import Insights, insights, period_of
from shelftalk.merchant.teaching import Taught
from shelftalk.money import show_money
from shelftalk.products import Passage
from shelftalk.providers import TurnBudget
from shelftalk.providers.chat import NoAnswer
from shelftalk.state.lessons import Lesson, ShopDetails
from shelftalk.state.orders import Order
from shelftalk.state.records import PROBLEMS, Conversation, LeftMessage, RecordedTurn
from shelftalk.state.turn import Turn
from shelftalk.store import Location
from shelftalk.text.words import terms

PAGE = 30
MOST_REPLAYED = 8  # messages
MOST_FOUND = 8  # products


class Merchant:
    """On a store, or on an assistant that is open already, which it then leaves open."""

    def __init__(self, store: Location | Assistant | None = None) -> None:
        self._is_its_own = not isinstance(store, Assistant)
        self._assistant = store if isinstance(store, Assistant) else Assistant(store, model="none")
        self._catalog, self._log = self._assistant.services.catalog, self._assistant.turn_log
        self._book, self._inbox = self._assistant.desk.book, Inbox(self._catalog)

    def details(self) -> Shop:
        with self._catalog.reading():
            return self._assistant.desk.shop

    def set_details(self, **details: object) -> Shop:
        """Any of the fields of `ShopDetails`."""
        self.teach({**details, "kind": "details"})
        return self.details()

    def policies(self) -> list[Passage]:
        with self._catalog.reading() as shelf:
            return shelf.policies()

    def set_policies(self, file: Location | None) -> list[Passage]:
        """None removes them."""
        self._catalog.set_policies(passages := read_policies(Path(file)) if file else [])
        return passages

    def model_fault(self) -> str:
        """It makes one small call. Empty when the model answers."""
        if not (models := self._assistant.services.models):
            return "No model is set, so rules answer. Start the server with --model, and that provider's key."
        try:
            models.ask([HumanMessage("Say OK.")], TurnBudget(models.settings.deadline_s))
        except NoAnswer as fault:
            return str(fault)
        return ""

    def conversations(
        self,
        search: str = "",
        *,
        problem: str = "",
        topics: Sequence[str] = (),
        since: date | None = None,
        until: date | None = None,
        before: datetime | None = None,
        limit: int = PAGE,
    ) -> list[Conversation]:
        """The newest first. `search` is for a shopper's words. The last one's `at` is the next page's `before`."""
        if problem not in ("", "any", "disliked", *PROBLEMS):
            raise RequestError(f"There is no such problem. Use any, disliked, or one of: {', '.join(PROBLEMS)}.")
        self._log.sweep()
        moment = before.timestamp() - 1e-6 if before else None  # a datetime has fewer digits than the clock
        return self._log.conversations(period_of(since, until), search.split()[:8], problem, topics, moment, limit)

    def conversation(self, turn_id: int) -> list[RecordedTurn]:
        """The whole of the one that has this turn."""
        return self._log.turns_of(self._thread_of(turn_id))

    def erase(self, turn_id: int) -> None:
        """That conversation's record, and its thread. Its orders and any message that it left stay."""
        self._assistant.delete_thread(self._thread_of(turn_id))

    def insights(self, since: date | None = None, until: date | None = None) -> Insights:
        self._log.sweep()
        return insights(self._log, period_of(since, until), self.details())

    def teach(self, lesson: Lesson | Mapping[str, Any]) -> int:
        """It takes effect at the next turn, on every worker. It returns the number that `undo` takes."""
        own = teaching.lesson_from(lesson)
        if isinstance(own, ShopDetails):
            teaching.set_details(self._catalog, own)
            return 0
        return teaching.teach(self._catalog, own)

    def undo(self, number: int) -> None:
        teaching.undo(self._catalog, number)

    def lessons(self) -> list[Taught]:
        with self._catalog.reading() as shelf:
            return teaching.lessons_of(shelf)

    def columns(self) -> list[str]:
        """Those that shoppers see, and that can be hidden."""
        with self._catalog.reading() as shelf:
            return teaching.columns_of(shelf)

    def products(self, search: str) -> dict[str, str]:
        """A few titles, each with its price and id, by their ids, to choose one for a lesson."""
        with self._catalog.reading() as shelf:
            named = AllOf(tuple(HasWords(((word,),), "name") for word in terms(search)[:8]))
            keys = list(dict.fromkeys(shelf.arrays.product[shelf.arrays.meeting(named)][:2000].tolist()))[:MOST_FOUND]
            coded = [own.product for own in shelf.with_code(search.strip())] if search.strip() else []
            found, currency = (*coded, *shelf.products_by_key(keys).values()), shelf.profile.currency
        return {own.id: f"{own.title}, {show_money(own.variants[0].price, currency)} ({own.id})" for own in found}

    def replay(self, turn_id: int) -> Turn:
        """How that turn would be answered now. The typed messages before it are sent again too, and nothing is kept."""
        turns = [own for own in self.conversation(turn_id) if own.id <= turn_id]
        typed = [own.message for own in turns if own.details.read_by != "a button"]
        if not turns or turns[-1].details.read_by == "a button":
            raise RequestError("That turn came from a button or an agent, so it has no message to send again.")
        return self._assistant.rehearse(typed[-MOST_REPLAYED:])

    def orders(self, *, before: int | None = None, limit: int | None = None) -> list[Order]:
        """The newest first."""
        return self._book.newest(limit, before) if limit else self._book.all()[::-1]

    def webhook_fault(self) -> str:
        """Why no order is being sent to the webhook, and how to resume. Empty while all is well."""
        courier = self._assistant.desk.courier
        return STOPPED if courier and courier.is_stopped else ""

    def conversations_of(self, orders: Sequence[Order]) -> dict[str, int]:
        """By its number, a turn of each order's conversation that is still recorded."""
        turns = self._log.first_turns([own.thread_id for own in orders])
        return {own.id: turns[own.thread_id] for own in orders if own.thread_id in turns}

    def mark_paid(self, number: str | int) -> Order:
        return self._marked(number, "paid")

    def cancel(self, number: str | int) -> Order:
        return self._marked(number, "cancelled")

    def messages(self) -> list[LeftMessage]:
        """Those that shoppers left for a person, the newest first."""
        left = self._inbox.newest()
        turns = self._log.first_turns([thread_id for thread_id, _ in left])
        return [own.model_copy(update={"conversation": turns.get(thread_id)}) for thread_id, own in left]

    def remove_message(self, message_id: int) -> None:
        self._inbox.remove(message_id)

    def _marked(self, number: str | int, status: Literal["paid", "cancelled"]) -> Order:
        self._catalog.catch_up()
        order = self._book.mark(str(number).removeprefix("#"), status)
        if courier := self._assistant.desk.courier:
            courier.hurry()
        return order

    def _thread_of(self, turn_id: int) -> str:
        if not (thread_id := self._log.thread_of(turn_id)):
            raise RequestError("There is no such conversation. It may have been erased.")
        return thread_id

    def close(self) -> None:
        if self._is_its_own:
            self._assistant.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
