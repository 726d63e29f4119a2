"""The commands that an interpreter, a button or an agent can give.

Each class is a tool's argument schema, and its docstring the tool's description. They are flat, with string
enums and no unions, because that is all that every provider's schema dialect keeps.
"""

from typing import Annotated, ClassVar, Literal
from urllib.parse import quote

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from shelftalk.money import LARGEST, Exact
from shelftalk.state.constraints import Constraint, Frozen, Op
from shelftalk.state.questions import Call, Doubt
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
    "person",
]
# What the rules alone may say.
OwnTopic = Literal[
    "cart_left_alone",
    "not_ordered",
    "order_kept",
    "no_cards",
    "fixed_prices",
    "too_many_errands",
    "too_long",
    "no_medical_advice",
    "only_whole_orders",
]
Action = Literal["add", "add_another", "remove", "set_quantity", "change", "save", "restore", "empty", "show"]
Aspect = Literal["compare", "best", "least", "range", "pros_and_cons", "value", "stock", "fits", "picture"]

Quote = Annotated[str, Field(description="This message's exact words that ask for it.")]
AttributeName = Annotated[str, Field(description="One of the store's attributes.")]
_NAMED: dict[str, type["Command"]] = {}


class Command(Frozen):
    tool: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "tool" in vars(cls):
            _NAMED[cls.tool] = cls

    @property
    def intent(self) -> Intent:
        return Intent.SEARCH


class Edit(Command):
    """A change to the preferences."""

    quote: Quote = ""  # the rules need none


class _Wanting(Edit):
    attribute: AttributeName
    op: Op = Field(default=Op.IS, description="How it compares.")
    values: list[str] = Field(default=[], description="Text values, any of which will do.")
    amount: Exact | None = Field(default=None, ge=0, lt=LARGEST, description="A number.")
    unit: str = Field(default="", description="Of the amount, unless it is money.")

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
    """Set a must-have, which filters until the shopper changes it: a budget (price at_most), a category, a size, a
    minimum. It replaces the earlier one on that attribute. Use it only for what the shopper insists on."""

    tool = "require"


class Wish(_Wanting):
    """Set a nice-to-have, which only ranks: a value, a use_case, a leaning on a number (op low or high), or a sort
    order (op lowest or highest, as in cheapest first)."""

    tool = "wish"


class Avoid(Edit):
    """Rule out values that the shopper refuses, such as a brand, a color or a feature. They are never shown again."""

    tool = "avoid"
    attribute: AttributeName
    values: list[str] = Field(min_length=1, description="As the store spells them.")
    called: str = Field(default="", description="The shopper's own word for them, if it is another.")


class TakeBack(Edit):
    """Withdraw a preference that the shopper no longer holds, or that belonged to a product they have moved on from.
    Lift an exclusion, by its value, only when they say so: moving on is no reason."""

    tool = "take_back"
    attribute: AttributeName
    values: list[str] = Field(default=[], description="Only these.")
    only: Literal["floor", "ceiling", "leaning"] | None = Field(default=None, description="Only this part.")


class NoPreference(Edit):
    """The shopper does not mind about an attribute. It clears all that was set on it, exclusions too."""

    tool = "no_preference"
    attribute: AttributeName


class Refine(Edit):
    """Ask for less or more of a number than the last list has, when no figure is given: cheaper, lighter, bigger. It
    replaces the limit on that number; to keep a budget, search within a lower price."""

    tool = "refine"
    attribute: AttributeName
    direction: Literal["low", "high"] = Field(description="Less, or more.")
    position: int | None = Field(default=None, description="Than the product at this place in the list.")


class Relate(Edit):
    """Find products like another, or accessories whose listing says that they fit it."""

    tool = "relate"
    relation: Literal["similar_to", "compatible_with"] = Field(description="Like it, or fitting it.")
    which: str = Field(default="", description="A product's id, or the shopper's own device.")


class Undo(Edit):
    """Take back the last turn's change to the preferences or the cart, when the shopper asks for that."""

    tool = "undo"


class StartOver(Edit):
    """Forget every preference, when the shopper asks to start again. The cart stays."""

    tool = "start_over"


class Search(Command):
    """List products in stock under the preferences. Call it in the same step as the calls that set them. If the
    results miss the point, search again in other words."""

    tool = "search"
    query: str | None = Field(
        default=None, description="All that should rank, as a few words that a listing here would use, in its language."
    )
    more: bool = Field(default=False, description="The next page.")
    within: Exact | None = Field(
        default=None, gt=0, lt=LARGEST, description="Rank first what costs up to this, such as what is left of a total."
    )


class Describe(Command):
    """Read products' whole listings and the options in stock, to answer a question on them, to compare them, or to
    look one up by name. It changes no preference."""

    tool = "describe"
    names: list[str] = Field(default=[], description="Product ids, or a name that the shopper gave.")
    positions: list[int] = Field(default=[], description="Or places in the last list, from 1.")
    attributes: list[str] = Field(default=[], description="Those asked about.")
    question: str = Field(default="", description="In the store's language, to find the passage that answers it.")
    contains: list[str] = Field(default=[], description="Ingredients or materials for code to check them for.")
    values: SkipJsonSchema[list[str]] = []  # to check the listing for
    aspect: Aspect | None = Field(
        default=None, description="Shows the shopper a table.", json_schema_extra={"enum": ["compare"]}
    )
    which: SkipJsonSchema[str] = ""  # any other words that point at them
    if_covered: SkipJsonSchema[bool] = False  # say nothing when the listing does not

    @property
    def intent(self) -> Intent:
        compares = self.aspect == "compare" or (len(self.positions) > 1 and not (self.attributes or self.aspect))
        return Intent.COMPARE if compares else Intent.PRODUCT_QUESTION


