"""What is at an address: a platform's shop, or a product feed."""

from contextlib import closing
from io import BytesIO

import httpx

from shelftalk.errors import ShopError
from shelftalk.shops import shopify, woocommerce
from shelftalk.shops.client import Moved, ShopClient, check_is_public, is_html, origin_of, shop_address, shown
from shelftalk.shops.platform import Platform
from shelftalk.state.shop_link import ShopLink

PLATFORMS: dict[str, Platform] = {"shopify": shopify, "woocommerce": woocommerce}
_ELSEWHERE = (200, 302, 400, 404, 405, 410)  # answers which only show that it is not this platform


def recognise(text: str, *, only_public: bool = False) -> ShopLink:
    url = shop_address(text)
    try:
        return _at(url, only_public=only_public)
    except Moved as moved:
        if moved.target.host.removeprefix("www.") != url.host.removeprefix("www.") or moved.target.host == url.host:
            raise
        return _at(url.copy_with(host=moved.target.host), only_public=only_public)


def _at(url: httpx.URL, *, only_public: bool) -> ShopLink:
    if only_public:
        check_is_public(url)
    with closing(ShopClient(str(url))) as client:
        is_a_shops = (url.path == "/" and not url.query) or url.path == "/products.json" or "/wp-json" in url.path
        if not is_a_shops and _is_a_file(client, url):
            return ShopLink(platform="feed", url=str(url))
        refusal = None
        homes = dict.fromkeys((shown(url), origin_of(url)))
        for platform, home in ((platform, home) for home in homes for platform in PLATFORMS.values()):
            try:
                if link := platform.link_to(client, home):
                    return link
            except ShopError as error:
                if isinstance(error, Moved) or error.status not in (*_ELSEWHERE, 403):
                    raise
                refusal = error if error.status == 403 else refusal
        if is_a_shops and not refusal and _is_a_file(client, url):
            return ShopLink(platform="feed", url=str(url))
    raise refusal or ShopError(
        f"{shown(url)} is a page of HTML, with no Shopify or WooCommerce shop behind it. Give your shop's address,"
        " or that of its product feed, or import an export."
    )


def _is_a_file(client: ShopClient, url: httpx.URL) -> bool:
    client.download(str(url), opening := BytesIO(), enough=1024)
    return not is_html(opening.getvalue())
