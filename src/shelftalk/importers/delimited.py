"""CSV, with commas, semicolons, tabs or bars."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from shelftalk.errors import FileError
from shelftalk.importers.columns import assign_roles, require_roles
from shelftalk.importers.source import Batch, Options, Skip
from shelftalk.importers.table import Row, read_table

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # rows: a title or a date may stand above the header
LONGEST_CELL = 1_000_000


def read_delimited(file: str, text: str, options: Options) -> Batch:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    delimiter, position, headers = _find_header(text, options)
    columns = assign_roles(headers, options.columns)
    require_roles(file, headers, columns, options.columns)
    rows, ragged = [], []
    for line, cells in islice(_records(file, text, delimiter), position + 1, None):
        if any(cells[len(headers) :]):
            ragged.append(Skip(file, line, "more cells than the header has (an unquoted delimiter?)"))
        elif any(cells):
            rows.append(Row(line, dict(zip(headers, cells, strict=False))))
    batch = read_table(file, rows, columns, options)
    batch.skipped += ragged
    return batch


def _records(file: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].count("\n") > 1 and text.endswith(cells[-1][-200:]) and _unclosed(text, line):
                raise csv.Error("a quote is never closed")
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(f"{file}, line {line}: {error}. Check the quotes in that row.") from error


def _unclosed(text: str, line: int) -> bool:
    return sum(rest.count('"') for rest in islice(io.StringIO(text, newline=None), line - 1, None)) % 2 == 1


def _find_header(text: str, options: Options) -> tuple[str, int, list[str]]:
    """The delimiter and the row that name the most parts of a product."""
    best: tuple[tuple[int, int, int], str, int, list[str]] = ((-1, 0, 0), ",", 0, [])
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text[:LONGEST_CELL], newline=None), delimiter=delimiter, skipinitialspace=True)
        for position, cells in enumerate(islice(reader, HEADER_WITHIN)):
            headers = _distinct([" ".join(cell.split()) for cell in cells])
            assigned = assign_roles([header for header in headers if len(header) < 100], options.columns)
            score = (len(assigned), min(sum(map(bool, cells)), 2), -position)
            if score > best[0]:
                best = (score, delimiter, position, headers)
    return best[1:]


def _distinct(headers: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    named = []
    for number, header in enumerate(headers, 1):
        seen[header] += 1
        named.append(f"Column {number}" if not header else header if seen[header] == 1 else f"{header} {seen[header]}")
    return named
