from shelftalk.graph_nodes.state import Services, State, Update
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.interpreter import read_message


def extract(state: State, *, services: Services) -> Update:
    """Turn the message into commands, by the rules. For a model's hints, they have read it already."""
    work = state["work"].restarted() if state["work"].is_open else state["work"]
    if not (reading := work.reading):
        with services.catalog.reading() as shelf:
            reading = read_message(work.request.message, Context(shelf, work.before), services.searcher.meaning)
    return {"work": work.adding(reading=reading, is_read=True)}
