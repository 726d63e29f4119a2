"""Products side by side: what differs, who wins on each, and a verdict for this shopper."""

from dataclasses import dataclass
from math import isnan

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY, CODE, COMPOSITION, MATERIAL, PRICE, USE_CASE, Kind
from shelftalk.search.conditions import bare_op
from shelftalk.search.plan import Weight, make_plan
from shelftalk.state.constraints import LEANINGS, SORTS, Constraint, Op
from shelftalk.state.turn import Row
from shelftalk.text.packs import Direction, plain_name
from shelftalk.text.units import show_quantity
from shelftalk.text.words import terms
from shelftalk.tools.options import values_of

MOST_ROWS = 12
_POINTS = {Weight.ESSENTIAL: 3, Weight.STATED: 2, Weight.IMPLIED: 1}


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    pick: int | None  # None when nothing in the listings makes one better
    purposes: list[str]
    is_informed: bool  # by something that the shopper asked for


def shown_value(item: Item, facet: Facet, currency: str) -> str | None:
    if facet.name == PRICE:
        return None if item.variant.on_request else show_money(item.variant.price, currency)
    text = item.facts.get(facet.name)
    number = facet.numbers.get(text or "")
    if facet.kind is not Kind.NUMBER or number is None:
        return None if facet.kind is Kind.NUMBER and not any(map(str.isdigit, text or "")) else text
    return show_quantity(round(number / facet.unit.factor, 2), facet.unit.symbol) if facet.unit else text


@dataclass(frozen=True)
class Subjects:
    """The products under discussion, and what the shopper wants."""

    items: list[Item]
    wanted: list[Constraint]
    shelf: Shelf

    def shown(self, index: int, facet: Facet) -> str | None:
        return shown_value(self.items[index], facet, self.shelf.profile.currency)

    def best(self, facet: Facet, direction: Direction | None) -> list[int]:
        """None, unless at least two are known and they differ."""
        numbers = self.shelf.arrays.magnitudes(facet)
        known = {n: numbers[item.key] for n, item in enumerate(self.items) if not isnan(numbers[item.key])}
        if direction is None or len(set(known.values())) < 2:
            return []
        extreme = (max if direction == "high" else min)(known.values())
        return [n for n, number in known.items() if number == extreme]

    def merit(self, facet: Facet) -> Direction | None:
        """Which end is better: as the shopper leans, or as the pack says. A screen's size has no better end."""
        for wish in self.wanted:
            if wish.attribute == facet.name and wish.op in (*LEANINGS, *SORTS):
                return "high" if wish.op in (Op.HIGH, Op.HIGHEST) else "low"
        concept = facet.concept
        has_one = (
            concept.ranks
            or concept.better == "low"
            or (concept.high.says and not concept.low.says)
            or (facet.kind is Kind.NUMBER and bare_op(facet) is Op.AT_LEAST)
        )
        return (
            concept.better
            if facet.role and facet.role != "reviews" and (has_one or facet.kind is Kind.BOOLEAN)
            else None
        )


def by_interest(items: list[Item], profile: Profile) -> list[str]:
    """The attributes that matter most; of several products, those that differ."""
    names = dict.fromkeys(
        name for item in items for name in (*item.variant.options, *item.product.attributes, *item.derived)
    )
    names = {name: None for name in names if _tells_apart(profile.facet(name), items, profile)}
    differing = [name for name in names if len(items) == 1 or len({item.facts.get(name) for item in items}) > 1]

    def interest(name: str) -> tuple[bool, bool, bool, int]:
        facet = profile.facet(name)
        return (
            facet.concept.headline,
            bool(facet.concept.high.says or facet.concept.ask),
            bool(facet.role),
            facet.concept.importance,
        )

    return sorted(differing, key=interest, reverse=True)


def _tells_apart(facet: Facet, items: list[Item], profile: Profile) -> bool:
    """Not bookkeeping, a main fibre beside the whole composition, or one kind in two spellings."""
    having = [item for item in items if facet.name in item.facts]
    if facet.role == MATERIAL and all(COMPOSITION in item.facts and facet.name in item.derived for item in having):
        return False
    if facet.name == CATEGORY and len(items) > 1 and len({terms(own.facts[CATEGORY])[-1:] for own in having}) == 1:
        return False
    return is_remarkable(facet, profile)


def is_remarkable(facet: Facet, profile: Profile) -> bool:
    return facet.role != CODE and profile.unremarkable.isdisjoint((terms(plain_name(facet.name)), terms(facet.role)))


def _in_stock(item: Item, facet: Facet, shelf: Shelf) -> str | None:
    left = [own for own in shelf.variants_of(item.product.id) if own.in_stock and facet.name in own.variant.options]
    return ", ".join(sorted(values_of(left, facet.name), key=facet.place_of)) or item.facts.get(facet.name)


def compare(subjects: Subjects, asked: list[str], purposes: list[str]) -> Table:
    shelf, items = subjects.shelf, subjects.items
    named = [name for name in purposes if name in shelf.profile.purposes]
    wanted = [c for c in subjects.wanted if not (named and c.attribute == USE_CASE)]
    if named:
        wanted.append(Constraint(attribute=USE_CASE, values=tuple(named), hard=False))
    wishes = make_plan(wanted, shelf).wishes
    subjects = Subjects(items, [*wanted, *(wish.constraint for wish in wishes)], shelf)
    cared = [*asked, *(constraint.attribute for constraint in subjects.wanted)]
    rows: list[Row] = []
    options = (name for item in items for name in item.variant.options)
    for name in dict.fromkeys((*cared, PRICE, COMPOSITION, *by_interest(items, shelf.profile), *options, BRAND)):
        facet = shelf.profile.facet(name)
        values = [
            _in_stock(item, facet, shelf)
            if name in item.variant.options and not facet.is_ordered
            else subjects.shown(n, facet)
            for n, item in enumerate(items)
        ]
        is_idle = not _tells_apart(facet, items, shelf.profile) or (name == CATEGORY and bool(shelf.profile.sole_kind))
        if (len(set(values)) > 1 and not is_idle) or name in (*asked, PRICE) or (name == COMPOSITION and any(values)):
            label = name if any(row.label == facet.label for row in rows) else facet.label
            rows.append(
                Row(attribute=name, label=label, values=values, best=subjects.best(facet, subjects.merit(facet)))
            )
    rows = rows[:MOST_ROWS]
    leaned = [c.attribute for c in subjects.wanted if c.op in (*LEANINGS, *SORTS)]
    points = [0.0] * len(items)
    for wish in wishes:
        is_leaning = wish.constraint.op in LEANINGS
        for n, item in enumerate(items):
            meets = shelf.arrays.meeting(wish.criterion)[item.key] and not is_leaning
            points[n] += _POINTS[wish.weight] * bool(meets)
    for row in rows:
        for n in row.best:
            points[n] += (
                0.1
                + 2 * (row.attribute in asked)
                + 2 * (row.attribute in leaned)
                + (row.attribute in cared[len(asked) :] and row.attribute != PRICE)
            )
    uses = [value for c in wanted if c.attribute == USE_CASE and not c.is_exclusion for value in c.values]
    return Table(rows, _pick(items, rows, points), uses, is_informed=bool(wishes or asked))


def _pick(items: list[Item], rows: list[Row], points: list[float]) -> int | None:
    pick = min(
        range(len(items)), key=lambda n: (-round(points[n], 3), items[n].variant.on_request, items[n].variant.price)
    )
    return pick if any(pick in row.best for row in rows) or len(set(points)) > 1 else None
