"""What the assistant has just asked. A thread has one open question at most."""

from typing import Annotated, Any, Literal, assert_never

from pydantic import Field

from shelftalk.money import Exact
from shelftalk.state.basket import Ids, Line
from shelftalk.state.constraints import Frozen

Call = tuple[str, dict[str, Any]]  # a command's name, and its arguments


class _Asked(Frozen):
    asked_on: int = 0


class AttributeQuestion(_Asked):
    """It would narrow the list."""

    kind: Literal["attribute"] = "attribute"
    attribute: str
    features: tuple[str, ...] = ()  # the answers offered, when it is an open question on features
    labels: dict[str, str] = {}  # for each answer as it was shown, the words that the rules read


class BudgetOffer(_Asked):
    kind: Literal["budget"] = "budget"
    amount: Exact
    labels: dict[str, str] = {}


class Offer(_Asked):
    """Commands that wait for a yes."""

    kind: Literal["offer"] = "offer"
    calls: tuple[Call, ...]


class WhichProduct(_Asked):
    kind: Literal["product"] = "product"
    call: Call
    candidates: tuple[Ids, ...]
    slot: str = "which"  # the argument that the answer completes
    then: tuple[Call, ...] = ()  # the commands that were to follow it


class WhichOption(_Asked):
    """Which size or colour. The answer completes the call's `options`."""

    kind: Literal["option"] = "option"
    call: Call
    option: str
    answers: tuple[str, ...]
    then: tuple[Call, ...] = ()  # additions that wait for a question of their own


class WhichHeading(_Asked):
    """Of the policies, when none surely answers."""

    kind: Literal["heading"] = "heading"
    headings: tuple[str, ...]


class Doubt(Frozen):
    """Some words that the rules did not act on, and the calls for each thing that they may mean."""

    text: str
    choices: dict[str, tuple[Call, ...]]  # by the words on its button


class Unsettled(_Asked):
    kind: Literal["unsure"] = "unsure"
    doubts: tuple[Doubt, ...]


class OrderSummary(_Asked):
    """What a yes would order."""

    kind: Literal["order"] = "order"
    lines: tuple[Line, ...]
    currency: str


class OrdersInView(_Asked):
    """Those that were just told of, which "it" or "the first one" then means."""

    kind: Literal["orders"] = "orders"
    numbers: tuple[str, ...]
    to_cancel: bool = False  # the shopper was asked which


class WhoseOrder(_Asked):
    """For the number and the email of an order at a connected shop, with whichever has been given."""

    kind: Literal["tracking"] = "tracking"
    number: str = ""
    email: str = ""  # its digest


class MessageForm(_Asked):
    """A message for a person. Once the shopper has taken up the offer, whatever they write is a part of it."""

    kind: Literal["message"] = "message"
    is_taken_up: bool = False
    text: str = ""


OpenQuestion = Annotated[
    AttributeQuestion
    | BudgetOffer
    | Offer
    | WhichProduct
    | WhichOption
    | WhichHeading
    | Unsettled
    | OrderSummary
    | OrdersInView
    | WhoseOrder
    | MessageForm,
    Field(discriminator="kind"),
]


def urgency(question: OpenQuestion | None) -> int:
    """Of two questions in one turn, the more urgent is asked."""
    match question:
        case OrderSummary():
            return 2
        case Offer() | WhichProduct() | WhichOption() | WhoseOrder():
            return 1
        case AttributeQuestion() | BudgetOffer() | WhichHeading() | Unsettled() | MessageForm() | OrdersInView() | None:
            return 0
        case _:
            assert_never(question)


def is_open_after(question: OpenQuestion, turn: int, *, was_an_aside: bool) -> bool:
    """Whatever a yes would act on stands for one turn, so that a later yes cannot accept it by accident."""
    match question:
        case AttributeQuestion():
            return True  # until the next list
        case WhichOption() | WhichHeading() | Unsettled() | WhoseOrder():
            return question.asked_on >= turn - was_an_aside
        case BudgetOffer() | Offer() | WhichProduct() | OrderSummary() | MessageForm() | OrdersInView():
            return question.asked_on == turn
        case _:
            assert_never(question)
