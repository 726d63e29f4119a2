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


class Request(Frozen):
    model_config = ConfigDict(strict=True)

    message: Annotated[str, Field(max_length=LONGEST_MESSAGE), AfterValidator(_has_text)]
    thread_id: Annotated[str, Field(max_length=200), AfterValidator(_has_text)] | None = None
    limit: Annotated[int, Field(ge=1, le=LARGEST_LIMIT)] | None = None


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
    POLICY = "policy"
    OTHER = "other"


class Card(Frozen):
    id: str
    variant_id: str
    title: str
    brand: str
    price: Exact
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


class Source(Frozen):
    title: str
    text: str


class CartLine(Frozen):
    id: str
    variant_id: str
    title: str
    options: dict[str, str]
    quantity: int
    price: Exact


class Cart(Frozen):
    lines: list[CartLine] = []
    subtotal: Exact = Decimal(0)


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


class Turn(Frozen):
    thread_id: str
    reply: str
    lead: str = ""  # `reply` before its list of products, and after it, for clients that draw cards
    closing: str = ""
    intents: list[Intent]
    products: list[Card] = []
    nearest: list[Card] = []
    total: int = 0
    relaxed: list[Preference] = []
    preferences: list[Preference] = []
    unverified: list[str] = []
    question: Question | None = None
    suggestions: list[str] = []
    sources: list[Source] = []
    cart: Cart = Cart()
    awaiting_confirmation: bool = False
    order: dict[str, Any] | None = None
    usage: Usage = Usage()
