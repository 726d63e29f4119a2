"""The numbers in a text of any language, each with its unit where that is one that the store knows."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from text_to_num import alpha2digit

from shelftalk.text.currencies import currencies_named, signs
from shelftalk.text.units import Unit, spellings
from shelftalk.text.words import fold

SPELLED_IN = ("en", "es", "fr", "de", "it", "pt", "nl")  # the languages whose number words can be read
LONGEST = 20
_GROUPED = r"\d{1,3}(?:(?:[\u00a0\u202f\u066c'’]| (?=\d{3}\s?[$€£₽]))\d{3})+(?:[.,]\d\d?)?(?!\d)"
_FIGURE = re.compile(
    rf"(?P<before>[^\W\d_]{{2,3}}\.?\s?|[^\w\s]\s?)??(?P<number>{_GROUPED}|\d+(?:[.,\u066b]\d+)*)"
    r"(?=[\s-]?(?P<after>[A-Za-z]+|[^\s\d])?)"
)
_MULTIPLIERS = {"k": 1000, "grand": 1000, "mil": 1000, "千": 1000, "천": 1000, "万": 10_000, "만": 10_000}


@dataclass(frozen=True)
class Figure:
    text: str
    readings: frozenset[Decimal]  # "1.200" is one of two numbers, by the writer's convention
    unit: Unit | None = None
    is_money: bool = False


def figures_in(text: str) -> Iterator[Figure]:
    for found in _FIGURE.finditer(text):
        before, after = fold(found["before"] or "").strip(" .\u00a0"), fold(found["after"] or "")
        readings = _readings(found["number"][:LONGEST])
        readings |= {own * _MULTIPLIERS[after] for own in readings if after in _MULTIPLIERS}
        is_priced = _is_currency(before) or bool((found["before"] or "").isupper() and currencies_named(before))
        unit = None if is_priced else spellings().get(after) or spellings().get(after.removesuffix("s"))
        is_money = not unit and (is_priced or _is_currency(after))
        yield Figure(found["number"], frozenset(readings), unit, is_money)


def figures_said(text: str) -> list[Figure]:
    """With those that are spelled out: "twelve hundred", "mil doscientos"."""
    spelled = dict.fromkeys((text, *(alpha2digit(text, language, 0) for language in SPELLED_IN)))
    return list(dict.fromkeys(figure for own in spelled for figure in figures_in(own)))


def _is_currency(word: str) -> bool:
    return (
        word.removesuffix("s") in signs() or word in signs() or (len(word) == 1 and unicodedata.category(word) == "Sc")
    )


def _readings(number: str) -> set[Decimal]:
    *whole, last = parts = re.split(r"[.,\u066b]", re.sub(r"[\s\u066c'’]", "", number))
    as_decimal = {Decimal(f"{''.join(whole)}.{last}")} if whole else set()
    return as_decimal | {Decimal("".join(parts))} if not whole or len(last) == 3 else as_decimal
