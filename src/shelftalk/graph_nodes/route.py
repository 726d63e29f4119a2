from shelftalk.graph_nodes.shared import State, Update
from shelftalk.understanding import routing


def route(state: State) -> Update:
    """Name what each part of the message asks for."""
    work = state["work"]
    return {"work": work.adding(asks=routing.route(work.clauses, work.memory))}
