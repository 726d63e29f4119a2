"""The best sets of one product for each need, under one total."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations
from math import inf
from typing import NamedTuple

Fits = Mapping[int, frozenset[int]]  # by product, those that it is known to fit


class Option(NamedTuple):
    rank: int
    price: int
    product: int


class Choice(NamedTuple):
    """Lower is better."""

    unfitted: int  # pairs that are not known to fit, of needs where some are
    rank: int
    price: int
    options: tuple[Option, ...]


def best_sets(needs: Sequence[Sequence[Option]], ceiling: float, fits: Fits) -> Iterator[Choice]:
    """All of them, best first. It is A*, with the best that the remaining needs allow for the money as its bound."""
    related = {pair for pair in combinations(range(len(needs)), 2) if _have_a_fit(*(needs[n] for n in pair), fits=fits)}
    order = sorted(range(len(needs)), key=lambda n: not any(n in pair for pair in related))  # so a misfit shows early
    frontiers = [[(0, 0)]]
    for need in reversed(order):
        own = _frontier([(option.price, option.rank) for option in needs[need]])
        frontiers.insert(0, _frontier([(p + more, r + worse) for p, r in own for more, worse in frontiers[0]]))
    waiting = [Choice(0, 0, 0, ())]
    while waiting:
        best = heappop(waiting)
        chosen, depth = dict(zip(order, best.options, strict=False)), len(best.options)
        if depth == len(needs):
            yield best._replace(options=tuple(chosen[n] for n in range(depth)))
            continue
        need, rest = order[depth], frontiers[depth + 1]
        rank, price = sum(own.rank for own in best.options), sum(own.price for own in best.options)
        partners = [own.product for n, own in chosen.items() if (min(n, need), max(n, need)) in related]
        for option in needs[need]:
            at = bisect_right(rest, (ceiling - price - option.price, inf)) - 1
            if at >= 0 and all(option.product != own.product for own in best.options):
                unfitted = best.unfitted + sum(not _fit(option.product, own, fits) for own in partners)
                bounds = rank + option.rank + rest[at][1], price + option.price + rest[at][0]
                heappush(waiting, Choice(unfitted, *bounds, (*best.options, option)))


def _frontier(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """By rising price, each with a better rank than all before it."""
    kept: list[tuple[int, int]] = []
    for price, rank in sorted(points):
        if not kept or rank < kept[-1][1]:
            kept.append((price, rank))
    return kept


def _fit(one: int, other: int, fits: Fits) -> bool:
    return other in fits.get(one, ()) or one in fits.get(other, ())


def _have_a_fit(*both: Sequence[Option], fits: Fits) -> bool:
    ones, others = ({option.product for option in own} for own in both)
    return any(fits.get(key, frozenset()) & them for own, them in ((ones, others), (others, ones)) for key in own)
