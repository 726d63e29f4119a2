"""What the tools found in one turn: all that a reply may be written from."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Decimal

from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Proposal
from shelftalk.state.turn import Card, Question, Source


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

    @property
    def budget_needed(self) -> Decimal | None:
        """The round figure to offer, when only the ceiling is in the way."""
        needed = self.exact_from or min((card.price for card in self.nearest), default=None)
        return needed.to_integral_value(ROUND_CEILING) if needed else None


@dataclass(frozen=True)
class Details:
    """Listed products, with the value of each attribute asked about; None where the catalog has none."""

    cards: list[Card]
    positions: list[int]
    answers: list[dict[str, str | None]]
    listed: int  # how many products there were to choose from


@dataclass(frozen=True)
class PolicyAnswer:
    sources: list[Source]


@dataclass(frozen=True)
class Remark:
    """Something to say that needs no product."""

    topic: str


@dataclass(frozen=True)
class Dropped:
    """Preferences that a new category left without meaning."""

    constraints: list[Constraint]


Outcome = Results | Details | PolicyAnswer | Remark | Dropped | Proposal
