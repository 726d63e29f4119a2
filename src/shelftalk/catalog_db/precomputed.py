"""The queries whose answers grow with the catalog. An import runs the large ones once, and stores their answers.

So a turn never waits for SQL to list a whole column, or to score a word that thousands of products have. Only what
cannot change between imports is stored, and never stock.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Integer, Select, String, bindparam, cast, delete, func, insert, select

from shelftalk.catalog_db import titles
from shelftalk.catalog_db.tables import ATTRIBUTES, FACTS, PRECOMPUTED, PRODUCTS, VALUES, VARIANTS, WORDS
from shelftalk.catalog_db.text_index import TextIndex
from shelftalk.text.words import Terms

COMMON = 500  # products. A word or an attribute that fewer have is quick to look up
VARIANT_COLUMNS: dict[str, ColumnElement[int]] = {
    "product": VARIANTS.c.product_key,
    "price": VARIANTS.c.price,
    "family": VARIANTS.c.family,
    "priced": cast(~VARIANTS.c.on_request, Integer),
}
_SCORE = np.dtype([("product", "<i4"), ("score", "<f4")])
_FACT = np.dtype([("variant", "<i4"), ("value", "<i4")])
_STORED = select(PRECOMPUTED.c.data).where(PRECOMPUTED.c.name == bindparam("name"))

Array = NDArray[Any]


class Precomputed:
    """Each answer is the stored one, or else the query's. Both are the same."""

    def __init__(self, connection: Connection, index: TextIndex, *, storing: bool = False) -> None:
        self._connection, self._index, self._storing = connection, index, storing

    def column(self, name: str) -> Array:
        """Of the variants, by their keys."""

        def query() -> Array:
            keys, values = integers(self._connection, select(VARIANTS.c.key, VARIANT_COLUMNS[name]))
            column = np.zeros(len(keys) + 1, np.int64)
            column[keys] = values
            return column

        return self._answer(f"column {name}", np.dtype("<i8"), query)

    def facts(self, attribute_key: int) -> Array:
        """Each `variant` that has the attribute, with the key of its `value`."""

        def query() -> Array:
            own = FACTS.c.value_key.in_(select(VALUES.c.key).where(VALUES.c.attribute_key == attribute_key))
            found = integers(self._connection, select(FACTS.c.variant_key, FACTS.c.value_key).where(own))
            return np.rec.fromarrays(found, _FACT)

        return self._answer(f"facts {attribute_key}", _FACT, query)

    def scores(self, phrase: Terms) -> Array:
        """Each `product` that has the phrase, with its BM25 `score`."""

        def query() -> Array:
            return np.fromiter(self._index.relevance(self._connection, [phrase]).items(), _SCORE)

        return self._answer(f"scores {' '.join(phrase)}", _SCORE, query)

    def named(self, phrase: Terms) -> Array:
        """The products that have the phrase in their title or brand."""

        def query() -> Array:
            return integers(self._connection, self._index.containing([phrase], "name"))[0]

        return self._answer(f"named {' '.join(phrase)}", np.dtype("<i4"), query)

    def titles(self) -> Array:
        def query() -> Array:
            in_order = select(PRODUCTS.c.title).order_by(PRODUCTS.c.key).execution_options(yield_per=1000)
            return titles.encoded(self._connection.scalars(in_order))

        return self._answer("titles", titles.WORD, query)

    def _answer(self, name: str, kind: np.dtype[Any], query: Callable[[], Array]) -> Array:
        if (stored := self._connection.scalar(_STORED, {"name": name})) is not None:
            return np.frombuffer(stored, kind)
        answer = np.asarray(query(), kind)
        if self._storing:
            self._connection.execute(insert(PRECOMPUTED), {"name": name, "data": answer.tobytes()})
        return answer


def precompute(connection: Connection, index: TextIndex, encoded_titles: Array | None = None) -> None:
    connection.execute(delete(PRECOMPUTED))
    if encoded_titles is not None:
        connection.execute(insert(PRECOMPUTED), {"name": "titles", "data": encoded_titles.tobytes()})
    answers = Precomputed(connection, index, storing=True)
    answers.titles()
    for name in VARIANT_COLUMNS:
        answers.column(name)
    for key in connection.scalars(select(ATTRIBUTES.c.key).where(ATTRIBUTES.c.products >= COMMON)).all():
        answers.facts(key)
    for word in connection.scalars(select(WORDS.c.term).where(WORDS.c.products >= COMMON)).all():
        answers.scores((word,))
        answers.named((word,))


def integers(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[NDArray[np.int64]]:
    """Each column comes back as one text, which is ten times as fast as a row for each integer."""
    joined = (func.aggregate_strings(cast(column, String), " ") for column in query.selected_columns)
    texts = connection.execute(query.with_only_columns(*joined, maintain_column_froms=True)).one()
    return [np.fromstring(text or "", np.int64, sep=" ") for text in texts]
