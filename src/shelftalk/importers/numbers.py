"""Numbers and prices as files write them. The decimal mark is settled for a whole column, never cell by cell."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from shelftalk.text.currencies import currencies_named

NUMBER = r"[.,]\d+|\d+(?:[ \u00a0\u202f'’]\d{3}(?!\d))*(?:[.,]\d+)*"
_PRICE = re.compile(
    rf"(-?)\s*([^\d\s.,-]{{0,8}}(?:(?<=[^\W\d]|/)\.)?)??\s*(-?)({NUMBER})(?:[.,]-+|\.)?\s*([^\d\s]{{0,8}})"
)
_LOST = "?\ufffd"  # what an encoding leaves of a sign that it lacks
_SCIENTIFIC = re.compile(r"\d[.,]\d{1,15}[eE][+-]?\d\d?")
_SPACING = re.compile("[ \u00a0\u202f'’]")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*")


class PriceCell(NamedTuple):
    digits: str
    negative: bool
    currencies: tuple[str, ...]  # those that its sign can mean


def split_price(text: str) -> PriceCell | None:
    text = unicodedata.normalize("NFKC", text)  # full-width digits, and every kind of space
    if _SCIENTIFIC.fullmatch(text):
        text = f"{Decimal(text.replace(',', '.')):.4f}".replace(".", "," if "," in text else ".")
    found = _PRICE.fullmatch(text) if len(text) <= 40 else None
    if not found:
        return None
    minus, before, inner_minus, digits, after = found.groups("")
    named = [currencies_named(sign) for sign in (after, before) if sign.strip(_LOST)]
    return PriceCell(digits, bool(minus or inner_minus), min(named, key=len, default=())) if all(named) else None


def mark_shown_by(digits: str) -> str | None:
    """The decimal mark that one number proves, if it proves one: "1,299" does not."""
    marks = re.findall("[.,]", digits)
    if not marks:
        return None
    last = marks[-1]
    if len(marks) > 1:
        return last if marks[0] != last else "," if last == "." else "."
    whole, _, fraction = digits.partition(last)
    return None if len(fraction) == 3 and 1 <= len(whole) <= 3 and whole[0] != "0" else last


def decimal_mark(numbers: Iterable[str]) -> str | None:
    votes = Counter(filter(None, map(mark_shown_by, numbers)))
    return votes.most_common(1)[0][0] if votes else None


def read_number(digits: str, mark: str) -> Decimal | None:
    """None when the digits are not a number under this mark, such as "12,50" in a column of "12.50"."""
    plain = _SPACING.sub("", digits)
    whole, _, fraction = (plain if mark == "." else plain.translate({44: 46, 46: 44})).partition(".")
    if not _GROUPED.fullmatch(whole) or (fraction and not fraction.isdigit()):
        return None
    return Decimal(f"{whole.replace(',', '') or 0}.{fraction or 0}")
