"""The ledger, sorted into what filters, what may be relaxed, and what only ranks."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum

from shelftalk.catalog_db.criteria import Criterion
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import CATEGORY, FEATURE, FITS, PRICE, SIMILAR, USE_CASE
from shelftalk.search.conditions import NAMED, criterion_for, is_a_guess
from shelftalk.state.constraints import LEANINGS, SORTS, Constraint, Op


class Weight(IntEnum):
    """How early a wish counts. The first comes before a sort order, and the others after it."""

    ESSENTIAL = 0
    STATED = 1
    IMPLIED = 2  # by a purpose


@dataclass(frozen=True)
class Condition:
    constraint: Constraint
    criterion: Criterion
    weight: Weight = Weight.STATED
    purpose: str = ""


@dataclass
class Plan:
    fixed: list[Condition] = field(default_factory=list)
    optional: list[Condition] = field(default_factory=list)
    wishes: list[Condition] = field(default_factory=list)
    guessed: list[Condition] = field(default_factory=list)  # the wishes that are for a kind which titles were read for
    order: Constraint | None = None
    unverified: list[Constraint] = field(default_factory=list)
    not_carried: list[Constraint] = field(default_factory=list)

    @property
    def hard(self) -> list[Condition]:
        return [*self.fixed, *self.optional]


def make_plan(constraints: list[Constraint], shelf: Shelf) -> Plan:
    plan = Plan()
    for constraint in constraints:
        if constraint.attribute == USE_CASE:
            plan.wishes += _purpose_wishes(constraint, shelf)
        elif (criterion := criterion_for(constraint, shelf)) is None:
            plan.unverified.append(constraint)
            plan.wishes += _by_its_words(constraint, shelf)
        elif constraint.op in SORTS:
            plan.order = constraint
        elif constraint.op in LEANINGS or not constraint.hard:
            is_guessed = is_a_guess(constraint, shelf)
            is_essential = is_guessed or constraint.attribute in (FEATURE, CATEGORY, SIMILAR)
            plan.wishes.append(Condition(constraint, criterion, Weight.ESSENTIAL if is_essential else Weight.STATED))
            if is_guessed:
                plan.guessed.append(plan.wishes[-1])
        else:
            _add_hard(plan, Condition(constraint, criterion), shelf)
    return plan


def _add_hard(plan: Plan, condition: Condition, shelf: Shelf) -> None:
    constraint = condition.constraint
    carried = True
    if constraint.attribute in NAMED and not constraint.is_exclusion:
        alone = [constraint.model_copy(update={"values": (value,)}) for value in constraint.values]
        missing = [one for one in alone if not ((wanted := criterion_for(one, shelf)) and shelf.has(wanted))]
        plan.not_carried += missing
        carried = len(missing) < len(alone)
    # Socks are no answer to "a jacket under $5", so a category that the store has is not relaxed.
    fixed = constraint.never_relaxed or constraint.attribute == FITS or (constraint.attribute == CATEGORY and carried)
    (plan.fixed if fixed else plan.optional).append(condition)
    if constraint.attribute == PRICE and constraint.op is Op.AROUND:
        near = constraint.model_copy(update={"hard": False})
        plan.wishes += _wish(near, shelf, Weight.STATED)


def _wish(constraint: Constraint, shelf: Shelf, weight: Weight, purpose: str = "") -> list[Condition]:
    criterion = criterion_for(constraint, shelf)
    return [Condition(constraint, criterion, weight, purpose)] if criterion else []


def _by_its_words(constraint: Constraint, shelf: Shelf) -> list[Condition]:
    """With no column for "144 Hz", the products that say so still come first."""
    if constraint.amount is None or not constraint.unit or constraint.op in (Op.BELOW, Op.ABOVE):
        return []
    said = f"{constraint.amount.normalize():f} {constraint.unit}"
    return _wish(Constraint(attribute=FEATURE, values=(said,), hard=False), shelf, Weight.STATED)


def _purpose_wishes(constraint: Constraint, shelf: Shelf) -> list[Condition]:
    wishes = []
    for name in () if constraint.is_exclusion else constraint.values:
        if name not in shelf.profile.purposes:
            wishes += _wish(Constraint(attribute=FEATURE, values=(name,), hard=False), shelf, Weight.IMPLIED, name)
            continue
        if shelf.profile.guesses_kinds:  # a gaming keyboard says so, and needs no graphics card
            wishes += _wish(Constraint(attribute=FEATURE, values=(name,), hard=False), shelf, Weight.STATED, name)
        for want in shelf.profile.purposes[name].wants:
            implied = Constraint(
                attribute=shelf.profile.facet(want.attribute).name,
                op=Op(want.op),
                values=want.values,
                amount=None if want.amount is None else Decimal(str(want.amount)),
                unit=want.unit,
                hard=False,
            )
            wishes += _wish(implied, shelf, Weight.ESSENTIAL if want.essential else Weight.IMPLIED, name)
    return wishes
