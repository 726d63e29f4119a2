from shelftalk.graph_nodes.shared import Services, State, Update
from shelftalk.state.outcomes import Outcome
from shelftalk.state.turn import DEFAULT_LIMIT
from shelftalk.tools.toolbox import Visit, call


def act(state: State, *, services: Services) -> Update:
    """Run the tool calls in order, on one view of the catalog."""
    work, proposal = state["work"], state["work"].reading.proposal
    # An offer stands for one turn, so that a later "yes" cannot accept it by accident.
    memory = work.memory.model_copy(update={"turn": work.memory.turn + 1, "proposal": proposal, "offered_budget": None})
    if work.request.profile:
        memory = memory.model_copy(update={"shopper": work.request.profile})
    with services.catalog.reading() as shelf:
        limit, outcomes = work.request.limit or DEFAULT_LIMIT, list[Outcome](filter(None, [proposal]))
        visit = Visit(memory, shelf, limit, outcomes, work.reading.said, services.searcher)
        for command in work.reading.commands:
            call(command, visit)
    if visit.memory.choosing is memory.choosing:  # "which one?" also stands for one turn
        visit.memory = visit.memory.model_copy(update={"choosing": None})
    work = work.adding(memory=visit.memory, edition=shelf.edition, outcomes=visit.outcomes)
    return {"memory": visit.memory.model_dump(mode="json", exclude_defaults=True), "work": work}
