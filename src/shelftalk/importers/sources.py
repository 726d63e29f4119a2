"""From a file, a DataFrame or some dictionaries to a sheet of rows."""

from collections.abc import Callable, Iterable, Iterator
from collections.abc import Mapping as AnyMapping
from os import PathLike
from pathlib import Path
from typing import Any

from shelftalk.errors import FileError
from shelftalk.importers import limits
from shelftalk.importers.cells import cleaned, text_of
from shelftalk.importers.containers import rows_in
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.opening import opened
from shelftalk.importers.rows import Row, Skips
from shelftalk.importers.scratch import Scratch, Spool
from shelftalk.importers.sheet import Sheet

Source = Path | Iterable[Any]
Progress = Callable[[str, int, int | None], None]  # the stage, how many items are done, and of how many
EVERY = 500
EMBEDDING = "Embedding"  # the stage that may be stopped


def sources_in(given: Any) -> list[Source]:
    """A path, several paths, a DataFrame, or an iterable of dictionaries."""
    if isinstance(given, str | PathLike):
        return [Path(given)]
    if hasattr(given, "iter_rows"):  # polars
        return [given.iter_rows(named=True)]
    if hasattr(given, "itertuples"):  # pandas
        frame = given.reset_index() if any(given.index.names) else given
        frame = frame.astype({name: str for name, kind in frame.dtypes.items() if kind == "float32"})
        return [(dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False, name=None))]
    if not isinstance(given, Iterable) or isinstance(given, AnyMapping | bytes):
        raise FileError("Give a path, a list of paths, a DataFrame, or an iterable of dictionaries.")
    items = iter(given)
    first = next(items, None)
    if first is None:
        raise FileError("There is nothing to import. Name at least one file, or give at least one row.")
    everything = (item for part in ([first], items) for item in part)
    return [*map(Path, everything)] if isinstance(first, str | PathLike) else [everything]


def read_sheet(source: Source, mapping: Mapping, skips: Skips, scratch: Scratch, progress: Progress) -> Sheet:
    name = source.name if isinstance(source, Path) else "the rows"
    sheet = Sheet(
        name, Spool[Row](scratch), [], typed=True, nested=False, mapping=mapping, skips=skips, scratch=scratch
    )
    if not isinstance(source, Path):
        return _filled(sheet, _records(source, skips), progress)
    with opened(source) as file:
        rows, sheet.typed, sheet.encoding = rows_in(name, file, mapping, skips)
        return _filled(sheet, rows, progress)


def _records(records: Iterable[Any], skips: Skips) -> Iterator[Row]:
    for place, record in enumerate(records, 1):
        if isinstance(record, AnyMapping):
            yield Row(place, cleaned(record, f"Row {place}"))
        else:
            skips.add("the rows", place, "no dictionary")


def _filled(sheet: Sheet, rows: Iterator[Row], progress: Progress) -> Sheet:
    headers: dict[str, Any] = {}
    for row in rows:
        headers |= dict.fromkeys(row.cells)
        if len(headers) > limits.COLUMNS:
            raise limits.past_limit(sheet.name, "the number of columns", limits.COLUMNS, "columns")
        compound = (
            {header: cell for header, cell in row.cells.items() if not isinstance(cell, str)} if sheet.typed else {}
        )
        if all(type(cell) is list and all(isinstance(part, str) for part in cell) for cell in compound.values()):
            row.cells.update({header: text_of(cell) for header, cell in compound.items()})
        else:
            sheet.nested = True
        sheet.rows.add(row)
        if not sheet.rows.size % EVERY:
            progress(f"Reading {sheet.name}", sheet.rows.size, None)
    if not sheet.rows.size:
        raise FileError(f"{sheet.name} has no rows under a header. Export it again.")
    sheet.headers = list(headers)
    return sheet
