"""Answers about products, straight from the catalog. A question changes no preference."""

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Absent, Pointed, Reference, Unclear, point_at
from shelftalk.products import FEATURE, PRICE, USE_CASE
from shelftalk.replies.cards import card
from shelftalk.replies.shopping import name_of
from shelftalk.state.commands import Describe
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Details, Notice, NotSold, Outcome
from shelftalk.tools.comparing import Subjects, by_interest, compare
from shelftalk.tools.findings import findings
from shelftalk.tools.pointing import Step, ask_which, discussing, ids_of, place_of

OVERVIEW = 8
MOST_COMPARED = 5
_OF_SEVERAL = ("compare", "best", "least", "range", "value")


def describe(memory: Memory, shelf: Shelf, positions: list[int], attributes: list[str]) -> Step:
    return answer_about(memory, shelf, Describe(positions=positions, attributes=attributes))


def answer_about(memory: Memory, shelf: Shelf, command: Describe) -> Step:
    items, outcomes = list[Item](), list[Outcome]()
    for name, reference in _references(command, Context(shelf, memory)):
        if isinstance(reference, Unclear) and reference.count and command.aspect == "compare":
            items += reference.candidates[:1]
            outcomes.append(Notice(f"{reference.count} of our products match “{name[:60]}”, so I took the closest."))
        elif isinstance(reference, Unclear):
            waiting = command.model_copy(update={"names": [own for own in command.names if own != name]})
            waiting = waiting.model_copy(update={"positions": []}) if not name else waiting
            return ask_which(reference, waiting, memory, shelf)
        elif isinstance(reference, Absent):
            outcomes.append(NotSold(reference.name))
        else:
            items += reference.items
    for_sale = []
    for item in {item.product.id: item for item in items}.values():
        left = [item] if item.in_stock else [own for own in shelf.variants_of(item.product.id) if own.in_stock]
        for_sale += left[:1]
        outcomes += [] if left else [Notice(f"The {name_of(item, options=False)} is sold out.")]
    if command.aspect == "compare" and len(for_sale) > MOST_COMPARED:
        for_sale = for_sale[:MOST_COMPARED]
        outcomes.append(Notice(f"I can compare up to {MOST_COMPARED} at once, so here are the first {MOST_COMPARED}."))
    if not for_sale:
        return memory, outcomes
    return _answered(for_sale, command, memory, shelf, outcomes)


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
    in_focus = memory.discussed if len(memory.discussed) > is_of_several else ()
    in_focus = () if command.aspect == "range" and not command.which else in_focus
    items = list(filter(None, context.shelf.items_by_id(in_focus or listed[:10] or memory.discussed)))
    return [("", Pointed(items) if items else Unclear([]))]


def _answered(items: list[Item], command: Describe, memory: Memory, shelf: Shelf, outcomes: list[Outcome]) -> Step:
    profile = shelf.profile
    places = [place_of(item, memory) for item in items]
    subjects = Subjects(items, places, memory.ledger.in_force, shelf)
    asked = [profile.facet(name).name for name in command.attributes if name not in (USE_CASE, FEATURE)]
    said, winners = findings(subjects, command, asked, memory)
    compares = command.aspect == "compare" and len(items) > 1
    overview = [] if said or compares else by_interest(items, profile)[:OVERVIEW]
    names = [name for name in asked or overview if name != PRICE]
    details = Details(
        cards=[card(item, profile, ["you asked about it"], []) for item in items],
        positions=places,
        answers=[{profile.facet(name).label: item.facts.get(name) for name in names} for item in items],
        listed=len(memory.listing.variant_ids),
        findings=said,
        comparison=compare(subjects, asked, command.values) if compares else None,
    )
    # After "which is the lightest?", "it" is the lightest.
    memory = discussing(memory, items)
    memory = memory.model_copy(update={"favourite": ids_of(winners[0]) if len(winners) == 1 else None})
    return memory.model_copy(update={"basket": memory.basket.model_copy(update={"in_hand": False})}), [
        *outcomes,
        details,
    ]
