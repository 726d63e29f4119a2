"""The cart as a thread remembers it, and the pure functions that change it."""

from decimal import Decimal
from hashlib import blake2b

from shelftalk.state.constraints import Frozen

MOST_LINES, MOST_OF_ONE = 50, 999

Ids = tuple[str, str]  # a product's, and its variant's


class Line(Frozen):
    ids: Ids
    quantity: int
    title: str  # to name it by, should the catalog lose it
    price: Decimal  # only to notice a change: what is charged is always read from the catalog


class Earlier(Frozen):
    """The cart before the last turn that changed it, for undo."""

    turn: int
    lines: tuple[Line, ...] = ()
    saved: tuple[Line, ...] = ()


class Basket(Frozen):
    lines: tuple[Line, ...] = ()  # the newest last
    saved: tuple[Line, ...] = ()
    key: str = ""  # its order's idempotency key, so that one cart can never be ordered twice
    earlier: Earlier | None = None
    on_show: bool = False  # it is the last list that was shown, so "the second one" may be its line
    in_hand: bool = False  # the talk is of the cart, so "make it two" is too

    def summary_id(self, currency: str) -> str:
        """Names this cart at these prices, so that a yes to it can order nothing else. It starts with the key."""
        agreed = [currency, *((line.ids, line.quantity, str(line.price.normalize())) for line in self.lines)]
        return f"{self.key}.{blake2b(repr(agreed).encode(), digest_size=8).hexdigest()}" if self.lines else ""

    def undoable_to(self, before: "Basket", turn: int) -> "Basket":
        if self.earlier and self.earlier.turn == turn:
            return self
        return self.model_copy(update={"earlier": Earlier(turn=turn, lines=before.lines, saved=before.saved)})

    def quantity_of(self, ids: Ids) -> int:
        return sum(line.quantity for line in self.lines if line.ids == ids)


def with_line(lines: tuple[Line, ...], line: Line, instead_of: Ids | None = None) -> tuple[Line, ...]:
    """A variant has one line, which keeps its place. A quantity of zero removes it."""
    old = [own.ids for own in lines]
    at = next((old.index(ids) for ids in (line.ids, instead_of) if ids in old), len(lines))
    placed = (*lines[:at], line, *lines[at + 1 :])
    return tuple(own for own in placed if own.quantity and (own is line or own.ids != instead_of))


def without(lines: tuple[Line, ...], ids: Ids) -> tuple[Line, ...]:
    return tuple(line for line in lines if line.ids != ids)
