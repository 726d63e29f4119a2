"""Full-text search, behind an interface, since each database does it its own way."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from sqlalchemy import Connection, Select, column, func, literal_column, select, table

from shelftalk.text.words import Terms

Field = Literal["name", "any"]
WEIGHTS = (2.0, 4.0, 3.0, 1.5, 1.0)  # in the order of a Document's fields


class Document(NamedTuple):
    """A product's text, already turned into terms with spaces between them."""

    key: int
    name: str  # brand and title, less the units after numbers: what exclusions are checked against
    title: str
    category: str
    attributes: str
    description: str


class TextIndex(Protocol):
    def clear(self, connection: Connection) -> None: ...

    def add(self, connection: Connection, documents: Sequence[Document]) -> None: ...

    def containing(self, phrases: Iterable[Terms], field: Field) -> Select[Any]:
        """A query for the keys of the products that have any of these phrases."""

    def relevance(self, connection: Connection, phrases: Iterable[Terms]) -> dict[int, float]:
        """A score, higher being better, for each product that has any of these phrases."""


class Fts5Index:
    """SQLite's FTS5, with BM25."""

    _TABLE = table("product_text", column("rowid"), column("product_text"))
    _PARTS = ("product_text_data", "product_text_idx", "product_text_docsize")  # the tables that FTS5 keeps it in

    @classmethod
    def can_be_copied(cls, connection: Connection) -> bool:
        """Some builds of SQLite, such as Apple's, let only FTS5 itself write to those tables."""
        try:
            connection.connection.cursor().execute(f"DELETE FROM {cls._PARTS[0]} WHERE 0")
        except sqlite3.OperationalError:
            return False
        return True

    def count_words(self, connection: Connection) -> None:
        """Fill the table of words with how many products have each."""
        connection.exec_driver_sql("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, product_text, row)")
        connection.exec_driver_sql("INSERT INTO word (term, products) SELECT term, doc FROM terms WHERE term != '.'")

    @classmethod
    def copy(cls, connection: Connection, attached: str) -> None:
        """Another database's index, in place of this one's."""
        for part in cls._PARTS:
            connection.exec_driver_sql(f"DELETE FROM main.{part}")
            connection.exec_driver_sql(f"INSERT INTO main.{part} SELECT * FROM {attached}.{part}")

    def clear(self, connection: Connection) -> None:
        connection.exec_driver_sql("INSERT INTO product_text (product_text) VALUES ('delete-all')")

    def add(self, connection: Connection, documents: Sequence[Document]) -> None:
        connection.exec_driver_sql(
            "INSERT INTO product_text (rowid, name, title, category, attributes, description) VALUES (?,?,?,?,?,?)",
            list(documents),
        )

    def containing(self, phrases: Iterable[Terms], field: Field) -> Select[Any]:
        # Terms hold only letters, digits and dots, so quoting them leaves no room for an operator.
        query = " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases) or '""'
        scoped = f"name : ({query})" if field == "name" else query
        return select(self._TABLE.c.rowid).where(self._TABLE.c.product_text.op("MATCH")(scoped))

    def relevance(self, connection: Connection, phrases: Iterable[Terms]) -> dict[int, float]:
        score = func.bm25(literal_column("product_text"), *WEIGHTS)
        with connection.execute(self.containing(phrases, "any").add_columns(-score)) as rows:
            return dict(rows.cursor.fetchall())  # the driver's own tuples, at half the cost
