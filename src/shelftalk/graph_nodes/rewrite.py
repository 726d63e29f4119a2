from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import get_runtime

from shelftalk.errors import RequestError
from shelftalk.graph_nodes.sealed import Sealed
from shelftalk.graph_nodes.state import Performing, RunContext, Services, State, Update, Work, memory_of
from shelftalk.interpreters.messages import message_in
from shelftalk.interpreters.model.guard import Guard
from shelftalk.interpreters.model.hints import hints_for
from shelftalk.interpreters.model.loop import ModelLoop
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.interpreter import read_message
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.taps import opens_with_a_yes, tapped_commands
from shelftalk.interpreters.taught import taught_answer, with_synonyms
from shelftalk.interpreters.tracking import shop_errand_in
from shelftalk.providers import TurnBudget
from shelftalk.state.commands import Command, Remind
from shelftalk.state.memory import Memory
from shelftalk.state.turn import LONGEST_MESSAGE, read_request
from shelftalk.text.card_numbers import apart_from_the_card, without_card_numbers
from shelftalk.text.emails import without_emails
from shelftalk.text.topics import telling_words
from shelftalk.tools.outcomes import Remark


def rewrite(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Check the newest message, take out card numbers and emails, and apply what the merchant has taught."""
    newest = state["messages"][-1] if state["messages"] else None
    if not isinstance(newest, HumanMessage):
        raise RequestError("The last of `messages` must be the shopper's.")
    options = {name: state.get(name) for name in ("limit", "profile", "summary_id")}
    request = read_request({"message": str(newest.text), **options})
    if not isinstance(state.get("memory", Sealed()), Sealed):
        raise RequestError("Send only `messages`. The preferences and the cart are the assistant's to keep.")
    said, memory = without_card_numbers(request.message), memory_of(state)
    work = Work(request.model_copy(update={"message": without_emails(said)}), memory)
    work.may_order = state.get("may_order", True)
    if isinstance(given := config.get("configurable", {}).get("performing"), Performing):
        return {"work": work.given(Reading.of(given.commands)).adding(is_pressed=True, page_language=given.language)}
    is_masked = work.request.message != request.message
    kept = {"messages": [HumanMessage(work.request.message, id=newest.id)]} if is_masked else {}
    before = next((own.text for own in reversed(state["messages"][:-1]) if isinstance(own, HumanMessage)), "")
    command = _read_by_code(said, before, memory, services)
    if said != request.message:
        rest = apart_from_the_card(work.request.message)
        if command or telling_words(rest):
            work = work.adding(
                request=request.model_copy(update={"message": rest}), notes=(Remark("no_cards"),), may_order=False
            )
        else:
            command = Remind(topic="no_cards")
    return {"work": work.given(Reading.of([command])) if command else _as_taught(work, config, services), **kept}


def _read_by_code(said: str, before: str, memory: Memory, services: Services) -> Command | None:
    """Whatever needs an email, which no interpreter sees."""
    if message := message_in(said, memory, before):
        return message
    errand = shop_errand_in(said, memory)
    return errand if errand and services.desk and services.desk.connected else None


def _as_taught(work: Work, config: RunnableConfig, services: Services) -> Work:
    with services.catalog.reading() as shelf:
        if not shelf.profile.products:
            raise RequestError("This shop has no products yet.")
        answer = taught_answer(work.request.message, work.before, shelf, services.searcher.meaning)
        message = with_synonyms(work.request.message, shelf.profile.lessons)[:LONGEST_MESSAGE]
    if (answer or message != work.request.message) and not tapped_commands(work.request.message, work.before):
        if answer:
            return work.given(Reading.of([answer]))
        work = work.adding(request=work.request.model_copy(update={"message": message}))
    return _with_hints(work, config, services)


def _with_hints(work: Work, config: RunnableConfig, services: Services) -> Work:
    """For a model, what the rules read."""
    if not (loop := _model_loop(config, services)):
        return work
    message = work.request.message
    with services.catalog.reading() as shelf:
        reading = read_message(message, context := Context(shelf, work.before), services.searcher.meaning)
        hints = hints_for(message, reading, context)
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
