"""Edits to the ledger."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from math import isnan

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import BRAND, CATEGORY, FEATURE, FITS, INGREDIENT, MODEL, PRICE, USE_CASE
from shelftalk.search.conditions import criterion_for, is_a_guess
from shelftalk.search.contents import is_an_ingredient
from shelftalk.state.basket import Ids
from shelftalk.state.commands import Avoid, NoPreference, Require, StartOver, TakeBack, Undo, Wish
from shelftalk.state.constraints import LEANINGS, SORTS, Constraint, Op
from shelftalk.state.ledger import Clear, Retract, Revert, Settle, Want, Withdraw
from shelftalk.state.memory import Memory
from shelftalk.state.needs import Need
from shelftalk.text.packs import Direction
from shelftalk.text.words import terms
from shelftalk.tools.cart_prices import brought_up_to_date
from shelftalk.tools.context import ToolContext
from shelftalk.tools.ingredients import AvoidIngredient, avoid_ingredient
from shelftalk.tools.outcomes import CartShown, Dropped, Outcome, Remark, Step

SOME = 0.1  # of a kind's products


@dataclass(frozen=True)
class Refinement:
    """Go past the middle one of these products."""

    attribute: str
    direction: Direction
    products: tuple[Ids, ...]


@dataclass(frozen=True)
class Relation:
    relation: str
    to: Item | str  # a product here, or the shopper's own device, which the store need not sell


@dataclass(frozen=True)
class Withdrawal:
    constraints: list[Constraint]
    needs: list[Need] = field(default_factory=list)


def require(command: Require, context: ToolContext) -> Step:
    return want(context.memory, context.shelf, command.constraint(hard=True))


def wish(command: Wish, context: ToolContext) -> Step:
    return want(context.memory, context.shelf, command.constraint(hard=False))


def avoid(command: Avoid, context: ToolContext) -> Step:
    memory, shelf = context.memory, context.shelf
    ingredients = [value for value in command.values if is_an_ingredient(command.attribute, value, shelf)]
    for value in (own for own in command.values if own not in ingredients):
        memory, _ = want(memory, shelf, Constraint(attribute=command.attribute, op=Op.IS_NOT, values=(value,)))
    if not ingredients:
        return memory, []
    return avoid_ingredient(AvoidIngredient(values=ingredients), replace(context, memory=memory))


def take_back(command: TakeBack, context: ToolContext) -> Step:
    attribute = context.shelf.profile.facet(command.attribute).name
    alike = [INGREDIENT] if attribute == FEATURE and command.values else []  # as `avoid` may have filed it
    edits = (Retract(own, tuple(command.values), command.only or "") for own in (attribute, *alike))
    return context.memory.edited(*edits), []


def no_preference(command: NoPreference, context: ToolContext) -> Step:
    return context.memory.edited(Settle(context.shelf.profile.facet(command.attribute).name)), []


def want(memory: Memory, shelf: Shelf, constraint: Constraint) -> Step:
    hard = constraint.hard and constraint.op not in (*LEANINGS, *SORTS) and constraint.attribute != USE_CASE
    constraint = constraint.model_copy(
        update={"attribute": shelf.profile.facet(constraint.attribute).name, "hard": hard}
    )
    stale = _left_behind(memory, shelf, constraint)
    retractions = [Retract(old.attribute, old.values if old.attribute == FEATURE else ()) for old in stale]
    retractions += _outdated_by(constraint, memory, shelf.profile)
    if is_a_guess(constraint, shelf):
        constraint = constraint.model_copy(update={"hard": False})
    checkable = constraint.attribute == USE_CASE or criterion_for(constraint, shelf) is not None
    told = [old for old in stale if old.hard or old.attribute not in (FEATURE, USE_CASE)]
    return memory.edited(*retractions, Want(constraint, checkable)), [Dropped(told)] if told else []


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
    """On a move to another kind of product, the earlier wants that say little of it: 16 GB of RAM, for a jacket."""
    before = [old for old in memory.ledger.about(CATEGORY) if not old.is_exclusion]
    is_named = before or any(said.names_it for said in memory.wording)
    if (
        new.attribute != CATEGORY
        or new.is_exclusion
        or not new.hard
        or not is_named
        or any(old.values == new.values for old in before)
    ):
        return []
    criterion = criterion_for(new, shelf)
    if criterion is None or not (inside := shelf.arrays.meeting(criterion)).any():
        return []

    def share(old: Constraint) -> float:
        meeting = criterion_for(old, shelf)
        return 0 if meeting is None else float(shelf.arrays.meeting(meeting)[inside].mean())

    is_narrower = any(share(old) > 0.5 for old in before)  # sofa beds, after sofas

    def applies(old: Constraint) -> bool:
        if old.attribute == USE_CASE:
            wants = [
                w for name in old.values if name in shelf.profile.purposes for w in shelf.profile.purposes[name].wants
            ]
            return is_narrower or any(
                shelf.arrays.values(shelf.profile.facet(w.attribute))[inside].any() for w in wants[:2]
            )
        if old.attribute == FEATURE and before and not is_narrower:
            return False  # they described the other thing
        return share(old) > (0 if is_narrower or (old.values and old.attribute != FEATURE) else SOME)

    earlier = [
        e.constraint for e in memory.ledger.entries if e.turn < memory.turn and e.constraint in memory.ledger.in_force
    ]
    movable = [old for old in dict.fromkeys(earlier) if old.attribute not in (PRICE, CATEGORY) and not old.is_exclusion]
    return [old for old in movable if not applies(old)]


def relate(call: Relation, context: ToolContext) -> Step:
    memory, shelf, item, is_fit = context.memory, context.shelf, call.to, call.relation == FITS
    if isinstance(item, str):
        return memory.edited(Want(Constraint(attribute=FITS, values=(item,)))), []
    wanted = Constraint(attribute=call.relation, values=(item.product.title,), product=item.product.id, hard=is_fit)
    memory = memory.replacing(discussed=(item.ids,))
    # What was asked of a printer is not asked of its toner.
    specific = [c for c in memory.ledger.in_force if is_fit and c.attribute != PRICE and not c.is_exclusion]
    earlier = [e.constraint for e in memory.ledger.entries if e.turn < memory.turn and e.constraint in specific]
    stale = [c for c in earlier if c.attribute != CATEGORY and _describes(c, item, shelf)]
    kinds = [c for c in earlier if c.attribute == CATEGORY and _describes(c, item, shelf)]
    retractions = [Retract(c.attribute, c.values if c.attribute == FEATURE else ()) for c in (*stale, *kinds)]
    return memory.edited(*retractions, Want(wanted)), [Dropped(stale)] if stale else []


def _describes(constraint: Constraint, item: Item, shelf: Shelf) -> bool:
    criterion = criterion_for(constraint, shelf)
    return criterion is None or bool(shelf.arrays.meeting(criterion)[item.key])


def refine(call: Refinement, context: ToolContext) -> Step:
    memory, shelf = context.memory, context.shelf
    facet, lower = shelf.profile.facet(call.attribute), call.direction == "low"
    items = [item for item in shelf.items_by_id(call.products) if item]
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


def withdraw(call: Withdrawal, context: ToolContext) -> Step:
    needs = tuple(own for own in context.memory.needs if own not in call.needs)
    return context.memory.edited(*map(Withdraw, call.constraints)).replacing(needs=needs), []


def undo(_: Undo, context: ToolContext) -> Step:
    """The last turn that changed the preferences, the cart or both."""
    memory, earlier = context.memory, context.memory.basket.earlier
    last_edit = memory.ledger.changes[-1] if memory.ledger.changes else None
    outcomes: list[Outcome] = [Remark("undone" if earlier or last_edit is not None else "nothing_to_undo")]
    if earlier and earlier.turn >= (last_edit or 0):
        memory = memory.with_basket(lines=earlier.lines, saved=earlier.saved, earlier=None)
        memory, changes = brought_up_to_date(memory, context.shelf)
        outcomes += [*changes, CartShown(in_full=True)]
        if earlier.turn != last_edit:
            return memory, outcomes
    wording = tuple(said for said in memory.wording if said.turn < (memory.turn if last_edit is None else last_edit))
    return memory.edited(Revert()).replacing(wording=wording, passed=(), seen=()), outcomes


def start_over(_: StartOver, context: ToolContext) -> Step:
    memory = context.memory
    cleared = memory.edited(Clear()).replacing(asked=(), wording=(), needs=())
    return cleared, [Remark("started_over")] if memory.ledger.in_force else []
