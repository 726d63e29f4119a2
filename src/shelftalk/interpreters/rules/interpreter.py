"""The rules, from a message to its commands. Each step is one module, and docs/architecture.md lists them."""

from dataclasses import replace

from shelftalk.interpreters.rules.asides import as_an_aside
from shelftalk.interpreters.rules.codes import code_in
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.errands import Errands, read_errands
from shelftalk.interpreters.rules.foreign import in_another_language
from shelftalk.interpreters.rules.goods_talk import Lifted, is_a_reaction, lift
from shelftalk.interpreters.rules.length import is_too_long
from shelftalk.interpreters.rules.lookups import lookup_in
from shelftalk.interpreters.rules.policy_talk import with_policy
from shelftalk.interpreters.rules.reading import Reading, interpret, read_clauses
from shelftalk.interpreters.rules.routing import route
from shelftalk.interpreters.rules.set_talk import set_commands
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.search.meaning import Meaning
from shelftalk.state.commands import (
    ChangeCart,
    CheckOut,
    Command,
    Converse,
    Describe,
    Edit,
    LookUpPolicy,
    Remind,
    Search,
    by_code,
)
from shelftalk.text.words import plain
from shelftalk.tools.ingredients import ReportReaction

_ANSWERED = ("person", "other_currency", "preferences")  # beside a request, any other small talk needs no answer


def read_message(message: str, context: Context, meaning: Meaning | None = None) -> Reading:
    text = plain(message)
    if is_a_reaction(text):
        return Reading([ReportReaction()])
    if is_too_long(text):
        return Reading([Remind(topic="too_long")])
    if reading := in_another_language(text, context):
        return reading
    lifted = lift(text, context)
    errands = read_errands(lifted.rest, context)
    if commands := set_commands(lifted.rest, context, may_plan=not errands.commands) or _by_its_code(
        lifted.rest, context
    ):
        return _with_what_was_lifted(Reading(commands), lifted)
    reading = _read_rest(errands.rest, context, meaning) if errands.rest else Reading([])
    reading = _with_what_was_lifted(_with_errands(reading, errands), lifted)
    return reading if reading.commands else Reading([Converse(topic="acknowledged")])


def _read_rest(text: str, context: Context, meaning: Meaning | None) -> Reading:
    clauses = read_clauses(text, context)
    if lookup := lookup_in(clauses, context):
        return Reading([lookup])
    asks = route(clauses, context.memory)
    return with_policy(interpret(asks, context), asks, text, context, meaning)


def _by_its_code(text: str, context: Context) -> list[Command]:
    """The rest of the message may put it in the cart, or be a question on another product, with a model's number."""
    if not (code := code_in(text, context.shelf)):
        return []
    if not context.shelf.with_code(code[0]) and context.memory.discussed and len(text.split()) > 4:
        return []
    errands, which = read_errands(text.replace(code[0], "it"), context).commands, by_code(code[0])
    return _adding(which, errands) if errands else [Describe(names=[which])]


def _adding(which: str, errands: list[Command]) -> list[Command]:
    """The errands, whose first addition is of this product. None of them, if they add nothing."""
    for n, errand in enumerate(errands):
        if isinstance(errand, ChangeCart) and errand.action == "add":
            return [*errands[:n], errand.model_copy(update={"which": which}), *errands[n + 1 :]]
    return []


def _less_small_talk(commands: list[Command]) -> list[Command]:
    return [command for command in commands if not isinstance(command, Converse) or command.topic in _ANSWERED]


def _with_errands(reading: Reading, errands: Errands) -> Reading:
    if not errands.commands:
        return reading
    rest = as_an_aside(_less_small_talk(reading.commands), reading.claims, errands.rest)
    if not ("?" in errands.rest or says(errands.rest, "words.questioning")):  # a remark on a product asks nothing
        rest = [command for command in rest if not isinstance(command, Describe | LookUpPolicy)]
    is_plain = not errands.rest and errands.commands in ([CheckOut()], [ChangeCart(action="show")])
    return replace(reading, commands=[*errands.before, *rest, *errands.after], is_plain=is_plain)


def _with_what_was_lifted(reading: Reading, lifted: Lifted) -> Reading:
    """A new exclusion asks for a new list, unless the message asks for something else."""
    if not (lifted.edits or lifted.others):
        return reading
    rest = _less_small_talk(reading.commands)
    asks_for_more = any(not isinstance(command, Edit) for command in rest) or any(
        isinstance(command, Describe) for command in lifted.others
    )
    searching = [Search()] if lifted.edits and not asks_for_more else []
    return replace(reading, commands=[*lifted.edits, *rest, *searching, *lifted.others], is_plain=False)
