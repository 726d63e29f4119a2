"""A small CSV beside the catalog, whose columns are known by name."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from shelftalk.errors import FileError
from shelftalk.importers.containers.grid import HEADER_WITHIN
from shelftalk.importers.opening import read_text
from shelftalk.text.words import terms


def read_side_table(path: Path, needed: Mapping[str, Sequence[str]]) -> list[tuple[int, dict[str, str]]]:
    """Each row with its line. `needed` has each column's other headers. The header settles the delimiter."""
    text = read_text(path)
    known = {terms(other): name for name, others in needed.items() for other in (name, *others)}
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        try:
            rows = [(reader.line_num, cells) for row in reader if any(cells := [cell.strip() for cell in row])]
        except csv.Error as error:
            raise FileError(f"{path} line {reader.line_num} is not CSV ({error}). Save it as CSV.") from error
        for at, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
            headers = [known.get(terms(cell), cell.lower()) for cell in cells]
            if set(needed) <= set(headers):
                return [(line, dict(zip(headers, own, strict=False))) for line, own in rows[at + 1 :]]
    raise FileError(f"{path} needs the columns {' and '.join(needed)}. Name them in its first row.")
