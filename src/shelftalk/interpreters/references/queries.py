"""The edits in an agent's query. All of it is read as a search."""

from collections.abc import Iterator

from rapidfuzz.fuzz import ratio

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.errors import RequestError
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.goods_talk import lift
from shelftalk.interpreters.rules.length import MOST_TOKENS, is_too_long
from shelftalk.interpreters.rules.reading import interpret, read_clauses
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.taught import with_synonyms
from shelftalk.products import BRAND, PRICE
from shelftalk.state import commands as c
from shelftalk.state.constraints import Op
from shelftalk.state.memory import Memory, Said
from shelftalk.state.turn import Intent
from shelftalk.text.words import contains, fold, terms
from shelftalk.tools.context import ToolContext

_OTHER_CURRENCY = c.Converse(topic="other_currency")


def query_commands(command: c.Browse, tools: ToolContext) -> tuple[Iterator[c.Command], tuple[Said, ...]]:
    """With its wording. Each command is to be run before the next is taken."""
    context, query = Context(tools.shelf, tools.memory), with_synonyms(command.query, tools.shelf.profile.lessons)
    if is_too_long(query):
        raise RequestError(f"query: it has more than {MOST_TOKENS} words, numbers and signs. Send a shorter one.")
    lifted = lift(query, context)
    asks = [Ask(Intent.SEARCH, tuple(read_clauses(lifted.rest, context)))] if lifted.rest.strip() else []
    reading = interpret(asks, context)

    def commands() -> Iterator[c.Command]:
        if _OTHER_CURRENCY in reading.commands:
            yield _OTHER_CURRENCY
        also = (with_known_brands(c.from_call(call), tools.shelf) for call in command.also)
        for own in (*lifted.edits, *reading.commands, *also):
            if isinstance(own, c.Edit) and not _loosens_the_query(own, tools.memory):
                yield own

    return commands(), reading.said


def _loosens_the_query(command: c.Edit, memory: Memory) -> bool:
    """Of a ceiling in the words and one in the arguments, the lower stands."""
    if not (isinstance(command, c.Require) and command.attribute == PRICE and command.op is Op.AT_MOST):
        return False
    said = (e.constraint for e in memory.ledger.entries if e.turn == memory.turn and e.ended is None)
    return any(own.hard and own.ceiling is not None and own.ceiling <= (command.amount or 0) for own in said)


def with_known_brands(command: c.Command, shelf: Shelf) -> c.Command:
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
