"""What can be read without taking a turn."""

from typing import Any, Literal

from shelftalk.money import Exact
from shelftalk.state.constraints import Frozen
from shelftalk.state.orders import Order
from shelftalk.state.turn import Cart, Preference, Turn


class Message(Frozen):
    role: Literal["shopper", "assistant"]
    text: str


class ThreadView(Frozen):
    """A conversation as it stands, with its cart at today's prices."""

    thread_id: str
    turns: int
    messages: list[Message]  # the last few
    preferences: list[Preference]
    cart: Cart
    currency: str
    changes: list[str]  # to the cart's prices and stock, since the last turn
    awaiting_confirmation: bool
    summary_id: str  # of this cart; empty when it has no lines
    orders: list[Order]


class KeptTurn(Frozen):
    """One that was asked for with an Idempotency-Key."""

    key: str
    said: str  # with no card number or email
    action: dict[str, Any] | None = None  # when a button took it
    rating: int = 0
    turn: Turn


class Transcript(Frozen):
    view: ThreadView
    turns: list[KeptTurn]


class VariantView(Frozen):
    id: str
    sku: str
    options: dict[str, str]
    price: Exact | None  # None for "price on request"
    list_price: Exact | None
    price_from: bool
    in_stock: bool
    image: str


class ProductView(Frozen):
    """A product with all its variants. It says whether each is in stock, and never how many are."""

    id: str
    title: str
    brand: str
    category: str
    description: str
    url: str
    image: str
    currency: str
    attributes: dict[str, str]
    options: dict[str, list[str]]  # each one's values, with S before M
    variants: list[VariantView]
    more_images: list[str] = []


class PageCart(Frozen):
    """What a chat that is embedded in a connected shop needs, to fill that page's own cart."""

    platform: str
    origin: str
    api: str
    checkout_page: str
