from dataclasses import replace

from shelftalk.graph_nodes.shared import Services, State, Update
from shelftalk.understanding.context import Context
from shelftalk.understanding.reading import interpret


def extract(state: State, *, services: Services) -> Update:
    """Turn the message into tool calls."""
    work = state["work"]
    with services.catalog.reading() as shelf:
        return {"work": replace(work, reading=interpret(list(work.asks), Context(shelf, work.memory)))}