class LookUpPolicy(Command):
    """Read the store's policies. Call it before saying anything on returns, delivery, warranty, payment or offers."""

    tool = "look_up_policy"
    question: str = Field(description="In the store's language.")
    if_covered: SkipJsonSchema[bool] = False  # say nothing when the policies do not

    @property
    def intent(self) -> Intent:
        return Intent.OTHER if self.if_covered else Intent.POLICY


class Converse(Command):
    """Call it with person to give the store's contact, and with advice before you explain something from general
    knowledge that needs figures or names that no listing has."""

    tool = "converse"
    topic: Topic = Field(description="Which of the two.", json_schema_extra={"enum": ["person", "advice"]})

    @property
    def intent(self) -> Intent:
        return Intent.OTHER


class Remind(Command):
    tool = "remind"
    topic: OwnTopic

    @property
    def intent(self) -> Intent:
        return {"cart_left_alone": Intent.CART, "not_ordered": Intent.CHECKOUT}.get(self.topic, Intent.OTHER)


class Caution(Command):
    """A gentle correction, in the rules' or a pack's own words."""

    tool = "caution"
    text: str


class AskAbout(Edit):
    """Ask what some words mean, which were not acted on."""

    tool = "ask_about"
    doubts: list[Doubt]
    language: str = ""  # of a message that is not in English


class Unmatched(Edit):
    """Say that no listing has these words, so that they were of no use."""

    tool = "unmatched"
    words: list[str]


class ChangeCart(Command):
    """Change or show the cart, only when the shopper asks. Give the options that they chose, took from your offer or
    left to you. Leave out any other, and they are asked. change gives a line other options; to swap products, remove
    one and add the other."""

    tool = "cart"
    action: Action = Field(description="save and restore are for later.")
    which: str = Field(
        default="", description="The id of the product or of its line in the cart; or set, for all of one."
    )
    options: str = Field(default="", description="The chosen values as the store spells them, between commas.")
    quantity: int | None = Field(default=None, ge=0, description="How many.")
    quote: Quote = ""

    @property
    def intent(self) -> Intent:
        return Intent.CART


class CheckOut(Command):
    """Show the order's summary, when the shopper wants to buy what is in the cart. Only their yes to it places the
    order; you cannot."""

    tool = "check_out"

    @property
    def intent(self) -> Intent:
        return Intent.CHECKOUT


class PlaceOrder(CheckOut):
    """A yes to the summary with this id, or with none, to the one that was just shown."""

    tool = "place_order"
    summary_id: str = ""


class Forget(Edit):
    """Withdraw the one preference that is shown in these words."""

    tool = "forget"
    text: str


class Browse(Command):
    """Search with an agent's words, which may change what is wanted and can do nothing else. `also` comes on top."""

    tool = "browse"
    query: str = ""
    also: list[Call] = []
    more: bool = False  # the next page, if the query changes nothing


class TrackOrder(Command):
    """The status of an order that a connected shop took. Only code makes this call, since no model sees an email."""

    tool = "track_order"
    number: str = ""
    email: str = ""  # its digest

    @property
    def intent(self) -> Intent:
        return Intent.ORDER


class LeaveMessage(Command):
    """For a person at the shop. It asks for whichever part it lacks. Only code makes this call."""

    tool = "leave_message"
    text: str = ""
    reply_to: str = ""

    @property
    def intent(self) -> Intent:
        return Intent.OTHER


class GiveAnswer(Command):
    """The merchant's own, to a question on a product. Only code makes this call."""

    tool = "give_answer"
    product_id: str
    answer: str

    @property
    def intent(self) -> Intent:
        return Intent.PRODUCT_QUESTION


class LookUpOrders(Command):
    """Tell of the shopper's orders, or offer to cancel a whole one. Only their yes cancels it."""

    tool = "look_up_orders"
    number: str = Field(default="", description="Of one order.")
    cancel: Literal["no", "ask", "yes"] = Field(
        default="no", description="Whether to offer that.", json_schema_extra={"enum": ["no", "ask"]}
    )

    @property
    def intent(self) -> Intent:
        return Intent.ORDER


class AskFirst(Command):
    """A change to the cart that waits for the shopper's yes."""

    tool = "ask_first"
    change: ChangeCart

    @property
    def intent(self) -> Intent:
        return Intent.CART


def by_ids(product_id: str, variant_id: str) -> str:
    """Words that point at this variant alone."""
    return f"@{quote(product_id, safe='')}/{quote(variant_id, safe='')}"


def by_code(code: str) -> str:
    """The same for a SKU, a barcode or a part number."""
    return f"@code:{quote(code, safe='')}"


def by_product(product_id: str, variant_id: str) -> str:
    """The same for its product, whose options are still to be chosen."""
    return f"{by_ids(product_id, variant_id)} *"


def as_call(command: Command) -> Call:
    return command.tool, command.model_dump(mode="json", exclude_defaults=True)


def from_call(call: Call) -> Command:
    tool, arguments = call
    return _NAMED[tool].model_validate(arguments)
