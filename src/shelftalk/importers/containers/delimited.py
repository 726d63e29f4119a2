"""CSV, with commas, semicolons, tabs or bars."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from shelftalk.errors import FileError
from shelftalk.importers import limits
from shelftalk.importers.containers.grid import HEADER_WITHIN, SHIFTED, best_header, under_header
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.numbers import split_price
from shelftalk.importers.opening import as_text, lines_of
from shelftalk.importers.rows import Row, Skips

Record = tuple[int, list[str]]  # with its line
DELIMITERS = ",;\t|"
_END = "\0"  # no line has one


def delimited_rows(name: str, file: IO[bytes], encoding: str, mapping: Mapping, skips: Skips) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    with as_text(name, file, encoding) as text:
        opening = [line[:200_000] for line in islice(lines_of(name, text), 2 * HEADER_WITHIN)]
        scored = {delimiter: best_header(_opening_rows(opening, delimiter), mapping) for delimiter in DELIMITERS}
        delimiter = max(scored, key=lambda delimiter: scored[delimiter][0])
        records = _records(name, lines_of(name, text), delimiter, quoted=_uses_quotes(name, text, delimiter))
        widths = Counter(map(len, _opening_rows(opening, delimiter)[scored[delimiter][1] + 1 :]))
        checked = _whole(name, islice(records, scored[delimiter][1], None), delimiter, widths, skips)
        yield from under_header(name, checked, skips)


def _whole(
    name: str, records: Iterator[Record], delimiter: str, widths: Counter[int], skips: Skips
) -> Iterator[Record]:
    """Without those that a stray delimiter has shifted. `widths` are those of the first few rows."""
    for line, header in islice(records, 1):
        yield line, header
        is_even = widths[len(header)] > widths.total() / 2
        for line, cells in records:
            if _holds_other_rows(cells, delimiter, len(header)):
                raise FileError(
                    f"{name}, line {line}: a quote mark opens a cell that takes in the rows below it."
                    ' Close that quote, or write it twice ("") inside a quoted cell.'
                )
            if is_even and len(cells) > len(header) and any(cells):
                skips.add(name, line, SHIFTED)
            else:
                yield line, cells


def _holds_other_rows(cells: list[str], delimiter: str, width: int) -> bool:
    """A cell of several lines, each of which would make a row of just the header's width, with a price."""
    for place, cell in [(place, cell) for place, cell in enumerate(cells) if "\n" in cell and delimiter in cell]:
        lines = [line.split(delimiter) for line in cell.split("\n")]
        counts = list(map(len, lines))
        counts[0], counts[-1] = counts[0] + place, counts[-1] + len(cells) - place - 1
        if set(counts) == {width} and all(any(map(split_price, line)) for line in lines[:-1]):
            return True
    return False


def _opening_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_WITHIN)
    return rows


def _uses_quotes(name: str, text: IO[str], delimiter: str) -> bool:
    """Feeds with tabs often quote nothing, so that a quote mark is part of its cell: `"Classic" mug`."""
    if delimiter != "\t":
        return True
    try:
        for _ in csv.reader(lines_of(name, text), delimiter=delimiter, strict=True):
            pass
    except csv.Error:
        return False
    return True


def _records(name: str, lines: Iterable[str], delimiter: str, *, quoted: bool) -> Iterator[Record]:
    ended = (line for part in (lines, [_END]) for line in part)
    reader = csv.reader(
        ended, delimiter=delimiter, skipinitialspace=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:
                    raise csv.Error("a quote is never closed")
                return
            if any(len(cell) > limits.CELL_CHARACTERS for cell in cells):
                raise csv.Error("field limit")
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.past_limit(f"{name}, line {line}", "a cell", limits.CELL_CHARACTERS, "characters") from error
        raise FileError(f"{name}, line {line}: {error}. Check the quotes in that row.") from error
