"""An order, as it is recorded and handed to the merchant."""

from decimal import Decimal
from typing import Literal, NamedTuple

from pydantic import computed_field

from shelftalk.money import Exact
from shelftalk.state.constraints import Frozen
from shelftalk.state.turn import CartLine


def total_of(lines: list[CartLine]) -> Decimal:
    return sum((line.amount for line in lines), Decimal(0))


class Hold(NamedTuple):
    """On what terms an unpaid order keeps its stock. Zero is no limit."""

    visitor: str = ""
    hours: float = 0
    most_units: int = 0


class Order(Frozen):
    id: str
    thread_id: str
    status: Literal["placed", "paid", "lapsed", "cancelled"]  # a lapsed one went unpaid, and no longer holds its stock
    placed_at: str
    currency: str
    lines: list[CartLine]
    links: list[str] = []  # where the shopper pays
    webhook: Literal["none", "waiting", "delivered"] = "none"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def total(self) -> Exact:
        return total_of(self.lines)
