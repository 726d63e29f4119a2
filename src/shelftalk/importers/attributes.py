"""Each attribute's type and unit, inferred from all its values."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from shelftalk.importers.numbers import NUMBER, decimal_mark, read_number
from shelftalk.importers.table import cell_words
from shelftalk.knowledge.units import Unit, unit_named
from shelftalk.products import Kind

MOSTLY = 0.9
_QUANTITY = re.compile(rf"(?:up to |approx\.? |~)?(-?)({NUMBER})[ -]?([^\d(]*)(?:\(.*\))?", re.IGNORECASE)
_HEADER_UNIT = re.compile(r".*(?:[(\[](?:in )?([^()\[\]]+)[)\]]|[ _](?:in )?([a-zA-Z]{2,}))")


class Typed(NamedTuple):
    kind: Kind
    unit: str = ""
    numbers: dict[str, float] = {}  # noqa: RUF012  # each value's, in the base unit


class _Quantity(NamedTuple):
    sign: int
    digits: str
    unit: Unit | None


def infer_type(name: str, counts: Mapping[str, int], assumed_unit: str = "") -> Typed:
    """`counts` is how many products have each value. `assumed_unit` is what a pack says bare numbers are in."""
    truths = {text: truth for text in counts if (truth := _truth(text)) is not None}
    if _weight(truths, counts) >= MOSTLY * sum(counts.values()):
        return Typed(Kind.BOOLEAN, numbers=truths)
    quantities = {text: found for text in counts if (found := _quantity(text, name))}
    with_digits = {text: count for text, count in counts.items() if any(map(str.isdigit, text))}
    # A few fixed phrases, such as "Be the first to write a review", stand for "no value".
    only_placeholders = len(counts) - len(with_digits) <= 2 and len(quantities) > 3 * (len(counts) - len(with_digits))
    candidates = sum((with_digits if only_placeholders else counts).values())
    units = Counter[Unit]()
    for text, quantity in quantities.items():
        if quantity.unit:
            units[quantity.unit] += counts[text]
    unit = units.most_common(1)[0][0] if units else _header_unit(name) or unit_named(assumed_unit)
    numbers = _numbers(quantities, unit)
    if not numbers or _weight(numbers, counts) < MOSTLY * candidates:
        return Typed(Kind.TEXT)
    return Typed(Kind.NUMBER, unit.symbol if unit else "", numbers)


def _weight(values: Mapping[str, object], counts: Mapping[str, int]) -> int:
    return sum(counts[text] for text in values)


def _truth(text: str) -> float | None:
    return 1.0 if text.lower() in cell_words("yes") else 0.0 if text.lower() in cell_words("no") else None


def _quantity(text: str, name: str) -> _Quantity | None:
    found = _QUANTITY.fullmatch(text) if len(text) <= 60 else None
    if not found:
        return None
    minus, digits, rest = found[1], found[2], found[3].strip(" .")
    unit = (unit_named(rest) or unit_named(rest.split()[0])) if rest else None
    counts_itself = len(rest) > 2 and rest.lower().removesuffix("s") in name.lower()  # "1 Review", under Reviews
    return _Quantity(-1 if minus else 1, digits, unit) if unit or not rest or counts_itself else None


def _header_unit(name: str) -> Unit | None:
    found = _HEADER_UNIT.fullmatch(name)
    return unit_named(found[1] or found[2]) if found else None


def _numbers(quantities: dict[str, _Quantity], usual: Unit | None) -> dict[str, float]:
    mark = decimal_mark(quantity.digits for quantity in quantities.values()) or "."
    numbers = {}
    for text, quantity in quantities.items():
        amount, unit = read_number(quantity.digits, mark), quantity.unit or usual
        if amount is not None and (not unit or (usual and unit.dimension == usual.dimension)):
            numbers[text] = quantity.sign * float(amount) * (unit.factor if unit else 1)
    return numbers
