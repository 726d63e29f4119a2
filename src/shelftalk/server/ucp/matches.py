"""A search for a caller that keeps no thread, and reads no reply."""

from dataclasses import dataclass

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.references import resolve
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import read_clauses
from shelftalk.interpreters.rules.senses import Cue
from shelftalk.products import FEATURE, PRICE
from shelftalk.replies.phrases import describe
from shelftalk.search.query import moved_on
from shelftalk.search.routes import Searcher
from shelftalk.state.commands import Browse
from shelftalk.state.constraints import Constraint
from shelftalk.state.ledger import Want
from shelftalk.state.memory import Memory, Said
from shelftalk.state.views import ProductView
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Outcome, Remark
from shelftalk.tools.product import product_view
from shelftalk.tools.running import run
from shelftalk.tools.search import SearchCall, page


@dataclass(frozen=True)
class Matches:
    products: list[ProductView]  # each with its variants that are in stock and fit, the best first
    total: int
    has_more: bool
    unchecked: list[str]  # what was asked for, and could not be applied


def matches(command: Browse, shelf: Shelf, searcher: Searcher, start: int, limit: int) -> Matches:
    """A page of the products that meet every demand. Nothing is relaxed, since no reply is there to say so."""
    memory, said, outcomes = _wanted(command, shelf)
    memory = _with_a_word(moved_on(memory, said))
    results, wanted = page(memory, shelf, searcher, start, limit), memory.ledger.in_force
    is_read = memory.ledger != _wanted(command.model_copy(update={"query": ""}), shelf)[0].ledger
    is_read = is_read or any(own.has(Cue.THING) for own in read_clauses(command.query, Context(shelf, Memory())))
    is_lost = bool(command.query.strip()) and not (is_read or results.by_meaning)
    is_empty = is_lost or results.exhausted or any(constraint.hard for constraint in results.not_carried)
    products = []
    for match in [] if is_empty else results.products:
        if not match.missed and (view := product_view(match.item.product.id, shelf, wanted)):
            first = match.item.variant.id
            variants = sorted((own for own in view.variants if own.in_stock), key=lambda own: own.id != first)
            products.append(view.model_copy(update={"variants": variants}))
    total = 0 if is_empty and not results.exhausted else results.total
    unchecked = [describe(constraint, shelf.profile) for constraint in results.unverified]
    unchecked += ["a budget in another currency"] * (Remark("other_currency") in outcomes)
    return Matches(products, total, bool(products) and start + limit < total and results.remaining > 0, unchecked)


def _wanted(command: Browse, shelf: Shelf) -> tuple[Memory, tuple[Said, ...], list[Outcome]]:
    context, said = ToolContext(Memory(turn=1), shelf), tuple[Said, ...]()
    for call in resolve(command, context):
        if isinstance(call, SearchCall):
            said = call.said
        else:
            run(call, context)
    return context.memory, said, context.outcomes


def _with_a_word(memory: Memory) -> Memory:
    """In a conversation a loose word only ranks. Here, if nothing else says what is wanted, a product must have one."""
    wanted = [c for c in memory.ledger.in_force if not c.is_exclusion]
    words = tuple(value for c in wanted if c.attribute == FEATURE for value in c.values)
    if not words or any(c.hard and c.attribute != PRICE for c in wanted):
        return memory
    return memory.edited(Want(Constraint(attribute=FEATURE, values=words)))
