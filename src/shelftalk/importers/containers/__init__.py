"""Rows from each kind of file, recognised by its content and never by its name."""

from collections.abc import Iterator
from typing import IO, NamedTuple

from shelftalk.errors import FileError
from shelftalk.importers.containers.delimited import delimited_rows
from shelftalk.importers.containers.json_rows import json_rows
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.opening import as_text, encoding_of
from shelftalk.importers.rows import Row, Skips


class Contents(NamedTuple):
    rows: Iterator[Row]
    typed: bool  # its numbers are numbers
    encoding: str = ""  # of a file that does not state its own


def rows_in(name: str, file: IO[bytes], mapping: Mapping, skips: Skips) -> Contents:
    """Each library is imported only for its own files."""
    magic = file.read(4)
    file.seek(0)
    if magic == b"PAR1":
        from shelftalk.importers.containers.parquet import parquet_rows

        return Contents(parquet_rows(name, file), typed=True)
    if magic == b"PK\x03\x04":
        from shelftalk.importers.containers.workbook import workbook_rows

        return Contents(workbook_rows(name, file, mapping, skips), typed=True)
    if magic == b"\xd0\xcf\x11\xe0":
        raise FileError(f"{name} is an old or password-protected Excel file. Save it as XLSX or CSV, unprotected.")
    encoding = mapping.encoding or encoding_of(file)
    with as_text(name, file, encoding) as text:
        opening = text.read(4096).lstrip()
    if not opening:
        raise FileError(f"{name} is empty. Export it again.")
    if opening[0] == "<":
        from shelftalk.importers.containers.feed import feed_rows

        return Contents(feed_rows(name, file), typed=False)
    if opening[0] == "{" or (opening[0] == "[" and opening[1:].lstrip()[:1] in ("{", "[", "]", "")):
        return Contents(json_rows(name, file, encoding, skips), True, encoding)
    return Contents(delimited_rows(name, file, encoding, mapping, skips), False, encoding)
