"""The protocol's requests, and the parts that its responses share."""

from decimal import ROUND_CEILING, Decimal
from typing import Annotated, Any
from urllib.parse import quote, unquote

from babel.numbers import get_currency_precision
from pydantic import BaseModel, ConfigDict, Field

from shelftalk.state.basket import MOST_LINES, MOST_OF_ONE, Ids
from shelftalk.state.turn import LONGEST_MESSAGE

VERSION = "2026-04-08"  # of a response, until `versions.in_version` has marked it
SEARCH, LOOKUP, CART, CHECKOUT = (
    f"dev.ucp.shopping.{own}" for own in ("catalog.search", "catalog.lookup", "cart", "checkout")
)
MOST_IDS = 100
PIECE = "C62"  # as UN/CEFACT codes it
_STATED_PLAINLY = (401, 403, 409, 422, 429, 503)  # the REST binding wants their code and content at the top of the body
_CODES = {
    404: "not_found",
    409: "idempotency_conflict",
    413: "request_too_large",
    422: "version_unsupported",
    429: "rate_limited",
}

Json = dict[str, Any]
Text = Annotated[str, Field(max_length=2000)]
Amount = Annotated[int, Field(ge=0)]


class _Sent(BaseModel):
    """Whatever else is sent, a payment or an address included, is neither read nor kept."""

    model_config = ConfigDict(strict=True)


class PriceFilter(_Sent):
    min: Amount | None = None
    max: Amount | None = None


class Filters(_Sent):
    categories: list[Text] = Field(default_factory=list, max_length=50)
    price: PriceFilter = PriceFilter()


class Context(_Sent):
    currency: Text | None = None


class Pagination(_Sent):
    cursor: Annotated[str, Field(pattern=r"^[0-9]{1,7}$")] = "0"
    limit: int = Field(default=10, ge=1)


class Filtered(_Sent):
    filters: Filters = Filters()
    context: Context = Context()


class SearchRequest(Filtered):
    query: str = Field(default="", max_length=LONGEST_MESSAGE)
    pagination: Pagination = Pagination()


class LookupRequest(Filtered):
    ids: list[Text] = Field(min_length=1, json_schema_extra={"maxItems": MOST_IDS})  # more has its own code


class Selected(_Sent):
    name: Text
    label: Text


class ProductRequest(Filtered):
    id: Text
    selected: list[Selected] = Field(default_factory=list, max_length=20)
    preferences: list[Text] = Field(default_factory=list, max_length=20)


class Unit(_Sent):
    unit: Text = PIECE
    scale: int = 0


class Item(_Sent):
    id: Text
    quantity_unit: Unit | None = None

    @property
    def is_counted(self) -> bool:
        """In whole pieces, which is how everything here is sold."""
        return self.quantity_unit is None or (self.quantity_unit.unit, self.quantity_unit.scale) == (PIECE, 0)


class LineItem(_Sent):
    item: Item
    quantity: int = Field(ge=1, le=MOST_OF_ONE)


class Buyer(_Sent):
    first_name: Text | None = None
    last_name: Text | None = None
    email: Text | None = None
    phone_number: Text | None = None


class CartRequest(_Sent):
    line_items: list[LineItem] = Field(max_length=MOST_LINES)
    buyer: Buyer | None = None


class CheckoutRequest(CartRequest):
    line_items: list[LineItem] = Field(default_factory=list, max_length=MOST_LINES)
    cart_id: Text | None = None


def item_id(ids: Ids) -> str:
    """A variant's own id is unique only within its product."""
    return "/".join(quote(own, safe="") for own in ids)


def ids_in(item: str) -> Ids:
    product, _, variant = item.partition("/")
    return unquote(product), unquote(variant)


def minor(amount: Decimal, currency: str) -> int:
    """The protocol has whole minor units. A finer price is rounded up, and so never seems lower than it is."""
    return int(amount.scaleb(get_currency_precision(currency)).to_integral_value(ROUND_CEILING))


def head(capability: str) -> Json:
    return {"version": VERSION, "status": "success", "capabilities": {capability: [{"version": VERSION}]}}


def error(code: str, content: str, severity: str = "recoverable", path: str = "") -> Json:
    return {"type": "error", "code": code, "content": content, "severity": severity} | ({"path": path} if path else {})


def warning(code: str, content: str) -> Json:
    return {"type": "warning", "code": code, "content": content}


def failure(*messages: Json) -> Json:
    return {"ucp": {"version": VERSION, "status": "error"}, "messages": list(messages)}


def no_resource(*errors: Json) -> Json:
    """With nothing for the agent to update, the protocol calls an error unrecoverable."""
    return failure(*(own | {"severity": "unrecoverable"} for own in errors))


def not_found(what: str) -> Json:
    return no_resource(error("not_found", f"There is no such {what}."))


def protocol_error(status: int, why: str) -> Json:
    code = _CODES.get(status, "unavailable" if status >= 500 else "invalid_request")
    fault = error(code, why, "unrecoverable" if code == "version_unsupported" else "recoverable")
    return failure(fault) | ({"code": code, "content": why} if status in _STATED_PLAINLY else {})
