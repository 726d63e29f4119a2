"""The products that a model knows of on a thread, and which of them it may show or name."""

from collections.abc import Iterable

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.replies.placeholders import handle_of
from shelftalk.search.conditions import criterion_for
from shelftalk.state.basket import Ids
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import MOST_RETURNED, Memory


def known_ids(memory: Memory) -> dict[str, Ids]:
    """By their handles. Of two variants of a product, it has the one that the shopper saw last."""
    basket = memory.basket
    held = [line.ids for line in (*basket.saved, *basket.lines)]
    current = (*memory.listing.variant_ids, *memory.discussed)
    return {handle_of(ids[0]): ids for ids in (*memory.talked_of, *memory.returned, *held, *current)}


def known_items(memory: Memory, shelf: Shelf) -> dict[str, Item]:
    known = known_ids(memory)
    return {handle: item for handle, item in zip(known, shelf.items_by_id([*known.values()]), strict=True) if item}


def returning(memory: Memory, items: Iterable[Item]) -> Memory:
    new = {item.product.id: item.ids for item in items}
    kept = (ids for ids in memory.returned if ids[0] not in new)
    return memory.replacing(returned=(*kept, *new.values())[-MOST_RETURNED:])


def broken_by(item: Item, memory: Memory, shelf: Shelf) -> list[Constraint]:
    """The ceilings and exclusions in force that it does not meet."""
    return [own for own in missed_by(item, memory, shelf) if own.never_relaxed]


def missed_by(item: Item, memory: Memory, shelf: Shelf) -> list[Constraint]:
    criteria = ((own, criterion_for(own, shelf)) for own in memory.ledger.in_force if own.hard)
    return [own for own, criterion in criteria if criterion and not shelf.arrays.meeting(criterion)[item.key]]
