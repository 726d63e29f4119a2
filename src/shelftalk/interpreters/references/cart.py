"""The lines and the variants that a change to the cart means."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.references.products import unresolved
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import are_options
from shelftalk.interpreters.rules.options import selection_in, selection_named
from shelftalk.interpreters.rules.references import Pointed, Unclear, point_at
from shelftalk.state.basket import Basket
from shelftalk.state.commands import ChangeCart, as_call, by_code, by_ids
from shelftalk.state.needs import THE_SET
from shelftalk.state.questions import Call
from shelftalk.text.words import Terms, terms
from shelftalk.tools.cart import CartCall
from shelftalk.tools.options import Selection
from shelftalk.tools.outcomes import Notice, NotSold, Place
from shelftalk.tools.remarks import Tell


def cart_calls(command: ChangeCart, context: Context) -> Iterator[object]:
    bare, basket = CartCall(command.action, quantity=command.quantity), context.memory.basket
    if command.action in ("show", "empty"):
        yield bare
        return
    if command.action == "add" and command.which == THE_SET:
        yield from _the_set(context)
        return
    if command.which.startswith(by_code("")):  # a code that is one variant's chooses its options too
        coded = context.shelf.with_code(unquote(command.which.removeprefix(by_code(""))))
        command = command.model_copy(update={"which": by_ids(*coded[0].ids)}) if len(coded) == 1 else command
    where = _place(command, context)
    among = {"store": None, "cart": basket.lines, "saved": basket.saved}[where]
    if among == ():
        yield from (bare, Tell(Notice("nothing_in_cart" if where == "cart" else "nothing_saved")))
        return
    reference = point_at(command.which, context, [line.ids for line in among] if among else None)
    is_of_one = (command.quantity or 1) > 1 and terms(command.which) in (
        ("those",),
        ("them",),
        ("these",),
    )  # "six of those"
    if not isinstance(reference, Pointed) or (is_of_one and len(reference.items) > 1):
        yield from (bare, unresolved(reference, command, where))
        return
    for item in reference.items:
        call = replace(bare, line=None if command.action == "add" else item)
        if command.action in ("add", "add_another"):
            yield replace(call, product=item, selection=_selection(command, item, reference.rest, context))
        elif command.action == "change":
            yield from _change(command, call, item, context)
        else:
            yield call


def _the_set(context: Context) -> Iterator[object]:
    """Each in the options that its need asked for. One that is in the cart already is not added again."""
    memory, shelf = context.memory, context.shelf
    needs = [own for own in memory.needs if own.chosen]
    if not needs:
        yield Tell(Notice("no_set"))
    for need, item in zip(needs, shelf.items_by_id([own.chosen for own in needs if own.chosen]), strict=True):
        if not item:
            yield Tell(NotSold(need.kind))
        elif any(line.ids[0] == item.product.id for line in memory.basket.lines):
            yield Tell(Notice("already_in_cart", item.name))
        else:
            asked = {shelf.profile.facet(own.attribute).name for own in need.constraints if own.hard}
            chosen = {name: {text} for name, text in item.variant.options.items() if name in asked}
            words = " ".join(text for own in chosen.values() for text in own)
            yield CartCall("add", product=item, selection=Selection(chosen, words=words))


def _place(command: ChangeCart, context: Context) -> Place:
    if command.action == "save":
        return "cart" if _points_at_the_cart(command.which, context) else "store"
    return "store" if command.action == "add" else "saved" if command.action == "restore" else "cart"


def _points_at_the_cart(which: str, context: Context) -> bool:
    lines = [line.ids for line in context.memory.basket.lines]
    listed, held = (point_at(which, context, among) for among in (None, lines))
    if isinstance(listed, Pointed) and all(item.product.id not in dict(lines) for item in listed.items):
        return False
    return bool(lines) and isinstance(held, Pointed | Unclear)


def _selection(command: ChangeCart, item: Item, rest: Terms, context: Context) -> Selection | None:
    """None when the command names this very variant."""
    words, variants = (*rest, *terms(command.options)), context.shelf.variants_of(item.product.id)
    if command.which == by_ids(*item.ids) and not words:
        return None
    named = None if rest else selection_named(command.options, variants)
    return named or selection_in(words, variants, context.profile)


def _change(command: ChangeCart, call: CartCall, line: Item, context: Context) -> Iterator[object]:
    """Its `options` are another size or colour, or else another product."""
    variants = context.shelf.variants_of(line.product.id)
    if selection_named(command.options, variants) or are_options(terms(command.options), context.profile):
        yield replace(call, product=line, selection=_selection(command, line, (), context))
        return
    reference = point_at(command.options, context)
    if isinstance(reference, Pointed) and len(reference.items) == 1:
        other = reference.items[0]
        selection = selection_in(reference.rest, context.shelf.variants_of(other.product.id), context.profile)
        yield replace(call, product=other, selection=selection)
    else:
        waiting = command.model_copy(update={"which": by_ids(*line.ids)})
        yield from (call, unresolved(reference, waiting, slot="options"))


def cart_difference(before: Basket, after: Basket) -> tuple[tuple[Call, ...], tuple[tuple[str, int], ...]]:
    """The commands that make one cart the other; and for each, the line's name and how many more or fewer."""
    calls, changes = [], []
    for line in {line.ids: line for line in (*before.lines, *after.lines)}.values():
        if more := after.quantity_of(line.ids) - before.quantity_of(line.ids):
            change = ChangeCart(action="add" if more > 0 else "remove", which=by_ids(*line.ids), quantity=abs(more))
            calls.append(as_call(change))
            changes.append((line.title, more))
    return tuple(calls), tuple(changes)
