"""What the catalog has in answer to a question on products. Each finding names a product by its index."""

from dataclasses import dataclass, field
from math import isnan
from statistics import fmean
from typing import Literal

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.fits import fitting
from shelftalk.catalog_db.shelf import Item
from shelftalk.products import PRICE, USE_CASE, Kind, Product
from shelftalk.search.plan import make_plan
from shelftalk.state.commands import Aspect
from shelftalk.state.constraints import LEANINGS, Constraint
from shelftalk.state.memory import Memory
from shelftalk.text.packs import Direction
from shelftalk.text.quotations import sentences_of
from shelftalk.text.words import contains, is_function_word, terms
from shelftalk.tools.compare import Subjects, by_interest
from shelftalk.tools.options import Selection, having


@dataclass(frozen=True)
class Point:
    """What is asked of the products."""

    aspect: Aspect | None = None
    attributes: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # to check the listing for
    selections: dict[str, Selection] = field(default_factory=dict)  # those values as options, by product
    to_fit: Product | None = None  # the last of them, if it is a product here


@dataclass(frozen=True)
class Extreme:
    facet: Facet
    direction: Direction
    best: list[int]


@dataclass(frozen=True)
class PriceRange:
    pass


@dataclass(frozen=True)
class BestValue:
    pick: int | None  # None with fewer than two prices
    weighed: list[Facet]


@dataclass(frozen=True)
class ProsAndCons:
    index: int
    pros: list[Facet]
    cons: list[Facet]


@dataclass(frozen=True)
class Fit:
    index: int
    evidence: str


@dataclass(frozen=True)
class Stock:
    index: int
    state: Literal["unknown_option", "sold_out", "in_stock"]
    variants: list[Item]  # in stock: those asked for, or else all
    values: list[str]
    facets: list[Facet]
    is_chosen: bool = False


@dataclass(frozen=True)
class Listed:
    """Whether its column has the value that was asked about."""

    index: int
    facet: Facet
    has: bool


@dataclass(frozen=True)
class Mentioned:
    """The listing's own words are given, since they may deny it. There are none if it is silent."""

    index: int
    value: str
    passage: str


@dataclass(frozen=True)
class Suitability:
    index: int
    purpose: str
    needs: dict[Constraint, bool]


@dataclass(frozen=True)
class NotListed:
    facets: list[Facet]


Finding = Extreme | PriceRange | BestValue | ProsAndCons | Fit | Stock | Listed | Mentioned | Suitability | NotListed


def findings(subjects: Subjects, point: Point, asked: list[str], memory: Memory) -> list[Finding]:
    facets, each = list(map(subjects.shelf.profile.facet, asked)), range(len(subjects.items))
    match point.aspect:
        case "compare":
            return []
        case "best" | "least" if facets:
            direction: Direction = "high" if point.aspect == "best" else "low"
            return [Extreme(facets[0], direction, subjects.best(facets[0], direction))]
        case "range":
            return [PriceRange()]
        case "value":
            return [_best_value(subjects)]
        case "pros_and_cons":
            return [_pros_and_cons(subjects, n, memory) for n in each]
        case "fits" if point.values:
            return [_fit(subjects, n, point) for n in each]
    if any(facet.attribute.option for facet in facets) or (point.aspect == "stock" and not facets):
        return [_stock(subjects, n, point, facets) for n in each]
    if point.values:
        return [_checked(subjects, n, value, facets) for value in point.values for n in each]
    unknown = [facet for facet in facets if all(subjects.shown(n, facet) is None for n in each)]
    return [NotListed(unknown)] if unknown else []


def _graded(subjects: Subjects) -> list[tuple[Facet, Direction]]:
    """The main specifications that have a better end."""
    profile = subjects.shelf.profile
    names = dict.fromkeys(name for item in subjects.items for name in by_interest([item], profile))
    facets = (facet for facet in map(profile.facet, names) if facet.concept.headline or facet.concept.high.says)
    return [(facet, direction) for facet in facets if (direction := subjects.merit(facet))]


