"""All that an import works out from one product's own text. It needs no database, so a second process can do it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from shelftalk.catalog_db import titles
from shelftalk.catalog_db.indexed_text import IndexedText, indexed_text
from shelftalk.importers.derived import Deriver
from shelftalk.importers.relations import Traits, traits_of
from shelftalk.products import Product


class Findings(NamedTuple):
    derived: dict[str, str]
    text: IndexedText
    traits: Traits


@dataclass
class Examiner:
    deriver: Deriver
    hidden: frozenset[str]  # columns

    def __call__(self, products: list[Product]) -> tuple[list[Findings], NDArray[Any]]:
        """Each one's findings, and all their titles as an array."""
        findings = [self._examine(own.without(self.hidden)) for own in products]
        return findings, titles.encoded(own.title for own in products)

    def _examine(self, product: Product) -> Findings:
        derived = self.deriver.derive(product)
        return Findings(derived, indexed_text(product), traits_of(product, derived))
