"""Which calls each command stands for."""

from collections.abc import Iterable, Iterator

from shelftalk.interpreters.references.cart import cart_calls, cart_difference
from shelftalk.interpreters.references.products import hiding, inquiry_calls, refinement, relation_calls
from shelftalk.interpreters.references.queries import query_commands
from shelftalk.interpreters.rules.codes import code_in
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.lookups import Lookup
from shelftalk.products import CATEGORY, FEATURE
from shelftalk.replies.phrases import describe, need_text
from shelftalk.state import commands as c
from shelftalk.state.memory import Memory, Said
from shelftalk.state.questions import WhichProduct
from shelftalk.tools.clarify import HeldBack, Postponed
from shelftalk.tools.context import ToolContext
from shelftalk.tools.orders import Cancellation
from shelftalk.tools.outcomes import Outcome, Proposal, Relayed, Remark, Unread
from shelftalk.tools.picking import Hide
from shelftalk.tools.preferences import Withdrawal
from shelftalk.tools.remarks import Tell
from shelftalk.tools.running import run_traced
from shelftalk.tools.search import SearchCall
from shelftalk.tools.sets import PlanSet


def run_commands(commands: Iterable[c.Command], tools: ToolContext, said: tuple[Said, ...] = ()) -> list[Outcome]:
    """Each is resolved just before it runs, since "it" may mean what the one before added or listed."""
    return [
        outcome
        for command in commands
        for call in resolve(command, tools, said)
        for outcome in run_traced(command.tool, call, tools)
    ]


def resolve(command: c.Command, tools: ToolContext, said: tuple[Said, ...] = ()) -> Iterator[object]:
    """`said` is the wording of the message that the command was read in."""
    memory, context = tools.memory, Context(tools.shelf, tools.memory)
    match command:
        case c.Refine() | c.Search() if _waits_for_a_relation(memory):
            yield Postponed(c.as_call(command))
        case c.Search(query=query, more=False) if (
            _is_of_the_set(memory) and not query and not any(own.is_loose for own in said)
        ):
            yield PlanSet()
        case c.Search(query=query, more=more, within=within) if query is not None:
            words = (Said(text=query[:200], about=(FEATURE,)),) if query.strip() else ()
            yield SearchCall(more, words, is_whole=True, within=within)
        case c.Search(more=more):
            yield SearchCall(more, said)
        case c.Converse(topic="unclear"):
            yield SearchCall(said=said, only_if_near=True)
        case c.Browse(query=query) if (code := code_in(query, tools.shelf)) and code[0] == query.strip():
            yield from inquiry_calls(c.Describe(names=[c.by_code(code[0])]), context)
        case c.Browse():
            commands, wording = query_commands(command, tools)
            for own in commands:
                yield from resolve(own, tools)
            yield SearchCall(command.more, wording)
        case c.ChangeCart():
            yield from cart_calls(command, context)
        case c.AskFirst(change=change):
            yield from _held_back(change, tools)
        case c.Describe():
            yield from inquiry_calls(command, context)
        case c.Relate():
            yield from relation_calls(command, context)
        case Hide():
            yield hiding(command, context)
        case c.Refine():
            yield refinement(command, memory)
        case c.Forget(text=text):
            needs = [own for own in memory.needs if need_text(own, context.profile) == text]
            yield Withdrawal([own for own in memory.ledger.in_force if describe(own, context.profile) == text], needs)
        case c.LookUpOrders(number=number, cancel="yes"):
            yield Cancellation(number)
        case c.Remind(topic=topic):
            yield Tell(Remark(topic))
        case c.Caution(text=text):
            yield Tell(Relayed(text, is_a_caution=True))
        case c.Unmatched(words=unmatched):
            yield Tell(Unread(unmatched=unmatched))
        case Lookup():
            yield Tell(Relayed(command.answer(memory, tools.shelf)))
        case _:
            yield command


def _held_back(change: c.ChangeCart, tools: ToolContext) -> Iterator[HeldBack | Tell]:
    """The change is tried on a copy, so that its offer has none of a model's words."""
    trial = tools.copy()
    run_commands([change], trial)
    calls, changes = cart_difference(tools.memory.basket, trial.memory.basket)
    yield HeldBack(calls, Proposal(cart_changes=changes)) if calls else Tell(Remark("buying"))


def _is_of_the_set(memory: Memory) -> bool:
    """While a set is being planned, a new budget or exclusion asks for a new set."""
    return bool(memory.needs) and all(own.is_exclusion for own in memory.ledger.about(CATEGORY))


def _waits_for_a_relation(memory: Memory) -> bool:
    question = memory.just_asked
    return isinstance(question, WhichProduct) and question.call[0] == c.Relate.tool
