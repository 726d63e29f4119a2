"""Reading the store and a thread, which changes neither."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.handoff.desk import Desk
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import read_clauses
from shelftalk.interpreters.rules.senses import Cue
from shelftalk.products import FEATURE, PRICE, web_address
from shelftalk.replies.phrases import describe, preferences
from shelftalk.search.conditions import criterion_for
from shelftalk.search.query import moved_on
from shelftalk.search.routes import Searcher
from shelftalk.state.commands import Browse
from shelftalk.state.constraints import Constraint
from shelftalk.state.ledger import Want
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Notice, Remark
from shelftalk.state.views import Message, ProductView, ThreadView, VariantView
from shelftalk.tools.checkout import already_ordered
from shelftalk.tools.contents import brought_up_to_date, cart_of
from shelftalk.tools.editing import wanting
from shelftalk.tools.preferences import edit
from shelftalk.tools.search import page


def thread_view(thread_id: str, memory: Memory, messages: list[Message], shelf: Shelf, desk: Desk) -> ThreadView:
    memory, changes = brought_up_to_date(already_ordered(memory, desk)[0], shelf)
    basket, currency = memory.basket, shelf.profile.currency
    return ThreadView(
        thread_id=thread_id,
        turns=memory.turn,
        messages=messages,
        preferences=preferences(memory.ledger.in_force, shelf.profile),
        cart=cart_of(basket, shelf),
        currency=currency,
        changes=[change.text for change in changes if isinstance(change, Notice)],
        awaiting_confirmation=bool(basket.summary) and basket.summary == basket.lines,
        summary_id=basket.summary_id(currency),
        orders=desk.book.of_thread(thread_id),
    )


def product_view(product_id: str, shelf: Shelf, wanted: Sequence[Constraint] = ()) -> ProductView | None:
    """With only the variants that meet the hard ones of `wanted`. None if it has none, or is not sold."""
    criteria = list(filter(None, (criterion_for(constraint, shelf) for constraint in wanted if constraint.hard)))
    items = [
        item
        for item in shelf.variants_of(product_id)
        if all(shelf.arrays.meeting(criterion)[item.key] for criterion in criteria)
    ]
    if not items:
        return None
    product, options = items[0].product, dict[str, dict[str, None]]()
    for name, text in (pair for item in items for pair in item.variant.options.items()):
        options.setdefault(name, {})[text] = None
    return ProductView(
        id=product.id,
        title=product.title,
        brand=product.brand,
        category=product.category,
        description=product.description,
        url=web_address(product.url),
        image=web_address(product.image),
        currency=shelf.profile.currency,
        attributes=items[0].derived | product.attributes,
        options={name: sorted(texts, key=shelf.profile.facet(name).place_of) for name, texts in options.items()},
        variants=list(map(_variant_view, items)),
    )


def _variant_view(item: Item) -> VariantView:
    variant = item.variant
    return VariantView(
        id=variant.id,
        sku=variant.sku,
        options=variant.options,
        price=None if variant.on_request else variant.price,
        list_price=variant.list_price,
        price_from=variant.price_from,
        in_stock=item.in_stock,
        image=web_address(variant.image),
    )


@dataclass(frozen=True)
class Matches:
    products: list[ProductView]  # each with its variants that are in stock and fit, the best first
    total: int
    has_more: bool
    unchecked: list[str]  # what was asked for, and could not be applied


def matches(command: Browse, shelf: Shelf, searcher: Searcher, start: int, limit: int) -> Matches:
    """A page of the products that meet every demand. Nothing is relaxed, since no reply is there to say so."""
    memory, said, outcomes = wanting(command, Memory(turn=1), shelf)
    memory = _with_a_word(moved_on(memory, said))
    results, wanted = page(memory, shelf, searcher, start, limit), memory.ledger.in_force
    is_read = memory.ledger != wanting(command.model_copy(update={"query": ""}), Memory(turn=1), shelf)[0].ledger
    is_read = is_read or any(own.has(Cue.THING) for own in read_clauses(command.query, Context(shelf, Memory())))
    is_lost = bool(command.query.strip()) and not (is_read or results.by_meaning)
    is_empty = is_lost or results.exhausted or any(constraint.hard for constraint in results.not_carried)
    products = []
    for card in [] if is_empty else results.products:
        if not card.unmet and (view := product_view(card.id, shelf, wanted)):
            variants = sorted((own for own in view.variants if own.in_stock), key=lambda own: own.id != card.variant_id)
            products.append(view.model_copy(update={"variants": variants}))
    total = 0 if is_empty and not results.exhausted else results.total
    unchecked = [describe(constraint, shelf.profile) for constraint in results.unverified]
    unchecked += ["a budget in another currency"] * (Remark("other_currency") in outcomes)
    return Matches(products, total, bool(products) and start + limit < total and results.remaining > 0, unchecked)


def _with_a_word(memory: Memory) -> Memory:
    """In a conversation a loose word only ranks. Here, if nothing else says what is wanted, a product must have one."""
    wanted = [c for c in memory.ledger.in_force if not c.is_exclusion]
    words = tuple(value for c in wanted if c.attribute == FEATURE for value in c.values)
    if not words or any(c.hard and c.attribute != PRICE for c in wanted):
        return memory
    return edit(memory, Want(Constraint(attribute=FEATURE, values=words)))
