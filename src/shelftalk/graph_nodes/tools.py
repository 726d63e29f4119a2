from contextlib import suppress
from typing import Literal

from langchain_core.runnables import RunnableConfig

from shelftalk.graph_nodes.state import Services, State, Update, Work, tool_context
from shelftalk.interpreters.model.steps import take_step
from shelftalk.interpreters.references import run_commands
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.replies.cards import match_card
from shelftalk.state.commands import PlaceOrder
from shelftalk.state.turn import Card
from shelftalk.tools.checkout import OutOfDate
from shelftalk.tools.live_shop import hand_over
from shelftalk.tools.outcomes import Notice, Results, ShopCheckout

TRIES = 5


def tools(state: State, config: RunnableConfig, *, services: Services) -> Update:
    """Run the calls. A connected shop is asked for the cart's prices before its checkout is linked to."""
    work = state["work"]
    work = (
        _the_commands(work, work.reading, config, services)
        if work.is_read and work.reading
        else _the_models_step(work, config, services)
    )
    if ShopCheckout() in work.outcomes and services.desk and (shop := services.desk.live):
        age_s = shop.refresh([line.id for line in work.cart.lines])
        with services.catalog.reading() as shelf:
            hand_over(context := tool_context(work, shelf, services, config), shop, age_s)
            work = work.after(context, [])
    if callable(on_cards := config.get("configurable", {}).get("on_cards")) and (cards := _found_so_far(work)):
        on_cards(cards)
    return {"work": work}


def _the_commands(work: Work, reading: Reading, config: RunnableConfig, services: Services) -> Work:
    """In order, on one view of the catalog. If an order finds it out of date, they start again."""
    # A typed yes is to the summary that the shopper can see, if their client says which that is.
    yes = PlaceOrder(summary_id=work.request.summary_id or "")
    commands = [yes if own == PlaceOrder() else own for own in reading.commands]
    for _ in range(TRIES):
        with services.catalog.reading() as shelf, suppress(OutOfDate):
            run_commands(commands, context := tool_context(work, shelf, services, config), reading.said)
            return work.after(context, reading.intents)
    with services.catalog.reading() as shelf:
        context = tool_context(work, shelf, services, config)
        context.outcomes.append(Notice("stock_keeps_changing"))
        return work.after(context, reading.intents)


def _the_models_step(work: Work, config: RunnableConfig, services: Services) -> Work:
    loop = work.model_loop
    with services.catalog.reading() as shelf:
        context = tool_context(work, shelf, services, config)
        commands = take_step(loop, work.verdict, context, work.request.message)
        if not (loop.answer or loop.has_acted or loop.may_go_on):
            loop.fall_back("understand", "the model made no valid tool call")
        return work.after(context, [command.intent for command in commands])


def after_the_tools(state: State) -> Literal["model", "extract", "respond"]:
    if "work" not in state:
        return "respond"
    work, loop = state["work"], state["work"].loop
    if work.is_read or not loop or loop.answer:
        return "respond"
    return "model" if loop.may_go_on else "respond" if loop.has_acted else "extract"


def _found_so_far(work: Work) -> list[Card]:
    """The matches that a model is about to read. A near miss needs its explanation, so it waits for the reply."""
    if work.is_read or not work.loop or work.loop.answer:
        return []
    results = next((own for own in reversed(work.outcomes) if isinstance(own, Results)), Results())
    cards = (match_card(own, work.profile) for own in results.products)
    return [own for own in cards if not own.unmet][: work.limit]
