"""Which function each edit to the preferences calls, and the edits in an agent's query."""

from rapidfuzz.fuzz import ratio

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import interpret, read_clauses
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.products import BRAND, PRICE
from shelftalk.state import commands as c
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.ledger import Retract, Settle
from shelftalk.state.memory import Memory, Said
from shelftalk.state.outcomes import Outcome, Remark
from shelftalk.state.turn import Intent
from shelftalk.text.words import contains, fold, terms
from shelftalk.tools import preferences
from shelftalk.tools.preferences import Step, edit


def edited(command: c.Edit, memory: Memory, shelf: Shelf) -> Step:
    match command:
        case c.Require() | c.Wish():
            return preferences.want(memory, shelf, command.constraint(hard=isinstance(command, c.Require)))
        case c.Avoid(attribute=attribute, values=values):
            for value in values:
                excluded = Constraint(attribute=attribute, op=Op.IS_NOT, values=(value,))
                memory, _ = preferences.want(memory, shelf, excluded)
            return memory, []
        case c.TakeBack(attribute=attribute, values=values, only=only):
            return edit(memory, Retract(shelf.profile.facet(attribute).name, tuple(values), only or "")), []
        case c.NoPreference(attribute=attribute):
            return edit(memory, Settle(shelf.profile.facet(attribute).name)), []
        case c.Refine():
            return preferences.refine(memory, shelf, command)
        case c.Relate():
            return preferences.relate(memory, shelf, command)
        case c.Forget(text=text):
            return preferences.forget(memory, shelf, text)
        case c.Undo():
            return preferences.undo(memory)
        case c.StartOver():
            return preferences.start_over(memory)
    raise NotImplementedError(command.tool)


def wanting(command: c.Browse, memory: Memory, shelf: Shelf) -> tuple[Memory, tuple[Said, ...], list[Outcome]]:
    """The memory with a query's edits made, and its wording. All of it is read as a search."""
    context, outcomes = Context(shelf, memory), list[Outcome]()
    asks = [Ask(Intent.SEARCH, tuple(read_clauses(command.query, context)))] if command.query.strip() else []
    reading = interpret(asks, context)
    outcomes += [Remark("other_currency")] * (c.Converse(topic="other_currency") in reading.commands)
    for own in (*reading.commands, *(_with_known_brands(c.from_call(call), shelf) for call in command.also)):
        if isinstance(own, c.Edit) and not _loosens_the_query(own, memory):
            memory, more = edited(own, memory, shelf)
            outcomes += more
    return memory, reading.said, outcomes


def _loosens_the_query(command: c.Edit, memory: Memory) -> bool:
    """Of a ceiling in the words and one in the arguments, the lower stands."""
    if not (isinstance(command, c.Require) and command.attribute == PRICE and command.op is Op.AT_MOST):
        return False
    said = (e.constraint for e in memory.ledger.entries if e.turn == memory.turn and e.ended is None)
    return any(own.hard and own.ceiling is not None and own.ceiling <= (command.amount or 0) for own in said)


def _with_known_brands(command: c.Command, shelf: Shelf) -> c.Command:
    """An agent's "Burton Snowboards", or "Burtn", must not let Burton through."""
    if not (isinstance(command, c.Avoid) and command.attribute == BRAND):
        return command
    facet = shelf.profile.facet(BRAND)

    def meant(name: str) -> list[str]:
        near = (
            own.text
            for own in facet.values
            if contains(terms(name), terms(own.text)) or ratio(fold(name), fold(own.text)) > 80
        )
        return [name] if facet.matching(name) else list(near) or [name]

    return command.model_copy(update={"values": [own for name in command.values for own in meant(name)]})
