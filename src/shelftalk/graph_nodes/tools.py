from langchain_core.runnables import RunnableConfig

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.graph_nodes.state import Services, State, Update, thread_of
from shelftalk.state.commands import PlaceOrder
from shelftalk.state.outcomes import Outcome
from shelftalk.state.turn import DEFAULT_LIMIT
from shelftalk.tools.toolbox import Visit
from shelftalk.tools.visiting import visit_store


def act(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Run the tool calls in order."""
    work, reading = state["work"], state["work"].reading
    # An offer stands for one turn, so that a later "yes" cannot accept it by accident.
    fresh = {"turn": work.memory.turn + 1, "proposal": reading.proposal, "offered_budget": None}
    memory = work.memory.model_copy(update=fresh | {"shopper": work.request.profile or work.memory.shopper})

    def begin(shelf: Shelf) -> Visit:
        limit, outcomes = work.request.limit or DEFAULT_LIMIT, list[Outcome](filter(None, [reading.proposal]))
        return Visit(memory, shelf, limit, outcomes, reading.said, services.searcher, services.desk, thread_of(config))

    # A typed yes is to the summary that the shopper can see, if their client says which that is.
    yes = PlaceOrder(summary_id=work.request.summary_id or "")
    visit, cart = visit_store(
        services.catalog, [yes if own == PlaceOrder() else own for own in reading.commands], begin
    )
    return {"work": work.adding(memory=visit.memory, edition=visit.shelf.edition, outcomes=visit.outcomes, cart=cart)}
