"""Where the parts are put together: `Assistant` for Python, and `make_graph` for the LangGraph server."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Literal, Self
from uuid import uuid4

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig

from shelftalk.graph import Graph, build_graph
from shelftalk.graph_nodes.shared import Services, memory_of
from shelftalk.handoff.desk import open_desk
from shelftalk.llm import ModelChoice, open_models
from shelftalk.replies.phrases import preferences
from shelftalk.replies.results import stock_in_trade
from shelftalk.search.explaining import explain
from shelftalk.settings import load_settings
from shelftalk.state.turn import Preference, ShopperProfile, Standing, Turn, read_request
from shelftalk.store import Location, open_catalog, open_searcher
from shelftalk.threads import Threads

WINDOW = 10
SERVER_WINDOW = 100  # a stock chat client draws the conversation from the thread's messages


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
    ) -> None:
        self._settings = load_settings(store=store, interpreter=interpreter, deadline_s=deadline_s)
        self._open_models = partial(open_models, second=fallback_model, settings=self._settings)
        models = self._open_models(model)
        self._named_models = cache(self._open_models)
        self.is_sample = self._settings.store is None
        self._catalog = open_catalog(self._settings)
        self._threads = Threads(self._catalog.folder)
        self._own_thread = uuid4().hex
        self._services = Services(
            self._catalog,
            WINDOW,
            models,
            open_searcher(self._catalog, self._settings),
            open_desk(self._catalog, self._settings),
        )
        self.graph = build_graph(self._services, self._threads.saver)

    def send(
        self,
        message: str,
        thread_id: str | None = None,
        *,
        limit: int | None = None,
        model: ModelChoice | None = None,
        profile: ShopperProfile | Mapping[str, Sequence[str]] | None = None,
    ) -> Turn:
        """Answer one message, with another `model` if one is given for this turn.

        Without a `thread_id`, it continues this assistant's own conversation. A `profile` stays on the thread.
        """
        request = read_request({"message": message, "thread_id": thread_id, "limit": limit, "profile": profile})
        thread = request.thread_id or self._own_thread
        config = _on_thread(thread)
        if model is not None:
            models = self._named_models(model) if isinstance(model, str) else self._open_models(model)
            config["configurable"]["services"] = replace(self._services, models=models)
        with self._threads.taking_turn(thread):
            result = self.graph.invoke(
                {"messages": [HumanMessage(request.message)], "limit": request.limit, "profile": request.profile},
                config,
                durability="exit",  # one checkpoint a turn
            )
        return Turn.model_validate(result["turn"])

    def preferences(self, thread_id: str | None = None) -> list[Preference]:
        """What is in force on a thread."""
        thread = thread_id or self._own_thread
        with self._threads.taking_turn(thread), self._catalog.reading() as shelf:
            memory = memory_of(self.graph.get_state(_on_thread(thread)).values)
            return preferences(memory.ledger.in_force, shelf.profile)

    def explain(self, thread_id: str | None = None) -> list[Standing]:
        """Why each product of a thread's last list stands where it does."""
        thread = thread_id or self._own_thread
        with self._threads.taking_turn(thread), self._catalog.reading() as shelf:
            return explain(memory_of(self.graph.get_state(_on_thread(thread)).values), shelf, self._services.searcher)

    def concept_of(self, attribute: str) -> str:
        """What the packs call one of the catalog's attributes: "color", for PrimaryColor."""
        with self._catalog.reading() as shelf:
            facet = shelf.profile.facet(attribute)
            return facet.role or facet.label.lower()

    def welcome(self) -> str:
        with self._catalog.reading() as shelf:
            return f"{stock_in_trade(shelf.profile)} What are you looking for?"

    def close(self) -> None:
        self._services.close()
        self._threads.close()
        self._catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _on_thread(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id}}


@cache
def _served_graph() -> Graph:
    settings = load_settings()
    catalog, models = open_catalog(settings), open_models(None, None, settings)
    return build_graph(
        Services(catalog, SERVER_WINDOW, models, open_searcher(catalog, settings), open_desk(catalog, settings))
    )


async def make_graph() -> Graph:
    """The graph for the LangGraph server, which brings its own checkpointer. `SHELFTALK_STORE` names the store."""
    return await asyncio.to_thread(_served_graph)  # opening a store blocks, which that server forbids on its loop
