"""A set of several things, under one total. It is a plan, and puts nothing in the cart."""

from dataclasses import replace
from decimal import Decimal
from heapq import merge
from itertools import islice
from math import inf

import numpy as np
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import LARGEST, Exact, to_stored
from shelftalk.products import CATEGORY, FEATURE, PRICE, Relation
from shelftalk.search.conditions import criterion_for
from shelftalk.search.finding import matching
from shelftalk.search.plan import make_plan
from shelftalk.search.query import make_query
from shelftalk.search.sets import Choice, Option, best_sets
from shelftalk.state.commands import Command, Quote
from shelftalk.state.constraints import Constraint, Frozen, Op
from shelftalk.state.ledger import Retract
from shelftalk.state.memory import Listing, Memory, Said
from shelftalk.state.needs import MOST_NEEDS, Need
from shelftalk.state.questions import BudgetOffer
from shelftalk.text.words import terms
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Match, Notice, Sets, Step
from shelftalk.tools.search import is_of_its_kind, match_for

MOST_SETS, RUNNERS_UP = 3, 4
BEST_RANKED = (
    200  # of a need's products. Past these, only one that is cheaper than all before it can be in the best set
)


class Part(Frozen):
    category: str = Field(description="The store's.")
    query: str = Field(default="", description="Words that rank.")
    max_price: Exact | None = Field(default=None, gt=0, lt=LARGEST, description="For this one alone.")
    must_have: list[str] = Field(default=[], description='Such as "size = 9" or "width <= 120".')
    also: SkipJsonSchema[list[Constraint]] = Field(default=[])


class PlanSet(Command):
    """Pick one product for each of several kinds that the shopper wants together. The budget in force is their total.
    It adds nothing to the cart. To change a plan, give all its needs again, or only swap."""

    tool = "plan_set"
    needs: list[Part] = Field(default=[], max_length=MOST_NEEDS, description="One for each thing.")
    swap: str = Field(default="", description="The category to pick another of, keeping the rest.")
    cheaper: bool = Field(default=False, description="Whether that must cost less.")
    quote: Quote = ""


def plan_set(command: PlanSet, context: ToolContext) -> Step:
    memory = context.memory
    needs = [_need(part, memory.needs) for part in command.needs] or list(memory.needs)
    if not needs:
        return memory, [Notice("no_set")]
    memory = memory.edited(Retract(CATEGORY)).replacing(wording=())
    pools = [_Pool(need, memory, context) for need in needs]
    if (swapped := _place_of(command.swap, needs, context.shelf)) is not None and all(own.chosen for own in needs):
        return _with_another(pools, swapped, memory, context.shelf, is_cheaper=command.cheaper)
    return _shown(pools, _best(pools, memory, context.shelf), memory, context.shelf)


def _need(part: Part, earlier: tuple[Need, ...]) -> Need:
    """What was asked of this kind before stands, unless it is asked anew."""
    ceiling = [Constraint(attribute=PRICE, op=Op.AT_MOST, amount=part.max_price)] if part.max_price else []
    given = (*part.also, *ceiling)
    same = next((own for own in earlier if terms(own.kind) == terms(part.category)), Need(kind=part.category))
    kept = (own for own in same.constraints if own.is_exclusion or all(own.attribute != new.attribute for new in given))
    constraints = tuple(dict.fromkeys((*kept, *given)))
    return Need(kind=part.category, constraints=constraints, words=part.query[:200] or same.words, passed=same.passed)


def _place_of(kind: str, needs: list[Need], shelf: Shelf) -> int | None:
    return next((n for n, own in enumerate(needs) if kind and is_of_its_kind(own, kind, shelf)), None)


class _Pool:
    """The products that meet one need in full, best first."""

    def __init__(self, need: Need, memory: Memory, context: ToolContext) -> None:
        self.need, self._shelf = need, context.shelf
        kind, shelf = Constraint(attribute=CATEGORY, values=(need.kind,)), context.shelf
        own = {constraint.attribute for constraint in need.constraints}
        shared = (c for c in memory.ledger.in_force if c.is_exclusion or c.attribute not in (PRICE, *own))
        self._plan = make_plan([kind, *need.constraints, *(c for c in shared if self._applies(c, kind))], shelf)
        said = (Said(text=need.kind, about=(CATEGORY,), names_it=True), Said(text=need.words, about=(FEATURE,)))
        query = make_query(Memory(wording=tuple(own for own in said if own.text), shopper=memory.shopper))
        self._ranking = ranking = matching(self._plan, shelf, query, context.searcher)
        places = np.array(ranking.page(0, ranking.size), np.int64)
        prices, products = (column[ranking.variants[places]] for column in (shelf.arrays.price, shelf.arrays.product))
        is_open = ~np.isin(products, list(shelf.keys_of(need.passed).values()))
        places, prices, products = places[is_open], prices[is_open], products[is_open]
        is_cheapest = prices < np.minimum.accumulate(np.append(np.iinfo(np.int64).max, prices))[:-1]
        ranks = np.flatnonzero(is_cheapest | (np.arange(len(prices)) < BEST_RANKED)).tolist()
        self.options = [Option(rank, int(prices[rank]), int(products[rank])) for rank in ranks]
        self._places = {int(products[rank]): int(places[rank]) for rank in ranks}
        self.unverified = self._plan.unverified

    def _applies(self, constraint: Constraint, kind: Constraint) -> bool:
        """A boot's size is not asked of a board."""
        wanted, among = (criterion_for(own, self._shelf) for own in (constraint, kind))
        if constraint.is_exclusion or not (wanted and among):
            return True
        return bool((self._shelf.arrays.meeting(wanted) & self._shelf.arrays.meeting(among)).any())

    def match(self, option: Option) -> Match:
        hit = self._ranking.hit(self._places[option.product])
        return match_for(hit, self._shelf.items([hit.variant])[0], self._plan, self._shelf)

    def wearer(self, option: Option) -> str:
        facet, variant = self._shelf.profile.facet("gender"), self._ranking.variants[self._places[option.product]]
        value = facet.by_key.get(int(self._shelf.arrays.values(facet)[variant])) if facet.values else None
        name = facet.canonical(value.text) if value else ""
        return name if name in facet.concept.broader else ""


