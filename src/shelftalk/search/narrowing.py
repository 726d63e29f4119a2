"""Which answers to a question lead to a full list of exact matches."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from shelftalk.catalog_db.arrays import Ints, Mask
from shelftalk.catalog_db.criteria import PriceBetween
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import CATEGORY, PRICE, Kind, Value
from shelftalk.search.finding import ENOUGH

MOST_TRIED, LARGEST_SAMPLE = 24, 2000
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Candidates:
    """The variants that an answer would choose among."""

    allowed: Ints
    leaders: Ints  # those that meet the most wishes
    may_relax: bool  # a short list would be filled by letting go of a demand

    @classmethod
    def of(cls, allowed: Ints, leaders: Ints, *, may_relax: bool) -> "Candidates":
        """What holds of a sample holds of them all, so a large catalog costs no more."""
        allowed, leaders = (own[:: 1 + len(own) // LARGEST_SAMPLE] for own in (allowed, leaders))
        return cls(np.union1d(allowed, leaders), leaders, may_relax)

    def are_narrowed_by(self, attribute: str, kept: Mask, shelf: Shelf) -> bool:
        """`kept` is of `allowed`. Some must go, a leader must stay, and enough to need nothing relaxed."""
        left = self.allowed[kept]
        least = 1 if attribute in (CATEGORY, PRICE) and not self.may_relax else ENOUGH
        has_enough = shelf.arrays.count_products(left) >= least
        return has_enough and not kept.all() and bool(np.isin(self.leaders, left).any())


def budgets_to_offer(budgets: list[Decimal], candidates: Candidates, shelf: Shelf) -> list[Decimal]:
    def narrows(budget: Decimal) -> bool:
        kept = shelf.arrays.meeting(PriceBetween(high=budget))[candidates.allowed]
        return candidates.are_narrowed_by(PRICE, kept, shelf)

    return list(filter(narrows, budgets))


def values_to_offer(facet: Facet, commonest: list[Value], candidates: Candidates, shelf: Shelf) -> Iterator[Value]:
    """None is another's spelling, or a part of it: "X Small" beside "X-Small", "Black/Purple" beside "Black"."""
    keys = shelf.arrays.values(facet)[candidates.allowed]
    meant = {own: _meant_by(own, facet) for own in commonest[:MOST_TRIED]}
    narrowing = [own for own in meant if candidates.are_narrowed_by(facet.name, np.isin(keys, list(meant[own])), shelf)]
    for at, value in enumerate(narrowing):
        is_a_part = any(meant[value] < meant[other] for other in narrowing)
        if not (is_a_part or any(meant[value] == meant[other] for other in narrowing[:at])):
            yield value


def _meant_by(value: Value, facet: Facet) -> frozenset[int]:
    return frozenset({value.key}) | (facet.matching(value.leaf) if facet.kind is Kind.TEXT else frozenset())


def merged(counts: Counter[int], facet: Facet) -> Counter[int]:
    """By each value's key, with all the spellings of a value counted under the commonest."""
    first: dict[str, int] = {}
    together = Counter[int]()
    for key, count in counts.most_common():
        together[first.setdefault(facet.canonical(facet.by_key[key].text), key)] += count
    return together


def in_order(values: list[Value], facet: Facet) -> list[Value]:
    """Numbers ascend. Sizes go from XS to XL, and then by their figures. Any others keep their order."""
    if facet.role != "size":
        return sorted(values, key=lambda value: (value.number or 0, facet.place_of(value.text)))
    names = list(facet.concept.synonyms)

    def place(value: Value) -> tuple[int, float]:
        name, figure = facet.canonical(value.text.partition("/")[0].strip()), _FIGURE.search(value.text)
        return (names.index(name), 0) if name in names else (len(names), float(figure[0]) if figure else np.inf)

    return sorted(values, key=place)
