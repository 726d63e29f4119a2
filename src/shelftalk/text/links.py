"""What a product's link or handle says that its title does not: "malm-bed-frame-high-white"."""

import re
from urllib.parse import unquote

from shelftalk.products import Product
from shelftalk.text.words import terms

_SLUG = re.compile(r"[^\W_]+(?:-[^\W_]+){2,}")
_CODE = re.compile(r"[a-z]{0,2}\d\w*")
LONGEST_SLUG = 160


def link_words(product: Product) -> str:
    """In their order, without codes and numbers. A merchant's page often shows more than their export does."""
    page = unquote(product.url.partition("?")[0].rstrip("/").rpartition("/")[2]).partition(".")[0]
    slug = next((own for own in (page, product.id) if len(own) <= LONGEST_SLUG and _SLUG.fullmatch(own)), "")
    if not slug:
        return ""
    named = {*terms(product.title), *terms(product.brand)}
    words = (own for own in slug.lower().split("-") if not _CODE.fullmatch(own))
    return " ".join(own for own in words if not named.issuperset(terms(own)))
