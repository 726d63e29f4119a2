from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import get_runtime

from shelftalk.errors import RequestError
from shelftalk.graph_nodes.sealed import Sealed
from shelftalk.graph_nodes.state import Performing, RunContext, Services, State, Update, Work, memory_of
from shelftalk.interpreters.model.guard import Guard
from shelftalk.interpreters.model.hints import hints_from
from shelftalk.interpreters.model.loop import ModelLoop
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.interpreter import read_message
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.taps import opens_with_a_yes
from shelftalk.interpreters.tracking import shop_errand_in
from shelftalk.providers import TurnBudget
from shelftalk.state.commands import Remind
from shelftalk.state.turn import read_request
from shelftalk.text.card_numbers import without_card_numbers
from shelftalk.text.emails import without_emails


def rewrite(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Check the newest message and take out card numbers. For a model, attach what the rules read as hints."""
    newest = state["messages"][-1] if state["messages"] else None
    if not isinstance(newest, HumanMessage):
        raise RequestError("The last of `messages` must be the shopper's.")
    options = {name: state.get(name) for name in ("limit", "profile", "summary_id")}
    request = read_request({"message": str(newest.text), **options})
    if not isinstance(state.get("memory", Sealed()), Sealed):
        raise RequestError("Send only `messages`. The preferences and the cart are the assistant's to keep.")
    work = Work(request.model_copy(update={"message": without_card_numbers(request.message)}), memory_of(state))
    if isinstance(given := config.get("configurable", {}).get("performing"), Performing):
        return {"work": work.given(Reading.of(given.commands))}
    if (message := work.request.message) != request.message:
        reminded = work.given(Reading.of([Remind(topic="no_cards")]))
        return {"work": reminded, "messages": [HumanMessage(without_emails(message), id=newest.id)]}
    errand = shop_errand_in(message, work.before)
    if (errand or "@" in message) and services.desk and services.desk.connected:
        work = work.adding(request=work.request.model_copy(update={"message": without_emails(message)}))
        work = work.given(Reading.of([errand])) if errand else _with_hints(work, config, services)
        return {"work": work, "messages": [HumanMessage(work.request.message, id=newest.id)]}
    return {"work": _with_hints(work, config, services)}


def _with_hints(work: Work, config: RunnableConfig, services: Services) -> Work:
    if not (loop := _model_loop(config, services)):
        return work
    message = work.request.message
    with services.catalog.reading() as shelf:
        reading = read_message(message, context := Context(shelf, work.before), services.searcher.meaning)
        hints = hints_from(reading, context)
    guard = Guard(message, hints, work.before, opens_with_a_yes(message, work.before))
    return work.adding(loop=loop, has_a_model=True, reading=reading, hints=hints, guard=guard)


def _model_loop(config: RunnableConfig, services: Services) -> ModelLoop | None:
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
    return ModelLoop(models, TurnBudget(models.settings.deadline_s, refusal=refusal))
