"""WooCommerce: the catalog through its Store API, which needs no key, and orders through its REST API."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import httpx
from oauthlib import oauth1

from shelftalk.errors import ShopError
from shelftalk.shops.client import Query, ShopClient, shown
from shelftalk.shops.platform import Address, Page, Record, are_records, check_currency, check_is_new, records_in
from shelftalk.state.shop_link import ShopLink, ShopOrder
from shelftalk.state.turn import CartLine

NAME = "WooCommerce"
SIGNATURE = "x-wc-webhook-signature"
PAGE = 100
_PRODUCTS, _CART = "/wc/store/v1/products", "/wc/store/v1/cart"
_WITH_PERMALINKS, _WITHOUT = "/wp-json", "/?rest_route="
_NOT_ORDERS = ("checkout-draft", "auto-draft", "draft", "trash")


def link_to(client: ShopClient, url: str) -> ShopLink | None:
    home = shown(url).partition(_WITH_PERMALINKS)[0]
    try:
        api, (first, _) = home + _WITH_PERMALINKS, client.json(home + _WITH_PERMALINKS + _PRODUCTS, {"per_page": PAGE})
    except ShopError as error:
        if error.status not in (200, 404):
            raise
        api, (first, _) = home + _WITHOUT, client.json(home + _WITHOUT + _PRODUCTS, {"per_page": PAGE})
    if not are_records(first):
        return None
    link = ShopLink(platform="woocommerce", url=home, api=api, currency=_currency(first))
    return link.model_copy(update={"checkout_page": _checkout_page(client, link, first)})


def _checkout_page(client: ShopClient, link: ShopLink, listed: list[Record]) -> str:
    """No route names it, but a checkout link leads there. A shop before version 10 has no such links."""
    ids = [
        own["id"]
        for own in listed
        if own.get("type") == "simple" and own.get("is_purchasable") and own.get("is_in_stock")
    ]
    ids += [own["id"] for each in listed if are_records(each.get("variations")) for own in each["variations"]]
    page = client.redirect_of(_link_for(link, ",".join(f"{own}:1" for own in ids[:10])))
    if not page or "wc_error" in page:
        return ""
    return str(httpx.URL(page).copy_remove_param("session"))


def pages(client: ShopClient, link: ShopLink) -> Iterator[Page]:
    yield from _products(client, link, {})
    yield from _listing(client, link, {"type": "variation"})


def products(client: ShopClient, link: ShopLink, wanted: Sequence[Address]) -> list[Record]:
    ids = sorted({own.id for own in wanted if own.id.isdecimal()})
    found = [own for page in _products(client, link, {"include": ",".join(ids)}) for own in page.records] if ids else []
    parents = ",".join(str(own["id"]) for own in found if own.get("variations") and str(own["id"]) in ids)
    variations = _listing(client, link, {"type": "variation", "parent": parents}) if parents else ()
    return [*found, *(own for page in variations for own in page.records)]


def _products(client: ShopClient, link: ShopLink, query: Query) -> Iterator[Page]:
    """The listing has hidden products too, and does not mark them."""
    hidden = _ids(_listing(client, link, {**query, "catalog_visibility": "hidden"}))
    if hidden and not hidden.isdisjoint(
        _ids([next(_listing(client, link, {**query, "catalog_visibility": "visible"}))])
    ):
        hidden = set()  # something in front of the shop has dropped the filter
    for page in _listing(client, link, query):
        yield page._replace(records=[own | {"is_hidden": own["id"] in hidden} for own in page.records])


def _ids(listing: Iterator[Page] | list[Page]) -> set[Any]:
    return {own["id"] for page in listing for own in page.records}


def _listing(client: ShopClient, link: ShopLink, query: Query) -> Iterator[Page]:
    """By id, so that a new product moves no other to a page that has been read."""
    url, seen, totals = link.api + _PRODUCTS, set[str](), set[int]()
    for number in count(1):
        body, headers = client.json(url, {**query, "per_page": PAGE, "page": number, "orderby": "id", "order": "asc"})
        check_is_new(listed := records_in(body, url), seen, url)
        check_currency(_currency(listed), link)
        total, last = (_count(headers.get(name, "")) for name in ("x-wp-total", "x-wp-totalpages"))
        totals |= {total} if total and listed else set()
        yield Page(listed, total)
        if not listed or (last is not None and number >= last):
            break
    if len(seen) < max(totals, default=0):
        raise ShopError(f"{shown(link.url)} listed {len(seen):,} of its {max(totals):,} products. Try again.")


def _currency(listed: list[Record]) -> str:
    prices = listed[0].get("prices") if listed else None
    return str(prices.get("currency_code", "")) if isinstance(prices, dict) else ""


def _count(header: str) -> int | None:
    return int(header) if header.isdecimal() else None


def announced(link: ShopLink, headers: Mapping[str, str], body: Record) -> Address | None:
    if headers.get("x-wc-webhook-resource", "product") != "product" or "id" not in body:
        return None
    return Address(str(body.get("parent_id") or body["id"]))


def checkout_link(client: ShopClient, link: ShopLink, lines: Sequence[CartLine]) -> str:
    """A checkout link cannot choose an open attribute ("any size"). Such a cart is filled here, and linked to."""
    if not any("?" in line.variant_id for line in lines):
        return _link_for(link, ",".join(f"{quote(line.variant_id, safe='')}:{line.quantity}" for line in lines))
    token = client.json(link.api + _CART)[1].get("cart-token", "")
    for line in lines:
        variation, _, chosen = line.variant_id.partition("?")
        choices = [{"attribute": name, "value": value} for name, value in parse_qsl(chosen)]
        item = {"id": int(variation), "quantity": line.quantity, "variation": choices}
        client.json(f"{link.api}{_CART}/add-item", json=item, headers={"cart-token": token})
    return str(httpx.URL(link.checkout_page or f"{link.url}/checkout/").copy_add_param("session", token))


def _link_for(link: ShopLink, items: str) -> str:
    page = "/checkout-link/?" if link.api.endswith(_WITH_PERMALINKS) else "/?checkout-link=true&"
    return f"{link.url}{page}products={items}"


def account_page(link: ShopLink) -> str:
    return f"{link.url}/my-account/"


def order(client: ShopClient, link: ShopLink, number: str, keys: tuple[str, str]) -> ShopOrder | None:
    """Only these fields are asked for, so no postal address leaves the shop."""
    try:
        body = _with_keys(client, f"{link.api}/wc/v3/orders/{int(number)}", "status,date_created,billing.email", keys)
    except ShopError as error:
        if error.status not in (400, 404):
            raise
        _with_keys(client, f"{link.api}/wc/v3/orders", "id", keys)  # it raises if that is because the routes are off
        return None
    with suppress(TypeError, KeyError):
        found = ShopOrder(str(body["status"]), str(body["date_created"])[:10], str(body["billing"]["email"]))
        return None if found.status in _NOT_ORDERS else found
    return None


def _with_keys(client: ShopClient, route: str, fields: str, keys: tuple[str, str]) -> Any:
    url = f"{route}{'&' if '?' in route else '?'}{urlencode({'_fields': fields})}"
    try:
        if url.startswith("https:"):
            return client.json(url, auth=keys)[0]
        signer = oauth1.Client(*keys, signature_type=oauth1.SIGNATURE_TYPE_QUERY)  # a password is taken only by https
        return client.json(signer.sign(url)[0], auth=None)[0]
    except ShopError as error:
        if error.status in (401, 403):
            raise ShopError("WooCommerce refuses the keys. Check SHELFTALK_WOOCOMMERCE_KEY and _SECRET.") from None
        raise
