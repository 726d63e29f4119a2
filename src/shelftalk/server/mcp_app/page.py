"""A host takes one document and lets it fetch nothing, so the chat's own modules are joined into it."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from mcp.server.apps import Apps, ResourceCsp

from shelftalk.products import web_address
from shelftalk.server.pages import STATIC
from shelftalk.server.storefront import Storefront

URI = "ui://shelftalk/shop.html"
SHOWING = ("search_products", "compare_products", "get_cart", "add_to_cart", "set_quantity")
OWN = Path(__file__).with_name("static")  # a module here stands in for the chat's of the same name
# Each comes after those that it imports.
MODULES = (
    "dom",
    "colour",
    "words",
    "sample",
    "api",
    "thread",
    "shop",
    "goods",
    "footer",
    "product",
    "cards",
    "cart",
    "app",
)
SAMPLED = 200  # products, for the hosts of their pictures
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|(?:async )?function) (\w+))", re.MULTILINE)


def shop_app(front: Storefront) -> Apps:
    with front.catalog.reading() as shelf:
        products = shelf.products_by_key(list(range(1, SAMPLED))).values()
    pictures = (urlsplit(own) for product in products if (own := web_address(product.image)))
    origins = sorted({f"{own.scheme}://{own.netloc}" for own in pictures if re.fullmatch(r"[\w.:-]+", own.netloc)})
    (apps := Apps()).add_html_resource(URI, _page(front), name="shop", csp=ResourceCsp(resource_domains=origins))
    return apps


def _page(front: Storefront) -> str:
    words = {own.stem: json.loads(own.read_bytes()) for own in (STATIC / "words").iterdir()}
    given = json.dumps({"words": words, "is_sample": front.assistant.is_sample, "color": front.shop.color})
    script = f"const modules = {{ given: {given} }};\n{''.join(map(_enclosed, MODULES))}"
    styles = "".join(map(_text, ("base.css", "chat.css", "app.css")))
    return _text("app.html").replace("/* styles */", styles).replace("/* script */", script)


def _enclosed(name: str) -> str:
    source = _IMPORT.sub(r"const \1 = modules.\2;", _text(f"{name}.js"))
    exported = ", ".join(own for _, own in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", source)
    return f"modules.{name} = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();\n"


def _text(name: str) -> str:
    return (OWN / name if (OWN / name).exists() else STATIC / name).read_text(encoding="utf-8")
