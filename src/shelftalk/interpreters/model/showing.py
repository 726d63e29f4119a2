"""What the shopper is shown of a turn in which a model may have searched and read more than once."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.model.known import broken_by, known_items, missed_by
from shelftalk.interpreters.model.results import MOST_READ
from shelftalk.money import to_stored
from shelftalk.products import CATEGORY, INGREDIENT, MATERIAL, PRODUCT
from shelftalk.replies.placeholders import handle_of
from shelftalk.search.contents import known_to_be_free
from shelftalk.state.constraints import SORTS
from shelftalk.state.memory import Listing, Memory
from shelftalk.text.quotations import names
from shelftalk.tools.outcomes import REACTION, Details, Match, Outcome, Results, Sets, total_of
from shelftalk.tools.sets import ceiling_of, with_the_set

NONE = "none"
LONGEST_CHOICE = 8  # a client that asks for a longer list gets the search's own
_NAMED_TO_WARN = (INGREDIENT, MATERIAL, PRODUCT)  # "that one has almonds", "I've dropped that one"


@dataclass(frozen=True)
class Choice:
    """The products that a model would show."""

    handles: list[str] = field(default_factory=list)  # with none, the search's own list
    others: list[Match] = field(default_factory=list)  # that it may choose, beside those of the last search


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
            is_refused = any(own.is_exclusion and own.attribute not in _NAMED_TO_WARN for own in broken)
            if is_refused and item.ids not in (own.ids for own in before.basket.lines):
                unnamed.add(item.product.id)
    return uncarded, unnamed


def other_finds(outcomes: list[Outcome], memory: Memory, shelf: Shelf) -> list[Match]:
    """From the turn's searches before its last."""
    lists = [own for own in outcomes if isinstance(own, Results)]
    found = (match for own in lists[:-1] for match in (*own.products, *own.further))
    return [own for own in found if all(one.is_exclusion for one in own.missed) and _fits(own.item, memory, shelf)]


def still_fitting(items: Iterable[Item], memory: Memory, shelf: Shelf) -> list[Match]:
    """Products from earlier turns, which a reply may set beside this turn's."""
    exclusions = [own for own in memory.ledger.in_force if own.never_relaxed and own.is_exclusion]
    masks = {own: free for own in exclusions if (free := known_to_be_free(own, shelf)) is not None}
    fitting = (own for own in items if own.in_stock and _fits(own, memory, shelf))
    return [Match(item, missed=tuple(own for own, free in masks.items() if not free[item.key])) for item in fitting]


def _fits(item: Item, memory: Memory, shelf: Shelf) -> bool:
    """It meets every must-have, or is another kind of product within the limits."""
    missed = missed_by(item, memory, shelf)
    is_another_kind = any(own.attribute == CATEGORY for own in missed)
    return not missed or (is_another_kind and not any(own.never_relaxed for own in missed))


def as_shown(
    outcomes: list[Outcome], memory: Memory, before: Memory, choice: Choice, limit: int, uncarded: set[str]
) -> tuple[Memory, list[Outcome]]:
    """One list, one plan or one set of details at most, and none after a report of a reaction."""
    others: list[Outcome] = [own for own in outcomes if not isinstance(own, Results | Sets | Details)]
    showing = [own for own in outcomes if isinstance(own, Results | Sets)]
    if REACTION in outcomes or (showing and isinstance(showing[-1], Sets)):
        if REACTION in outcomes or not isinstance(found := showing[-1], Sets):
            return memory.replacing(listing=before.listing), others
        found = _as_chosen(found, choice, memory)
        return with_the_set(memory, found) if found.sets else memory, [*others, found]
    outcomes = [own for own in outcomes if not isinstance(own, Sets)]
    results = next((own for own in reversed(outcomes) if isinstance(own, Results)), None)
    read = [own for own in outcomes if isinstance(own, Details)]
    if results and not (isinstance(last := [own for own in outcomes if own not in others][-1], Details) and last.table):
        return _with_a_list(_chosen(results, choice, limit, memory), results, others, memory, before)
    memory = memory.replacing(listing=before.listing) if results else memory
    items = {own.product.id: own for details in read for own in details.items if own.product.id not in uncarded}
    if read and read[-1].table and uncarded.isdisjoint(own.product.id for own in read[-1].items):
        return memory, [*others, replace(read[-1], places=_places(read[-1].items, memory))]
    if not items:
        return memory, others
    shown, attributes = list(items.values()), read[-1].attributes
    details = read[-1] if read[-1].items == shown else Details(shown, _places(shown, memory), attributes)
    return memory.discussing(item.ids for item in shown), [*others, details]


def _as_chosen(found: Sets, choice: Choice, memory: Memory) -> Sets:
    """A model may take a runner-up for any need, as long as the total holds."""
    handles, first = {own.strip("{}") for own in choice.handles}, found.sets[0] if found.sets else []
    chosen = [
        next((own for own in (best, *others) if handle_of(own.item.product.id) in handles), best)
        for best, others in zip(first, found.others, strict=True)
    ]
    is_whole = len({own.item.product.id for own in chosen}) == len(chosen)
    if chosen == first or not is_whole or to_stored(total_of(chosen)) > ceiling_of(memory):
        return found
    return replace(found, sets=[chosen, *(own for own in found.sets if own != chosen)][: len(found.sets)])


def _places(items: list[Item], memory: Memory) -> list[int]:
    return [memory.place_of(item.product.id) for item in items]


def _chosen(results: Results, choice: Choice, limit: int, memory: Memory) -> list[Match]:
    """A model chooses among what its searches found. It cannot upset a sort order, or lift a miss over a match."""
    is_sorted = results.nearest or any(own.op in SORTS for own in memory.ledger.in_force)
    pool = [*(() if results.nearest else choice.others), *results.listed, *results.further]
    found = {handle_of(match.item.product.id): match for match in pool}
    chosen = [found[own] for own in dict.fromkeys(own.strip("{}") for own in choice.handles) if own in found]
    if not chosen or limit > LONGEST_CHOICE:
        return [] if NONE in choice.handles else results.listed[:limit]
    if is_sorted:
        chosen.sort(key=[*reversed(pool)].index, reverse=True)
    return sorted(chosen, key=lambda match: any(not own.is_exclusion or own.is_an_allergy for own in match.missed))[
        :limit
    ]


def _with_a_list(
    shown: list[Match], results: Results, others: list[Outcome], memory: Memory, before: Memory
) -> tuple[Memory, list[Outcome]]:
    missed = {own for match in shown for own in match.missed}
    unshown = {own for match in results.listed for own in match.missed} - missed
    unshown |= set() if shown else set(results.unverified)
    unknown = [own for match in shown for own in match.missed if own.is_exclusion and not results.nearest]
    covered = max((place for place, match in enumerate(results.listed, 1) if match in shown), default=0)
    listing = Listing(
        variant_ids=tuple(match.item.ids for match in shown), start=results.start, skipped=covered - len(shown)
    )
    results = replace(
        results,
        products=[] if results.nearest else shown,
        nearest=shown if results.nearest else [],
        relaxed=[own for own in results.relaxed if own not in unshown],
        unverified=[*dict.fromkeys((*(own for own in results.unverified if own not in unshown), *unknown))],
        further=[],
        remaining=results.remaining + len(results.listed) - covered,
    )
    return memory.replacing(listing=listing if shown else before.listing, discussed=()), [*others, results]
