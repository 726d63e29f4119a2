from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig

from shelftalk.errors import RequestError
from shelftalk.graph_nodes.shared import Services, State, Update, Work, memory_of
from shelftalk.language_model.consulting import Consultation
from shelftalk.llm import Allowance
from shelftalk.state.turn import read_request
from shelftalk.understanding.context import Context
from shelftalk.understanding.reading import read_clauses


def rewrite(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Normalise the newest message and tag it with the catalog's vocabulary."""
    newest = state["messages"][-1] if state["messages"] else None
    if not isinstance(newest, HumanMessage):
        raise RequestError("The last of `messages` must be the shopper's.")
    request = read_request({"message": str(newest.text), "limit": state.get("limit"), "profile": state.get("profile")})
    own = config.get("configurable", {}).get("services")  # an object, so no client of a server can send one
    models = (own if isinstance(own, Services) else services).models
    consultation = Consultation(models, Allowance(models.settings.deadline_s)) if models else None
    work = Work(request, memory_of(state), consultation)
    with services.catalog.reading() as shelf:
        return {"work": work.adding(clauses=read_clauses(request.message, Context(shelf, work.memory)))}
