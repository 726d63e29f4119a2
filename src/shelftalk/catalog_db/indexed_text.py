"""A product's own text, as the terms that the text index holds."""

import re
from typing import NamedTuple

from shelftalk.products import Product
from shelftalk.text.links import link_words
from shelftalk.text.units import without_units
from shelftalk.text.words import terms

APART = " . "  # no phrase spans a dot
_SEAM = re.compile(r"[A-Z](?<=[a-z]{3}.)(?=[a-z])")  # the capital comes first, so that a search can skip to it
_JOINED_NAME = re.compile(r"\b[A-Z][a-z]{2,}[A-Z][a-z]\w*")


class IndexedText(NamedTuple):
    """Each is terms with spaces between them."""

    name: str
    title: str
    category: str
    link: str
    description: str


def indexed_text(product: Product) -> IndexedText:
    title = terms(product.title)
    return IndexedText(
        name=" ".join((*without_units(title), ".", *terms(product.brand))),
        title=" ".join(title),
        category=APART.join([" ".join(terms(text)) for text in (product.category, *product.tags)]),
        link=" ".join(terms(link_words(product))),
        description=" ".join(terms(_unglued(product.description))),
    )


def _unglued(text: str) -> str:
    """Stripped of its tags, a list reads "rubber soleWarranty". A name such as "PowerShot" is kept whole as well."""
    if not _SEAM.search(text):
        return text
    return " ".join((_SEAM.sub(r" . \g<0>", text), *_JOINED_NAME.findall(text)))
