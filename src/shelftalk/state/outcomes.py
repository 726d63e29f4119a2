"""What the tools found in one turn: all that a reply may be written from."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Decimal
from typing import Literal

from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Proposal
from shelftalk.state.orders import Order
from shelftalk.state.turn import Card, Comparison, Question, Source


@dataclass(frozen=True)
class Results:
    products: list[Card] = field(default_factory=list)
    nearest: list[Card] = field(default_factory=list)
    total: int = 0
    start: int = 0
    remaining: int = 0  # products after this page
    exhausted: bool = False  # more was asked for, and there is none
    unchanged: bool = False  # the same list as before
    relaxed: list[Constraint] = field(default_factory=list)
    not_carried: list[Constraint] = field(default_factory=list)  # no product in the store has this
    unverified: list[Constraint] = field(default_factory=list)
    unmet_wishes: list[Constraint] = field(default_factory=list)  # no match has this
    exact_from: Decimal | None = None  # what meeting everything but the ceiling would cost
    question: Question | None = None
    ordered_by: str = ""  # with no wish to go by: rating, variety or unseen
    by_meaning: bool = False  # none has the shopper's words, so these are only the nearest in meaning

    @property
    def nearest_price(self) -> Decimal | None:
        return min((card.price for card in self.nearest if card.price is not None), default=None)

    @property
    def budget_needed(self) -> Decimal | None:
        """The round figure to offer, when only the ceiling is in the way."""
        needed = self.exact_from or self.nearest_price
        return needed.to_integral_value(ROUND_CEILING) if needed else None


@dataclass(frozen=True)
class Details:
    """Listed products, with the value of each attribute asked about; None where the catalog has none."""

    cards: list[Card]
    positions: list[int]
    answers: list[dict[str, str | None]]
    listed: int  # how many products there were to choose from
    findings: list[str] = field(default_factory=list)  # the answer itself, where it is more than their values
    comparison: Comparison | None = None


@dataclass(frozen=True)
class PolicyAnswer:
    sources: list[Source]
    contact: str = ""
    is_sure: bool = True  # otherwise the passage is only the nearest


@dataclass(frozen=True)
class Remark:
    """Something to say that needs no product."""

    topic: str
    contact: str = ""


@dataclass(frozen=True)
class Dropped:
    """Preferences that a new category left without meaning."""

    constraints: list[Constraint]


@dataclass(frozen=True)
class WhichOne:
    """A reference that could mean several products, or with no cards, none that has been shown."""

    cards: list[Card]
    places: list[int]


@dataclass(frozen=True)
class NotSold:
    name: str
    where: Literal["store", "cart", "saved"] = "store"


@dataclass(frozen=True)
class Notice:
    """What a tool did or could not do, in words that no model may change."""

    text: str
    question: Question | None = None
    cards: list[Card] = field(default_factory=list)  # substitutes
    is_a_caution: bool = False


@dataclass(frozen=True)
class CartShown:
    """In full, or only its subtotal."""

    in_full: bool = False


@dataclass(frozen=True)
class Summary:
    """The order that a yes would place."""

    next_step: Literal["link", "webhook", "record"]


@dataclass(frozen=True)
class OrderNews:
    order: Order
    news: Literal["placed", "placed_earlier", "status", "cancelled"]
    contact: str = ""


Outcome = (
    Notice
    | CartShown
    | Summary
    | OrderNews
    | WhichOne
    | NotSold
    | Results
    | Details
    | PolicyAnswer
    | Remark
    | Dropped
    | Proposal
)
