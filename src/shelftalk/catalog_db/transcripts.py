"""Whole turns, kept for the shopper's own page: it draws itself from them, and a request that comes twice gets one."""

from typing import Any

from sqlalchemy import Column, Executable, Integer, MetaData, String, Table, delete, insert, select, update

from shelftalk.catalog_db.database import Database, make_tables
from shelftalk.state.views import KeptTurn

MOST_TURNS = 200  # of one thread, the newest

_METADATA = MetaData()
_KEPT = Table(
    "kept_turn",
    _METADATA,
    Column("thread_id", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("body", String, nullable=False),
)
K = _KEPT.c


class Transcripts:
    def __init__(self, database: Database) -> None:
        self._database = database
        make_tables(database, _KEPT)

    def add(self, kept: KeptTurn) -> None:
        thread_id, number = kept.turn.thread_id, kept.turn.number
        row = {"thread_id": thread_id, "key": kept.key, "number": number, "rating": 0, "body": kept.model_dump_json()}
        self._write(insert(_KEPT).values(row))
        if number > MOST_TURNS:
            self._write(delete(_KEPT).where(K.thread_id == thread_id, K.number <= number - MOST_TURNS))

    def find(self, thread_id: str, key: str) -> KeptTurn | None:
        return next(iter(self._read(K.thread_id == thread_id, K.key == key)), None)

    def of_thread(self, thread_id: str) -> list[KeptTurn]:
        return self._read(K.thread_id == thread_id)

    def rate(self, thread_id: str, number: int, rating: int) -> None:
        self._write(update(_KEPT).where(K.thread_id == thread_id, K.number == number).values(rating=rating))

    def erase(self, thread_id: str) -> None:
        self._write(delete(_KEPT).where(K.thread_id == thread_id))

    def _read(self, *conditions: Any) -> list[KeptTurn]:
        with self._database.transaction("glancing") as connection:
            rows = connection.execute(select(K.body, K.rating).where(*conditions).order_by(K.number)).all()
        return [KeptTurn.model_validate_json(body).model_copy(update={"rating": rating}) for body, rating in rows]

    def _write(self, statement: Executable) -> None:
        with self._database.transaction("noting") as connection:
            connection.execute(statement)
