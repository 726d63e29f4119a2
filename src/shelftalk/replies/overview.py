"""What shoppers will be able to ask about, for the merchant."""

from collections import Counter
from decimal import Decimal

import numpy as np

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import from_stored, show_money
from shelftalk.products import CATEGORY, Kind
from shelftalk.replies.phrases import counted, fact
from shelftalk.replies.results import stock_in_trade
from shelftalk.state.constraints import Frozen

EXAMPLES = 4


class Topic(Frozen):
    name: str
    label: str
    kind: Kind
    unit: str
    products: int
    option: bool
    derived: bool
    values: str
    example: str


class Overview(Frozen):
    summary: str
    attributes: list[Topic]
    purposes: list[str]
    policies: list[str]


def overview(shelf: Shelf) -> Overview:
    profile, in_stock = shelf.profile, shelf.arrays.count_products(np.flatnonzero(shelf.arrays.in_stock))
    facets = sorted(
        (f for f in profile.facets.values() if f.values and not (profile.sole_kind and f.name == CATEGORY)),
        key=lambda f: (not f.role, -f.attribute.products),
    )
    return Overview(
        summary=f"{counted(profile.products, 'product')}, {in_stock:,} in stock. {stock_in_trade(profile)}",
        attributes=list(map(_topic, facets)),
        purposes=list(profile.purposes),
        policies=list(dict.fromkeys(passage.title for passage in shelf.passages())),
    )


def openers(shelf: Shelf) -> list[str]:
    """First messages that work in this store."""
    profile, counts = shelf.profile, Counter[str]()
    categories = profile.facet(CATEGORY)
    stocked = set(np.unique(shelf.arrays.values(categories)[shelf.arrays.in_stock]).tolist())
    for value in () if profile.sole_kind else (own for own in categories.values if own.key in stocked):
        counts[value.leaf] += value.products
    kinds = [name for name, _ in counts.most_common(3)]
    kinds = kinds or [f"for {name}" for name in profile.purposes if profile.sole_kind][:3]
    prices = shelf.arrays.price[shelf.arrays.in_stock & (shelf.arrays.price > 0)]
    middle = Decimal(f"{from_stored(int(np.median(prices))):.2g}") if len(prices) else None
    budget = [f"under {show_money(middle, profile.currency)}"] if middle else []
    policy = ["What is your return policy?"] if shelf.passages() else []
    return [*kinds, *budget, *policy]


def _topic(facet: Facet) -> Topic:
    common = sorted(facet.values, key=lambda value: -value.products)
    names = list(dict.fromkeys(v.leaf if facet.name == CATEGORY else v.text[:30] for v in common))
    values = ", ".join(names[:EXAMPLES]) + (f" and {len(names) - EXAMPLES:,} more" if len(names) > EXAMPLES else "")
    example = fact(facet, names[0])
    if facet.kind is Kind.NUMBER:
        measured = sorted(facet.numbers, key=lambda text: facet.numbers[text])
        values, example = f"{measured[0]} to {measured[-1]}", f"at least {fact(facet, measured[len(measured) // 2])}"
        example = (
            f"{facet.label} at least {measured[len(measured) // 2]}"
            if facet.concept.says or not facet.role
            else example
        )
    own = facet.attribute
    return Topic(
        name=own.name,
        label=facet.label,
        kind=own.kind,
        unit=own.unit,
        products=own.products,
        option=own.option,
        derived=own.derived,
        values=values,
        example=example,
    )
