"""Whether a number in a model's reply is the shopper's, a tool's, or that of the product it is said of."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from shelftalk.catalog_db.shelf import Item
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.phrases import describe
from shelftalk.text.figures import Figure, figures_in, figures_said
from shelftalk.text.units import Unit, spellings

ROUNDING = 0.08  # the most that a figure may differ by, when it is its source's to the digits given
_ORDER_NUMBER = re.compile(r"\d{4,}")
_CONVERTED = ("mass", "length", "volume")


class FigureCheck:
    def __init__(self, grounds: Grounds) -> None:
        self._grounds = grounds

    def holds(self, figure: Figure, subjects: list[Item], *, is_of_terms: bool = False) -> bool:
        if self._grounds.is_general and not (figure.is_money or subjects):
            return True
        about = subjects or self._grounds.in_view
        if not figure.unit and any(_is_amount(figure, amount) for amount in self._amounts(about)):
            return True
        sources = self._everyones if figure.is_money or is_of_terms else [*self._everyones, *self._listed(about)]
        return any(_agree(figure, source) for source in sources)

    @cached_property
    def _everyones(self) -> list[Figure]:
        grounds = self._grounds
        policies = (passage.text for passage in grounds.passages)
        texts = (*grounds.told, *policies, *(describe(own, grounds.profile) for own in grounds.wanted))
        orders = (own for own in figures_in(grounds.answered) if _ORDER_NUMBER.fullmatch(own.text) and not own.is_money)
        told = (own for text in texts for own in figures_in(text))
        return [*figures_said("\n".join(grounds.said)), *told, *(own for own in orders if not own.unit)]

    def _listed(self, items: list[Item]) -> Iterable[Figure]:
        for item in items:
            yield from (own for text in self._grounds.listing(item) for own in figures_in(text) if not own.is_money)
            if item.variant.list_price:
                yield from figures_in(f"{100 * (1 - item.variant.price / item.variant.list_price):.1f}%")

    def _amounts(self, items: list[Item]) -> list[Decimal]:
        """Prices, and the gaps between them."""
        sums = self._grounds.sums
        prices = [price for item in items for price in (item.variant.price, item.variant.list_price) if price]
        ends = [*prices, *filter(None, [sums.get("budget")])] if len(items) <= 2 else []
        others = (own.variant.price for item in items for own in self._grounds.variants.get(item.product.id, ()))
        return [
            *prices,
            *others,
            *sums.values(),
            *(abs(one - other) for one, other in combinations(ends, 2)),
            *self._totals,
        ]

    @cached_property
    def _totals(self) -> list[Decimal]:
        """The cart's, with one more or one less of a line, or beside a fee or a threshold in the policies."""
        cart, passages = self._grounds.cart, self._grounds.passages
        fees = (figure for own in passages for figure in figures_in(own.text) if figure.is_money)
        steps = [*(line.price for line in cart.lines), *(own for fee in fees for own in fee.readings)]
        return [abs(cart.subtotal + sign * step) for step in steps for sign in (1, -1) if cart.lines]


def _is_amount(figure: Figure, amount: Decimal) -> bool:
    return any(own == amount or (figure.is_money and own == round(amount)) for own in figure.readings)


def _agree(figure: Figure, source: Figure) -> bool:
    if (figure.is_money and source.unit) or (source.is_money and figure.unit):
        return False
    if figure.unit and figure.unit.symbol == "%" and not source.unit:
        return False
    if figure.unit and source.unit:
        return figure.unit.dimension == source.unit.dimension and _is_near(figure, figure.unit, source, source.unit)
    if figure.readings & source.readings:
        return True
    # Its unit may be a word of another language, and its source's figure converted to that.
    is_converted = source.unit and source.unit.dimension in _CONVERTED and any(own % 1 for own in figure.readings)
    units = {own for own in spellings().values() if source.unit and own.dimension == source.unit.dimension}
    return bool(is_converted and source.unit and any(_is_near(figure, own, source, source.unit) for own in units))


def _is_near(figure: Figure, unit: Unit, source: Figure, source_unit: Unit) -> bool:
    for said in figure.readings:
        half_a_digit = 0.51 * 10 ** int(said.as_tuple().exponent)
        for size in (float(own) * source_unit.factor / unit.factor for own in source.readings):
            is_of_its_class = unit.symbol == '"' and said == int(size)  # a 15.6 inch screen is a 15-inch one
            if is_of_its_class or abs(size - float(said)) <= min(half_a_digit, ROUNDING * size):
                return True
    return False
