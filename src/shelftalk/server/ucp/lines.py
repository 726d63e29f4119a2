"""Line items: what can be had of those that an agent sent, and a cart's lines in the protocol's terms."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import Variant, with_options
from shelftalk.server.ucp import shapes
from shelftalk.server.ucp.catalog import variant_named
from shelftalk.server.ucp.shapes import Json, error, item_id, minor, warning
from shelftalk.state.basket import MOST_OF_ONE, Ids
from shelftalk.state.turn import CartLine


@dataclass
class Wanted:
    asked: Counter[Ids] = field(default_factory=Counter)
    granted: dict[Ids, int] = field(default_factory=dict)
    errors: list[Json] = field(default_factory=list)

    @property
    def is_adjusted(self) -> bool:
        return any(quantity != self.asked[ids] for ids, quantity in self.granted.items())


def read_lines(sent: list[shapes.LineItem], held: list[CartLine], shelf: Shelf) -> Wanted:
    """A line in a unit that is not sold stays as it is `held`."""
    wanted, refused = Wanted(), set[Ids]()
    for line in sent:
        if not (found := variant_named(line.item.id, shelf)):
            wanted.errors.append(error("item_unavailable", f"No variant has the id {line.item.id!r}."))
        elif line.item.is_counted:
            wanted.asked[found[0].id, found[1].id] += line.quantity
        else:
            refused.add((found[0].id, found[1].id))
            wanted.errors.append(error("unit_unsupported", f"{line.item.id!r} is sold by the piece (C62, scale 0)."))
    for own in held:
        if ids_of(own) in refused:
            wanted.asked.setdefault(ids_of(own), own.quantity)
    for item in filter(None, shelf.items_by_id(list(wanted.asked))):
        if item.in_stock and (quantity := _nearest(wanted.asked[item.ids], item.variant)):
            wanted.granted[item.ids] = quantity
        else:
            wanted.errors.append(error("out_of_stock", f"{item.variant_name} is sold out."))
    return wanted


def _nearest(quantity: int, variant: Variant) -> int:
    """The nearest number that is sold, and in stock."""
    most = MOST_OF_ONE if variant.stock is None else min(variant.stock, MOST_OF_ONE)
    return min(variant.ordering.rounded_up(quantity), variant.ordering.rounded_down(most))


def adjustments(lines: list[CartLine], asked: Mapping[str, int]) -> list[Json]:
    """A warning on each line whose quantity is not the one that was `asked` for its item's id."""
    warnings = []
    for place, line in enumerate(lines):
        if (quantity := asked.get(item_id(ids_of(line)), line.quantity)) != line.quantity:
            name = with_options(line.title, line.options)
            content = f"The quantity of {name} is {line.quantity}, and not the {quantity} asked for."
            warnings.append(warning("quantity_adjusted", content) | {"path": f"$.line_items[{place}].quantity"})
    return warnings


def ids_of(line: CartLine) -> Ids:
    return line.id, line.variant_id


def _totals(amount: int) -> list[Json]:
    return [{"type": "subtotal", "amount": amount}, {"type": "total", "amount": amount}]


def priced(lines: list[CartLine], currency: str) -> Json:
    amounts = [minor(line.price, currency) * line.quantity for line in lines]
    items = [
        {
            "id": item_id(ids_of(line)),
            "item": {
                "id": item_id(ids_of(line)),
                "title": with_options(line.title, line.options),
                "price": minor(line.price, currency),
            },
            "quantity": line.quantity,
            "totals": _totals(amount),
        }
        for line, amount in zip(lines, amounts, strict=True)
    ]
    return {"line_items": items, "currency": currency, "totals": _totals(sum(amounts))}
