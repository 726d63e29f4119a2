"""What the shopper is shown of a turn in which a model may have searched and read more than once."""

from dataclasses import replace

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.model.known import broken_by, known_items
from shelftalk.interpreters.model.results import MOST_READ, Reporter
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.placeholders import handle_of
from shelftalk.replies.results import stock_in_trade
from shelftalk.state.constraints import SORTS
from shelftalk.state.memory import Listing, Memory
from shelftalk.state.turn import Cart
from shelftalk.text.quotations import names
from shelftalk.tools.outcomes import Choices, Details, Match, Outcome, PolicyAnswer, Remark, Results, items_in

NONE = "none"


def candidates_for(limit: int) -> int:
    """A model gets a few more than are shown, to choose from."""
    return max(limit, MOST_READ)


def ruled_out(memory: Memory, before: Memory, shelf: Shelf, message: str) -> tuple[set[str], set[str]]:
    """The ids of known products that get no card, and of those that may not even be named.

    The shopper may ask about what is on their screen or in their cart, or what they name themselves.
    """
    held = (line.ids for line in (*before.basket.lines, *before.basket.saved))
    on_screen, uncarded, unnamed = {ids[0] for ids in (*before.listing.variant_ids, *held)}, set(), set()
    for item in known_items(memory, shelf).values():
        broken = broken_by(item, memory, shelf)
        is_new = any(own not in before.ledger.in_force for own in broken)
        is_asked_for = item.product.id in on_screen or names(message, item.product.title)
        if broken and (is_new or not is_asked_for):
            uncarded.add(item.product.id)
            if any(own.is_exclusion for own in broken) and item.ids not in (own.ids for own in before.basket.lines):
                unnamed.add(item.product.id)
    return uncarded, unnamed


def grounds_for(
    outcomes: list[Outcome], memory: Memory, cart: Cart, said: list[str], shelf: Shelf, unnamed: set[str]
) -> Grounds:
    reporter, profile = Reporter(shelf, memory, cart, said[-1]), shelf.profile
    returned = [item for outcome in outcomes for item in items_in(outcome)]
    items = known_items(memory, shelf) | {handle_of(item.product.id): item for item in returned}
    items = {handle: item for handle, item in items.items() if item.product.id not in unnamed}
    policies = [own for own in outcomes if isinstance(own, PolicyAnswer)]
    lists = [own for own in outcomes if isinstance(own, Results)]
    in_view = returned or list(filter(None, shelf.items_by_id((*memory.discussed, *memory.listing.variant_ids[:10]))))
    told = [reporter.stated(outcomes).text, *(line for outcome in outcomes for line in reporter.figures(outcome))]
    return Grounds(
        profile=profile,
        said=said,
        items=items,
        variants={item.product.id: shelf.variants_of(item.product.id) for item in items.values()},
        in_view=in_view,
        wanted=memory.ledger.in_force,
        cart=cart,
        told=told if returned else [*told, stock_in_trade(profile), f"{profile.products}"],
        policies=policies[0].passages if policies else None,
        has_a_policy=any(own.sources and own.is_sure for own in policies),
        is_general=Remark("advice") in outcomes,
        may_name_brands=not returned
        or any(own.not_carried for own in lists)
        or any(isinstance(own, Choices) for own in outcomes),
    )


def as_shown(
    outcomes: list[Outcome], memory: Memory, before: Memory, chosen: list[str], limit: int, uncarded: set[str]
) -> tuple[Memory, list[Outcome]]:
    """One list or one set of details at most. `chosen` are the handles of the products that the model would show."""
    others: list[Outcome] = [own for own in outcomes if not isinstance(own, Results | Details)]
    results = next((own for own in reversed(outcomes) if isinstance(own, Results)), None)
    read = [own for own in outcomes if isinstance(own, Details)]
    if results and not (isinstance(last := [own for own in outcomes if own not in others][-1], Details) and last.table):
        return _with_a_list(_chosen(results, chosen, limit, memory), results, others, memory, before)
    memory = memory.replacing(listing=before.listing) if results else memory
    items = {own.product.id: own for details in read for own in details.items if own.product.id not in uncarded}
    if read and read[-1].table and uncarded.isdisjoint(own.product.id for own in read[-1].items):
        return memory, [*others, replace(read[-1], places=_places(read[-1].items, memory))]
    if not items:
        return memory, others
    shown, attributes = list(items.values()), read[-1].attributes
    details = read[-1] if read[-1].items == shown else Details(shown, _places(shown, memory), attributes)
    return memory.discussing(item.ids for item in shown), [*others, details]


def _places(items: list[Item], memory: Memory) -> list[int]:
    return [memory.place_of(item.product.id) for item in items]


def _chosen(results: Results, handles: list[str], limit: int, memory: Memory) -> list[Match]:
    """A model chooses among what the search found. It cannot upset a sort order, or lift a miss over a match."""
    found = {handle_of(match.item.product.id): match for match in results.listed}
    chosen = [found[own] for own in dict.fromkeys(own.strip("{}") for own in handles) if own in found]
    if not chosen or limit > MOST_READ:
        return [] if handles == [NONE] else results.listed[:limit]
    if results.nearest or any(own.op in SORTS for own in memory.ledger.in_force):
        chosen.sort(key=results.listed.index)
    return sorted(chosen, key=lambda match: bool(match.missed))[:limit]


def _with_a_list(
    shown: list[Match], results: Results, others: list[Outcome], memory: Memory, before: Memory
) -> tuple[Memory, list[Outcome]]:
    missed = {own for match in shown for own in match.missed}
    unshown = {own for match in results.listed for own in match.missed} - missed
    covered = max((results.listed.index(match) + 1 for match in shown), default=0)
    listing = Listing(
        variant_ids=tuple(match.item.ids for match in shown), start=results.start, skipped=covered - len(shown)
    )
    results = replace(
        results,
        products=shown if results.products else [],
        nearest=shown if results.nearest else [],
        relaxed=[own for own in results.relaxed if own not in unshown],
        unverified=[own for own in results.unverified if own not in unshown],
        remaining=results.remaining + len(results.listed) - covered,
    )
    return memory.replacing(listing=listing if shown else before.listing, discussed=()), [*others, results]
