"""Narrowing a list by what is no attribute: sales, new arrivals, best sellers, and single products."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import PRODUCT, SALE, TAG
from shelftalk.search.conditions import criterion_for
from shelftalk.state.commands import Edit
from shelftalk.state.constraints import YES, Constraint, Op
from shelftalk.state.ledger import Want
from shelftalk.text.files import word_list
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Notice, Step

Picked = Literal["on_sale", "new", "best_sellers"]


class PickOut(Edit):
    """Keep to what is on sale, or put first what is new or sells best. If the store has no such data, code says so."""

    tool = "pick_out"
    kind: Picked = Field(description="Which.")


class Hide(Edit):
    """Leave one product out of every later list, when the shopper rejects it."""

    tool = "hide"
    which: str = Field(description="Its id.")


@dataclass(frozen=True)
class Hiding:
    items: list[Item]


def pick_out(command: PickOut, context: ToolContext) -> Step:
    wanted = next((own for own in _ways(command.kind, context.shelf) if _has_data(own, context.shelf)), None)
    if not wanted:
        return context.memory, [Notice(f"no_{command.kind}")]
    is_a_stand_in = wanted.attribute == context.shelf.profile.facet("reviews").name
    return context.memory.edited(Want(wanted)), [Notice("by_reviews")] if is_a_stand_in else []


def _ways(kind: Picked, shelf: Shelf) -> list[Constraint]:
    """The best first."""
    if kind == "on_sale":
        return [Constraint(attribute=SALE, values=(YES,))]
    tagged = Constraint(attribute=TAG, values=word_list(f"listings.tags.{kind}"))
    year, sold, reviews = (
        Constraint(attribute=shelf.profile.facet(role).name, op=Op.HIGHEST, hard=False)
        for role in ("year", "units_sold", "reviews")
    )
    return [tagged, year] if kind == "new" else [sold, tagged, reviews]


def _has_data(constraint: Constraint, shelf: Shelf) -> bool:
    criterion = criterion_for(constraint, shelf)
    return bool(criterion and (shelf.arrays.meeting(criterion) & shelf.arrays.in_stock).any())


def hide(call: Hiding, context: ToolContext) -> Step:
    hidden = (
        Constraint(attribute=PRODUCT, op=Op.IS_NOT, values=(item.product.title[:200],), product=item.product.id)
        for item in call.items
    )
    return context.memory.edited(*map(Want, hidden)).replacing(seen=()), []  # the rest were not passed over
