"""Where the parts are put together: `Assistant` for Python, and `make_graph` for the LangGraph server."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal, Self, cast
from uuid import uuid4

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.session_store import SessionStore
from shelftalk.catalog_db.transcripts import Transcripts
from shelftalk.catalog_db.turn_log import TurnLog
from shelftalk.errors import StoreError
from shelftalk.graph import Graph, build_graph
from shelftalk.graph_nodes.state import Input, Performing, Services, memory_of
from shelftalk.handoff.desk import Desk, open_desk, rehearsal_desk
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import read_clauses
from shelftalk.providers import ModelChoice, Models, open_models
from shelftalk.providers.token_budget import TokenBudget
from shelftalk.replies.results import stock_in_trade
from shelftalk.replies.views import thread_view
from shelftalk.search.explaining import explain
from shelftalk.settings import Settings, load_settings
from shelftalk.shops.connected import ConnectedShop
from shelftalk.state.commands import Command
from shelftalk.state.ledger import Ledger
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Card, Preference, Request, ShopperProfile, Standing, Turn, read_request
from shelftalk.state.views import Message, ThreadView
from shelftalk.store import Location, open_catalog, open_searcher
from shelftalk.text.card_numbers import without_card_numbers
from shelftalk.text.word_caches import forget_words
from shelftalk.threads import Threads
from shelftalk.waiting import Lanes

log = logging.getLogger("shelftalk")
WINDOW = 10
SERVER_WINDOW = 100  # a stock chat client draws the conversation from the thread's messages
MOST_ASYNC_TURNS = 100  # under way at once, which is few enough that none is refused room to wait
OnCards = Callable[[list[Card]], object]
STEPS = ("rewrite", "route", "extract", "tools", "respond")
_STEPS_DONE = {step: n for n, step in enumerate(STEPS, 1)} | {"guard": STEPS.index("tools")}


class Assistant:
    """A shopping assistant on one store; with none, on the sample store. It is safe to share between threads."""

    def __init__(
        self,
        store: Location | None = None,
        *,
        model: ModelChoice | None = None,
        fallback_model: ModelChoice | None = None,
        interpreter: Literal["rules-first", "model"] | None = None,
        deadline_s: float | None = None,
        prompts: Mapping[str, str] | None = None,
        daily_tokens: int | None = None,
        rehearsing: bool = False,
        recording: bool | None = None,
        thread_days: float | None = None,
    ) -> None:
        """While `rehearsing`, an order is kept only in memory: it moves no stock, and reaches no merchant."""
        self._settings = settings = load_settings(
            store=store,
            interpreter=interpreter,
            deadline_s=deadline_s,
            prompts=prompts,
            daily_tokens=daily_tokens,
            thread_days=thread_days,
        )
        self._open_models = partial(open_models, second=fallback_model, settings=settings)
        models = self._open_models(model)
        self._named_models = cache(self._open_models)
        self.is_sample = settings.store is None and not settings.database_url
        self._catalog = open_catalog(settings)
        self._threads = Threads(self._catalog.folder, self._catalog.database_url)
        self._own_thread = uuid4().hex
        self._lanes, self._senders = Lanes(), ThreadPoolExecutor(MOST_ASYNC_TURNS, "shelftalk-turn")
        desk = rehearsal_desk(self._catalog) if rehearsing else _desk(self._catalog, settings)
        self.turn_log = TurnLog(self._catalog.folder, self._catalog.database_url, settings.thread_days)
        self.transcripts = Transcripts(self.turn_log.database)
        self.sessions = SessionStore(self._catalog.folder, self._catalog.database_url)
        budget = None if settings.daily_tokens is None else TokenBudget(self.sessions, settings.daily_tokens)
        services = _open_services(self._catalog, WINDOW, models, settings, desk, budget)
        is_recorded = (settings.record if recording is None else recording) and not rehearsing
        self.services = replace(services, turn_log=self.turn_log if is_recorded else None)
        self.graph = build_graph(self.services, self._threads.saver)

    def send(
        self,
        message: str,
        thread_id: str | None = None,
        *,
        limit: int | None = None,
        model: ModelChoice | None = None,
        profile: ShopperProfile | Mapping[str, Sequence[str]] | None = None,
        summary_id: str | None = None,
        on_step: Callable[[str], object] | None = None,
        on_cards: OnCards | None = None,
    ) -> Turn:
        """Answer one message, with another `model` if one is given for this turn.

        Without a `thread_id`, it continues this assistant's own conversation. A `profile` stays on the thread.
        `on_step` is called with each of `STEPS` once, in order, however often a model's loop passes through it.
        `on_cards` gets what a model's search found, while it has yet to choose and write.
        """
        request = read_request(
            {"message": message, "thread_id": thread_id, "limit": limit, "profile": profile, "summary_id": summary_id}
        )
        if model is None:
            return self._take_turn(request, {"on_cards": on_cards}, on_step)
        models = self._named_models(model) if isinstance(model, str) else self._open_models(model)
        return self._take_turn(
            request, {"services": replace(self.services, models=models), "on_cards": on_cards}, on_step
        )

    async def asend(self, message: str, thread_id: str | None = None, **options: Any) -> Turn:
        """`send`, without blocking the event loop. A turn that is cancelled still runs to its end."""
        send = partial(self.send, message, thread_id, **options)
        return await asyncio.wrap_future(self._senders.submit(copy_context().run, self._lanes.run, send))

    def perform(
        self,
        commands: Sequence[Command],
        thread_id: str | None = None,
        *,
        said: str,
        limit: int | None = None,
        language: str = "",
    ) -> Turn:
        """A turn from a button or an agent, with no reading and no model. `said` stands for it in the thread."""
        request = read_request({"message": without_card_numbers(said), "thread_id": thread_id, "limit": limit})
        return self._take_turn(request, {"performing": Performing(tuple(commands), language)}, None)

    def _take_turn(self, request: Request, own: dict[str, object], on_step: Callable[[str], object] | None) -> Turn:
        thread = request.thread_id or self._own_thread
        given: Input = {
            "messages": [HumanMessage(request.message)],
            "limit": request.limit,
            "profile": request.profile,
            "summary_id": request.summary_id,
        }
        answers: list[dict[str, Any]] = []
        config: RunnableConfig = {"configurable": {"thread_id": thread, "on_answer": answers.append, **own}}
        steps = _StepTeller(on_step)
        try:
            with self._threads.taking_turn(thread):
                # One checkpoint a turn, which is written before the stream ends, and so before anyone has the answer.
                for update in self.graph.stream(given, config, stream_mode="updates", durability="exit"):
                    steps.note(next(iter(update)))
        except StoreError as error:
            if not (answers and answers[-1]["order"]):
                raise
            # The shopper must hear of their order. The thread learns of it at its next turn, by its cart's key.
            log.error("An order was placed, but its turn was not saved: %s", error)
        return Turn.model_validate(answers[-1])

    def preferences(self, thread_id: str | None = None) -> list[Preference]:
        """What is in force on a thread."""
        return self.view(thread_id).preferences

    def ledger(self, thread_id: str | None = None) -> Ledger:
        """The same, with what was recently superseded, and the turn that set each."""
        return memory_of(self._state(thread_id)).ledger

    def view(self, thread_id: str | None = None) -> ThreadView:
        state = self._state(thread_id)
        messages = [
            Message(role="shopper" if isinstance(message, HumanMessage) else "assistant", text=message.text)
            for message in state.get("messages", ())
        ]
        with self._catalog.reading() as shelf:
            return thread_view(thread_id or self._own_thread, memory_of(state), messages, shelf, self.desk)

    def explain(self, thread_id: str | None = None) -> list[Standing]:
        """Why each product of a thread's last list stands where it does."""
        memory = memory_of(self._state(thread_id))
        with self._catalog.reading() as shelf:
            return explain(memory, shelf, self.services.searcher)

    def delete_thread(self, thread_id: str) -> None:
        """Its messages, preferences and cart, and all that was recorded. Its orders are the merchant's, and stay."""
        self.delete_threads([thread_id])

    def delete_threads(self, thread_ids: Sequence[str]) -> None:
        """The same for many, whose traces in the log and the caches are dropped once."""
        for thread_id in thread_ids:
            self._erase(thread_id)
        self._threads.drop_old_pages()
        forget_words()

    def _erase(self, thread_id: str) -> None:
        with self._threads.taking_turn(thread_id):
            self._threads.saver.delete_thread(thread_id)
            self.turn_log.erase(thread_id)
            self.transcripts.erase(thread_id)
            self.sessions.forget(thread_id)  # what a server noted on it, a buyer's details included
            self.transcripts.erase(thread_id)  # a turn that had just ended may have been kept before the id was gone

    def rate(self, thread_id: str, number: int, rating: Literal[-1, 0, 1]) -> None:
        """A thumbs-up or down for the Turn of this `number`; with 0, neither."""
        self.turn_log.rate(thread_id, number, rating)
        self.transcripts.rate(thread_id, number, rating)

    def rehearse(self, messages: Sequence[str]) -> Turn:
        """The answer to the last of these, in a conversation that is neither kept nor recorded, and orders nothing."""
        graph = build_graph(replace(self.services, desk=rehearsal_desk(self._catalog), turn_log=None), InMemorySaver())
        config: RunnableConfig = {"configurable": {"thread_id": "rehearsal"}}
        turns = [graph.invoke({"messages": [HumanMessage(own)]}, config, durability="exit")["turn"] for own in messages]
        return Turn.model_validate(turns[-1])

    def check_threads(self) -> None:
        """Keep a conversation and erase it, so as to raise the `StoreError` that a shopper's turn would."""
        self.sessions.issue(thread_id := uuid4().hex, {})
        self.transcripts.of_thread(thread_id)
        self._threads.try_saving(thread_id)
        self.sessions.forget(thread_id)

    def holding(self, name: str) -> AbstractContextManager[None]:
        """A lock that every worker on this store respects."""
        return self._threads.holding(name)

    @property
    def desk(self) -> Desk:
        return cast(Desk, self.services.desk)

    def _state(self, thread_id: str | None) -> dict[str, Any]:
        thread = thread_id or self._own_thread
        with self._threads.taking_turn(thread):
            return self.graph.get_state({"configurable": {"thread_id": thread}}).values

    def concept_of(self, attribute: str) -> str:
        """What the packs call one of the catalog's attributes: "color", for PrimaryColor."""
        with self._catalog.reading() as shelf:
            facet = shelf.profile.facet(attribute)
            return facet.role or facet.label.lower()

    def welcome(self) -> str:
        with self._catalog.reading() as shelf:
            return self.desk.shop.greeting or f"{stock_in_trade(shelf.profile)} What are you looking for?"

    def warm_up(self, *, vectors: bool = True) -> None:
        """Load now what the first messages would otherwise wait for: the vocabulary, the dictionary and any vectors."""
        with self._catalog.reading() as shelf:
            read_clauses("a misspeled word", Context(shelf, Memory()))
        if vectors and (meaning := self.services.searcher.meaning):
            meaning.nearest("anything", 1)

    def close(self) -> None:
        self._senders.shutdown(wait=False)
        self.services.close()
        self.sessions.close()
        self.turn_log.close()
        self._threads.close()
        self._catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _StepTeller:
    """Tells of each of `STEPS` once, in order, whichever nodes a turn passes through."""

    def __init__(self, on_step: Callable[[str], object] | None) -> None:
        self._on_step, self._told = on_step, 0

    def note(self, node: str) -> None:
        while self._on_step and self._told < _STEPS_DONE.get(node, 0):
            self._on_step(STEPS[self._told])
            self._told += 1


