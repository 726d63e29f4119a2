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
    match command:
        case c.Refine() | c.Search() if _waits_for_a_relation(tools.memory):
            yield Postponed(c.as_call(command))
        case c.Search():
            yield _search(command, tools.memory, said)
        case c.Converse(topic="unclear"):
            yield SearchCall(said=said, only_if_near=True)
        case c.Browse():
            yield from _browsing(command, tools)
        case c.AskFirst(change=change):
            yield from _held_back(change, tools)
        case c.Remind() | c.Caution() | c.Unmatched() | Lookup():
            yield Tell(_told(command, tools))
        case _:
            yield from _with_its_references(command, Context(tools.shelf, tools.memory))


def _search(command: c.Search, memory: Memory, said: tuple[Said, ...]) -> PlanSet | SearchCall:
    query, is_loose = command.query, any(phrase.is_loose for phrase in said)
    if _is_of_the_set(memory) and not (command.more or query or is_loose):
        return PlanSet()
    if query is None:
        return SearchCall(command.more, said)
    words = (Said(text=query[:200], about=(FEATURE,)),) if query.strip() else ()
    return SearchCall(command.more, words, is_whole=True, within=command.within)


def _browsing(command: c.Browse, tools: ToolContext) -> Iterator[object]:
    if (code := code_in(command.query, tools.shelf)) and code[0] == command.query.strip():
        yield from resolve(c.Describe(names=[c.by_code(code[0])]), tools)
        return
    edits, wording = query_commands(command, tools)
    for edit in edits:
        yield from resolve(edit, tools)
    yield SearchCall(command.more, wording)


def _told(command: c.Remind | c.Caution | c.Unmatched | Lookup, tools: ToolContext) -> Outcome:
    match command:
        case c.Remind(topic=topic):
            return Remark(topic)
        case c.Caution(text=text):
            return Relayed(text, is_a_caution=True)
        case c.Unmatched(words=words):
            return Unread(unmatched=words)
        case Lookup():
            return Relayed(command.answer(tools.memory, tools.shelf))


def _with_its_references(command: c.Command, context: Context) -> Iterator[object]:
    """A command that refers to nothing is its own call."""
    memory = context.memory
    match command:
        case c.ChangeCart():
            yield from cart_calls(command, context)
        case c.Describe():
            yield from inquiry_calls(command, context)
        case c.Relate():
            yield from relation_calls(command, context)
        case Hide():
            yield hiding(command, context)
        case c.Refine():
            yield refinement(command, memory)
        case c.Forget(text=text):
            needs = [need for need in memory.needs if need_text(need, context.profile) == text]
            yield Withdrawal([one for one in memory.ledger.in_force if describe(one, context.profile) == text], needs)
        case c.LookUpOrders(number=number, cancel="yes"):
            yield Cancellation(number)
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
