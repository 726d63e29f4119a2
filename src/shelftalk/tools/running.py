"""Runs tool calls, and opens and closes the turn that they are in."""

from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import StructuredTool

from shelftalk.state.commands import PlaceOrder, Undo
from shelftalk.state.memory import Memory
from shelftalk.state.questions import OrderSummary
from shelftalk.tools.cart_prices import brought_up_to_date
from shelftalk.tools.checkout import already_ordered
from shelftalk.tools.context import ToolContext
from shelftalk.tools.ingredients import warnings_on
from shelftalk.tools.outcomes import CartShown, Notice, OrderNews, Outcome, Remark
from shelftalk.tools.registry import RUNNERS

_NOTHING_IS_ORDERED = (Remark("not_ordered"), Notice("nothing_to_order"))


def run(call: object, context: ToolContext) -> list[Outcome]:
    """Whichever tool changes the cart, the change is shown, an allergen is warned of, and undo can take it back."""
    before = context.memory.basket
    memory, outcomes = RUNNERS[type(call)](call, context)
    basket = memory.basket
    if (basket.lines, basket.saved) != (before.lines, before.saved) and not isinstance(call, Undo | PlaceOrder):
        memory = memory.replacing(basket=basket.undoable_to(before, memory.turn))
        added = [line.ids for line in basket.lines if line.quantity > before.quantity_of(line.ids)]
        warnings = warnings_on(filter(None, context.shelf.items_by_id(added)), memory, context.shelf)
        outcomes = [*warnings, *(outcomes or [CartShown(in_full=True)])]
    if any(isinstance(own, OrderNews) and own.news == "placed_earlier" for own in context.outcomes):
        outcomes = [own for own in outcomes if own not in _NOTHING_IS_ORDERED]
    context.memory = memory
    context.outcomes += outcomes
    return outcomes


def run_traced(name: str, call: object, context: ToolContext) -> list[Outcome]:
    """As a LangChain tool when a stream or a tracer is listening. That costs more than most tools do.

    A trace has only the tool's name, since its arguments may be a model's unchecked words.
    """
    if name not in context.called[-1:]:
        context.called.append(name)
    if not getattr((var_child_runnable_config.get() or {}).get("callbacks"), "handlers", False):
        return run(call, context)
    outcomes: list[Outcome] = []
    schema = {"type": "object", "properties": {}}
    StructuredTool(name=name, args_schema=schema, func=lambda: outcomes.extend(run(call, context))).invoke({})
    return outcomes


def open_turn(context: ToolContext) -> None:
    """Brings the cart up to date."""
    if context.desk:
        context.memory, news = already_ordered(context.memory, context.desk)
        context.outcomes += news
    context.memory, changes = brought_up_to_date(context.memory, context.shelf)
    context.outcomes += changes


def close_turn(memory: Memory, before: Memory) -> Memory:
    memory = memory.expiring(before)
    if isinstance(memory.question, OrderSummary):  # "check out, and add the second one"
        return memory.replacing(question=memory.question.model_copy(update={"lines": memory.basket.lines}))
    return memory
