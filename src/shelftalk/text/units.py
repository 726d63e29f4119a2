"""Units of measure, and conversion to each dimension's base unit."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from shelftalk.text.files import bundled, listed
from shelftalk.text.word_caches import word_cache
from shelftalk.text.words import Terms, fold, is_number, terms


@dataclass(frozen=True, slots=True)
class Unit:
    symbol: str
    dimension: str
    factor: float  # how many base units one of these is


@cache
def spellings() -> dict[str, Unit]:
    """Every unit, under each way of writing it."""
    return {
        fold(spelling): Unit(symbol, dimension, entry["factor"])
        for dimension, table in bundled("units").items()
        for symbol, entry in table["units"].items()
        for spelling in (symbol, *listed(entry.get("words", "")))
    }


@cache
def _by_terms() -> dict[Terms, Unit]:
    return {terms(spelling): unit for spelling, unit in spellings().items() if terms(spelling)}


@word_cache(10_000)
def unit_named(text: str) -> Unit | None:
    return spellings().get(fold(text).strip()) or _by_terms().get(terms(text))


def bare_reading(dimension: str) -> str:
    """The operator that a quantity means when nothing says "at least" or "at most"."""
    return str(bundled("units")[dimension].get("bare", "is"))


def without_units(words: Terms) -> Terms:
    """A title's words, less each unit that follows a number: a "2 HP motor" does not name HP."""
    units = _by_terms()
    return tuple(word for before, word in pairwise(("-", *words)) if not (is_number(before) and (word,) in units))


def show_quantity(amount: float, symbol: str) -> str:
    digits = f"{amount:.3f}".rstrip("0").rstrip(".")
    return f"{digits}{symbol}" if symbol in ("", '"', "%", "p") else f"{digits} {symbol}"
