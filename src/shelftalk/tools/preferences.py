"""Edits to the ledger."""

from decimal import Decimal
from itertools import dropwhile
from math import isnan

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Pointed, Unclear, point_at
from shelftalk.products import BRAND, CATEGORY, FEATURE, FITS, MODEL, PRICE, USE_CASE
from shelftalk.replies.phrases import describe
from shelftalk.search.conditions import criterion_for
from shelftalk.state.commands import Refine, Relate
from shelftalk.state.constraints import LEANINGS, SORTS, Constraint, Op
from shelftalk.state.ledger import Clear, Edit, Retract, Revert, Want, Withdraw, apply
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Dropped, Remark
from shelftalk.text.fitment import model_of
from shelftalk.text.words import is_function_word, terms
from shelftalk.tools.pointing import Step as Step
from shelftalk.tools.pointing import ask_which, ids_of


def edit(memory: Memory, *edits: Edit) -> Memory:
    ledger = memory.ledger
    for change in edits:
        ledger = apply(ledger, change, memory.turn)
    return memory.model_copy(update={"ledger": ledger})


def want(memory: Memory, shelf: Shelf, constraint: Constraint) -> Step:
    hard = constraint.hard and constraint.op not in (*LEANINGS, *SORTS) and constraint.attribute != USE_CASE
    constraint = constraint.model_copy(
        update={"attribute": shelf.profile.facet(constraint.attribute).name, "hard": hard}
    )
    checkable = constraint.attribute == USE_CASE or criterion_for(constraint, shelf) is not None
    stale = _left_behind(memory, shelf, constraint)
    retractions = [Retract(old.attribute, old.values if old.attribute == FEATURE else ()) for old in stale]
    retractions += _outdated_by(constraint, memory, shelf.profile)
    return edit(memory, *retractions, Want(constraint, checkable)), [Dropped(stale)] if stale else []


def _outdated_by(new: Constraint, memory: Memory, profile: Profile) -> list[Retract]:
    """A product line and another maker's brand cannot both be wanted, so the newer one stands."""
    if not new.hard or new.attribute not in (BRAND, MODEL):
        return []

    def makers(lines: Constraint) -> list[str]:
        words = map(terms, lines.values)
        return [maker for said in words for line, maker in profile.makers.items() if said[: len(line)] == line]

    earlier = [c for c in memory.ledger.about(MODEL if new.attribute == BRAND else BRAND) if not c.is_exclusion]
    if new.attribute == BRAND:
        return [
            Retract(MODEL) for old in earlier if makers(old) and any(map(new.names, makers(old))) == new.is_exclusion
        ]
    return [
        Retract(BRAND)
        for old in earlier
        if makers(new) and not new.is_exclusion and not any(map(old.names, makers(new)))
    ]


def _left_behind(memory: Memory, shelf: Shelf, new: Constraint) -> list[Constraint]:
    """On a move to another category, the earlier wants that nothing in it could meet: 16 GB of RAM, for a jacket."""
    before = [old for old in memory.ledger.about(CATEGORY) if not old.is_exclusion]
    if new.attribute != CATEGORY or new.is_exclusion or not new.hard or not before or new in before:
        return []
    criterion = criterion_for(new, shelf)
    if criterion is None or not (inside := shelf.arrays.meeting(criterion)).any():
        return []

    def applies(old: Constraint) -> bool:
        if old.attribute == USE_CASE:
            wants = [
                w for name in old.values if name in shelf.profile.purposes for w in shelf.profile.purposes[name].wants
            ]
            return any(shelf.arrays.values(shelf.profile.facet(w.attribute))[inside].any() for w in wants[:2])
        meeting = criterion_for(old, shelf)
        return meeting is not None and bool(shelf.arrays.meeting(meeting)[inside].any())

    earlier = [
        e.constraint for e in memory.ledger.entries if e.turn < memory.turn and e.constraint in memory.ledger.in_force
    ]
    movable = [old for old in dict.fromkeys(earlier) if old.attribute not in (PRICE, CATEGORY) and not old.is_exclusion]
    return [old for old in movable if not applies(old)]


