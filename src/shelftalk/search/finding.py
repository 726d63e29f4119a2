"""Finds the products for a plan, loosening it no further than it must."""

from dataclasses import dataclass, field
from decimal import Decimal

from shelftalk.catalog_db.shelf import Offer, Shelf
from shelftalk.money import from_stored
from shelftalk.products import CATEGORY
from shelftalk.search.plan import Condition, Plan
from shelftalk.search.ranking import Ranking

ENOUGH = 3


@dataclass(frozen=True)
class Found:
    ranking: Ranking
    ranked: list[Offer]  # one for each product, best first
    exact: list[Offer] = field(default_factory=list)  # every variant that meets all the hard constraints
    over_ceiling: bool = False  # `ranked` is only the nearest
    exact_from: Decimal | None = None

    @property
    def total(self) -> int:
        return len({offer.product for offer in self.exact})


def find(plan: Plan, shelf: Shelf) -> Found:
    exact = _offers(plan.hard, shelf)
    if len({offer.product for offer in exact}) >= ENOUGH:
        ranking = Ranking(exact, plan, shelf)
        return Found(ranking, ranking.best_of_each_product(), exact)
    ceilings = [condition for condition in plan.fixed if condition.constraint.ceiling is not None]
    dearer = _offers([c for c in plan.hard if c not in ceilings], shelf) if ceilings and not exact else []
    exact_from = from_stored(min(offer.price for offer in dearer)) if dearer else None
    categories = [c for c in plan.fixed if c.constraint.attribute == CATEGORY and not c.constraint.is_exclusion]
    # Each step lets go of more. The ceiling goes only to show the nearest, and an exclusion never.
    for released in ([], ceilings, categories, [*ceilings, *categories]):
        offers = _offers([condition for condition in plan.fixed if condition not in released], shelf)
        if offers:
            over_ceiling = any(ceiling in released for ceiling in ceilings)
            missable = [*plan.optional, *(condition for condition in released if condition not in ceilings)]
            offers, costs = _least_relaxed(offers, missable, shelf)
            ranking = Ranking(offers, plan, shelf, [*plan.optional, *released])
            prices = [offer.price for offer in offers] if over_ceiling else []
            return Found(ranking, ranking.best_of_each_product(first=[costs, prices]), exact, over_ceiling, exact_from)
    return Found(Ranking([], plan, shelf), [])


def _offers(conditions: list[Condition], shelf: Shelf) -> list[Offer]:
    return shelf.offers([condition.criterion for condition in conditions])


def _least_relaxed(offers: list[Offer], missable: list[Condition], shelf: Shelf) -> tuple[list[Offer], list[int]]:
    """The offers that miss least, a step at a time until there are enough, and what each one's misses cost."""
    # Cubed, so that one important constraint outweighs several small ones.
    stakes = [
        (shelf.meeting(c.criterion), shelf.profile.facet(c.constraint.attribute).concept.importance) for c in missable
    ]
    costs = [sum(1 + importance**3 for met, importance in stakes if offer.variant not in met) for offer in offers]
    least: dict[int, int] = {}
    for offer, cost in zip(offers, costs, strict=True):
        least[offer.product] = min(cost, least.get(offer.product, cost))
    allowed = sorted(least.values())[:ENOUGH][-1]
    kept = [(offer, cost) for offer, cost in zip(offers, costs, strict=True) if cost <= allowed]
    return [offer for offer, _ in kept], [cost for _, cost in kept]
