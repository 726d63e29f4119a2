"""The graph's state, and the services that its nodes are built with."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from time import perf_counter
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.graph import add_messages
from pydantic import BaseModel, GetPydanticSchema
from typing_extensions import TypedDict  # pydantic describes only this one, before Python 3.12

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.profile import Profile
from shelftalk.graph_nodes.sealed import SealedChannel
from shelftalk.handoff.desk import Desk
from shelftalk.interpreters.model.consulting import Consultation
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.errands import Errands
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.providers import Models
from shelftalk.providers.token_budget import TokenBudget
from shelftalk.search.routes import Searcher
from shelftalk.state.commands import Command
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Outcome
from shelftalk.state.turn import Cart, Request, ShopperProfile, Turn

Update = dict[str, Any]


class Input(TypedDict):
    """All that a client may send. It cannot write the memory."""

    messages: Annotated[list[AnyMessage], add_messages]
    limit: NotRequired[Annotated[int | None, UntrackedValue]]
    profile: NotRequired[Annotated[ShopperProfile | None, UntrackedValue]]
    summary_id: NotRequired[Annotated[str | None, UntrackedValue]]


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

    def __init__(self, request: Request, memory: Memory, consultation: Consultation | None) -> None:
        self.started = perf_counter()
        self.request, self.memory = request, memory
        self.consultation = consultation  # None with no model

    errands: Errands
    clauses: list[Clause]
    asks: list[Ask]
    reading: Reading
    edition: Edition
    outcomes: list[Outcome]
    cart: Cart

    @property
    def profile(self) -> Profile:
        return self.edition.profile

    def adding(self, **parts: Any) -> "Work":
        further = copy(self)
        vars(further).update(parts)
        return further


class State(Input, Output):
    memory: Annotated[dict[str, Any], SealedChannel(MemoryJson)]
    work: Annotated[Work, UntrackedValue]


@dataclass(frozen=True)
class Services:
    catalog: Catalog
    window: int  # how many messages a thread keeps, so that checkpoints grow no faster than the turns
    models: Models | None = None
    searcher: Searcher = field(default_factory=Searcher)
    desk: Desk | None = None
    token_budget: TokenBudget | None = None
    allowed_models: Mapping[str, Models | None] = field(default_factory=dict)  # those that a run may choose

    def close(self) -> None:
        self.searcher.close()
        if self.desk:
            self.desk.close()
        if self.token_budget:
            self.token_budget.book.close()


@dataclass(frozen=True)
class Performing:
    """Commands to run in place of reading the message. It is an object, so no client of a server can send one."""

    commands: tuple[Command, ...]


def memory_of(state: Mapping[str, Any]) -> Memory:
    """Checkpoints hold the memory as plain JSON, which any checkpointer restores and no renamed class can break."""
    return Memory.model_validate(state.get("memory") or {})


def thread_of(config: RunnableConfig) -> str:
    return str(config.get("configurable", {}).get("thread_id", ""))
