"""XLSX: the visible sheet whose header names the most parts of a product."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import load_workbook

from shelftalk.errors import FileError
from shelftalk.importers import limits
from shelftalk.importers.cells import cleaned
from shelftalk.importers.containers.grid import HEADER_WITHIN, best_header, under_header
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.rows import Row, Skips

_CURRENCY = re.compile(r"[€£₹¥]|(?<!\[)\$")
_LAST_ROW = 2**20


def workbook_rows(name: str, file: IO[bytes], mapping: Mapping, skips: Skips) -> Iterator[Row]:
    try:
        parts = ZipFile(file).infolist()
        sizes = sum(part.compress_size for part in parts), sum(part.file_size for part in parts)
        limits.check_unpacked(name, *sizes, limits.WORKBOOK_BYTES)
        with warnings.catch_warnings(action="ignore"):  # on styles and extensions, which do not matter here
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        scored = [
            best_header((cells for _, cells in islice(_records(name, s), HEADER_WITHIN)), mapping) for s in sheets
        ]
        best = max(range(len(sheets)), key=lambda n: scored[n][0])
        for other in (sheet for n, sheet in enumerate(sheets) if n != best and scored[n][0][0] >= 2):
            skips.add(name, 0, f"another sheet of products, {other.title!r} (save it as a file of its own)")
        yield from under_header(name, islice(_records(name, sheets[best]), scored[best][1], None), skips)
    except FileError:
        raise
    except Exception as error:  # a damaged workbook fails in a dozen ways, none of them the library's own
        raise FileError(
            f"{name} is not a workbook that can be read ({type(error).__name__}). Save it as XLSX or CSV."
        ) from error


def _records(name: str, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # the size that a sheet claims is often wrong
    for line, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        yield line, ["" if cell.value is None else _shown(cell, f"{name}, row {line}") for cell in cells]


def _shown(cell: Any, where: str) -> str:
    """With the currency sign or the leading zeros that the cell's format shows."""
    text: str = cleaned(cell.value, where)
    if cell.data_type != "n":
        return "" if cell.data_type == "e" else text
    if sign := _CURRENCY.search(cell.number_format):
        return type(text)(f"{sign[0]}{text}")
    return text.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} and text.isdigit() else text
