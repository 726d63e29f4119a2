"""Ranking in tiers: a weaker signal only orders the products that every stronger one left level."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from shelftalk.catalog_db.criteria import HasValue
from shelftalk.catalog_db.shelf import Offer, Shelf
from shelftalk.money import to_stored
from shelftalk.products import FEATURE, PRICE, Kind
from shelftalk.search.conditions import phrases_of, target
from shelftalk.search.plan import Condition, Plan, Weight
from shelftalk.state.constraints import LEANINGS, Constraint, Op

GRADES = 12  # a leaning is graded coarsely, so that ratings decide among products that are nearly alike
GOOD_GRADE = 4  # the best third meet a leaning
PRIOR_REVIEWS = 10  # a rating from few reviews is pulled towards the average
UNKNOWN = float("inf")

Tier = Sequence[float]  # one figure for each offer; lower is better


@dataclass(frozen=True)
class Hit:
    offer: Offer
    met: list[Condition]
    missed: list[Condition]
    unknown: list[Condition]  # exclusions on an attribute that this product does not list


class Ranking:
    """Orders offers for a plan. `loosened` are the hard conditions that these offers may miss."""

    def __init__(self, offers: list[Offer], plan: Plan, shelf: Shelf, loosened: Sequence[Condition] = ()) -> None:
        self._offers, self._plan, self._shelf, self._loosened = offers, plan, shelf, loosened
        self._grades = {w: self._graded(w.constraint) for w in plan.wishes if w.constraint.op in LEANINGS}
        self._meeting = {condition: self._variants_meeting(condition) for condition in (*plan.wishes, *loosened)}
        self._listed = {c: listed for c in plan.fixed if (listed := self._listing(c.constraint)) is not None}

    def best_of_each_product(self, *, first: Sequence[Tier] = ()) -> list[Offer]:
        fit = [*first, self._failures(self._listed.values()), self._distances(), self._wishes_missed(Weight.ESSENTIAL)]
        order, stated = self._sort_order(), self._wishes_missed(Weight.STATED)
        strong = list(filter(None, [*fit, [] if order else stated]))
        weak = [
            order,
            stated if order else [],
            self._wishes_missed(Weight.IMPLIED),
            [sum(grades) for grades in zip(*self._grades.values(), strict=True)],
            self._relevance(),
            self._reputation(),
            [offer.price for offer in self._offers],
        ]
        best: dict[int, tuple[tuple[float, ...], int, int, Offer]] = {}
        namesakes = Counter[int]()
        for place, row in enumerate(sorted(zip(*strong, *filter(None, weak), self._offers, strict=True))):
            offer = row[-1]
            if offer.product not in best:
                # Among products that fit equally well, a repeated title waits for the others, so as not to fill a list.
                best[offer.product] = row[: len(strong)], namesakes[offer.family], place, offer
                namesakes[offer.family] += 1
        return [row[-1] for row in sorted(best.values())]

    def hit(self, offer: Offer) -> Hit:
        missed = [c for c in self._loosened if offer.variant not in self._meeting[c]]
        wishes = [w for w in self._plan.wishes if offer.variant in self._meeting[w]]
        unknown = [condition for condition, listed in self._listed.items() if offer.variant not in listed]
        return Hit(offer, [c for c in self._plan.hard if c not in missed] + wishes, missed, unknown)

    def _variants_meeting(self, condition: Condition) -> Container[int]:
        if condition in self._grades:
            grades = zip(self._offers, self._grades[condition], strict=True)
            return {offer.variant for offer, grade in grades if grade < GOOD_GRADE}
        return self._shelf.meeting(condition.criterion)

    def _listing(self, constraint: Constraint) -> Container[int] | None:
        """For an exclusion, the variants that list its attribute: only those are known to pass."""
        facet = self._shelf.profile.facet(constraint.attribute)
        if not constraint.is_exclusion or not facet.values or facet.attribute.derived:
            return None
        if facet.kind is Kind.TEXT:
            return self._shelf.column(facet)
        return self._shelf.meeting(HasValue(frozenset(facet.magnitudes)))

    def _failures(self, passing: Iterable[Container[int]]) -> Tier:
        """How many of these sets of variants each offer is outside."""
        outside = [[offer.variant not in variants for offer in self._offers] for variants in passing]
        return list(map(sum, zip(*outside, strict=True)))

    def _wishes_missed(self, weight: Weight) -> Tier:
        return self._failures(self._meeting[wish] for wish in self._plan.wishes if wish.weight is weight)

    def _magnitudes(self, attribute: str) -> list[float | None]:
        if attribute == PRICE:
            return [offer.price for offer in self._offers]
        known = self._shelf.magnitudes(self._shelf.profile.facet(attribute))
        return [known.get(offer.variant) for offer in self._offers]

    def _signed(self, constraint: Constraint) -> list[float]:
        sign = -1 if constraint.op in (Op.HIGH, Op.HIGHEST) else 1
        return [UNKNOWN if number is None else sign * number for number in self._magnitudes(constraint.attribute)]

    def _sort_order(self) -> Tier:
        return self._signed(self._plan.order) if self._plan.order else []

    def _graded(self, leaning: Constraint) -> list[int]:
        numbers = self._signed(leaning)
        known = sorted(number for number in numbers if number != UNKNOWN)
        return [GRADES if n == UNKNOWN else bisect_left(known, n) * GRADES // len(known) for n in numbers]

    def _distances(self) -> Tier:
        """How far each offer is from the amounts and ranks that it misses."""
        gaps = []
        for condition in self._loosened:
            constraint, meeting = condition.constraint, self._meeting[condition]
            facet = self._shelf.profile.facet(constraint.attribute)
            aim = (
                to_stored(constraint.amount) if facet.name == PRICE and constraint.amount else target(constraint, facet)
            )
            if aim:
                gaps.append(
                    [
                        0 if offer.variant in meeting else 1 if n is None else abs(n - aim) / max(abs(n), aim)
                        for offer, n in zip(self._offers, self._magnitudes(facet.name), strict=True)
                    ]
                )
        return [round(sum(parts), 2) for parts in zip(*gaps, strict=True)]

    def _relevance(self) -> Tier:
        """Weighted BM25 over the shopper's own words."""
        feature = self._shelf.profile.facet(FEATURE)
        said = [c.constraint for c in (*self._plan.hard, *self._plan.wishes) if not c.purpose]
        wanted = [c for c in said if c.attribute == FEATURE and not c.is_exclusion]
        phrases = tuple(phrase for constraint in wanted for phrase in phrases_of(constraint, feature))
        scores = self._shelf.relevance(phrases) if phrases else {}
        return [-round(scores.get(offer.product, 0), 1) for offer in self._offers] if scores else []

    def _reputation(self) -> Tier:
        profile = self._shelf.profile
        ratings, reviews = (self._shelf.magnitudes(profile.facet(role)) for role in ("rating", "reviews"))
        if not ratings:
            return []
        average = sum(ratings.values()) / len(ratings)

        def trusted(variant: int) -> float:
            votes = max(0, reviews.get(variant, 1))
            return (ratings.get(variant, average) * votes + average * PRIOR_REVIEWS) / (votes + PRIOR_REVIEWS)

        return [-trusted(offer.variant) for offer in self._offers]
