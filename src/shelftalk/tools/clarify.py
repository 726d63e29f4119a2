"""Asking before acting. The command waits in the open question."""

from dataclasses import dataclass

from shelftalk.catalog_db.shelf import Item
from shelftalk.state.commands import AskAbout
from shelftalk.state.questions import Call, Offer, Unsettled, WhichProduct
from shelftalk.state.turn import Unsure
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Notice, Place, Proposal, Step, Unread, WhichOne

MOST_CHOICES = MOST_DOUBTS = 10


@dataclass(frozen=True)
class Ambiguity:
    """A command that could mean any of these products. The answer goes into its argument `slot`."""

    waiting: Call
    candidates: list[Item]
    slot: str = "which"
    where: Place = "store"


@dataclass(frozen=True)
class Postponed:
    """A command that must follow the one that waits: "like that one but lighter"."""

    call: Call


@dataclass(frozen=True)
class HeldBack:
    """A model's commands that the guard would not pass, and what they would do."""

    calls: tuple[Call, ...]
    proposal: Proposal


def ask_which(call: Ambiguity, context: ToolContext) -> Step:
    memory = context.memory
    items = [item for item in call.candidates if item.in_stock or call.where != "store"][:MOST_CHOICES]
    if call.candidates and not items:
        return memory, [Notice("sold_out", call.candidates[0].name)]
    if not items:
        return memory, [WhichOne([], [])]
    ids = tuple(item.ids for item in items)
    is_listed = set(ids) <= set(memory.listing.variant_ids)
    places = [memory.place_of(item.product.id) if is_listed else n for n, item in enumerate(items, 1)]
    return memory.asking(WhichProduct(call=call.waiting, candidates=ids, slot=call.slot)), [WhichOne(items, places)]


def postpone(call: Postponed, context: ToolContext) -> Step:
    question = context.memory.just_asked
    if not isinstance(question, WhichProduct):
        return context.memory, []
    return context.memory.asking(question.model_copy(update={"then": (*question.then, call.call)})), []


def ask_first(call: HeldBack, context: ToolContext) -> Step:
    return context.memory.asking(Offer(calls=call.calls)), [call.proposal]


def ask_about(call: AskAbout, context: ToolContext) -> Step:
    doubts = tuple(call.doubts[:MOST_DOUBTS])
    unsure = [Unsure(text=own.text, options=[*own.choices]) for own in doubts]
    return context.memory.asking(Unsettled(doubts=doubts)), [Unread(unsure, language=call.language)]
