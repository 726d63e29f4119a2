"""The merchant's own list of what fits what."""

import csv
import io
from pathlib import Path

from shelftalk.errors import FileError
from shelftalk.importers.opening import read_text
from shelftalk.products import Pairing

HEADERS = ("id", "fits")
DEFAULT_NOTE = "on our compatibility list"


def read_pairings(path: Path) -> list[Pairing]:
    reader = csv.reader(io.StringIO(read_text(path), newline=""))
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if any(row)]
    except csv.Error as error:
        raise FileError(f"{path} line {reader.line_num} is not CSV ({error}). Save it as CSV.") from error
    headers = [header.lower() for header in rows[0][1]] if rows else []
    if not set(HEADERS) <= set(headers):
        raise FileError(f"{path} needs the columns id and fits, and may have note (found: {', '.join(headers)}).")
    pairings = {}
    for line, row in rows[1:]:
        cells = dict(zip(headers, row, strict=False))
        own, fits = (cells.get(header, "") for header in HEADERS)
        if not (own and fits):
            raise FileError(f"{path} line {line} lacks an id. Give a product's id under both id and fits.")
        pairings[own, fits] = Pairing(own, fits, cells.get("note") or DEFAULT_NOTE)
    return list(pairings.values())
