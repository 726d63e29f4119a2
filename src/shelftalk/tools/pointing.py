"""What a tool does when it cannot tell which product is meant: it asks, and keeps the command for the answer."""

from typing import Literal

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.rules.references import Absent, Unclear
from shelftalk.replies.cards import card
from shelftalk.replies.shopping import name_of
from shelftalk.state.basket import Ids
from shelftalk.state.commands import Command, as_call
from shelftalk.state.memory import Choosing, Memory
from shelftalk.state.outcomes import Notice, NotSold, Outcome, WhichOne

Step = tuple[Memory, list[Outcome]]
MOST_CHOICES = 10


def ids_of(item: Item) -> Ids:
    return item.product.id, item.variant.id


def place_of(item: Item, memory: Memory) -> int:
    """In the last list; 0 for a product that is not in it."""
    return next((n for n, (own, _) in enumerate(memory.listing.variant_ids, 1) if own == item.product.id), 0)


def discussing(memory: Memory, items: list[Item]) -> Memory:
    discussed = tuple(map(ids_of, items))
    recent = tuple({ids[0]: ids for ids in (*memory.talked_of, *discussed)}.values())[-MOST_CHOICES:]
    return memory.model_copy(update={"talked_of": recent, "discussed": discussed, "favourite": None})


def ask_which(
    reference: Unclear | Absent,
    command: Command,
    memory: Memory,
    shelf: Shelf,
    where: Literal["store", "cart", "saved"] = "store",
    slot: str = "which",
) -> Step:
    if isinstance(reference, Absent):
        return memory, [NotSold(reference.name, where)]
    items = [item for item in reference.candidates if item.in_stock or where != "store"][:MOST_CHOICES]
    ids = tuple(map(ids_of, items))
    is_listed = set(ids) <= set(memory.listing.variant_ids)
    places = [place_of(item, memory) if is_listed else n for n, item in enumerate(items, 1)]
    arguments = as_call(command)[1] | {slot: " ".join(reference.rest)}
    choosing = (
        Choosing(tool=command.tool, arguments=arguments, candidates=ids, slot=slot, asked_on=memory.turn)
        if items
        else None
    )
    cards = [card(item, shelf.profile, [], []) for item in items]
    if reference.candidates and not items:
        return memory, [Notice(f"Sorry, the {name_of(reference.candidates[0], options=False)} is sold out.")]
    return memory.model_copy(update={"choosing": choosing}), [WhichOne(cards, places)]
