"""The rules, from a message to its commands."""

from dataclasses import replace

from shelftalk.interpreters.rules.codes import code_in
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.errands import read_errands
from shelftalk.interpreters.rules.goods_talk import Lifted, is_a_reaction, lift
from shelftalk.interpreters.rules.in_view import on_the_product, with_the_listing
from shelftalk.interpreters.rules.lookups import lookup_in
from shelftalk.interpreters.rules.policy_talk import as_policy
from shelftalk.interpreters.rules.reading import Reading, interpret, read_clauses, with_errands
from shelftalk.interpreters.rules.routing import route
from shelftalk.interpreters.rules.set_talk import set_commands
from shelftalk.search.meaning import Meaning
from shelftalk.state.commands import ChangeCart, Command, Converse, Describe, Edit, Search, by_code
from shelftalk.text.words import plain
from shelftalk.tools.ingredients import ReportReaction


def read_message(message: str, context: Context, meaning: Meaning | None = None) -> Reading:
    text = plain(message)
    if is_a_reaction(text):
        return Reading.of([ReportReaction()])
    lifted = lift(text, context)
    rest = lifted.rest if lifted.edits or lifted.others or lifted.rest != text.strip(" ,") else message
    if commands := set_commands(rest, context) or _by_its_code(rest, context):
        return _with_what_was_lifted(Reading.of(commands), lifted)
    errands = read_errands(rest, context)
    reading = _read_rest(errands.rest, context, meaning) if errands.rest else Reading([], [], [])
    reading = _with_what_was_lifted(with_errands(reading, errands), lifted)
    return reading if reading.commands else Reading.of([Converse(topic="acknowledged")])


def _read_rest(text: str, context: Context, meaning: Meaning | None) -> Reading:
    clauses = read_clauses(text, context)
    if lookup := lookup_in(clauses, context):
        return Reading([lookup.intent], [lookup], [])
    asks = on_the_product(route(clauses, context.memory), clauses, context)
    reading = interpret(asks, context)
    return with_the_listing(reading, as_policy(reading, asks, text, context, meaning), text, context)


def _by_its_code(text: str, context: Context) -> list[Command]:
    """The rest of the message may put it in the cart, or be a question on another product, with a model's number."""
    if not (code := code_in(text, context.shelf)):
        return []
    is_known, which = bool(context.shelf.with_code(code[0])), by_code(code[0])
    others = text.replace(code[0], "it")
    if not is_known and context.memory.discussed and len(text.split()) > 4:
        return []
    errands = read_errands(others, context).commands
    if adding := [own for own in errands if isinstance(own, ChangeCart) and own.action == "add"]:
        return [own.model_copy(update={"which": which}) if own is adding[0] else own for own in errands]
    return [] if errands else [Describe(names=[which])]


def _with_what_was_lifted(reading: Reading, lifted: Lifted) -> Reading:
    """A new exclusion asks for a new list, unless the message asks for something else."""
    if not (lifted.edits or lifted.others):
        return reading
    own = [
        one for one in reading.commands if not isinstance(one, Converse) or one.topic in ("person", "other_currency")
    ]
    is_bare = all(isinstance(one, Edit) for one in own) and not any(isinstance(one, Describe) for one in lifted.others)
    commands = [*lifted.edits, *own, *[Search()] * (is_bare and bool(lifted.edits)), *lifted.others]
    acting = [one for one in commands if not isinstance(one, Edit)]
    return replace(
        reading, commands=commands, intents=Reading.of(acting[:-1] if acting[1:] and lifted.others else acting).intents
    )
