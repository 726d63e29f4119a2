"""The turns that are recorded for the merchant. In SQLite they share the conversations' file."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Float,
    Index,
    Integer,
    MetaData,
    Row,
    Select,
    String,
    Table,
    case,
    delete,
    func,
    insert,
    select,
    update,
)

from shelftalk.catalog_db.catalog import LOCK_WAIT_S
from shelftalk.catalog_db.database import make_tables, open_database
from shelftalk.catalog_db.session_store import THREADS_FILE
from shelftalk.state.records import Conversation, RecordedTurn, Stage, TurnDetails

DAY_S, SWEEP_EVERY_S = 24 * 3600, 3600
SEARCHED = 400  # characters of a message; an index takes no more
MOST_TURNS = 500  # of one conversation, the newest

_METADATA = MetaData()
_COUNTS = ("day", "number", "was", "stage", "calls", "input_tokens", "output_tokens", "fallbacks", "rating")
_TURNS = Table(
    "recorded_turn",
    _METADATA,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("at", Float, nullable=False),
    Column("thread_id", String, nullable=False, index=True),
    *(Column(name, Integer, nullable=False) for name in _COUNTS),
    *(Column(name, String, nullable=False) for name in ("problem", "topic", "words", "message", "details")),
    sqlite_autoincrement=True,
)
T = _TURNS.c
# Every page but a conversation's own is read from this alone, and not from rows that are ten times as wide.
Index(
    "ix_recorded_turn_summary",
    *(T[name] for name in ("day", "at", *_COUNTS[2:], "problem", "topic", "thread_id", "words")),
)
_ADDING = insert(_TURNS).inline()


class Entry(NamedTuple):
    thread_id: str
    number: int  # of the turn on its thread
    was: int  # the conversation's `Stage` before the turn
    stage: int
    calls: int
    input_tokens: int
    output_tokens: int
    fallbacks: int
    problem: str
    topic: str  # the same for like requests
    message: str
    details: str


class Period(NamedTuple):
    """Days since 1970, in UTC. Both are included."""

    first: int = 0
    last: int = 2**30

    @property
    def covers(self) -> ColumnElement[bool]:
        return T.day.between(self.first, self.last)


class TurnLog:
    def __init__(self, folder: Path, database_url: str, days: float) -> None:
        self.database = open_database(folder / THREADS_FILE, database_url, LOCK_WAIT_S)
        self._lifetime_s, self._swept_at = days * DAY_S, 0.0
        make_tables(self.database, _TURNS)

    def add(self, entry: Entry) -> None:
        if (now := time()) > self._swept_at + SWEEP_EVERY_S:
            self.sweep()
        own = {"at": now, "day": int(now // DAY_S), "rating": 0, "words": entry.message[:SEARCHED].casefold()}
        with self.database.transaction("noting") as connection:
            connection.execute(_ADDING, entry._asdict() | own)

    def sweep(self) -> None:
        self._swept_at, oldest = time(), time() - self._lifetime_s
        self._write(delete(_TURNS).where(T.day <= oldest // DAY_S, T.at < oldest))

    def rate(self, thread_id: str, number: int, rating: int) -> None:
        self._write(update(_TURNS).where(T.thread_id == thread_id, T.number == number).values(rating=rating))

    def erase(self, thread_id: str) -> None:
        self._write(delete(_TURNS).where(T.thread_id == thread_id))

    def thread_of(self, turn_id: int) -> str | None:
        return next((own for (own,) in self._read(select(T.thread_id).where(T.id == turn_id))), None)

    def first_turns(self, thread_ids: Sequence[str]) -> dict[str, int]:
        query = select(T.thread_id, func.min(T.id)).where(T.thread_id.in_(thread_ids)).group_by(T.thread_id)
        return dict(self._read(query))

    def turns_of(self, thread_id: str) -> list[RecordedTurn]:
        newest = select(_TURNS).where(T.thread_id == thread_id).order_by(T.id.desc()).limit(MOST_TURNS)
        return list(map(_turn, reversed(self._read(newest))))

    def turns(self, ids: Sequence[int]) -> dict[int, RecordedTurn]:
        return {row.id: _turn(row) for row in self._read(select(_TURNS).where(T.id.in_(ids)))}

    def conversations(
        self, period: Period, words: Sequence[str], problem: str, topics: Sequence[str], before: float | None, most: int
    ) -> list[Conversation]:
        """Those with a turn that matches, by their newest such turn. `problem` may also be "any" or "disliked"."""
        matching = [period.covers, *(T.words.contains(word.casefold(), autoescape=True) for word in words)]
        kinds = {"any": T.problem != "", "disliked": T.rating < 0}
        matching += [kinds.get(problem, T.problem == problem)] if problem else []
        matching += [T.topic.in_(topics)] if topics else []
        earlier = [T.day <= before // DAY_S, T.at < before] if before else []
        query = select(T.thread_id, T.id).where(*matching, *earlier).order_by(T.day.desc(), T.at.desc())
        found = self._read(query.limit(30 * most))
        later = select(T.thread_id).where(*matching, T.thread_id.in_({own for own, _ in found}), T.at >= (before or 0))
        listed = {own for (own,) in self._read(later)} if before else set()
        newest: dict[str, int] = {}
        for thread_id, turn_id in found:
            if len(newest) < most and thread_id not in listed:
                newest.setdefault(thread_id, turn_id)
        rows = self._read(
            select(T.id, T.thread_id, T.at, T.message, T.stage, T.problem, T.rating).where(T.thread_id.in_(newest))
        )
        return [
            _conversation(turn_id, [row for row in rows if row.thread_id == own]) for own, turn_id in newest.items()
        ]

    def days(self, period: Period) -> list[Row[Any]]:
        """Each day's sums. A conversation counts towards a stage on the day that it reached it."""
        flags: dict[str, ColumnElement[bool]] = {
            stage.name.lower(): (T.was < stage.value) & (T.stage >= stage.value) for stage in list(Stage)[1:]
        }
        flags |= {"problems": T.problem != "", "liked": T.rating > 0, "disliked": T.rating < 0}
        sums = (func.sum(T[name]).label(name) for name in ("calls", "input_tokens", "output_tokens", "fallbacks"))
        counts = (func.count(case((is_so, 1))).label(name) for name, is_so in flags.items())
        query = select(T.day, func.count().label("turns"), *sums, *counts).where(period.covers)
        return self._read(query.group_by(T.day).order_by(T.day))

    def topics(self, period: Period, most: int) -> list[Row[Any]]:
        """Each problem's commonest topics, with how many `threads` had it, and its newest `turn`."""
        threads = func.count(T.thread_id.distinct())
        place = (
            func.row_number()
            .over(partition_by=T.problem, order_by=(threads.desc(), func.max(T.id).desc()))
            .label("place")
        )
        grouped = select(T.problem, T.topic, threads.label("threads"), func.max(T.id).label("turn"), place)
        every = grouped.where(period.covers, T.problem != "").group_by(T.problem, T.topic).subquery()
        return self._read(select(every).where(every.c.place <= most).order_by(every.c.place))

    def close(self) -> None:
        self.database.close()

    def _read(self, query: Select[*tuple[Any, ...]]) -> list[Any]:
        with self.database.transaction("glancing") as connection:
            return list(connection.execute(query))

    def _write(self, statement: Any) -> None:
        with self.database.transaction("noting") as connection:
            connection.execute(statement)


def _turn(row: Row[Any]) -> RecordedTurn:
    details, at = TurnDetails.model_validate_json(row.details), datetime.fromtimestamp(row.at, UTC)
    return RecordedTurn(
        id=row.id, at=at, message=row.message, problem=row.problem or None, rating=row.rating, details=details
    )


def _conversation(turn_id: int, rows: list[Row[Any]]) -> Conversation:
    """It is empty if the thread was erased between two queries."""
    matched = next((row for row in rows if row.id == turn_id), None)
    return Conversation(
        id=turn_id,
        at=datetime.fromtimestamp(matched.at if matched else time(), UTC),
        message=matched.message[:SEARCHED] if matched else "",
        opening=min(rows, key=lambda row: row.id).message[:SEARCHED] if rows else "",
        turns=len(rows),
        stage=Stage(max((row.stage for row in rows), default=0)).name.lower(),
        problems=list(dict.fromkeys(row.problem for row in rows if row.problem)),
        is_disliked=any(row.rating < 0 for row in rows),
    )