def relate(memory: Memory, shelf: Shelf, command: Relate) -> Step:
    reference, is_fit = point_at(command.which, Context(shelf, memory)), command.relation == FITS
    model = model_of(command.which) if is_fit else ""
    if (
        isinstance(reference, Pointed)
        and len(reference.items) == 1
        and model in ("", model_of(reference.items[0].product.title))
    ):
        item = reference.items[0]
        wanted = Constraint(
            attribute=command.relation, values=(item.product.title,), product=item.product.id, hard=is_fit
        )
        memory = memory.model_copy(update={"discussed": (ids_of(item),)})
    elif model:  # the shopper's own device, which the store need not sell
        name = " ".join(dropwhile(is_function_word, command.which.split()))
        wanted = Constraint(attribute=FITS, values=(name,))
    else:
        unclear = Unclear(reference.items) if isinstance(reference, Pointed) else reference
        return ask_which(unclear, command, memory, shelf)
    # What was asked of a printer is not asked of its toner.
    specific = [c for c in memory.ledger.in_force if is_fit and c.attribute != PRICE and not c.is_exclusion]
    earlier = [e.constraint for e in memory.ledger.entries if e.turn < memory.turn and e.constraint in specific]
    stale = [c for c in earlier if wanted.product and c.attribute != CATEGORY and _describes(c, item, shelf)]
    kinds = [c for c in earlier if wanted.product and c.attribute == CATEGORY and _describes(c, item, shelf)]
    retractions = [Retract(c.attribute, c.values if c.attribute == FEATURE else ()) for c in (*stale, *kinds)]
    return edit(memory, *retractions, Want(wanted)), [Dropped(stale)] if stale else []


def _describes(constraint: Constraint, item: Item, shelf: Shelf) -> bool:
    criterion = criterion_for(constraint, shelf)
    return criterion is None or bool(shelf.arrays.meeting(criterion)[item.key])


def refine(memory: Memory, shelf: Shelf, command: Refine) -> Step:
    """Go past the product named or under discussion; with none, past the middle of the last list."""
    facet, lower = shelf.profile.facet(command.attribute), command.direction == "low"
    listed = memory.listing.variant_ids
    place = command.position or 0
    chosen = (listed[place - 1 : place] if place > 0 else listed[place:][:1]) if place else listed
    if not place and memory.discussed and (len(memory.discussed) == 1):  # "something cheaper", after a question on one
        chosen = memory.discussed
    items = [item for item in shelf.items_by_id(chosen) if item]
    marks = sorted(
        ((m, item) for item in items if (m := _magnitude(item, facet.name, shelf)) is not None), key=lambda p: p[0]
    )
    if not marks:
        leaning = Constraint(attribute=facet.name, op=Op.LOW if lower else Op.HIGH, hard=False)
        return want(memory, shelf, leaning)[0], [Remark("nothing_to_refine")] if items else []
    magnitude, item = marks[(len(marks) - lower) // 2]
    beyond = Constraint(attribute=facet.name).model_copy(update={"op": Op.BELOW if lower else Op.ABOVE})
    if facet.name == PRICE:
        bound: dict[str, object] = {"amount": item.variant.price}
    elif facet.concept.ranks:
        bound = {"values": (item.facts[facet.name],)}
    else:
        bound = {"amount": Decimal(f"{max(0, magnitude) / (facet.unit.factor if facet.unit else 1):.10g}")}
    return want(memory, shelf, beyond.model_copy(update=bound))


def _magnitude(item: Item, attribute: str, shelf: Shelf) -> float | None:
    magnitude = float(shelf.arrays.magnitudes(shelf.profile.facet(attribute))[item.key])
    return None if isnan(magnitude) else magnitude


def forget(memory: Memory, shelf: Shelf, text: str) -> Step:
    return edit(memory, *(Withdraw(c) for c in memory.ledger.in_force if describe(c, shelf.profile) == text)), []


def undo(memory: Memory) -> Step:
    last = memory.ledger.changes[-1] if memory.ledger.changes else memory.turn
    earlier = {"wording": tuple(said for said in memory.wording if said.turn < last), "passed": (), "seen": ()}
    return edit(memory, Revert()).model_copy(update=earlier), [
        Remark("undone" if memory.ledger.changes else "nothing_to_undo")
    ]


def start_over(memory: Memory) -> Step:
    cleared = edit(memory, Clear()).model_copy(update={"asked": (), "wording": ()})
    return cleared, [Remark("started_over")] if memory.ledger.in_force else []
