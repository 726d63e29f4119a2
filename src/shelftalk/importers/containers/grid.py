"""From a grid of cells to rows: finds the header, below any title."""

from collections import Counter
from collections.abc import Iterable, Iterator

from shelftalk.importers import limits
from shelftalk.importers.columns import assign_roles
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.rows import Row, Skips

HEADER_WITHIN = 20  # rows
SHIFTED = "more cells than the header has (an unquoted delimiter?)"


def best_header(rows: Iterable[list[str]], mapping: Mapping) -> tuple[tuple[int, int, int], int]:
    """A score for the row that names the most parts of a product, and its place."""

    def score(place: int, cells: list[str]) -> tuple[int, int, int]:
        named = assign_roles([cell.strip() for cell in cells[:500] if 0 < len(cell) < 100], mapping.columns)
        is_telling = len(named) > 1 or not named.keys().isdisjoint(("id", "sku", "title", "price"))  # unlike "hidden"
        return len(named) * is_telling, min(sum(map(bool, cells)), 2), -place

    return max(((score(place, cells), place) for place, cells in enumerate(rows)), default=((-1, 0, 0), 0))


def under_header(name: str, records: Iterator[tuple[int, list[str]]], skips: Skips) -> Iterator[Row]:
    """The first record is the header."""
    line, first = next(records, (0, []))
    if len(first) > limits.COLUMNS:
        raise limits.past_limit(f"{name}, line {line}", "the number of columns", limits.COLUMNS, "columns")
    headers, empty = _distinct([" ".join(cell.split()) for cell in first]), True
    for line, cells in records:
        if any(cells[len(headers) :]):
            skips.add(name, line, SHIFTED)
        elif any(cells) and cells != first:  # files that were joined repeat their header
            cells += [""] * (len(headers) - len(cells)) * empty
            yield Row(line, {header: cell for header, cell in zip(headers, cells, strict=False) if cell or empty})
            empty = False


def _distinct(headers: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    named = []
    for number, header in enumerate(headers, 1):
        seen[header] += 1
        named.append(f"Column {number}" if not header else header if seen[header] == 1 else f"{header} {seen[header]}")
    return named
