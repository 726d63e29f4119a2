"""Why each listed product stands where it does."""

from math import isinf

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import PLACES
from shelftalk.search.finding import find
from shelftalk.search.plan import make_plan
from shelftalk.search.query import make_query
from shelftalk.search.ranking import Ranking
from shelftalk.search.routes import Searcher
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Standing

_HIGHER_IS_BETTER = ("relevance", "rating", "likeness")


def explain(memory: Memory, shelf: Shelf, searcher: Searcher) -> list[Standing]:
    """Search is a pure function of the memory and the catalog, so this runs it again."""
    listing = memory.listing
    if not listing.variant_ids:
        return []
    ranking = find(make_plan(memory.ledger.in_force, shelf), shelf, make_query(memory), searcher).ranking
    places = ranking.page(listing.start, listing.end - listing.start)
    found = dict(zip((item.ids for item in shelf.items(ranking.variants[places].tolist())), places, strict=True))
    is_chosen = set(listing.variant_ids) <= found.keys() and list(listing.variant_ids) != list(found)
    places = [found[ids] for ids in listing.variant_ids] if is_chosen else places
    items = shelf.items(ranking.variants[places].tolist())
    return [
        Standing(
            position=n,
            id=item.product.id,
            title=item.product.title,
            behind_because=deciding_tier(ranking, places[n - 2], place, is_chosen=is_chosen) if n > 1 else "",
            tiers={name: _shown(name, float(figures[place])) for name, figures in ranking.tiers.items()},
            routes={part: round(own[place], 3) for part, own in ranking.routes.scores.items()},
        )
        for n, (place, item) in enumerate(zip(places, items, strict=True), 1)
    ]


def deciding_tier(ranking: Ranking, ahead: int, behind: int, *, is_chosen: bool = False) -> str:
    otherwise = "the model's choice" if is_chosen else "variety"
    for name, figures in ranking.tiers.items():
        if figures[ahead] != figures[behind]:
            return name if figures[ahead] < figures[behind] else otherwise
    return "catalog order" if ahead < behind else otherwise


def _shown(name: str, figure: float) -> float | None:
    if isinf(figure):
        return None
    scale = 10**PLACES if name in ("price", "over the budget") else -1 if name in _HIGHER_IS_BETTER else 1
    return round(figure / scale, 3) + 0.0  # not -0.0
