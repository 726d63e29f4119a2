"""A request, and the Turn that answers it."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, ValidationError

from shelftalk.errors import RequestError, first_fault
from shelftalk.money import Exact
from shelftalk.state.constraints import Frozen

LONGEST_MESSAGE = 4000
DEFAULT_LIMIT, LARGEST_LIMIT = 5, 50


def _has_text(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


Tastes = Annotated[tuple[Annotated[str, Field(max_length=100)], ...], Field(max_length=30, strict=False)]


class ShopperProfile(Frozen):
    """What the merchant knows of a shopper. It only orders products that are otherwise level."""

    model_config = ConfigDict(extra="forbid")

    likes: Tastes = ()
    dislikes: Tastes = ()


class Request(Frozen):
    model_config = ConfigDict(strict=True)

    message: Annotated[str, Field(max_length=LONGEST_MESSAGE), AfterValidator(_has_text)]
    thread_id: Annotated[str, Field(max_length=200), AfterValidator(_has_text)] | None = None
    limit: Annotated[int, Field(ge=1, le=LARGEST_LIMIT)] | None = None
    profile: Annotated[ShopperProfile, Field(strict=False)] | None = None
    summary_id: Annotated[str, Field(max_length=100)] | None = None  # the one on the shopper's screen, or "none"


def read_request(fields: object) -> Request:
    if not isinstance(fields, dict):
        raise RequestError('A request is a JSON object, such as {"thread_id": "a1", "message": "a blue jacket"}.')
    try:
        return Request.model_validate(fields)
    except ValidationError as error:
        raise RequestError(f"Bad request, {first_fault(error)}.") from error


class Intent(StrEnum):
    SEARCH = "search"
    COMPARE = "compare"
    PRODUCT_QUESTION = "product_question"
    CART = "cart"
    CHECKOUT = "checkout"
    ORDER = "order"
    POLICY = "policy"
    OTHER = "other"


class Card(Frozen):
    id: str
    variant_id: str
    title: str
    brand: str
    price: Exact | None  # None only for "price on request"
    currency: str
    options: dict[str, str]
    attributes: dict[str, str]
    reasons: list[str] = []
    unmet: list[str] = []
    highlights: list[str] = []  # its main specifications, where `reasons` has not given them
    derived: list[str] = []  # the attributes that were read from its title or description
    price_from: bool = False
    list_price: Exact | None = None
    url: str = ""
    image: str = ""
    featured: bool = False  # by the shop


class ProductSet(Frozen):
    products: list[Card]  # one for each thing
    total: Exact


class Standing(Frozen):
    """Why a product has its place in a list."""

    position: int
    id: str
    title: str
    behind_because: str  # the first tier on which the product above it is better
    tiers: dict[str, float | None]  # those that tell the candidates apart, strongest first
    routes: dict[str, float]  # each one's share of relevance


class Preference(Frozen):
    attribute: str
    op: str
    value: Exact | str | list[str] | None
    hard: bool
    unit: str = ""
    text: str = ""


class Question(Frozen):
    attribute: str
    text: str
    options: list[str] = []


class Unsure(Frozen):
    """Words that were not acted on. Each option works when it is sent as a message."""

    text: str
    options: list[str]


class Source(Frozen):
    title: str
    text: str


class Evidence(Frozen):
    """A passage of one product's listing."""

    id: str
    text: str


class CartLine(Frozen):
    id: str
    variant_id: str
    title: str
    options: dict[str, str]
    quantity: int
    price: Exact
    sku: str = ""
    name: str = Field(default="", exclude_if=lambda name: not name)  # where the title alone does not say what it is
    image: str = Field(default="", exclude_if=lambda image: not image)

    @property
    def amount(self) -> Decimal:
        return self.price * self.quantity


class Cart(Frozen):
    lines: list[CartLine] = []
    subtotal: Exact = Decimal(0)
    saved: list[CartLine] = []  # for later; no part of the subtotal


class Row(Frozen):
    attribute: str
    label: str
    values: list[str | None]  # one for each product, and None where its listing has none
    best: list[int] = []  # indexes into `values`


class Comparison(Frozen):
    rows: list[Row]
    verdict: str
    places: list[int] = []  # of each product in the last list, which the verdict goes by; 0 if it is not in it


class Usage(Frozen):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    milliseconds: float = 0
    fallbacks: list[str] = []
    fallback_reasons: dict[str, str] = {}
    worded_by_model: bool = False
    largest_prompt: int = 0
    tool_calls: int = 0
    invalid_tool_calls: int = 0
    held_tool_calls: int = 0  # those that the shopper was asked about first
    repairs: int = 0


class Turn(Frozen):
    thread_id: str
    reply: str
    number: int = 0  # of this turn on its thread
    lead: str = ""  # `reply` before its list of products, and after it, for clients that draw cards
    closing: str = ""
    language: str = "en"  # the reply's, as a BCP 47 tag
    intents: list[Intent]
    products: list[Card] = []
    nearest: list[Card] = []
    sets: list[ProductSet] = []
    total: int = 0
    relaxed: list[Preference] = []
    preferences: list[Preference] = []
    unverified: list[str] = []
    unsure: list[Unsure] = []
    cautions: list[str] = []  # a contradiction, a misconception, or a warning on health
    question: Question | None = None
    suggestions: list[str] = []
    sources: list[Source] = []
    evidence: list[Evidence] = []
    comparison: Comparison | None = None
    cart: Cart = Cart()
    awaiting_confirmation: bool = False
    summary_id: str = ""  # of the order that awaits confirmation
    order: dict[str, Any] | None = None
    checkout_url: str = ""  # a connected shop's own, for this cart
    usage: Usage = Usage()

    def _repr_html_(self) -> str:
        from shelftalk.state.display import turn_html  # it imports this module

        return turn_html(self)
