"""Dates as files write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

_NUMERIC = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b")
_LAST_DAY = datetime(9999, 12, 30, tzinfo=UTC)  # "9999-12-31" stands for never, and has no next day
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_STAND_INS = datetime(2000, 1, 1), datetime(2004, 3, 2)  # for what a date leaves out


class Span(NamedTuple):
    begins: datetime
    ends: datetime


@lru_cache(maxsize=10_000)
def span_of(text: str, *, day_first: bool = False) -> Span | None:
    """A time with its zone is that moment. Anything else is a whole day, since the shop's zone is not known."""
    if re.fullmatch(r"[4-7][0-9]{4}", text):  # a spreadsheet's count of days
        return Span(day := _SERIAL_ZERO + timedelta(int(text)), day + timedelta(1))
    numeric = _NUMERIC.match(text)
    day_first = bool(numeric and (day_first or numeric[2] != "/"))
    with suppress(ValueError, OverflowError):
        moment, again = (parser.parse(text[:60], default=own, dayfirst=day_first) for own in _STAND_INS)
        if moment != again:
            return None
        if moment.tzinfo:
            return Span(own := moment.astimezone(UTC), own)
        day = datetime(moment.year, moment.month, moment.day, tzinfo=UTC)
        return Span(day, min(day, _LAST_DAY) + timedelta(days=1))
    return None


def shows_day_first(text: str) -> bool | None:
    """25/03/30 does, 03/25/30 does not, and 02/03/30 could be either."""
    found = _NUMERIC.match(text)
    return None if not found else True if int(found[1]) > 12 else False if int(found[3]) > 12 else None


def is_ambiguous(text: str) -> bool:
    found = _NUMERIC.match(text)
    return bool(found and found[2] == "/" and int(found[1]) != int(found[3]) and shows_day_first(text) is None)
