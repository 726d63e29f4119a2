from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import get_runtime

from shelftalk.errors import RequestError
from shelftalk.graph_nodes.sealed import Sealed
from shelftalk.graph_nodes.state import Performing, RunContext, Services, State, Update, Work, memory_of
from shelftalk.interpreters.model.consulting import Consultation
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.errands import Errands, read_errands
from shelftalk.interpreters.rules.reading import read_clauses
from shelftalk.providers import TurnBudget
from shelftalk.state.commands import Remind
from shelftalk.state.turn import read_request
from shelftalk.text.card_numbers import without_card_numbers


def rewrite(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Normalise the newest message and tag it with the catalog's vocabulary."""
    newest = state["messages"][-1] if state["messages"] else None
    if not isinstance(newest, HumanMessage):
        raise RequestError("The last of `messages` must be the shopper's.")
    options = {name: state.get(name) for name in ("limit", "profile", "summary_id")}
    request = read_request({"message": str(newest.text), **options})
    if not isinstance(state.get("memory", Sealed()), Sealed):
        raise RequestError("Send only `messages`. The preferences and the cart are the assistant's to keep.")
    if isinstance(given := config.get("configurable", {}).get("performing"), Performing):
        return {"work": Work(request, memory_of(state), None).adding(errands=Errands([*given.commands]), clauses=[])}
    message = without_card_numbers(request.message)
    work = Work(request.model_copy(update={"message": message}), memory_of(state), _consultation(config, services))
    with services.catalog.reading() as shelf:
        context = Context(shelf, work.memory)
        if message != request.message:
            work = work.adding(errands=Errands([Remind(topic="no_cards")]), clauses=[])
            return {"work": work, "messages": [HumanMessage(message, id=newest.id)]}
        errands = read_errands(message, context)
        return {
            "work": work.adding(errands=errands, clauses=read_clauses(errands.rest, context) if errands.rest else [])
        }


def _consultation(config: RunnableConfig, services: Services) -> Consultation | None:
    configurable, context = config.get("configurable", {}), get_runtime(RunContext).context
    own = configurable.get("services")  # an object, so no client of a server can send one
    models = (own if isinstance(own, Services) else services).models
    if name := getattr(context, "model", None) or configurable.get("model"):
        if not isinstance(name, str) or name not in services.allowed_models:
            raise RequestError(f"That model is not allowed here. Choose from: {', '.join(services.allowed_models)}.")
        models = services.allowed_models[name]
    if not models:
        return None
    refusal = services.token_budget.refusal if services.token_budget else ""
    return Consultation(models, TurnBudget(models.settings.deadline_s, refusal=refusal))
