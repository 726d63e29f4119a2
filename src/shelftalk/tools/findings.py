"""What the catalog has in answer to a question on products. Each finding names a product by its index."""

from dataclasses import dataclass, field
from math import isnan
from statistics import fmean
from typing import Literal

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.fits import fitting
from shelftalk.catalog_db.shelf import Item
from shelftalk.products import MATERIAL, PRICE, SALE, USE_CASE, Kind, Product
from shelftalk.search.answering import stating
from shelftalk.search.meaning import Meaning
from shelftalk.search.plan import make_plan
from shelftalk.state.commands import Aspect
from shelftalk.state.constraints import LEANINGS, Constraint
from shelftalk.state.memory import Memory
from shelftalk.text.packs import Direction
from shelftalk.tools.compare import Subjects, by_interest
from shelftalk.tools.listing import Contains, Listing, Quoted
from shelftalk.tools.options import Selection, having

MOST_QUOTED = 3  # products


@dataclass(frozen=True)
class Point:
    """What is asked of the products."""

    aspect: Aspect | None = None
    attributes: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # to check the listing for
    selections: dict[str, Selection] = field(default_factory=dict)  # those values as options, by product
    to_fit: Product | None = None  # the last of them, if it is a product here
    question: str = ""
    contains: list[str] = field(default_factory=list)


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
class Suitability:
    index: int
    purpose: str
    needs: dict[Constraint, bool]


@dataclass(frozen=True)
class NotListed:
    facets: list[Facet]


@dataclass(frozen=True)
class Picture:
    index: int


@dataclass(frozen=True)
class OnSale:
    index: int


OfSeveral = Extreme | PriceRange | BestValue | ProsAndCons | NotListed
Finding = OfSeveral | Fit | Stock | Listed | Suitability | Picture | OnSale | Quoted | Contains


def findings(
    subjects: Subjects, point: Point, asked: list[str], memory: Memory, meaning: Meaning | None = None
) -> list[Finding]:
    facets, each = list(map(subjects.shelf.profile.facet, asked)), range(len(subjects.items))
    listings = [Listing(n, item, subjects.shelf, meaning) for n, item in enumerate(subjects.items)]
    question = point.question or ", ".join(point.values)
    if point.contains:
        return [finding for listing in listings for finding in listing.on_contents(point.contains, question)]
    if point.aspect == "fits" and point.values:
        return [_fit_or_quote(_fit(subjects, n, point), listings[n], question) for n in each]
    if (found := _on_an_aspect(subjects, point, facets, memory)) is not None:
        return found
    if SALE in asked:
        return list(map(OnSale, each))
    if _is_on_stock(subjects, point, facets):
        return [_stock(subjects, n, point, facets) for n in each]
    if not (question or facets):
        return [listings[0].summed_up()] if len(listings) == 1 else []
    return _answers(subjects, point, asked, listings, question)


def _fit_or_quote(fit: Fit, listing: Listing, question: str) -> Finding:
    quoted = None if fit.evidence else listing.on(question, [])
    return quoted if quoted and quoted.excerpts else fit


def _on_an_aspect(subjects: Subjects, point: Point, facets: list[Facet], memory: Memory) -> list[Finding] | None:
    each = range(len(subjects.items))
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
        case "picture":
            return list(map(Picture, each))
    return None


def _is_on_stock(subjects: Subjects, point: Point, facets: list[Facet]) -> bool:
    options = {name for item in subjects.items for name in item.variant.options}
    is_a_choice = any(facet.name in options or (facet.attribute.option and facet.role != MATERIAL) for facet in facets)
    return is_a_choice or (point.aspect == "stock" and not facets)


def _answers(
    subjects: Subjects, point: Point, asked: list[str], listings: list[Listing], question: str
) -> list[Finding]:
    """From the products' columns, and from their text where that says more."""
    facets, each = list(map(subjects.shelf.profile.facet, asked)), range(len(subjects.items))
    unknown = [facet for facet in facets if all(subjects.shown(n, facet) is None for n in each)]
    by_columns = [_by_its_columns(subjects, n, point, facets) for n in each]
    if not question or PRICE in asked or (len(listings) > MOST_QUOTED and facets and not unknown):
        return [finding for own in by_columns for finding in own or ()] or ([NotListed(unknown)] if unknown else [])
    found: list[Finding] = []
    for listing, listed in zip(listings, by_columns, strict=True):
        quoted, description = listing.on(question, asked), listing.item.product.description
        found += listed or ()
        if listed is None or any(part.text in description for part in quoted.excerpts):
            found.append(quoted)
    is_silent = all(isinstance(finding, Quoted) and not finding.excerpts for finding in found)
    return [NotListed(unknown)] if is_silent and unknown and len(listings) > 1 else found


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


def _by_its_columns(subjects: Subjects, index: int, point: Point, facets: list[Facet]) -> list[Finding] | None:
    """None if they do not answer. With no findings, their values are the answer."""
    item, shelf = subjects.items[index], subjects.shelf
    purposes = [_suitability(subjects, index, own) for own in point.values if own in shelf.profile.purposes]
    if any(any(own.needs.values()) or any(c.attribute in item.facts for c in own.needs) for own in purposes):
        return [*purposes]
    is_stated = [own.name in item.derived and bool(stating(item.derived[own.name], item)) for own in facets]
    if not facets or any(is_stated) or any(subjects.shown(index, own) is None for own in facets):
        return None
    texts = [own for own in facets if own.kind is Kind.TEXT][:1]
    keys = [(own, shelf.arrays.values(own)[item.key]) for own in texts]
    return [Listed(index, own, key in own.matching(value)) for own, key in keys for value in point.values]


def _suitability(subjects: Subjects, index: int, purpose: str) -> Suitability:
    shelf, item = subjects.shelf, subjects.items[index]
    wishes = make_plan([Constraint(attribute=USE_CASE, values=(purpose,), hard=False)], shelf).wishes
    needs = (wish for wish in wishes if wish.constraint.op not in LEANINGS)
    return Suitability(index, purpose, {w.constraint: bool(shelf.arrays.meeting(w.criterion)[item.key]) for w in needs})
