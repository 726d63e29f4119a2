"""The tiers of a ranking, strongest first. Each has a figure for every candidate, and lower is better."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from shelftalk.catalog_db.arrays import Floats, Ints, Mask
from shelftalk.catalog_db.criteria import AnyOf, Criterion, HasValue, HasWords
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import to_stored
from shelftalk.products import PRICE, SIMILAR, Kind
from shelftalk.search.accessories import accessories_to
from shelftalk.search.conditions import NAMED, mentioning, phrases_of, target
from shelftalk.search.contents import known_to_be_free
from shelftalk.search.parts import Part
from shelftalk.search.plan import Condition, Plan, Weight
from shelftalk.search.query import Query
from shelftalk.search.relations import anchor_of, likeness
from shelftalk.search.routes import Routes, Searcher
from shelftalk.state.constraints import LEANINGS, Constraint, Op
from shelftalk.text.words import terms

GRADES = 12  # a leaning is graded coarsely, so that ratings decide among products that are nearly alike
GOOD_GRADE = 4  # the best third meet a leaning
PRIOR_REVIEWS = 10  # a rating from few reviews is pulled towards the average
RELEVANCE_STEPS = 50  # to each unit of relevance; within one step, the weaker tiers decide


class Tier(NamedTuple):
    name: str
    figures: Floats | None
    firm: bool = False  # variety may only reorder products that are level on every firm tier


class Tiers:
    """`loosened` are the hard conditions that these variants may miss."""

    def __init__(
        self, variants: Ints, plan: Plan, query: Query, shelf: Shelf, searcher: Searcher, loosened: Sequence[Condition]
    ) -> None:
        self._variants, self._plan, self._query, self._shelf = variants, plan, query, shelf
        self._without, self._loosened = searcher.without, loosened
        self._grades = {w: self._graded(w.constraint) for w in plan.wishes if w.constraint.op in LEANINGS}
        self.meeting = {condition: self._meeting(condition) for condition in (*plan.wishes, *loosened)}
        self.listed = {c: listed for c in plan.fixed if (listed := self._listing(c.constraint)) is not None}
        self.routes = Routes(variants, query, shelf, searcher)

    def in_order(self) -> list[Tier]:
        order = Tier("sort order", self._signed(self._plan.order) if self._plan.order else None)
        stated = Tier("wishes missed", self._missed(Weight.STATED), firm=order.figures is None)
        implied = Tier("needs of the purpose missed", self._missed(Weight.IMPLIED))
        relevance = Tier("relevance", self._relevance())
        ties = [
            Tier("featured", self._unfeatured()),
            Tier("profile", self._taste()),
            Tier("rating", self._reputation()),
        ]
        return [
            Tier("exclusions unchecked", _failures(self.listed.values()), firm=True),
            Tier("distance from what was relaxed", self._distances() if self._loosened else None, firm=True),
            Tier("words missed", self._words_missed(), firm=True),
            Tier("nearness to the kind", self._nearness()),
            order,
            stated,
            implied,
            Tier("leanings", np.sum(list(self._grades.values()), axis=0) if self._grades else None),
            Tier("passed over", self._passed_over(), firm=stated.firm and implied.figures is None and not self._grades),
            Tier("likeness", self._likeness()),
            # Words that the filters already account for say less than a rating does.
            *([relevance, *ties] if self._query.is_loose else [*ties, relevance]),
            Tier("price", self._signed(Constraint(attribute=PRICE, op=Op.LOWEST))),
        ]

    def _unfeatured(self) -> Floats | None:
        featured = self._shelf.profile.lessons.featured
        return (~self._shelf.arrays.with_ids(featured)[self._variants]).astype(float) if featured else None

    def _relevance(self) -> Floats | None:
        return -np.round(self.routes.fused * RELEVANCE_STEPS) / RELEVANCE_STEPS if self.routes.scores else None

    def _meeting(self, condition: Condition) -> Mask:
        if condition in self._grades:
            return self._grades[condition] < GOOD_GRADE
        return self._meets(condition.criterion)

    def _listing(self, constraint: Constraint) -> Mask | None:
        """For an exclusion, the variants that list its attribute: only those are known to pass."""
        facet = self._shelf.profile.facet(constraint.attribute)
        if (free := known_to_be_free(constraint, self._shelf)) is not None:
            return free[self._variants]
        if not constraint.is_exclusion or not facet.values or facet.attribute.derived:
            return None
        if facet.kind is Kind.TEXT:
            return self._shelf.arrays.values(facet)[self._variants] > 0
        return ~np.isnan(self._magnitudes(facet.name))

    def _missed(self, weight: Weight) -> Floats | None:
        return _failures(self.meeting[wish] for wish in self._plan.wishes if wish.weight is weight)

    def _words_missed(self) -> Floats | None:
        """An accessory gets no credit for naming the thing that it goes with. Meaning can stand in for one word."""
        missed = None if Part.COVERAGE in self._without else self._missed(Weight.ESSENTIAL)
        for kind in self._plan.guessed if missed is not None else ():
            missed = missed + np.where(self.meeting[kind], 0, self._straying(kind.constraint) - 1)
        missed = None if missed is None else np.maximum(missed - self.routes.meant, 0.0)
        if not (thing := self._query.thing) or Part.ACCESSORIES in self._without:
            return missed
        missed = np.zeros(len(self._variants)) if missed is None else missed
        is_accessory = accessories_to(thing, self._shelf)[self._variants]
        is_titled = self._meets(HasWords((thing[-1:],), "name"))
        if not any(own.constraint.attribute in NAMED for own in (*self._plan.hard, *self._plan.guessed)):
            missed = missed + 1.25 * ~is_titled  # a printer that fits on a desk is less of one than a desk tidy is
        is_sold = (missed[is_titled & ~is_accessory] == 0).any()  # or else a case for it is the nearest thing
        return np.where(is_accessory, np.maximum(missed + 0.125, (len(thing) - 0.625) * is_sold), missed)

    def _straying(self, kind: Constraint) -> Floats:
        """What it costs not to be of a guessed kind, in words missed: least with its name in the title."""
        facet = self._shelf.profile.facet(kind.attribute)
        wider = [name for name, own in facet.concept.broader.items() if any(map(kind.names, own))]
        is_akin = self._meets(AnyOf((HasWords(phrases_of(kind, facet), "name"), HasValue(facet.matching(*wider)))))
        return np.where(self._meets(mentioning(kind, self._shelf)), 0.5, 1.5) / np.where(is_akin, 2, 1)

    def _meets(self, criterion: Criterion) -> Mask:
        return self._shelf.arrays.meeting(criterion)[self._variants]

    def _nearness(self) -> Floats | None:
        """What is not of the guessed kind is there for its words alone."""
        relevance, strays = self._relevance(), _failures(self.meeting[kind] for kind in self._plan.guessed)
        return None if relevance is None or strays is None else relevance * (strays > 0)

    def _magnitudes(self, attribute: str) -> Floats:
        return self._shelf.arrays.magnitudes(self._shelf.profile.facet(attribute))[self._variants]

    def _signed(self, constraint: Constraint) -> Floats:
        """Lower is better, and a missing figure is worst."""
        sign, shelf = -1 if constraint.op in (Op.HIGH, Op.HIGHEST) else 1, self._shelf

        def of_all() -> Floats:
            return np.nan_to_num(sign * shelf.arrays.magnitudes(shelf.profile.facet(constraint.attribute)), nan=np.inf)

        return shelf.edition.index.fetch(("signed", constraint.attribute, sign), of_all)[self._variants]

    def _graded(self, leaning: Constraint) -> Floats:
        numbers = self._signed(leaning)
        known = np.sort(numbers[np.isfinite(numbers)])
        grades = np.searchsorted(known, numbers) * GRADES // max(len(known), 1)
        return np.where(np.isfinite(numbers), grades, GRADES).astype(float)

    def _distances(self) -> Floats:
        """How far each variant is from the amounts and ranks that it misses."""
        gaps = np.zeros(len(self._variants))
        for condition in self._loosened:
            constraint, facet = condition.constraint, self._shelf.profile.facet(condition.constraint.attribute)
            amount = constraint.amount
            if aim := to_stored(amount) if facet.name == PRICE and amount else target(constraint, facet):
                numbers = self._magnitudes(facet.name)
                gap = np.nan_to_num(np.abs(numbers - aim) / np.maximum(np.abs(numbers), abs(aim)), nan=1)
                gaps += np.where(self.meeting[condition], 0, gap)
        return gaps.round(2)

    def _passed_over(self) -> Floats | None:
        if not self._query.passed or Part.PASSED_OVER in self._without:
            return None
        keys = self._shelf.keys_of(self._query.passed).values()
        return self._shelf.arrays.spread(dict.fromkeys(keys, 1))[self._variants]

    def _likeness(self) -> Floats | None:
        wishes = (wish.constraint for wish in self._plan.wishes if wish.constraint.attribute == SIMILAR)
        anchor = next((anchor_of(wish, self._shelf) for wish in wishes), None)
        return -likeness(anchor, self._shelf)[self._variants].round(1) if anchor else None

    def _taste(self) -> Floats | None:
        shopper = self._query.shopper
        return _failures([*map(self._has, shopper.likes), *(~self._has(text) for text in shopper.dislikes)])

    def _has(self, text: str) -> Mask:
        """An option such as a size is one variant's, and any other word the whole product's."""
        options = (facet for facet in self._shelf.profile.facets.values() if facet.attribute.option)
        keys = frozenset(key for facet in options for key in facet.matching(text))
        words = HasWords((terms(text),) if terms(text) else ())
        by_option = HasValue(keys)
        return self._meets(by_option if keys and len(text) <= 3 else AnyOf((by_option, words)))

    def _reputation(self) -> Floats:
        return self._shelf.edition.index.fetch("reputation", self._reputation_of_all)[self._variants]

    def _reputation_of_all(self) -> Floats:
        shelf = self._shelf
        ratings = shelf.arrays.magnitudes(shelf.profile.facet("rating"))
        if np.isnan(ratings).all():
            return np.zeros(len(ratings))
        average = float(np.nanmean(ratings))
        votes = np.maximum(np.nan_to_num(shelf.arrays.magnitudes(shelf.profile.facet("reviews")), nan=1), 0)
        stars = np.nan_to_num(ratings, nan=average)
        trusted: Floats = (stars * votes + average * PRIOR_REVIEWS) / (votes + PRIOR_REVIEWS)
        return -trusted.round(9)


def _failures(passing: Iterable[Mask]) -> Floats | None:
    """How many of these each variant is outside."""
    masks = list(passing)
    return np.sum([~mask for mask in masks], axis=0, dtype=np.float64) if masks else None
