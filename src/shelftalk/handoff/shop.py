"""A store's `shop.toml`: whom a shopper can contact, and where an order goes."""

import tomllib
from decimal import Decimal
from pathlib import Path
from string import Formatter
from typing import Annotated, Literal, Self
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from shelftalk.errors import FileError, first_fault
from shelftalk.state.lessons import Color
from shelftalk.state.orders import Order
from shelftalk.state.turn import CartLine

SHOP_FILE = "shop.toml"
PLACEHOLDERS = ("order", "items", "skus", "total", "currency")


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable() or " " in url:
        raise ValueError(f"{url!r} is not an http or https address")
    return url


Address = Annotated[str, AfterValidator(_address)]
PolicyPage = Literal["privacy_policy", "terms_of_service", "refund_policy", "shipping_policy", "faq"]


class Shop(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = ""
    color: Color | None = None
    greeting: str = ""
    contact: str = ""
    website: str = ""  # which may embed the chat
    hold_hours: float = Field(default=72, ge=0, le=8760)
    most_held: int = Field(default=30, ge=0)
    input_price: Decimal = Field(default=Decimal(0), ge=0)  # of a million of the model's tokens
    output_price: Decimal = Field(default=Decimal(0), ge=0)
    quote_policies: bool = False
    shopify_url: Address | None = None
    woocommerce_url: Address | None = None
    checkout_url: Address | None = None
    webhook_url: Address | None = None
    account_url: Address | None = None
    policy_urls: dict[PolicyPage, Address] = {}

    @model_validator(mode="after")
    def _has_known_placeholders(self) -> Self:
        for _, name, style, conversion in Formatter().parse(self.checkout_url or ""):
            if name is not None and (name not in PLACEHOLDERS or style or conversion):
                raise ValueError(f"checkout_url has {{{name}}}, and may have only {', '.join(PLACEHOLDERS)}")
        return self

    def links(self, order: Order) -> list[str]:
        """Where the shopper pays. A platform's link needs its own numeric ids, which a SKU is not."""
        lines = order.lines
        items = ",".join(f"{quote(line.variant_id, safe='')}:{line.quantity}" for line in lines)
        has_ids = all(
            own.variant_id.isascii() and own.variant_id.isdecimal() and own.variant_id != own.sku for own in lines
        )
        if has_ids and self.shopify_url:
            return [f"{self.shopify_url.rstrip('/')}/cart/{items}"]
        if has_ids and self.woocommerce_url:  # its add-to-cart link takes one product
            home = self.woocommerce_url.rstrip("/")
            return [f"{home}/?add-to-cart={line.variant_id}&quantity={line.quantity}" for line in lines]
        skus = ",".join(f"{quote(line.sku or line.variant_id, safe='')}:{line.quantity}" for line in lines)
        fields = {
            "order": order.id,
            "items": items,
            "skus": skus,
            "total": f"{order.total:f}",
            "currency": order.currency,
        }
        return [self.checkout_url.format(**fields)] if self.checkout_url else []

    def cart_links(self, lines: list[CartLine], currency: str) -> list[str]:
        """Those links, where they carry the goods and need no order's number, so that the shop can take the order."""
        named = {name for _, name, _, _ in Formatter().parse(self.checkout_url or "")}
        takes_a_cart = named & {"items", "skus"} and "order" not in named
        shop = self if takes_a_cart else self.model_copy(update={"checkout_url": None})
        draft = Order(id="", thread_id="", status="placed", placed_at="", currency=currency, lines=lines)
        return shop.links(draft) if lines else []


def read_shop(store: Path) -> Shop:
    path = store / SHOP_FILE
    try:
        return Shop.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        return Shop()
    except (OSError, ValueError) as error:
        fault = first_fault(error) if isinstance(error, ValueError) else error.strerror
        raise FileError(f"{path} cannot be used ({fault}). See docs/orders.md.") from error
