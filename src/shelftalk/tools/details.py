"""Answers about listed products, straight from the catalog. A question changes no preference."""

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import FEATURE, PRICE, USE_CASE
from shelftalk.replies.cards import card
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Details
from shelftalk.tools.preferences import Step

OVERVIEW = 8


def describe(memory: Memory, shelf: Shelf, positions: list[int], attributes: list[str]) -> Step:
    listed, profile = memory.listing.variant_ids, shelf.profile
    wanted = [n for n in dict.fromkeys(positions) if 1 <= n <= len(listed)]
    items = shelf.items_by_id([listed[n - 1] for n in wanted])
    found = {n: item for n, item in zip(wanted, items, strict=True) if item and item.in_stock}
    asked = [profile.facet(name).name for name in attributes if name not in (USE_CASE, FEATURE)]
    names = [name for name in asked or _overview(list(found.values()), profile) if name != PRICE]
    details = Details(
        cards=[card(item, profile, ["you asked about it"], []) for item in found.values()],
        positions=list(found),
        answers=[{profile.facet(name).label: item.facts.get(name) for name in names} for item in found.values()],
        listed=len(listed),
    )
    return memory.model_copy(
        update={
            "focus": tuple(found) or memory.focus,
            "discussed": tuple(listed[n - 1] for n in found) or memory.discussed,
        }
    ), [details]


def _overview(items: list[Item], profile: Profile) -> list[str]:
    """The attributes that matter most; of several products, those that differ."""
    names = dict.fromkeys(name for item in items for name in (*item.variant.options, *item.product.attributes))
    differing = [name for name in names if len(items) == 1 or len({item.facts.get(name) for item in items}) > 1]

    def interest(name: str) -> tuple[bool, bool, int]:
        facet = profile.facet(name)
        return facet.concept.headline, bool(facet.concept.high.says or facet.concept.ask), facet.concept.importance

    return sorted(differing, key=interest, reverse=True)[:OVERVIEW]
