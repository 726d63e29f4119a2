from typing import Literal

from shelftalk.graph_nodes.markdown import earlier_in
from shelftalk.graph_nodes.state import Services, State, Update, Work
from shelftalk.interpreters.model.briefing import store_briefing, turn_briefing
from shelftalk.interpreters.model.calls import calls_in, read_calls
from shelftalk.interpreters.model.loop import Exchange
from shelftalk.interpreters.model.schemas import tool_schemas
from shelftalk.interpreters.rules.context import Context
from shelftalk.providers import NoAnswer
from shelftalk.state.ledger import Want
from shelftalk.state.turn import Intent


def model(state: State, *, services: Services) -> Update:
    """Ask the model for its next calls, or its reply. No transaction is open while it thinks."""
    work, loop = state["work"], state["work"].model_loop
    message, loop.attempts = work.request.message, []
    if not (exchange := loop.exchange):
        with services.catalog.reading() as shelf:
            system = f"{loop.instructions('understand', 'write')}\n\n{store_briefing(shelf.profile)}"
            briefing = turn_briefing(message, earlier_in(state["messages"]), work.before, shelf, work.hints)
        exchange = Exchange(system, briefing, tool_schemas())
    try:
        answer = loop.ask(exchange)
    except NoAnswer as why:
        if loop.has_acted and _rules_can_do_more(work):
            loop.has_acted, work = False, work.restarted()
        if not loop.has_acted:
            loop.fall_back("understand", str(why))
        return {"work": work}
    limited = work.memory.edited(*map(Want, work.hints.sure.constraints))  # so that no name finds what they rule out
    with services.catalog.reading() as shelf:
        loop.attempts = read_calls(answer, Context(shelf, limited), message)
    is_in_words = loop.has_acted and not calls_in(answer) and answer.text.strip()
    loop.answer = answer if is_in_words or any(own.is_a_reply for own in loop.attempts) else None
    if not (loop.attempts or loop.has_acted):
        loop.fall_back("understand", "the model made no tool call")
    return {}


def _rules_can_do_more(work: Work) -> bool:
    """The model has only looked, and the rules read an errand that it never got to."""
    now, before = work.memory, work.before
    has_only_looked = now.ledger == before.ledger and now.basket.lines == before.basket.lines
    errands = {own.intent for own in work.hints.commands} & {Intent.CART, Intent.CHECKOUT, Intent.ORDER, Intent.POLICY}
    return has_only_looked and bool(errands - set(work.intents))


def after_the_model(state: State) -> Literal["guard", "extract", "respond"]:
    if "work" not in state:
        return "respond"
    loop = state["work"].model_loop
    return "guard" if loop.attempts else "respond" if loop.has_acted else "extract"
