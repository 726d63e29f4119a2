"""CSV, with commas, semicolons, tabs or bars."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from shelftalk.errors import FileError
from shelftalk.importers import limits
from shelftalk.importers.containers.grid import HEADER_WITHIN, best_header, under_header
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.opening import as_text, lines_of
from shelftalk.importers.rows import Row, Skips

DELIMITERS = ",;\t|"
_END = "\0"  # no line has one


def delimited_rows(name: str, file: IO[bytes], mapping: Mapping, skips: Skips) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    with as_text(name, file) as text:
        opening = [line[:200_000] for line in islice(lines_of(name, text), 2 * HEADER_WITHIN)]
        scored = {delimiter: best_header(_opening_rows(opening, delimiter), mapping) for delimiter in DELIMITERS}
        delimiter = max(scored, key=lambda delimiter: scored[delimiter][0])
        records = _records(name, lines_of(name, text), delimiter, quoted=_uses_quotes(name, text, delimiter))
        yield from under_header(name, islice(records, scored[delimiter][1], None), skips)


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


def _records(name: str, lines: Iterable[str], delimiter: str, *, quoted: bool) -> Iterator[tuple[int, list[str]]]:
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