def _desk(catalog: Catalog, settings: Settings) -> Desk:
    return open_desk(catalog, settings, live=ConnectedShop(catalog, settings))


def _open_services(
    catalog: Catalog, window: int, models: Models | None, settings: Settings, desk: Desk, budget: TokenBudget | None
) -> Services:
    allowed = {name: open_models(name, None, settings) for name in settings.allowed_models}
    return Services(
        catalog,
        window,
        models,
        open_searcher(catalog, settings),
        desk,
        token_budget=budget,
        allowed_models={settings.model: models} | allowed | {"none": None},
    )


@cache
def _served_graph() -> Graph:
    settings = load_settings()
    catalog, models = open_catalog(settings), open_models(None, None, settings)
    desk = _desk(catalog, settings)
    budget = TokenBudget(SessionStore(catalog.folder, catalog.database_url), settings.served_daily_tokens)
    services = _open_services(catalog, SERVER_WINDOW, models, settings, desk, budget)
    turn_log = TurnLog(catalog.folder, catalog.database_url, settings.thread_days) if settings.record else None
    return build_graph(replace(services, turn_log=turn_log, way="langgraph", writes_markdown=True))


async def make_graph() -> Graph:
    """The graph for the LangGraph server, which brings its own checkpointer. `SHELFTALK_STORE` names the store."""
    return await asyncio.to_thread(_served_graph)  # opening a store blocks, which that server forbids on its loop
