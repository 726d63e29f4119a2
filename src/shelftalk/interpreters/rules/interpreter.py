"""The rules, from a message to its commands."""

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.errands import read_errands
from shelftalk.interpreters.rules.lookups import lookup_in
from shelftalk.interpreters.rules.policy_talk import as_policy
from shelftalk.interpreters.rules.reading import Reading, interpret, read_clauses, with_errands
from shelftalk.interpreters.rules.routing import route
from shelftalk.search.meaning import Meaning


def read_message(message: str, context: Context, meaning: Meaning | None = None) -> Reading:
    errands = read_errands(message, context)
    return with_errands(_read_rest(errands.rest, context, meaning) if errands.rest else Reading([], [], []), errands)


def _read_rest(text: str, context: Context, meaning: Meaning | None) -> Reading:
    clauses = read_clauses(text, context)
    if lookup := lookup_in(clauses, context):
        return Reading([lookup.intent], [lookup], [])
    asks = route(clauses, context.memory)
    return as_policy(interpret(asks, context), asks, text, context, meaning)
