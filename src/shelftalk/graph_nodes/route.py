from shelftalk.graph_nodes.state import State, Update
from shelftalk.interpreters.rules import routing


def route(state: State) -> Update:
    """Name what each part of the message asks for."""
    work = state["work"]
    return {"work": work.adding(asks=routing.route(work.clauses, work.memory))}
