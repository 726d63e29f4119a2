from shelftalk.graph_nodes.shared import Services, State, Update
from shelftalk.state.turn import DEFAULT_LIMIT
from shelftalk.tools.toolbox import Visit, call


def act(state: State, *, services: Services) -> Update:
    """Run the tool calls in order, on one view of the catalog."""
    work, proposal = state["work"], state["work"].reading.proposal
    # An offer stands for one turn, so that a later "yes" cannot accept it by accident.
    memory = work.memory.model_copy(update={"turn": work.memory.turn + 1, "proposal": proposal, "offered_budget": None})
    with services.catalog.reading() as shelf:
        visit = Visit(memory, shelf, work.request.limit or DEFAULT_LIMIT, [proposal] if proposal else [])
        for command in work.reading.commands:
            call(command, visit)
    work = work.adding(memory=visit.memory, profile=shelf.profile, outcomes=visit.outcomes)
    return {"memory": visit.memory.model_dump(mode="json", exclude_defaults=True), "work": work}