def _standing(subjects: Subjects, index: int, facet: Facet, direction: Direction) -> float | None:
    """From 0 to 1: the share of the others that it beats, with a tie as half."""
    numbers = subjects.shelf.arrays.magnitudes(facet)
    own, others = (
        numbers[subjects.items[index].key],
        [numbers[i.key] for n, i in enumerate(subjects.items) if n != index],
    )
    others = [other for other in others if not isnan(other)]
    if isnan(own) or not others:
        return None
    return fmean(0.5 if own == other else (own > other) == (direction == "high") for other in others)


def _best_value(subjects: Subjects) -> BestValue:
    priced, graded = [n for n, item in enumerate(subjects.items) if item.variant.price], _graded(subjects)

    def worth(n: int) -> float:
        standings = [_standing(subjects, n, facet, direction) or 0 for facet, direction in graded]
        return (1 + fmean(standings or [0])) / float(subjects.items[n].variant.price)

    return BestValue(max(priced, key=worth) if len(priced) > 1 else None, [facet for facet, _ in graded])


def _pros_and_cons(subjects: Subjects, index: int, memory: Memory) -> ProsAndCons:
    """Against the others under discussion, or for one product, against the list."""
    item, shelf = subjects.items[index], subjects.shelf
    rivals = subjects.items if len(subjects.items) > 1 else filter(None, shelf.items_by_id(memory.listing.variant_ids))
    among = Subjects([item, *(own for own in rivals if own.product.id != item.product.id)], subjects.wanted, shelf)
    pros, cons = list[Facet](), list[Facet]()
    for facet, direction in ((shelf.profile.facet(PRICE), "low"), *_graded(among)):
        standing = _standing(among, 0, facet, direction)
        if standing is not None and abs(standing - 0.5) >= 0.2:
            (pros if standing > 0.5 else cons).append(facet)
    return ProsAndCons(index, pros, cons)


def _fit(subjects: Subjects, index: int, point: Point) -> Fit:
    fits = fitting(point.values[-1], "", subjects.shelf)
    if point.to_fit:
        fits = fits | fitting(point.to_fit.title, point.to_fit.id, subjects.shelf)
    return Fit(index, fits.get(subjects.items[index].product_key, ""))


def _stock(subjects: Subjects, index: int, point: Point, facets: list[Facet]) -> Stock:
    item = subjects.items[index]
    left = [own for own in subjects.shelf.variants_of(item.product.id) if own.in_stock]
    selection = point.selections.get(item.product.id, Selection())
    if selection.unknown and item.variant.options:
        return Stock(index, "unknown_option", left, point.values, facets)
    if not (wanted := having(left, selection.chosen)):
        return Stock(index, "sold_out", left, point.values, facets)
    return Stock(index, "in_stock", wanted, point.values, facets, bool(selection.chosen))


def _checked(subjects: Subjects, index: int, value: str, facets: list[Facet]) -> Finding:
    item = subjects.items[index]
    if value in subjects.shelf.profile.purposes:
        return _suitability(subjects, index, value)
    for facet in (facet for facet in facets if facet.name in item.facts and facet.kind is Kind.TEXT):
        return Listed(index, facet, subjects.shelf.arrays.values(facet)[item.key] in facet.matching(value))
    product, words = item.product, [word for word in terms(value) if not is_function_word(word)]
    lines = [*(f"{name}: {text}" for name, text in item.facts.items()), product.title, *product.tags]
    lines += sentences_of(product.description)
    found = (line for line in lines if words and all(contains(terms(line), (word,)) for word in words))
    return Mentioned(index, value, next(found, ""))


def _suitability(subjects: Subjects, index: int, purpose: str) -> Suitability:
    shelf, item = subjects.shelf, subjects.items[index]
    wishes = make_plan([Constraint(attribute=USE_CASE, values=(purpose,), hard=False)], shelf).wishes
    needs = (wish for wish in wishes if wish.constraint.op not in LEANINGS)
    return Suitability(index, purpose, {w.constraint: bool(shelf.arrays.meeting(w.criterion)[item.key]) for w in needs})
