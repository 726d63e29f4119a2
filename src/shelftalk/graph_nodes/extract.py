from shelftalk.graph_nodes.shared import Services, State, Update
from shelftalk.language_model.consulting import understand
from shelftalk.language_model.merging import Message
from shelftalk.understanding.answers import which_answered
from shelftalk.understanding.context import Context
from shelftalk.understanding.reading import Reading, intents_of, interpret


def extract(state: State, *, services: Services) -> Update:
    """Turn the message into tool calls: by the rules, and by the model where they fall short."""
    work = state["work"]
    with services.catalog.reading() as shelf:
        context = Context(shelf, work.memory)
        answered = which_answered(work.request.message, context)
        reading = Reading(intents_of(answered), answered, []) if answered else interpret(work.asks, context)
        if work.consultation and not answered:
            message = Message(work.request.message, reading)
            reading = understand(message, state["messages"][:-1], context, work.consultation)
    return {"work": work.adding(reading=reading)}
