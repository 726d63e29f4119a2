"""One file's rows, with all that a format needs to read them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from shelftalk.importers.cells import shows_day_first
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.prices import PriceStyle, price_style
from shelftalk.importers.rows import Row, Skips, UnusableRow
from shelftalk.importers.scratch import Scratch, Spool
from shelftalk.text.words import terms


@dataclass
class Sheet:
    name: str
    rows: Spool[Row]  # it can be read as often as needed
    headers: list[str]
    typed: bool  # its numbers were numbers
    nested: bool
    mapping: Mapping
    skips: Skips
    scratch: Scratch
    usual_currency: str | None = None  # the store's, which settles a bare "$" or "kr"
    hiding: dict[str, str] = field(default_factory=dict)  # the columns that can hide a product
    # What the format found, for the summary.
    currency: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)
    unused: dict[str, None] = field(default_factory=dict)

    @cached_property
    def _by_terms(self) -> dict[tuple[str, ...], str]:
        return {terms(header): header for header in reversed(self.headers)}

    def header(self, *names: str) -> str:
        """The file's spelling of the first of these headers that it has; else empty."""
        return next((self._by_terms[key] for key in map(terms, names) if key in self._by_terms), "")

    def prices(self, texts: Iterable[str], stated: Iterable[tuple[str, ...]] = ()) -> PriceStyle:
        style = price_style(self.name, texts, stated, self.mapping, typed=self.typed, usual=self.usual_currency)
        self.currency = style.currency
        return style

    def prices_in(self, *headers: str) -> PriceStyle:
        return self.prices(row.cells.get(header, "") for row in self.rows for header in headers)

    def has_day_first(self, *names: str) -> bool:
        """Whether any date in these columns shows that the file writes the day before the month."""
        headers = list(filter(None, map(self.header, names)))
        return any(shows_day_first(row.cells.get(header, "")) for row in self.rows for header in headers)

    @contextmanager
    def reading(self, line: int) -> Iterator[None]:
        """A row that cannot be used is reported, and the import goes on."""
        try:
            yield
        except UnusableRow as reason:
            self.skips.add(self.name, line, str(reason))
