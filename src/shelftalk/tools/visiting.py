"""One turn's tool calls, between bringing the cart up to date and pricing it."""

from collections.abc import Callable, Sequence

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.state.commands import Command
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Notice
from shelftalk.state.turn import Cart
from shelftalk.tools.checkout import already_ordered
from shelftalk.tools.contents import brought_up_to_date, cart_of
from shelftalk.tools.toolbox import OutOfDate, Visit, call

TRIES = 5


def visit_store(catalog: Catalog, commands: Sequence[Command], begin: Callable[[Shelf], Visit]) -> tuple[Visit, Cart]:
    """The calls see one view of the catalog. If an order finds that view out of date, they start again on a new one."""
    for _ in range(TRIES):
        with catalog.reading() as shelf:
            try:
                return _visited(begin(shelf), commands)
            except OutOfDate:
                continue
    with catalog.reading() as shelf:
        visit = begin(shelf)
        visit.outcomes.append(
            Notice("The stock keeps changing, so I haven't placed the order. Please check out again.")
        )
        return _visited(visit, ())


def _visited(visit: Visit, commands: Sequence[Command]) -> tuple[Visit, Cart]:
    before = visit.memory
    # A summary and an offer stand for one turn, so that a later "yes" cannot accept them by accident.
    visit.agreed = before.basket
    visit.memory = before.model_copy(update={"basket": before.basket.model_copy(update={"summary": ()}), "on_yes": ()})
    if visit.desk:
        visit.memory, news = already_ordered(visit.memory, visit.desk)
        visit.outcomes += news
    visit.memory, changes = brought_up_to_date(visit.memory, visit.shelf)
    visit.outcomes += changes
    for command in commands:
        call(command, visit)
    memory, basket = visit.memory, visit.memory.basket
    if memory.choosing and memory.choosing.asked_on < memory.turn - _lingers(memory, before):
        visit.memory = memory.model_copy(update={"choosing": None})
    if basket.summary and basket.summary != basket.lines:  # "check out, and add the second one"
        basket = basket.model_copy(update={"summary": basket.lines})
        visit.memory = visit.memory.model_copy(update={"basket": basket})
    return visit, cart_of(basket, visit.shelf)


def _lingers(memory: Memory, before: Memory) -> bool:
    """ "Which size?" outlasts one aside, such as a question on returns."""
    is_unchanged = memory.basket.lines == before.basket.lines and memory.listing == before.listing
    return bool(memory.choosing and memory.choosing.option) and is_unchanged
