"""What a platform's module provides. Each has a line in `PLATFORMS` of `recognising.py`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeGuard

from shelftalk.errors import ShopError
from shelftalk.shops.client import ShopClient, shown
from shelftalk.state.shop_link import ShopLink
from shelftalk.state.turn import CartLine

Record = dict[str, Any]  # a product, as one of `importers/formats` reads it


class Page(NamedTuple):
    records: list[Record]
    total: int | None = None  # of the records on all pages, if the shop says


class Address(NamedTuple):
    """Enough to ask a shop for one product."""

    id: str
    url: str = ""


class Platform(Protocol):
    NAME: str
    SIGNATURE: str  # the header in which its webhooks carry the base64 HMAC-SHA256 of their body

    def link_to(self, client: ShopClient, url: str) -> ShopLink | None:
        """None if the shop at this address is not one of its own."""

    def pages(self, client: ShopClient, link: ShopLink) -> Iterator[Page]:
        """The whole catalog. It raises, and never ends early."""

    def products(self, client: ShopClient, link: ShopLink, wanted: Sequence[Address]) -> list[Record]:
        """As they are now, less those that the shop no longer lists."""

    def announced(self, link: ShopLink, headers: Mapping[str, str], body: Record) -> Address | None:
        """The product or variant that a webhook is about."""

    def checkout_link(self, client: ShopClient, link: ShopLink, lines: Sequence[CartLine]) -> str:
        """It leads to the checkout with just these lines, however often it is opened."""

    def account_page(self, link: ShopLink) -> str: ...


def are_records(listed: object) -> TypeGuard[list[Record]]:
    return isinstance(listed, list) and all(isinstance(own, dict) and "id" in own for own in listed)


def records_in(listed: object, url: str) -> list[Record]:
    if not are_records(listed):
        raise ShopError(f"{shown(url)} gave something other than a list of products. Try again later.", 200)
    return listed


def check_is_new(page: list[Record], seen: set[str], url: str) -> None:
    """A shop or a cache that ignores the page's number would otherwise be read for ever."""
    before = len(seen)
    seen.update(str(own["id"]) for own in page)
    if page and len(seen) == before:
        raise ShopError(f"{shown(url)} gives the same products on every page. Check its cache, or import its export.")


def check_currency(stated: str, link: ShopLink) -> None:
    if stated and link.currency and stated != link.currency:
        raise ShopError(f"{shown(link.url)} now sells in {stated[:3]}, and not in {link.currency}. Connect it again.")