def ceiling_of(memory: Memory) -> float:
    limits = (own for own in memory.ledger.in_force if own.never_relaxed and own.ceiling is not None)
    return min((to_stored(own.ceiling or Decimal(0)) - (own.op is Op.BELOW) for own in limits), default=inf)


def _best(pools: list[_Pool], memory: Memory, shelf: Shelf, *, by_price: bool = False) -> list[Choice]:
    """A set is all for one wearer, where there is such a set. `by_price` gives the cheapest, whatever the ceiling."""
    pools, ceiling = [own for own in pools if own.options], inf if by_price else ceiling_of(memory)
    fits = shelf.edges([option.product for pool in pools for option in pool.options], Relation.COMPATIBLE_WITH)
    wearers = [{option: pool.wearer(option) for option in pool.options} for pool in pools]
    groups = [
        [[option for option, own in pool.items() if own in ("", wearer)] for pool in wearers]
        for wearer in sorted({own for pool in wearers for own in pool.values()} - {""})
    ]
    groups = [own for own in groups if all(own)] or [[pool.options for pool in pools]]
    if by_price:
        groups = [[[own._replace(rank=0) for own in pool] for pool in group] for group in groups]
    found = merge(*(islice(best_sets(own, ceiling, {} if by_price else fits), MOST_SETS) for own in groups))
    return list(dict.fromkeys(found))[:MOST_SETS] if pools else []


def _with_another(pools: list[_Pool], swapped: int, memory: Memory, shelf: Shelf, *, is_cheaper: bool) -> Step:
    for place, pool in enumerate(pools):
        product_id = (pool.need.chosen or ("", ""))[0]
        key = shelf.keys_of([product_id]).get(product_id)
        same = [own for own in pool.options if own.product == key]
        if place == swapped:
            limit = same[0].price if same and is_cheaper else inf
            pool.options = [own for own in pool.options if own.product != key and own.price < limit]
            pool.need = pool.need.model_copy(update={"passed": (*pool.need.passed, product_id)[-20:]})
        elif same:
            pool.options = same
    if not (pools[swapped].options and (best := _best(pools, memory, shelf))):
        return memory, [Notice("no_other", pools[swapped].need.kind)]
    return _shown(pools, best, memory, shelf, runners_up=False)


def _shown(pools: list[_Pool], best: list[Choice], memory: Memory, shelf: Shelf, *, runners_up: bool = True) -> Step:
    met = [own for own in pools if own.options]
    sets = [[pool.match(option) for pool, option in zip(met, own.options, strict=True)] for own in best]
    found = Sets(
        needs=[own.need for own in met],
        sets=sets,
        unmet=[own.need for own in pools if not own.options],
        unverified=list(dict.fromkeys(own for pool in met for own in pool.unverified)),
    )
    memory = memory.replacing(needs=tuple(own.need.model_copy(update={"chosen": None}) for own in pools))
    if met and not sets:
        cheapest = next(iter(_best(pools, memory, shelf, by_price=True)), None)
        found = replace(found, nearest=[*map(_Pool.match, met, cheapest.options)] if cheapest else [])
        memory = memory.asking(BudgetOffer(amount=found.budget_needed)) if cheapest else memory
    elif sets:
        spare = ceiling_of(memory) - sum(min(own.price for own in pool.options) for pool in met)
        found = replace(found, others=[_runners_up(pool, spare) if runners_up else [] for pool in met])
        memory = with_the_set(memory.asking(None), found)
    return memory.with_basket(in_hand=False, on_show=False), [found]


def _runners_up(pool: _Pool, spare: float) -> list[Match]:
    limit = spare + min(own.price for own in pool.options)
    return [pool.match(own) for own in islice((own for own in pool.options if own.price <= limit), RUNNERS_UP)]


def with_the_set(memory: Memory, found: Sets) -> Memory:
    """Its first set is then the list, and what "the set" means."""
    shown = [match.item.ids for match in found.sets[0]]
    needs = (need.model_copy(update={"chosen": ids}) for need, ids in zip(found.needs, shown, strict=True))
    return memory.replacing(
        needs=(*needs, *found.unmet), listing=Listing(variant_ids=tuple(shown)), discussed=(), favourite=None, seen=()
    )
