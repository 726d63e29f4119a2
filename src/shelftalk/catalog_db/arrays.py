"""SQL's answers as arrays, so that ranking takes no Python step for each product.

Keys are dense and start at 1, so each is its own index, and index 0 stands for nothing.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, select

from shelftalk.catalog_db import criteria as c
from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.precomputed import Precomputed, integers
from shelftalk.catalog_db.tables import PRODUCTS, SOLD_OUT, VARIANTS
from shelftalk.catalog_db.text_index import Field, TextIndex
from shelftalk.catalog_db.titles import Titles
from shelftalk.money import to_stored
from shelftalk.products import PRICE
from shelftalk.text.words import Terms

Mask = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]


class Arrays:
    """All are indexed by variant, and shared: none may be written to."""

    def __init__(self, connection: Connection, index: TextIndex, edition: Edition, stock_version: int) -> None:
        self._connection, self._edition, self._stock_version = connection, edition, stock_version
        self._answers = Precomputed(connection, index)

    @property
    def product(self) -> Ints:
        return self._of_each("product")

    @property
    def price(self) -> Ints:
        """As stored."""
        return self._of_each("price")

    @property
    def family(self) -> Ints:
        return self._of_each("family")

    @property
    def in_stock(self) -> Mask:
        def read() -> Mask:
            return ~self._listed(select(VARIANTS.c.key).where(SOLD_OUT)) & self._all

        return self._kept(("in stock", self._stock_version), read)

    @property
    def titles(self) -> Titles:
        """By product."""
        return self._edition.index.fetch("titles", lambda: Titles(self._answers.titles()))

    def meeting(self, criterion: c.Criterion) -> Mask:
        """In stock or not."""
        return self._kept(criterion, lambda: self._mask(criterion) & self._all)

    def with_ids(self, product_ids: frozenset[str]) -> Mask:
        own = select(VARIANTS.c.key).join(PRODUCTS).where(PRODUCTS.c.id.in_(product_ids))
        return self._kept(product_ids, lambda: self._listed(own))

    def _mask(self, criterion: c.Criterion) -> Mask:
        match criterion:
            case c.PriceBetween(low, high):
                return self._priced & (self.price >= to_stored(low)) & (self.price <= to_stored(high))
            case c.Reduced():
                return self._listed(select(VARIANTS.c.key).where(VARIANTS.c.list_price > VARIANTS.c.price))
            case c.HasValue() | c.NumberBetween():
                return self._listed(c.variants_with(criterion))
            case c.HasWords(phrases, field):
                return self.of_products(*(self._having(phrase, field) for phrase in phrases))
            case c.Among(product_keys):
                return self.of_products(np.fromiter(product_keys, np.int64))
            case c.AnyOf(criteria):
                return _joined(np.logical_or, np.zeros_like(self._all), map(self.meeting, criteria))
            case c.AllOf(criteria):
                return _joined(np.logical_and, self._all.copy(), map(self.meeting, criteria))
            case c.Not(inner):
                return ~self.meeting(inner)
            case _:
                assert_never(criterion)

    def values(self, facet: Facet) -> Ints:
        """The key of each variant's value of an attribute, or 0."""

        def read() -> Ints:
            facts, column = self._answers.facts(facet.key), np.zeros(len(self.product), np.int32)
            column[facts["variant"]] = facts["value"]
            return column

        return self._kept(("values", facet.key), read)

    def magnitudes(self, facet: Facet) -> Floats:
        """Each variant's number or rank for an attribute, or NaN."""

        def read() -> Floats:
            if facet.name == PRICE:
                return np.where(self._priced, self.price, np.nan)
            column = self.values(facet)
            by_key = np.full(max(facet.by_key, default=0) + 1, np.nan)
            by_key[list(facet.magnitudes)] = list(facet.magnitudes.values())
            return by_key[column]

        return self._kept(("magnitudes", facet.name), read)

    def bm25(self, phrase: Terms) -> Floats:
        """Zero where the phrase is absent. The scores of several phrases add up to that of a query for any."""
        scores = self._scores(phrase)
        return self._spread(scores["product"], scores["score"])

    def spread(self, by_product: dict[int, float]) -> Floats:
        """Products' figures on each of their variants, and zero on the rest."""
        return self._spread(list(by_product), list(by_product.values()))

    def of_products(self, *keys: Ints) -> Mask:
        """The variants of all these."""
        mask = np.zeros(self._edition.profile.products + 1, np.bool_)
        for own in keys:
            mask[own] = True
        return self._by_variant(mask)

    def count_products(self, variants: Ints) -> int:
        """`variants` are in order, and so each product's are together."""
        if self._shares_keys:
            return len(variants)
        return int(np.count_nonzero(np.diff(self.product[variants], prepend=0)))

    def named(self, phrase: Terms) -> Ints:
        """Not by variant: the keys of the products that have this in their title or brand."""
        return self._kept(("named", phrase), lambda: self._answers.named(phrase))

    @property
    def _all(self) -> Mask:
        """Less what the merchant has hidden."""
        hidden = self._edition.profile.lessons.hidden_products
        return self._kept("all", lambda: (self.product > 0) & ~self.with_ids(hidden) if hidden else self.product > 0)

    @property
    def _priced(self) -> Mask:
        return self._kept("priced", lambda: self._answers.column("priced") > 0)

    def _having(self, phrase: Terms, field: Field) -> Ints:
        return self.named(phrase) if field == "name" else self._scores(phrase)["product"]

    def _scores(self, phrase: Terms) -> NDArray[Any]:
        return self._kept(("scores", phrase), lambda: self._answers.scores(phrase))

    def _spread(self, products: Any, figures: Any) -> Floats:
        by_product = np.zeros(self._edition.profile.products + 1)
        by_product[products] = figures
        return self._by_variant(by_product)

    def _by_variant(self, by_product: NDArray[Any]) -> NDArray[Any]:
        return by_product if self._shares_keys else by_product[self.product]

    @property
    def _shares_keys(self) -> bool:
        """Each product has one variant, whose key is then its own."""
        return len(self.product) == self._edition.profile.products + 1

    def _of_each(self, name: str) -> Ints:
        return self._kept(name, lambda: self._answers.column(name))

    def _listed(self, variants: Select[Any]) -> Mask:
        mask = np.zeros(len(self.product), np.bool_)
        mask[integers(self._connection, variants)[0]] = True
        return mask

    def _kept(self, key: Hashable, read: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        array = self._edition.index.fetch(key, read)
        array.flags.writeable = False
        return array


def _joined(operation: np.ufunc, mask: Mask, others: Iterable[Mask]) -> Mask:
    for other in others:
        operation(mask, other, out=mask)
    return mask
