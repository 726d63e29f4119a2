"""What the store has of one attribute."""

from collections import Counter

import numpy as np
from pydantic import Field

from shelftalk.products import CATEGORY
from shelftalk.search.finding import in_stock_for
from shelftalk.state.commands import Command
from shelftalk.state.constraints import Constraint
from shelftalk.state.turn import Intent
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Choices, Step

MOST_CHOICES = 15


class ListChoices(Command):
    """List the brands, categories, colors or other values in stock within the preferences. Use it when the shopper asks
    what there is to choose from. It sets nothing."""

    tool = "list_choices"
    attribute: str = Field(description="Whose values to list.")
    category: str = Field(default="", description="Only within this category.")

    @property
    def intent(self) -> Intent:
        return Intent.PRODUCT_QUESTION


def list_choices(command: ListChoices, context: ToolContext) -> Step:
    """Among what the shopper could be shown, so that no excluded brand is named."""
    memory, shelf = context.memory, context.shelf
    facet = shelf.profile.facet(command.attribute)
    wanted = [own for own in memory.ledger.in_force if own.hard and (own.attribute != facet.name or own.is_exclusion)]
    if command.category:
        kind = Constraint(attribute=CATEGORY, values=(command.category,))
        wanted = [kind, *(own for own in wanted if own.never_relaxed)]
    variants, applied = in_stock_for(wanted, shelf)
    pairs = np.unique([shelf.arrays.values(facet)[variants], shelf.arrays.product[variants]], axis=1)
    counts, numbers = Counter[str](), dict[str, float]()
    for key, products in Counter(pairs[0][pairs[0] > 0].tolist()).items():
        value = facet.by_key[key]
        counts[value.leaf] += products
        numbers[value.leaf] = value.number or 0
    names = [name for name, _ in counts.most_common(MOST_CHOICES)]
    names.sort(key=lambda name: (numbers[name], facet.place_of(name)))
    return memory, [Choices(facet, names, len(counts) - len(names), applied)]
