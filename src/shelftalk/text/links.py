"""What a product's link or handle says that its title does not: "malm-bed-frame-high-white"."""

import re
from functools import lru_cache
from urllib.parse import unquote

from shelftalk.products import Product
from shelftalk.text.words import term, terms

_SLUG = re.compile(r"[^\W_]+(?:-[^\W_]+){2,}")
_CODE = re.compile(r"[a-z]{0,2}\d\w*")
LONGEST_SLUG = 160


def link_words(product: Product) -> str:
    """In their order, without codes and numbers. A merchant's page often shows more than their export does."""
    return (
        _beyond(product.url, product.id, f"{product.title} {product.brand}") if "-" in product.url + product.id else ""
    )


@lru_cache(maxsize=64)  # an import asks twice
def _beyond(url: str, handle: str, name: str) -> str:
    page = unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2]).partition(".")[0]
    slug = next((own for own in (page, handle) if len(own) <= LONGEST_SLUG and _SLUG.fullmatch(own)), "")
    if not slug:
        return ""
    named = set(terms(name))
    words = (own for own in slug.lower().split("-") if not _CODE.fullmatch(own))
    return " ".join(
        own for own in words if not (own.isascii() and term(own) in named) and not named.issuperset(terms(own))
    )
