"""A sale price with its dates, so that the sale starts and ends with no new import."""

from dataclasses import replace
from datetime import UTC, datetime

from shelftalk.importers.dates import is_ambiguous, shows_day_first, span_of
from shelftalk.importers.prices import Priced, PriceStyle
from shelftalk.importers.sheet import Sheet
from shelftalk.products import Sale


class Sales:
    def __init__(self, sheet: Sheet, style: PriceStyle, *dated: str) -> None:
        """`dated` are the columns whose dates may show whether the file writes the day first."""
        self._sheet, self.style = sheet, style
        headers = list(filter(None, map(sheet.header, dated)))
        rows = sheet.rows if headers and not sheet.nested else ()
        shown = {shows_day_first(row.cells.get(header, "")) for row in rows for header in headers}
        self._day_first = True if True in shown else False if False in shown else None

    def priced(self, regular: str, sale: str, start: str = "", end: str = "", former: str = "") -> Priced:
        """A sale whose dates cannot be read is off, and the summary says so."""
        reduced = self.style.priced(regular, sale, former)
        if not (start or end) or not regular or (usual := self.style.priced(regular, "", former)) == reduced:
            return reduced
        spans = {text: span_of(text, day_first=bool(self._day_first)) for text in (start, end) if text}
        for text, span in spans.items():
            if not span:
                self._sheet.note(f"the date {text[:30]!r} cannot be read, so its sale is off. Write it as 2030-03-25.")
                return usual
            if self._day_first is None and is_ambiguous(text):
                self._sheet.note(f"{text[:30]!r} was read as {span.begins:%d %B}, month first. Write it as 2030-03-25.")
        first, last, now = spans.get(start), spans.get(end), datetime.now(UTC)
        dated = Sale(reduced.price, usual.price, first.begins if first else None, last.ends if last else None)
        if not (change := dated.next_change(now)):
            return reduced if dated.is_on(now) else usual
        self._sheet.changes_at(change)
        return replace(usual, sale=dated).at(now)
