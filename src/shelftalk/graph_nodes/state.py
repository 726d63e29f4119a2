"""The graph's state, and the services that its nodes are built with."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from time import perf_counter
from typing import Annotated, Any, NotRequired, cast

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import EphemeralValue, UntrackedValue
from langgraph.graph import add_messages
from pydantic import BaseModel, GetPydanticSchema
from typing_extensions import TypedDict  # pydantic describes only this one, before Python 3.12

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.catalog_db.turn_log import TurnLog
from shelftalk.graph_nodes.sealed import SealedChannel
from shelftalk.handoff.desk import Desk
from shelftalk.interpreters.model.guard import Guard, Verdict
from shelftalk.interpreters.model.hints import Hints
from shelftalk.interpreters.model.loop import ModelLoop
from shelftalk.interpreters.model.results import MOST_GLANCED_AT
from shelftalk.interpreters.model.showing import candidates_for
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.providers import Models
from shelftalk.providers.token_budget import TokenBudget
from shelftalk.search.routes import Searcher
from shelftalk.state.commands import Command
from shelftalk.state.memory import Memory
from shelftalk.state.questions import OrderSummary
from shelftalk.state.turn import DEFAULT_LIMIT, Cart, Intent, Request, ShopperProfile, Turn
from shelftalk.tools.cart_prices import cart_of
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Outcome
from shelftalk.tools.running import open_turn

Update = dict[str, Any]


class Input(TypedDict):
    """All that a client may send. It cannot write the memory."""

    messages: Annotated[list[AnyMessage], add_messages]
    limit: NotRequired[Annotated[int | None, UntrackedValue]]
    profile: NotRequired[Annotated[ShopperProfile | None, UntrackedValue]]
    summary_id: NotRequired[Annotated[str | None, EphemeralValue]]  # checkpointed, until `rewrite` has read it


@dataclass
class RunContext:
    """What a client may choose for one run."""

    model: str | None = None  # none, or one that SHELFTALK_ALLOWED_MODELS lists


def _json_of(model: type[BaseModel]) -> GetPydanticSchema:
    """For a dictionary that is this model's JSON, so that the server's schemas are typed."""
    return GetPydanticSchema(lambda _, handler: handler(model))


MemoryJson = Annotated[dict[str, Any], _json_of(Memory)]
TurnJson = Annotated[dict[str, Any], _json_of(Turn)]


class Output(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]
    turn: Annotated[TurnJson, UntrackedValue]


class Work:
    """One turn's progress. It is never checkpointed.

    It is no dataclass, because the LangGraph server would then spell it out in its debug streams, down to the
    provider's client.
    """

    def __init__(self, request: Request, before: Memory) -> None:
        self.started = perf_counter()
        self.request, self.before = request, before
        self.memory = before.replacing(turn=before.turn + 1, shopper=request.profile or before.shopper)
        self.limit = request.limit or DEFAULT_LIMIT
        self.outcomes: list[Outcome] = []
        self.intents: list[Intent] = []

    loop: ModelLoop | None = None  # None when no model has a part in the turn
    has_a_model: bool = False  # even if a tap leaves it out of this turn
    reading: Reading | None = None  # the rules', or the commands that were given
    is_read: bool = False  # `reading` is what runs, and no model leads
    is_pressed: bool = False  # a button or an agent gave the commands, and the message only stands for them
    may_order: bool = True  # not if the message is being read again, or came with a rejection or a card number
    page_language: str = ""
    notes: tuple[Outcome, ...] = ()  # said whatever else the turn does
    tools: tuple[str, ...] = ()  # those that have run
    is_open: bool = False  # the tools have run at least once
    hints: Hints
    guard: Guard
    verdict: Verdict
    edition: Edition
    cart: Cart

    @property
    def profile(self) -> Profile:
        return self.edition.profile

    @property
    def model_loop(self) -> ModelLoop:
        return cast(ModelLoop, self.loop)

    def adding(self, **parts: Any) -> "Work":
        further = copy(self)
        vars(further).update(parts)
        return further

    def restarted(self) -> "Work":
        """With nothing left of what the tools did."""
        return self.adding(memory=Work(self.request, self.before).memory, outcomes=[], intents=[], is_open=False)

    def given(self, reading: Reading) -> "Work":
        """Commands that need no interpreter, and get no model."""
        return self.adding(reading=reading, is_read=True, loop=None)

    def after(self, tools: ToolContext, intents: list[Intent]) -> "Work":
        return self.adding(
            is_open=True,
            tools=(*self.tools, *tools.called),
            memory=tools.memory,
            outcomes=tools.outcomes,
            intents=list(dict.fromkeys((*self.intents, *intents))),
            edition=tools.shelf.edition,
            cart=cart_of(tools.memory.basket, tools.shelf),
        )


class State(Input, Output):
    memory: Annotated[dict[str, Any], SealedChannel(MemoryJson)]
    work: Annotated[Work, UntrackedValue]
    may_order: NotRequired[Annotated[bool, EphemeralValue(bool, guard=False)]]  # for `rewrite` to put in the work


@dataclass(frozen=True)
class Services:
    catalog: Catalog
    window: int  # how many messages a thread keeps, so that checkpoints grow no faster than the turns
    models: Models | None = None
    searcher: Searcher = field(default_factory=Searcher)
    desk: Desk | None = None
    token_budget: TokenBudget | None = None
    allowed_models: Mapping[str, Models | None] = field(default_factory=dict)  # those that a run may choose
    turn_log: TurnLog | None = None  # None records nothing
    way: str = "python"  # in, for a turn that no server has marked
    writes_markdown: bool = False  # in the thread's messages, and never in a Turn

    def close(self) -> None:
        self.searcher.close()
        if self.desk:
            self.desk.close()


@dataclass(frozen=True)
class Performing:
    """Commands to run in place of reading the message. It is an object, so no client of a server can send one."""

    commands: tuple[Command, ...]
    language: str = ""  # of the page that the button is on


def memory_of(state: Mapping[str, Any]) -> Memory:
    """Checkpoints hold the memory as plain JSON, which any checkpointer restores and no renamed class can break."""
    return Memory.model_validate(state.get("memory") or {})


def thread_of(config: RunnableConfig) -> str:
    return str(config.get("configurable", {}).get("thread_id", ""))


def tool_context(work: Work, shelf: Shelf, services: Services, config: RunnableConfig) -> ToolContext:
    limit, asked = work.limit if work.is_read else candidates_for(work.limit), work.before.question
    tools = ToolContext(
        work.memory, shelf, limit, services.searcher, services.desk, thread_of(config), [*work.outcomes]
    )
    tools.further = 0 if work.is_read else MOST_GLANCED_AT
    tools.agreed = asked if isinstance(asked, OrderSummary) and work.may_order else None
    if not work.is_open:
        tools.outcomes += work.notes
        open_turn(tools)
    return tools
