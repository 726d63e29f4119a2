"""The closed set of tool calls that an interpreter can make.

Each class is a tool's argument schema, and its docstring the tool's description. They are flat, with string
enums and no unions, because that is all that every provider's schema dialect keeps.
"""

from typing import ClassVar, Literal

from pydantic import Field

from shelftalk.money import LARGEST, Exact
from shelftalk.state.constraints import Constraint, Frozen, Op
from shelftalk.state.turn import Intent

Topic = Literal[
    "greeting",
    "thanks",
    "goodbye",
    "help",
    "preferences",
    "buying",
    "off_topic",
    "other_currency",
    "advice",
    "acknowledged",
    "go_on",
    "unclear",
]


class Command(Frozen):
    tool: ClassVar[str]

    @property
    def intent(self) -> Intent:
        return Intent.SEARCH


class Edit(Command):
    """A change to the preferences."""

    quote: str = ""  # the shopper's words that ask for it; the rules need none


class _Wanting(Edit):
    attribute: str
    op: Op = Op.IS
    values: list[str] = []
    amount: Exact | None = Field(default=None, ge=0, lt=LARGEST)
    unit: str = ""

    def constraint(self, *, hard: bool) -> Constraint:
        return Constraint(
            attribute=self.attribute,
            op=self.op,
            values=tuple(self.values),
            amount=self.amount,
            unit=self.unit,
            hard=hard,
        )


class Require(_Wanting):
    """A must-have: a budget, a brand, a minimum. Text goes in values, a number in amount."""

    tool = "require"


class Wish(_Wanting):
    """A nice-to-have, a use_case, a leaning (low, high) or a sort order (lowest, highest)."""

    tool = "wish"


class Avoid(Edit):
    """Exclude values."""

    tool = "avoid"
    attribute: str
    values: list[str] = Field(min_length=1)


class TakeBack(Edit):
    """Withdraw an earlier want or exclusion."""

    tool = "take_back"
    attribute: str
    values: list[str] = []
    only: Literal["floor", "ceiling", "leaning"] | None = None


class NoPreference(Edit):
    """The shopper does not mind about this attribute."""

    tool = "no_preference"
    attribute: str


class Refine(Edit):
    """Less or more than the listed products, or the one at position: cheaper, lighter."""

    tool = "refine"
    attribute: str
    direction: Literal["low", "high"]
    position: int | None = None


class Relate(Edit):
    """Look for products like another, or that fit it. In which, the shopper's words for that one."""

    tool = "relate"
    relation: Literal["similar_to", "compatible_with"]
    which: str = ""


class Undo(Edit):
    """Undo the last change."""

    tool = "undo"


class StartOver(Edit):
    """Forget all preferences."""

    tool = "start_over"


class Search(Command):
    """List products, or with more, the next page."""

    tool = "search"
    more: bool = False


class Describe(Command):
    """Answer about, or compare, listed products. Positions start at 1."""

    tool = "describe"
    positions: list[int] = []
    attributes: list[str] = []


class LookUpPolicy(Command):
    """The store's policy on returns, shipping, warranty or payment."""

    tool = "look_up_policy"
    question: str


class Converse(Command):
    """Anything else. A general question is advice."""

    tool = "converse"
    topic: Topic


_EDITS = (Require, Wish, Avoid, TakeBack, NoPreference, Refine, Relate, Undo, StartOver)
COMMANDS: tuple[type[Command], ...] = (*_EDITS, Search, Describe, LookUpPolicy, Converse)
