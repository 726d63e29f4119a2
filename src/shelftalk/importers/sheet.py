"""One file's rows, with all that a format needs to read them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import filterfalse

from shelftalk.importers.columns import is_private
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.prices import PriceStyle, price_style
from shelftalk.importers.rows import Piece, Row, Skips, UnusableRow
from shelftalk.importers.scratch import Scratch, Spool
from shelftalk.products import Product, Variant
from shelftalk.text.words import terms

MOST_NOTES = 6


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
    held_back: dict[str, None] = field(default_factory=dict)
    encoding: str = ""
    mark: str = "."  # the prices' decimal mark
    good_until: datetime | None = None  # when a date in it next changes how it is read
    _is_held: dict[str, bool] = field(default_factory=dict)
    _line: int = 0

    @cached_property
    def _by_terms(self) -> dict[str, str]:
        return {_run_together(header): header for header in reversed(self.headers)}

    def header(self, *names: str) -> str:
        """The file's spelling of the first of these headers that it has; else empty."""
        return next((self._by_terms[key] for key in map(_run_together, names) if key in self._by_terms), "")

    def prices(self, texts: Iterable[str], stated: Iterable[tuple[str, ...]] = ()) -> PriceStyle:
        style = price_style(self.name, texts, stated, self.mapping, typed=self.typed, usual=self.usual_currency)
        self.currency, self.mark = style.currency, style.mark
        return style

    def prices_in(self, *headers: str) -> PriceStyle:
        return self.prices(row.cells.get(header, "") for row in self.rows for header in headers)

    def named_rows(self, headers: dict[str, tuple[str, ...]]) -> Iterator[Row]:
        """With a cell, if only an empty one, under each of a format's own names, and no others."""
        found = {name: self.header(*spellings) for name, spellings in headers.items()}
        return (Row(line, {name: cells.get(own, "") for name, own in found.items()}) for line, cells in self.rows)

    def offered(
        self, line: int, product: Callable[[], Product], variants: Callable[[], Iterable[Variant]]
    ) -> Iterator[Piece]:
        """A row's variants. If it or its product cannot be used, it is reported."""
        with self.reading(line):
            own = product()
            yield from [Piece(line, replace(own, variants=(variant,))) for variant in variants()]

    def note(self, text: str) -> None:
        """Something to check in the row that is being read."""
        if len(self.notes) < MOST_NOTES:
            self.notes[f"{self.name}, line {self._line}: {text}"] = None

    def has_passed(self, moment: datetime) -> bool:
        """A format asks this and not the clock, so that the same file is read anew once the answer changes."""
        if moment <= datetime.now(UTC):
            return True
        self.changes_at(moment)
        return False

    def changes_at(self, moment: datetime) -> None:
        self.good_until = min(moment, self.good_until or moment)

    def drop_ignored(self) -> None:
        """From a platform's export, so that its format never finds them."""
        dropped = [header for header in self.headers if self.is_ignored(header)]
        self.held_back |= dict.fromkeys(dropped)
        self.headers = [header for header in self.headers if header not in dropped]
        vars(self).pop("_by_terms", None)

    def is_ignored(self, name: str) -> bool:
        return terms(name) in map(terms, self.mapping.ignore)

    def is_shown_anyway(self, name: str) -> bool:
        return terms(name) in map(terms, self.mapping.show)

    def shown(self, attributes: dict[str, str], is_hidden: Callable[[str], bool] = is_private) -> dict[str, str]:
        """Those that shoppers may see. The merchant's word comes before any guess."""
        for name in filterfalse(self._is_held.__contains__, attributes):
            self._is_held[name] = self.is_ignored(name) or (is_hidden(name) and not self.is_shown_anyway(name))
            self.held_back |= {name: None} if self._is_held[name] else {}
        return {name: text for name, text in attributes.items() if not self._is_held[name]}

    def shown_piece(self, piece: Piece, *, is_our_own: bool = False) -> Piece:
        """Before its rows are grouped, or a cost that differs between them would become an option."""
        given = piece.product.attributes
        shown = without_columns(given, self.mapping.ignore) if is_our_own else self.shown(given)
        return piece if len(shown) == len(given) else piece._replace(product=replace(piece.product, attributes=shown))

    @contextmanager
    def reading(self, line: int) -> Iterator[None]:
        """A row that cannot be used is reported, and the import goes on."""
        self._line = line
        try:
            yield
        except UnusableRow as reason:
            self.skips.add(self.name, line, str(reason))


def without_columns(attributes: dict[str, str], hidden: list[str]) -> dict[str, str]:
    names = set(map(terms, hidden))
    return {name: text for name, text in attributes.items() if terms(name) not in names} if names else attributes


def _run_together(header: str) -> str:
    """ "Field Type" is fieldType."""
    return "".join(terms(header))
