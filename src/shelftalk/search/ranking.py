"""Ranking in tiers: a weaker signal only orders the products that every stronger one left level."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shelftalk.catalog_db.arrays import Floats, Ints
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.catalog_db.titles import Mark
from shelftalk.products import CATEGORY
from shelftalk.search.parts import Part
from shelftalk.search.plan import Condition, Plan
from shelftalk.search.query import Query
from shelftalk.search.routes import Searcher
from shelftalk.search.tiers import Tier, Tiers

WINDOW = 200  # products that are put in order at first, and varied; the rest wait until a page needs them
DISTINCT = 50  # titles that the window is widened to hold
KIND_IN_A_ROW = 2
ALIKE_IN_A_ROW = 3  # of products whose titles differ only in colour or figures


@dataclass(frozen=True)
class Hit:
    variant: int
    met: list[Condition]
    missed: list[Condition]
    unknown: list[Condition]  # exclusions on an attribute that this product does not list


class Ranking:
    """Orders variants, and keeps the best of each product. A place is an index into `variants`."""

    def __init__(
        self,
        variants: Ints,
        plan: Plan,
        query: Query,
        shelf: Shelf,
        searcher: Searcher,
        loosened: Sequence[Condition] = (),
        first: Sequence[Tier] = (),
    ) -> None:
        self.variants, self._plan, self._shelf, self._loosened = variants, plan, shelf, loosened
        self._signals = Tiers(variants, plan, query, shelf, searcher, loosened)
        self.routes = self._signals.routes
        tiers = (*first, *self._signals.in_order()) if len(variants) else ()
        telling = [(t, t.figures) for t in tiers if t.figures is not None and t.figures.min() < t.figures.max()]
        self.tiers = {tier.name: figures for tier, figures in telling}
        self._firm = [figures for tier, figures in telling if tier.firm]
        self.size = shelf.arrays.count_products(variants)
        self._varies = Part.VARIETY not in searcher.without and not plan.order
        self._is_buying = query.is_loose and len(query.words) > 1
        self._is_browsing = self._varies and not (
            len(plan.wishes) > len(plan.guessed) or query.is_loose or loosened or shelf.profile.sole_kind
        )

    def page(self, start: int, size: int) -> list[int]:
        places = self._window
        if start + size > len(places) < self.size:
            places = [*places, *self._best_of_each(self._sorted(np.arange(len(self.variants))))[len(places) :]]
        return places[start : start + size]

    @property
    def is_varied(self) -> bool:
        """Whether variety has changed the top of the list."""
        return self._window[: ALIKE_IN_A_ROW * 2] != self._best[: ALIKE_IN_A_ROW * 2]

    def leaders(self) -> Ints:
        """The variants that are level with the first on every firm tier: those still in the running."""
        level = np.ones(len(self.variants), np.bool_)
        for figures in self._firm:
            level &= figures == figures[level].min()
        return self.variants[level]

    def hit(self, place: int) -> Hit:
        meeting, listed = self._signals.meeting, self._signals.listed
        missed = [condition for condition in self._loosened if not meeting[condition][place]]
        wishes = [wish for wish in self._plan.wishes if meeting[wish][place]]
        unknown = [condition for condition in listed if not listed[condition][place]]
        return Hit(int(self.variants[place]), [c for c in self._plan.hard if c not in missed] + wishes, missed, unknown)

    @cached_property
    def _best(self) -> list[int]:
        count = WINDOW
        while True:
            places = self._best_of_each(self._sorted(_first(list(self.tiers.values()), len(self.variants), count)))
            families = np.unique(self._shelf.arrays.family[self.variants[places]])
            if count >= len(self.variants) or (len(places) >= WINDOW and len(families) >= DISTINCT):
                return places
            count *= 4

    @cached_property
    def _window(self) -> list[int]:
        """Among products that fit equally well, a repeat waits for the others, so that it cannot fill a list."""
        if not self._varies:
            return self._best
        arrays, variants = self._shelf.arrays, self.variants[self._best]
        # A buyer who has described the thing may want any of several with one title. A browser wants to see others.
        namesakes = _repeats(arrays.family[variants].tolist()) // (ALIKE_IN_A_ROW if self._is_buying else 1)
        alike = self._near_repeats()
        categories = arrays.values(self._shelf.profile.facet(CATEGORY))[variants]
        if self._is_browsing and len(np.unique(categories)) > 1:
            alike = np.maximum(alike, _repeats(categories.tolist()) // KIND_IN_A_ROW)
        level = [figures[self._best] for figures in self._firm]
        return [self._best[n] for n in np.lexsort([alike, namesakes, *reversed(level)])]

    def _near_repeats(self) -> Ints:
        words = self._shelf.arrays.titles.of(self._products(self._best))
        gist = ~(words.among(self._shelf.profile.facet("color").concept.values) | words.marked(Mark.NUMBER))
        return _repeats(words.fingerprints(gist).tolist()) // ALIKE_IN_A_ROW

    def _products(self, places: Ints | list[int]) -> Ints:
        return self._shelf.arrays.product[self.variants[places]]

    def _sorted(self, places: Ints) -> Ints:
        return places[np.lexsort([places, *(figures[places] for figures in reversed(self.tiers.values()))])]

    def _best_of_each(self, places: Ints) -> list[int]:
        return list(places[np.sort(np.unique(self._products(places), return_index=True)[1])].tolist())


def _repeats(names: Sequence[object]) -> Ints:
    """How many of the same came before each."""
    counts, before = dict[object, int](), []
    for name in names:
        before.append(count := counts.get(name, 0))
        counts[name] = count + 1
    return np.array(before, np.int64)


def _first(tiers: list[Floats], size: int, count: int) -> Ints:
    """The first `count` places, in no order, without sorting them all."""
    level, ahead = np.arange(size), []
    for figures in tiers:
        if len(level) <= count:
            break
        own = figures[level]
        cut = own.min()  # most tiers have few figures, and so enough places at their best
        cut = cut if np.count_nonzero(own == cut) >= count else np.sort(own)[count - 1]
        ahead.append(level[own < cut])
        level, count = level[own == cut], count - len(ahead[-1])
    return np.concatenate([*ahead, level[:count]])
