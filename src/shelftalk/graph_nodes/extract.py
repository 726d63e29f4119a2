from shelftalk.tools.policy import as_policy
from shelftalk.graph_nodes.shared import Services, State, Update
from shelftalk.language_model.consulting import understand
from shelftalk.language_model.merging import Message
from shelftalk.understanding.context import Context
from shelftalk.understanding.reading import interpret, with_errands


def extract(state: State, *, services: Services) -> Update:
    """Turn the message into tool calls: by the rules, and by the model where they fall short."""
    work = state["work"]
    if not work.errands.rest:  # the rules accounted for all of it
        return {"work": work.adding(reading=with_errands(None, work.errands))}
    with services.catalog.reading() as shelf:
        context = Context(shelf, work.memory)
        reading = as_policy(interpret(work.asks, context), work.asks, work.errands.rest, shelf, services.searcher.meaning)
        if work.consultation:
            message = Message(work.errands.rest, reading, has_errands=bool(work.errands.commands))
            reading = understand(message, state["messages"][:-1], context, work.consultation)
    return {"work": work.adding(reading=with_errands(reading, work.errands))}
