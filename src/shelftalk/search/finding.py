"""Finds the products for a plan, loosening it no further than it must."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

import numpy as np

from shelftalk.catalog_db.arrays import Floats, Ints
from shelftalk.catalog_db.criteria import AnyOf, HasWords, PriceBetween
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import from_stored
from shelftalk.products import CATEGORY, FITS, SIMILAR
from shelftalk.search.conditions import NAMED, mentioning
from shelftalk.search.contents import known_to_be_free
from shelftalk.search.plan import Condition, Plan, make_plan
from shelftalk.search.query import Query
from shelftalk.search.ranking import Ranking
from shelftalk.search.routes import FEW, Searcher
from shelftalk.search.tiers import Tier
from shelftalk.state.constraints import Constraint

ENOUGH = 3


@dataclass(frozen=True)
class Found:
    ranking: Ranking
    total: int = 0  # products that meet all the hard constraints
    over_ceiling: bool = False  # the ranking is only of the nearest
    exact_from: Decimal | None = None


def find(plan: Plan, shelf: Shelf, query: Query = Query(), searcher: Searcher = Searcher()) -> Found:  # noqa: B008
    exact = _allowed(plan.hard, plan, shelf)
    if plan.guessed and (found := _by_a_guess(exact, plan, shelf, query, searcher)):
        return found
    total = shelf.arrays.count_products(sure := _known_to_be_free(exact, plan.fixed, shelf))
    has_an_allergy = any(own.constraint.is_an_allergy for own in plan.fixed)
    if shelf.arrays.count_products(exact) >= ENOUGH or (total and has_an_allergy):
        ranking = Ranking(sure if total and has_an_allergy else exact, plan, query, shelf, searcher)
        if plan.order and len(leaders := ranking.leaders()) < len(ranking.variants):  # or the order would start again
            ranking = Ranking(leaders, plan, query, shelf, searcher)
        return Found(ranking, total)
    ceilings = [condition for condition in plan.fixed if condition.constraint.ceiling is not None]
    is_too_low = ceilings and not len(exact)
    exact_from = _cheapest([c for c in plan.hard if c not in ceilings], plan, shelf) if is_too_low else None
    categories = [c for c in plan.fixed if c.constraint.attribute == CATEGORY and not c.constraint.is_exclusion]
    fits = [condition for condition in plan.fixed if condition.constraint.attribute == FITS]
    # Each step lets go of more. The ceiling goes only to show the nearest, and an exclusion never.
    for kinds, fitting, lifted in product(([], categories), ([], fits), ([], ceilings)):
        released = [*kinds, *fitting, *lifted]
        variants = _allowed([c for c in plan.fixed if c not in released], plan, shelf, priced=bool(lifted))
        if len(variants):
            variants, costs = _least_relaxed(variants, [*plan.optional, *kinds, *fitting], shelf)
            prices = shelf.arrays.price[variants].astype(float) if lifted else None
            first = [Tier("constraints missed", costs, firm=True), Tier("over the budget", prices, firm=True)]
            query = replace(query, is_loose=True) if plan.not_carried else query
            ranking = Ranking(variants, plan, query, shelf, searcher, [*plan.optional, *released], first)
            return Found(ranking, total, bool(lifted), exact_from)
    return Found(Ranking(exact, plan, query, shelf, searcher))


def matching(plan: Plan, shelf: Shelf, query: Query, searcher: Searcher) -> Ranking:
    """With nothing relaxed, and with a price."""
    exact = _allowed(plan.hard, plan, shelf, priced=True)
    sure = _known_to_be_free(exact, plan.fixed, shelf)
    return Ranking(sure if len(sure) else exact, plan, query, shelf, searcher)


def unconfirmed(plan: Plan, shelf: Shelf, query: Query, searcher: Searcher) -> Ranking:
    """Those whose listings do not say whether they have what is excluded."""
    exact = _allowed(plan.hard, plan, shelf)
    return Ranking(np.setdiff1d(exact, _known_to_be_free(exact, plan.fixed, shelf)), plan, query, shelf, searcher)


def _by_a_guess(exact: Ints, plan: Plan, shelf: Shelf, query: Query, searcher: Searcher) -> Found | None:
    """A guessed kind only ranks. But socks are no answer to "a jacket under $5": there the nearest jackets are."""
    count = shelf.arrays.count_products
    of_its_kind, in_store = (_allowed([*own, *plan.guessed], plan, shelf) for own in (plan.hard, ()))
    if count(of_its_kind) < min(ENOUGH, count(in_store)) or any(own.constraint.is_an_allergy for own in plan.fixed):
        wishes = [own for own in plan.wishes if own not in plan.guessed]
        return find(
            replace(plan, fixed=[*plan.fixed, *plan.guessed], wishes=wishes, guessed=[]), shelf, query, searcher
        )
    if plan.order and len(of_its_kind):  # what is cheapest of all is seldom the thing
        return Found(
            Ranking(Ranking(of_its_kind, plan, query, shelf, searcher).leaders(), plan, query, shelf, searcher),
            count(of_its_kind),
        )
    worded = [
        HasWords(tuple((word,) for word in query.words)),
        *(mentioning(own.constraint, shelf) for own in plan.guessed),
    ]
    near = np.union1d(of_its_kind, exact[shelf.arrays.meeting(AnyOf(tuple(worded)))[exact]])
    if count(near) < FEW and searcher.meaning:
        near, query = exact, replace(query, is_loose=True)
    return Found(Ranking(near, plan, query, shelf, searcher), count(of_its_kind)) if len(near) else None


def in_stock_for(constraints: list[Constraint], shelf: Shelf) -> tuple[Ints, list[Constraint]]:
    """The variants that meet the hard ones, with none relaxed; and which of them the catalog could check."""
    plan = make_plan(constraints, shelf)
    return _allowed(plan.hard, plan, shelf), [condition.constraint for condition in plan.hard]


def sold_out(plan: Plan, shelf: Shelf) -> list[Constraint]:
    """The kinds, brands and lines that are wanted, and that the store has, but none of in stock."""
    named = (own for own in plan.hard if own.constraint.attribute in NAMED and not own.constraint.is_exclusion)
    meeting = ((own.constraint, shelf.arrays.meeting(own.criterion)) for own in named)
    return [own for own, variants in meeting if variants.any() and not (variants & shelf.arrays.in_stock).any()]


def _known_to_be_free(variants: Ints, conditions: list[Condition], shelf: Shelf) -> Ints:
    for own in conditions:
        if (free := known_to_be_free(own.constraint, shelf)) is not None:
            variants = variants[free[variants]]
    return variants


def _cheapest(conditions: list[Condition], plan: Plan, shelf: Shelf) -> Decimal | None:
    prices = shelf.arrays.price[_allowed(conditions, plan, shelf, priced=True)]
    return from_stored(int(prices.min())) if len(prices) else None


def _allowed(conditions: Iterable[Condition], plan: Plan, shelf: Shelf, *, priced: bool = False) -> Ints:
    """The variants in stock that meet all these. A product is no answer to a wish for something like it."""
    allowed = shelf.arrays.in_stock.copy()
    for criterion in (*(condition.criterion for condition in conditions), *[PriceBetween()] * priced):
        allowed &= shelf.arrays.meeting(criterion)
    anchors = [wish.constraint.product for wish in plan.wishes if wish.constraint.attribute == SIMILAR]
    for key in shelf.keys_of(anchors).values() if anchors else ():
        allowed &= shelf.arrays.product != key
    return np.flatnonzero(allowed)


def _least_relaxed(variants: Ints, missable: list[Condition], shelf: Shelf) -> tuple[Ints, Floats]:
    """The variants that miss least, a step at a time until there are enough, and what each one's misses cost."""
    costs = np.zeros(len(variants))
    for condition in missable:
        importance = shelf.profile.facet(condition.constraint.attribute).concept.importance
        # Cubed, so that one important constraint outweighs several small ones.
        costs += ~shelf.arrays.meeting(condition.criterion)[variants] * (1 + importance**3)
    starts = np.flatnonzero(np.diff(shelf.arrays.product[variants], prepend=0))
    kept = costs <= np.sort(np.minimum.reduceat(costs, starts))[:ENOUGH][-1]
    return variants[kept], costs[kept]
