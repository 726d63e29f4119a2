"""SQL's answers as arrays, so that ranking takes no Python step for each product.

Keys are dense and start at 1, so each is its own index, and index 0 stands for nothing.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, String, cast, func, select

from shelftalk.catalog_db.criteria import IN_STOCK, Criterion, Not, PriceBetween, as_sql
from shelftalk.catalog_db.edition import Edition
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.tables import FACTS, VALUES, VARIANTS
from shelftalk.catalog_db.text_index import TextIndex
from shelftalk.knowledge.words import Terms
from shelftalk.money import to_stored
from shelftalk.products import PRICE

Mask = NDArray[np.bool_]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


class Arrays:
    """All are indexed by variant, and shared: none may be written to."""

    def __init__(self, connection: Connection, index: TextIndex, edition: Edition, stock_version: int) -> None:
        self._connection, self._index, self._edition, self._stock_version = connection, index, edition, stock_version

    @property
    def product(self) -> Ints:
        return self._of_each("product_key")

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
            return ~self._where(~IN_STOCK) & (self.product > 0)

        return self._kept(("in stock", self._stock_version), read)

    def meeting(self, criterion: Criterion) -> Mask:
        """In stock or not."""
        return self._kept(criterion, lambda: self._mask(criterion))

    def _mask(self, criterion: Criterion) -> Mask:
        """A budget or an exclusion lets most of a catalog through, and SQL would have to list all of that."""
        match criterion:
            case PriceBetween(low, high):
                return self._priced & (self.price >= to_stored(low)) & (self.price <= to_stored(high))
            case Not(inner):
                return ~self.meeting(inner) & (self.product > 0)
            case _:
                return self._where(as_sql(criterion, self._index))

    @property
    def _priced(self) -> Mask:
        return self._kept("priced", lambda: ~self._where(VARIANTS.c.on_request) & (self.product > 0))

    def values(self, facet: Facet) -> Ints:
        """The key of each variant's value of an attribute, or 0."""

        def read() -> Ints:
            own = FACTS.c.value_key.in_(select(VALUES.c.key).where(VALUES.c.attribute_key == facet.key))
            variants, keys = self._read((FACTS.c.variant_key, FACTS.c.value_key), own)
            column = np.zeros_like(self.product)
            column[variants] = keys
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
        return self._kept(("bm25", phrase), lambda: self.spread(self._index.relevance(self._connection, [phrase])))

    def spread(self, by_product: dict[int, float]) -> Floats:
        """Products' figures on each of their variants, and zero on the rest."""
        figures = np.zeros(self._edition.profile.products + 1)
        figures[list(by_product)] = list(by_product.values())
        return figures[self.product]

    def _of_each(self, name: str) -> Ints:
        def read() -> Ints:
            keys, values = self._read((VARIANTS.c.key, VARIANTS.c[name]))
            column = np.zeros(len(keys) + 1, np.int64)
            column[keys] = values
            return column

        return self._kept(name, read)

    def _where(self, condition: ColumnElement[bool]) -> Mask:
        mask = np.zeros(len(self.product), np.bool_)
        mask[self._read((VARIANTS.c.key,), condition)[0]] = True
        return mask

    def _read(self, columns: tuple[ColumnElement[Any], ...], *conditions: ColumnElement[bool]) -> list[Ints]:
        """Each column comes back as one text, which is ten times as fast as a row for each integer."""
        query = select(*(func.aggregate_strings(cast(column, String), " ") for column in columns)).where(*conditions)
        return [np.fromstring(text or "", np.int64, sep=" ") for text in self._connection.execute(query).one()]

    def _kept(self, key: Hashable, read: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        array = self._edition.index.fetch(key, read)
        array.flags.writeable = False
        return array
