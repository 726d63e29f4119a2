"""Any value as the text of a cell, and what a cell's text means."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Context, Decimal
from functools import cache, lru_cache
from math import isfinite
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from shelftalk.importers import limits
from shelftalk.importers.rows import UnusableRow
from shelftalk.products import RESERVED
from shelftalk.text.files import word_list

LARGEST_STOCK = 2**31 - 1
_COUNT = re.compile(r"[>~]?\s*(-?\d{1,3}(?:[,. ]\d{3})+|-?\d{1,12})(?:[.,]\d{1,2}|[.,]\d{4,})?\+?(?: [a-z ]+)?")
_WHOLE = re.compile(r"(-?\d+)\.0+")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>")
_BREAKS = re.compile(r"<(?=/?(?:p|div|li|br|tr|td|th|h\d|ul|ol|dd|dt)\b)", re.IGNORECASE)
_MOST_TAGS = 5000  # an HTML parser's time grows with the square of the nesting
_EXACT = Context(prec=80)
_HOLDERS = ("attributes", "details", "specs", "specifications", "properties", "options")


class Number(str):
    """A number that its file had as a number, and whose text alone ("1.299") would not show its decimal mark."""


@cache
def cell_words(meaning: str) -> frozenset[str]:
    return frozenset(word_list(f"columns.cells.{meaning}"))


def whole(text: str) -> str:
    """A code or an id without the ".0" that a DataFrame gives to a column with gaps."""
    return found[1] if "." in text and (found := _WHOLE.fullmatch(text)) else text


def is_yes(text: str) -> bool:
    return whole(text) == "1" or text.lower() in cell_words("yes")


def is_no(text: str) -> bool:
    return whole(text) == "0" or text.lower() in cell_words("no")


def attribute_name(header: str) -> str:
    return f"{header} (column)" if header in RESERVED else header


def text_of(value: Any) -> str:
    if isinstance(value, Number):
        return value
    if isinstance(value, str):
        # JSON can spell a NUL or half a character, and a database can hold neither.
        return value.replace("\0", " ").encode(errors="replace").decode().strip()
    if isinstance(value, Decimal):
        digits = f"{value.normalize(_EXACT):f}" if value.is_finite() and abs(value.adjusted()) < 40 else str(value)
        return Number(digits) if digits[-4:-3] == "." else digits
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        return text_of(Decimal(f"{value:.15g}")) if isfinite(value) else ""
    if isinstance(value, list | tuple | set):
        return " | ".join(filter(None, map(text_of, value)))
    if isinstance(value, Mapping):
        return text_of(
            next((value[key] for key in ("name", "url", "src", "large", "value") if key in value), list(value.values()))
        )
    return (
        text_of(value.tolist())
        if hasattr(value, "tolist")
        else value.isoformat()
        if isinstance(value, date)
        else text_of(str(value))
    )


_key = lru_cache(maxsize=50_000)(text_of)


def flattened(cells: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested fields as columns: `price.amount` as "price amount", and `details.Color` as "Color"."""
    for key, value in cells.items():
        name = f"{prefix}{key}".strip()
        if isinstance(value, str):
            yield name, value
        elif isinstance(value, Mapping):
            inner = flattened(value, "" if name.lower() in _HOLDERS else f"{name} ")
            yield from ((f"{name} {own}" if own in cells else own, text) for own, text in inner)
        elif (
            name.lower() in _HOLDERS
            and isinstance(value, list)
            and all(isinstance(v, Mapping) and "name" in v for v in value)
        ):
            yield from ((text_of(pair["name"]), text_of(pair.get("value"))) for pair in value)
        else:
            yield name, text_of(value)


def cleaned(value: Any, where: str, depth: int = 0) -> Any:
    """The same structure within the limits, with its text trimmed and its other scalars as text."""
    if depth >= limits.NESTING and isinstance(value, Mapping | list | tuple):
        raise limits.past_limit(where, "its nesting", limits.NESTING, "levels")
    if isinstance(value, Mapping):
        return {
            _key(key): inner.strip()
            if type(inner) is str and len(inner) < 1000 and inner.isprintable()  # nearly every cell
            else cleaned(inner, where, depth + 1)
            for key, inner in value.items()
        }
    if isinstance(value, list | tuple):
        return [cleaned(inner, where, depth + 1) for inner in value]
    if len(text := text_of(value)) > limits.CELL_CHARACTERS:
        raise limits.past_limit(where, "a cell", limits.CELL_CHARACTERS, "characters")
    return text


def unescaped(text: str) -> str:
    return html.unescape(text) if re.search(r"&#?\w+;", text) else text


def plain_text(markup: str) -> str:
    """HTML as text. Text that has no tags is left as it is."""
    if "<" not in markup and "&" not in markup:
        return markup
    if not _TAG.search(markup):
        return unescaped(markup)
    if markup.count("<") > _MOST_TAGS:
        text = html.unescape(_TAG.sub(" ", markup))
    else:
        page = LexborHTMLParser(_BREAKS.sub("\n<", markup))
        page.strip_tags(["script", "style", "template", "iframe"])
        text = page.body.text() if page.body else ""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def split_list(text: str, separators: str = ",|;") -> tuple[str, ...]:
    """By the first of the separators that it has, with "\\," for a comma that separates nothing."""
    separator = next((sign for sign in "|;," if sign in text and sign in separators), ",")
    parts = re.split(rf"(?<!\\){re.escape(separator)}", text)
    return tuple(dict.fromkeys(filter(None, (part.strip().replace("\\,", ",") for part in parts))))


@lru_cache(maxsize=10_000)
def read_stock(quantity: str, availability: str = "") -> tuple[int | None, bool]:
    """The count, if there is one, and whether it is for sale. Either column may hold a count or a word."""
    count, available = None, True
    for text, counts in ((availability, False), (quantity, True)):
        word = unicodedata.normalize("NFKC", text).lower().replace("_", " ").rpartition("schema.org/")[2]
        if found := _COUNT.fullmatch(word):
            number = min(max(0, int(re.sub("[,. ]", "", found[1]))), LARGEST_STOCK)
            count, available = (number if counts else count), available and number > 0
        elif word in cell_words("sold_out"):
            available = False
        elif word and word not in cell_words("in_stock") | cell_words("missing"):
            raise UnusableRow("a stock level that cannot be read")
    return count, available


def images_in(text: str) -> list[str]:
    """Addresses as a cell lists them: between bars, commas or spaces, or as JSON."""
    if text.startswith("["):
        return re.findall(r"""["']([^"']+)["']""", text.replace("\\/", "/"))
    return list(filter(None, re.split(r" \| |[,;|\s]+(?=https?://)", text)))


def objects_in(record: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [own for own in record[key] if isinstance(own, dict)] if isinstance(record.get(key), list) else []
