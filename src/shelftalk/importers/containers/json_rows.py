"""JSON and JSON Lines, a record at a time."""

import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import IO

import ijson

from shelftalk.errors import FileError
from shelftalk.importers import limits
from shelftalk.importers.cells import cleaned, text_of
from shelftalk.importers.opening import as_text, lines_of
from shelftalk.importers.rows import Row, Skips

_PARTS_OF_A_PRODUCT = ("variants", "images", "options", "attributes", "offers", "reviews")
_STRUCTURE = frozenset("[{")
_DECODER = json.JSONDecoder(parse_float=lru_cache(50_000)(lambda digits: text_of(Decimal(digits))), parse_int=str)


class _Utf8:
    """A text stream as the UTF-8 that the parser needs, whatever the file's encoding."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        text.seek(0)

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


class _Sips(_Utf8):
    """Little at a time, since all that is read is parsed before any check.

    But the parser goes back over an unfinished string at each read, so text with no nesting in it is read in one go.
    """

    def read(self, size: int) -> bytes:
        parts = [self._text.read(size)]
        while parts[-1] and _STRUCTURE.isdisjoint(parts[-1]) and len(parts) < 1000:
            parts.append(self._text.read(size))
        return "".join(parts).encode()


def json_rows(name: str, file: IO[bytes], encoding: str, skips: Skips) -> Iterator[Row]:
    with as_text(name, file, encoding) as text:
        yield from _lines(name, text, skips) if _has_a_record_a_line(text) else _document(name, text, skips)


def _has_a_record_a_line(text: IO[str]) -> bool:
    starts = [
        line.strip() for line in islice(iter(lambda: text.readline(limits.LINE_CHARACTERS), ""), 5) if line.strip()
    ]
    try:
        first = json.loads(starts[0])
    except (ValueError, RecursionError, IndexError):
        return len(starts) > 1 and all(line[0] == "{" and line[-1] == "}" for line in starts[1:])
    wraps = isinstance(first, dict) and isinstance(first.get("products"), list)
    return isinstance(first, dict) and (len(starts) > 1 or (not wraps and bool({"title", "name"} & set(first))))


def _lines(name: str, text: IO[str], skips: Skips) -> Iterator[Row]:
    for number, line in enumerate(lines_of(name, text), 1):
        try:
            record = _DECODER.decode(line) if line.strip() else None
        except RecursionError as error:
            raise limits.past_limit(f"{name}, line {number}", "its nesting", limits.NESTING, "levels") from error
        except (ValueError, ArithmeticError):
            record = "?"
        if isinstance(record, dict):
            yield Row(number, cleaned(record, f"{name}, line {number}"))
        elif record is not None:
            skips.add(name, number, "no JSON object")


def _document(name: str, text: IO[str], skips: Skips) -> Iterator[Row]:
    try:
        path = _list_of_products(name, text)
        for place, record in enumerate(ijson.items(_Utf8(text), path), 1):
            if isinstance(record, dict):
                yield Row(place, cleaned(record, f"{name}, record {place}"))
            else:
                skips.add(name, place, "no JSON object")
    except (ijson.JSONError, ArithmeticError, SystemError) as error:
        detail = error.args[0] if error.args else ""
        fault = (detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)).splitlines()[:1]
        raise FileError(f"{name} is not valid JSON ({''.join(fault)}). Export it again.") from error


def _list_of_products(name: str, text: IO[str]) -> str:
    """The path of the outermost list of objects, the longest among equals. It checks the whole file on the way."""
    depth, lists, single = 0, Counter[str](), ""
    for path, event, _ in ijson.parse(_Sips(text), buf_size=1024):
        if event in ("start_map", "start_array"):
            depth += 1
            if depth > limits.NESTING:
                raise limits.past_limit(name, "its nesting", limits.NESTING, "levels")
            if path == "product" and event == "start_map":  # Shopify's answer for one product
                single = path
            if depth <= 5 and event == "start_map" and path.split(".").count("item") == 1 and path.endswith("item"):
                lists[path] += len(lists) < 1000
        elif event in ("end_map", "end_array"):
            depth -= 1
    paths = [path for path in lists if path.rpartition(".")[0].removeprefix("product.") not in _PARTS_OF_A_PRODUCT]
    return max(paths, key=lambda path: ("product" in path.lower(), lists[path]), default=single)
