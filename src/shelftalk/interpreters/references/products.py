"""The products that a question, a relation or a refinement points at."""

from collections.abc import Iterator
from itertools import dropwhile

from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.options import selection_in
from shelftalk.interpreters.rules.references import Absent, Pointed, Reference, Unclear, point_at
from shelftalk.products import FITS
from shelftalk.state.commands import Command, Describe, Refine, Relate, as_call
from shelftalk.state.memory import Memory
from shelftalk.text.fitment import model_of
from shelftalk.text.words import is_function_word, terms
from shelftalk.tools.clarify import Ambiguity
from shelftalk.tools.describe import Inquiry
from shelftalk.tools.findings import Point
from shelftalk.tools.outcomes import Notice, NotSold, Place
from shelftalk.tools.picking import Hide, Hiding
from shelftalk.tools.preferences import Refinement, Relation
from shelftalk.tools.remarks import Tell

_OF_SEVERAL = ("compare", "best", "least", "range", "value")


def unresolved(reference: Reference, command: Command, where: Place = "store", slot: str = "which") -> Ambiguity | Tell:
    """For words that point at no product, or at more than the command can take."""
    if isinstance(reference, Absent):
        return Tell(NotSold(reference.name, where))
    unclear = Unclear(reference.items) if isinstance(reference, Pointed) else reference
    tool, arguments = as_call(command)
    return Ambiguity((tool, arguments | {slot: " ".join(unclear.rest)}), unclear.candidates, slot, where)


def inquiry_calls(command: Describe, context: Context) -> list[object]:
    items, calls = list[Item](), list[object]()
    for name, reference in _references(command, context):
        if isinstance(reference, Unclear) and reference.count and command.aspect == "compare":
            items += reference.candidates[:1]
            calls.append(Tell(Notice("took_closest", name[:60], quantity=reference.count)))
        elif isinstance(reference, Unclear):
            others = {"names": [own for own in command.names if own != name]}
            return [unresolved(reference, command.model_copy(update=others if name else others | {"positions": []}))]
        elif isinstance(reference, Absent):
            calls.append(Tell(NotSold(reference.name)))
        else:
            items += reference.items
    return [*calls, Inquiry(items, _point(command, items, context), command.if_covered)]


def _point(command: Describe, items: list[Item], context: Context) -> Point:
    words, shelf = terms(" ".join(command.values)), context.shelf
    ids = [item.product.id for item in items] if words else []
    selections = {own: selection_in(words, shelf.variants_of(own), shelf.profile) for own in ids}
    other = point_at(command.values[-1], context) if command.aspect == "fits" and command.values else None
    to_fit = other.items[0].product if isinstance(other, Pointed) else None
    return Point(
        command.aspect, command.attributes, command.values, selections, to_fit, command.question, command.contains
    )


def _references(command: Describe, context: Context) -> list[tuple[str, Reference]]:
    """With the words for each; none for a place, or for what is only implied."""
    memory, listed = context.memory, context.memory.listing.variant_ids
    places = [f"#{n}" if 0 < n < 100 else "#99" for n in command.positions]
    named = [(name, point_at(name, context)) for name in (*command.names, command.which) if name not in ("", "them")]
    found = [*(("", point_at(place, context)) for place in places), *named]
    is_one = len(found) == 1 and isinstance(found[0][1], Pointed) and len(found[0][1].items) == 1
    if command.aspect == "compare" and is_one and len(memory.discussed) == 1:  # "how does the third compare?"
        return [("", point_at("it", context)), *found]
    if found:
        return found
    is_of_several = command.aspect in _OF_SEVERAL or command.which == "them"
    is_in_hand = memory.basket.in_hand and command.aspect not in _OF_SEVERAL  # a pair of gloves is "them" too
    in_focus = memory.discussed if len(memory.discussed) > is_of_several or is_in_hand else ()
    in_focus = () if command.aspect == "range" and not command.which else in_focus
    items = list(filter(None, context.shelf.items_by_id(in_focus or listed[:10] or memory.discussed)))
    return [("", Pointed(items) if items else Unclear([]))]


def relation_calls(command: Relate, context: Context) -> Iterator[object]:
    reference = point_at(command.which, context)
    is_exact = command.which.startswith("@")
    model = model_of(command.which) if command.relation == FITS and not is_exact else ""
    items = reference.items if isinstance(reference, Pointed) else []
    if len(items) == 1 and model in ("", model_of(items[0].product.title)):
        yield Relation(command.relation, items[0])
    elif model:
        yield Relation(command.relation, " ".join(dropwhile(is_function_word, command.which.split())))
    else:
        yield unresolved(reference, command)


def hiding(command: Hide, context: Context) -> object:
    reference = point_at(command.which, context)
    return Hiding(reference.items) if isinstance(reference, Pointed) else unresolved(reference, command)


def refinement(command: Refine, memory: Memory) -> Refinement:
    """Of the product named or under discussion; with none, of the last list."""
    listed, place = memory.listing.variant_ids, command.position
    if place:
        products = listed[place - 1 : place] if place > 0 else listed[place:][:1]
    else:
        products = memory.discussed if len(memory.discussed) == 1 else listed
    return Refinement(command.attribute, command.direction, products)
