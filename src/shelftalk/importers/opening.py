"""Opens a file within the limits, unpacks gzip, and reads it as text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import chardet

from shelftalk.errors import FileError
from shelftalk.importers import limits

CHUNK = 2**20
SAMPLE = 2**26  # bytes
# Those that shops' tools write. Among all that there are, a short file often fits a rare one best.
_LIKELY = """ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256
cp1257 cp874 iso-8859-1 mac-roman cp932 euc-jp gb18030 big5 cp949""".split()  # noqa: SIM905


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked, at their start. The stream can seek, even when the file is a pipe."""
    try:
        with path.open("rb") as file:
            if file.seekable() and file.seek(0, io.SEEK_END) > limits.FILE_BYTES:
                raise limits.past_limit(str(path), "its size", limits.FILE_BYTES, "bytes")
            packed = file.tell() if file.seekable() and path.is_file() else limits.FILE_BYTES
            if file.seekable():
                file.seek(0)
            is_gzip = file.peek(2)[:2] == b"\x1f\x8b"
            if path.is_file() and not is_gzip:
                yield file
                return
            with TemporaryFile() as copy:
                source = gzip.GzipFile(fileobj=file) if is_gzip else file
                while chunk := source.read(CHUNK):
                    limits.check_unpacked(str(path), packed, copy.tell() + copy.write(chunk))
                copy.seek(0)
                yield copy
    except FileNotFoundError as error:
        raise FileError(f"{path} does not exist. Check the path.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"{path} is a damaged gzip file ({error}). Download or pack it again.") from error
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}. Give a file that you can open.") from error


@contextmanager
def as_text(name: str, file: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline=None)
    try:
        yield text
    except UnicodeError as error:
        raise _not_text(name, encoding) from error
    finally:
        if not file.closed:
            text.detach()


def lines_of(name: str, text: IO[str]) -> Iterator[str]:
    text.seek(0)
    while line := text.readline(limits.LINE_CHARACTERS + len("\r\n")):
        if "\0" in line:
            raise _not_text(name)
        if len(line.rstrip("\r\n")) > limits.LINE_CHARACTERS:
            raise limits.past_limit(name, "a line", limits.LINE_CHARACTERS, "characters")
        yield line


def read_text(path: Path) -> str:
    with opened(path) as file, as_text(str(path), file, encoding_of(file)) as text:
        whole = "".join(lines_of(str(path), text))
    if not whole.strip():
        raise FileError(f"{path} is empty. Export it again.")
    return whole


def _not_text(name: str, encoding: str = "") -> FileError:
    tried, remedy = (f" in {encoding}", ", or pass --encoding") if encoding else ("", "")
    return FileError(
        f"{name} is not a text file{tried}, an XLSX workbook or Parquet. Save it as CSV, in UTF-8{remedy}."
    )


def encoding_of(file: IO[bytes]) -> str:
    file.seek(0)
    found = chardet.detect(file.read(SAMPLE), max_bytes=SAMPLE, include_encodings=_LIKELY)["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)
