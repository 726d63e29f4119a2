"""The closed set of tool calls that an interpreter can make.

Each class is a tool's argument schema, and its docstring the tool's description. They are flat, with string
enums and no unions, because that is all that every provider's schema dialect keeps.
"""

from typing import ClassVar, Literal

from pydantic import Field

from shelftalk.money import LARGEST, Exact
from shelftalk.state.constraints import Constraint, Frozen, Op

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


class _Wanting(Command):
    attribute: str
    op: Op = Op.IS
    values: list[str] = Field(default=[], description="Text values, any of which will do")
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
    """Set a must-have, such as a budget, a brand or a minimum. Replaces the earlier one on that attribute."""

    tool = "require"


class Wish(_Wanting):
    """Set a nice-to-have, a purpose (use_case), a leaning (low, high) or a sort order (lowest, highest)."""

    tool = "wish"


class Avoid(Command):
    """Exclude values that the shopper does not want."""

    tool = "avoid"
    attribute: str
    values: list[str] = Field(min_length=1)


class TakeBack(Command):
    """Withdraw earlier values, wanted or excluded. With no values, withdraw what was wanted of the attribute."""

    tool = "take_back"
    attribute: str
    values: list[str] = []
    only: Literal["floor", "ceiling", "leaning"] | None = None


class NoPreference(Command):
    """The shopper does not mind about this attribute."""

    tool = "no_preference"
    attribute: str


class Refine(Command):
    """Ask for less or more of an attribute than the products listed have: cheaper, lighter, more storage."""

    tool = "refine"
    attribute: str
    direction: Literal["low", "high"]
    position: int | None = Field(default=None, description="Than which listed product, from 1")


class Undo(Command):
    """Undo the last change to the preferences."""

    tool = "undo"


class StartOver(Command):
    """Forget all preferences."""

    tool = "start_over"


class Search(Command):
    """List the products that fit the preferences."""

    tool = "search"
    more: bool = Field(default=False, description="The next page of the same list")


class Describe(Command):
    """Look up listed products, to answer a question about them or compare them."""

    tool = "describe"
    positions: list[int] = Field(default=[], description="Places in the last list, from 1")
    attributes: list[str] = []


class LookUpPolicy(Command):
    """Find the store's policy on returns, shipping, warranty, payment and the like."""

    tool = "look_up_policy"
    question: str


class Converse(Command):
    """Answer a message that is not about finding products."""

    tool = "converse"
    topic: Topic


EDITS = (Require, Wish, Avoid, TakeBack, NoPreference, Refine, Undo, StartOver)
COMMANDS: tuple[type[Command], ...] = (*EDITS, Search, Describe, LookUpPolicy, Converse)
