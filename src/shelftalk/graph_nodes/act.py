from dataclasses import replace

from shelftalk.graph_nodes.shared import Services, State, Update
from shelftalk.state.turn import DEFAULT_LIMIT
from shelftalk.tools.toolbox import Visit, call


def act(state: State, *, services: Services) -> Update:
    """Run the tool calls in order, on one view of the catalog."""
    work, memory = state["work"], state["work"].memory
    with services.catalog.reading() as shelf:
        visit = Visit(memory.model_copy(update={"turn": memory.turn + 1}), shelf, work.request.limit or DEFAULT_LIMIT)
        for command in work.reading.commands:
            call(command, visit)
    work = replace(work, memory=visit.memory, profile=shelf.profile, outcomes=tuple(visit.outcomes))
    return {"memory": visit.memory.model_dump(mode="json", exclude_defaults=True), "work": work}
