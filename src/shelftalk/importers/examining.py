"""All that an import works out from one product's own text. It needs no database, so a second process can do it."""

from dataclasses import dataclass
from typing import NamedTuple

from shelftalk.catalog_db import titles
from shelftalk.catalog_db.indexed_text import IndexedText, indexed_text
from shelftalk.importers.derived import Deriver
from shelftalk.importers.relations import Traits, traits_of
from shelftalk.products import Product


class Findings(NamedTuple):
    derived: dict[str, str]
    text: IndexedText
    title: bytes
    traits: Traits


@dataclass
class Examiner:
    deriver: Deriver
    hidden: frozenset[str]  # columns

    def __call__(self, products: list[Product]) -> list[Findings]:
        return [self._examine(own.without(self.hidden)) for own in products]

    def _examine(self, product: Product) -> Findings:
        derived = self.deriver.derive(product)
        return Findings(derived, indexed_text(product), titles.packed(product.title), traits_of(product, derived))
