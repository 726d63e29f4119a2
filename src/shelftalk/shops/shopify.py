"""Shopify, through what any visitor to a storefront may read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from urllib.parse import quote

from shelftalk.errors import ShopError
from shelftalk.shops.client import ShopClient, origin_of, shop_address, shown
from shelftalk.shops.platform import Address, Page, Record, are_records, check_currency, check_is_new, records_in
from shelftalk.state.shop_link import ShopLink
from shelftalk.state.turn import CartLine

NAME = "Shopify"
SIGNATURE = "x-shopify-hmac-sha256"
PAGE, MOST_LISTED = 250, 25_000
AT_ONCE = 6  # requests for single products
SEARCHED_PAGES = 4  # for a product whose handle has changed


def link_to(client: ShopClient, url: str) -> ShopLink | None:
    home = origin_of(shop_address(url))  # a collection has a products.json too, with a part of the catalog
    first, _ = client.json(f"{home}/products.json", {"limit": 1})
    if not (isinstance(first, dict) and are_records(first.get("products"))):
        return None
    return ShopLink(platform="shopify", url=home, currency=_currency(client, home), checkout_page=f"{home}/checkout")


def _currency(client: ShopClient, home: str) -> str:
    """The listing names none."""
    for name in ("meta.json", "cart.js"):
        with suppress(ShopError):
            facts, _ = client.json(f"{home}/{name}")
            if isinstance(facts, dict) and re.fullmatch("[A-Z]{3}", code := str(facts.get("currency"))):
                return code
    return ""


def _in_its_currency(link: ShopLink) -> dict[str, str]:
    """Or a shop that sells abroad would answer in that of this server's country."""
    return {"currency": link.currency} if link.currency else {}


def pages(client: ShopClient, link: ShopLink) -> Iterator[Page]:
    url, seen = f"{link.url}/products.json", set[str]()
    check_currency(link.currency and _currency(client, link.url), link)
    for number in count(1):
        try:
            body, _ = client.json(url, {"limit": PAGE, "page": number, **_in_its_currency(link)})
        except ShopError as error:
            if error.status == 400 and seen:
                raise ShopError(
                    f"{shown(link.url)} refuses page {number}: Shopify lists at most {MOST_LISTED:,} products without a"
                    " key. Import the shop's CSV export, or connect its product feed."
                ) from error
            raise
        if not (listed := records_in(body.get("products") if isinstance(body, dict) else None, url)):
            return
        check_is_new(listed, seen, url)
        yield Page([_completed(own, link) for own in listed])


def _completed(record: Record, link: ShopLink) -> Record:
    """With its page, and less the times of its last change, which a storefront gives as the time of asking."""
    parts = (own for key in ("variants", "images") if are_records(record.get(key)) for own in record[key])
    for own in (record, *parts):
        own.pop("updated_at", None)
    page = _page_of(str(record.get("handle", "")), link)
    return record | {"url": page}


def _page_of(handle: str, link: ShopLink) -> str:
    return f"{link.url}/products/{quote(handle, safe='')}"


def products(client: ShopClient, link: ShopLink, wanted: Sequence[Address]) -> list[Record]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        found = [own for own in pool.map(partial(_product, client, link), wanted) if own]
    missing = {own.id for own in wanted} - {str(own["id"]) for own in found}
    for number, page in enumerate(pages(client, link) if missing else (), 1):
        found += (own for own in page.records if str(own["id"]) in missing)
        missing -= {str(own["id"]) for own in page.records}
        if not missing:
            break
        if number == SEARCHED_PAGES:
            raise ShopError(f"{shown(link.url)} has no page for the product {min(missing)}, which may have moved.")
    return found


def _product(client: ShopClient, link: ShopLink, address: Address) -> Record | None:
    """A theme's view of it, which has prices in hundredths."""
    if not address.url.startswith(f"{link.url}/products/"):
        return None
    try:
        record, _ = client.json(f"{address.url}.js", _in_its_currency(link))
    except ShopError as error:
        if error.status in (200, 404):
            return None
        raise
    return (
        _completed(record, link) | {"price_varies": False}
        if are_records([record]) and str(record["id"]) == address.id
        else None
    )


def announced(link: ShopLink, headers: Mapping[str, str], body: Record) -> Address | None:
    if not headers.get("x-shopify-topic", "products/").startswith("products/") or "id" not in body:
        return None
    return Address(str(body["id"]), _page_of(str(body["handle"]), link) if body.get("handle") else "")


def checkout_link(client: ShopClient, link: ShopLink, lines: Sequence[CartLine]) -> str:
    return f"{link.url}/cart/" + ",".join(f"{quote(line.variant_id, safe='')}:{line.quantity}" for line in lines)


def account_page(link: ShopLink) -> str:
    return f"{link.url}/account"
