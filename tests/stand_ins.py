"""Loopback shops that answer as Shopify's and WooCommerce's documentation says they do."""

import hmac
import json
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Answer(NamedTuple):
    body: object = ""  # JSON, unless it is text
    status: int = 200
    headers: dict = {}  # noqa: RUF012


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict
    body: object


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, shop = urlsplit(self.path), self.server.shop
        body = json.loads(self.rfile.read(size)) if (size := int(self.headers.get("content-length", 0))) else None
        shop.requests.append(request := Request(url.path, dict(parse_qsl(url.query)), dict(self.headers), body))
        answer = shop.intercept(request) or shop.answer(request) or Answer("<html>Not found", 404)
        is_text = isinstance(answer.body, str)
        content = (answer.body if is_text else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        kind = "text/html" if is_text else "application/json"
        for name, value in ({"content-type": kind, "content-length": len(content)} | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site:
    """It serves `pages`. `intercept` may answer a request in its place."""

    def __init__(self, pages=None):
        self.pages, self.requests, self.intercept = pages or {}, [], lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.shop, self._server.handle_error = self, lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, request):
        return Answer(self.pages[request.path]) if request.path in self.pages else None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def signed(header, secret, record, **headers):
    body = json.dumps(record).encode()
    signature = b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()
    return {"content": body, "headers": {header: signature, **headers}}


class Shopify(Site):
    """`goods` has each product's title, price in cents, and whether it is in stock, by its id."""

    most_listed = 25_000

    def __init__(self, goods):
        super().__init__({"/meta.json": {"currency": "GBP"}})
        self.goods, self.cart = goods, {}

    def record(self, own):
        title, cents, available = self.goods[own]
        variant = {"id": own * 10, "option1": "Default Title", "price": f"{cents / 100:.2f}", "available": available}
        return {"id": own, "title": title, "handle": f"p{own}", "vendor": "Acme", "product_type": "Mugs"} | {
            "body_html": f"<p>The {title}, glazed by hand.</p>",
            "updated_at": f"at request {len(self.requests)}",
            "options": [{"name": "Title"}],
            "variants": [variant],
            "images": [{"id": n, "src": f"{self.url}/{own}-{n}.jpg"} for n in (1, 2)],
        }

    def answer(self, request):
        path, size, page = request.path, int(request.query.get("limit", 30)), int(request.query.get("page", 1))
        if path == "/products.json":
            if size * page > self.most_listed:
                return Answer({"errors": "Page * Limit exceeds the limit."}, 400)
            return Answer({"products": list(map(self.record, list(self.goods)[size * (page - 1) : size * page]))})
        if path.startswith("/products/p") and (own := int(path[11:].removesuffix(".js"))) in self.goods:
            record = self.record(own)
            record["variants"][0]["price"] = self.goods[own][1]
            return Answer(record | {"description": record.pop("body_html"), "type": record.pop("product_type")})
        if path == "/cart/add.js":
            for item in request.body["items"]:
                self.cart[item["id"]] = self.cart.get(item["id"], 0) + item["quantity"]
        elif path == "/cart/change.js":
            self.cart[int(request.body["id"].partition(":")[0])] = request.body["quantity"]
        elif path != "/cart.js":
            return super().answer(request)
        return Answer(
            {"items": [{"variant_id": own, "key": f"{own}:a", "quantity": n} for own, n in self.cart.items() if n]}
        )

    def link_for(self, own, quantity):
        return f"{self.url}/cart/{own * 10}:{quantity}"

    def webhook(self, secret, own):
        record = self.record(own) if own in self.goods else {"id": own}
        return signed("x-shopify-hmac-sha256", secret, record, **{"x-shopify-topic": "products/update"})


class WooCommerce(Site):
    """`extras` are more records, and `orders` are by their numbers."""

    def __init__(self, goods):
        super().__init__()
        self.goods, self.extras, self.hidden, self.orders, self.cart = goods, [], set(), {}, []

    def record(self, own, title, cents, available=True, **more):
        prices = {"price": str(cents), "regular_price": str(cents), "currency_code": "GBP", "currency_minor_unit": 2}
        return {"id": own, "name": title, "type": "simple", "parent": 0, "prices": prices} | {
            "description": f"<p>The {title}, glazed by hand.</p>",
            "permalink": f"{self.url}/products/p{own}",
            "images": [{"src": f"{self.url}/{own}-{n}.jpg"} for n in (1, 2)],
            "categories": [{"name": "Mugs", "link": f"{self.url}/product-category/mugs/"}],
            "is_purchasable": True,
            "is_in_stock": available,
            "add_to_cart": {"minimum": 1, "maximum": 9999, "multiple_of": 1},
            **more,
        }

    def answer(self, request):
        route = request.query.get("rest_route") or request.path.removeprefix("/wp-json")
        if route == "/wc/store/v1/products":
            return self._listing(request.query)
        if route.startswith("/wc/store/v1/cart"):
            return self._cart(route.rpartition("/")[2], request.body)
        if route == "/checkout-link/" or "checkout-link" in request.query:
            return Answer("", 302, {"location": f"{self.url}/kasse/?session=abc"})
        if route == "/wc/v3/orders":
            return Answer([])
        if route.startswith("/wc/v3/orders/"):
            order = self.orders.get(route.rpartition("/")[2])
            is_known = request.query.get("oauth_consumer_key") == "ck_1"
            return Answer(order or {}, 401 if not is_known else 200 if order else 404)
        return super().answer(request)

    def _listing(self, query):
        size, page = int(query.get("per_page", 10)), int(query.get("page", 1))
        extras = {own["id"]: own for own in self.extras}
        ids = [
            own
            for own in (*self.goods, *extras)
            if (extras.get(own, {}).get("type") == "variation") == ("type" in query)
        ]
        if "include" in query:
            ids = [own for own in ids if str(own) in query["include"].split(",")]
        if visibility := query.get("catalog_visibility"):
            ids = [own for own in ids if (own in self.hidden) == (visibility == "hidden")]
        records = [
            extras.get(own) or self.record(own, *self.goods[own]) for own in ids[size * (page - 1) : size * page]
        ]
        return Answer(records, 200, {"x-wp-total": len(ids), "x-wp-totalpages": -(-len(ids) // size)})

    def _cart(self, action, body):
        if action == "add-item":
            self.cart.append(body | {"key": len(self.cart)})
        elif action != "cart":
            self.cart[body["key"]]["quantity"] = body["quantity"]
        return Answer({"items": [own for own in self.cart if own["quantity"]]}, 200, {"cart-token": "t1", "nonce": "n"})

    def link_for(self, own, quantity):
        return f"{self.url}/checkout-link/?products={own}:{quantity}"

    def webhook(self, secret, own):
        return signed("x-wc-webhook-signature", secret, {"id": own}, **{"x-wc-webhook-resource": "product"})


def mugs(count=3):
    named = {1: ("Harbour Mug", 1200, True), 2: ("Meadow Mug", 950, True), 3: ("Quarry Mug", 2000, True)}
    return named | {own: (f"Plain Cup {own}", 500, True) for own in range(4, count + 1)}
