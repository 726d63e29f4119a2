from shelftalk.graph_nodes.state import Services, State, Update, Work
from shelftalk.interpreters.model.consulting import understand
from shelftalk.interpreters.model.merging import Message
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.policy_talk import as_policy
from shelftalk.interpreters.rules.reading import Reading, interpret, with_errands
from shelftalk.tools.lookups import lookup_in


def extract(state: State, *, services: Services) -> Update:
    """Turn the message into tool calls: by the rules, and by the model where they fall short."""
    work, errands = state["work"], state["work"].errands
    with services.catalog.reading() as shelf:
        context = Context(shelf, work.memory)
        reading = _by_the_rules(work, context, services) if errands.rest else Reading([], [], [])
        if work.consultation:
            message = Message(errands.rest or work.request.message, reading, has_errands=bool(errands.commands))
            reading = understand(message, state["messages"][:-1], context, work.consultation)
    return {"work": work.adding(reading=with_errands(reading, errands))}


def _by_the_rules(work: Work, context: Context, services: Services) -> Reading:
    if lookup := lookup_in(work.clauses, context):
        return Reading([lookup.intent], [lookup], [])
    return as_policy(interpret(work.asks, context), work.asks, work.errands.rest, context, services.searcher.meaning)
