"""Each attribute's type and unit, inferred from all its values."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from shelftalk.importers.cells import cell_words
from shelftalk.importers.numbers import NUMBER, decimal_mark, read_number
from shelftalk.products import Kind
from shelftalk.text.packs import Concept
from shelftalk.text.units import Unit, unit_named

MOSTLY = 0.9
STRAY = 0.2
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


def infer_type(
    name: str,
    counts: Mapping[str, int],
    stated_unit: str | None = None,
    concept: Concept | None = None,
    mark: str = ".",
) -> Typed:
    """`counts` is how many products have each value. Bare numbers are in the unit that the merchant states.

    `mark` is the decimal mark of the file's prices, for a column that does not show its own.
    """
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
    if concept and units.total() < STRAY * candidates:  # one "2.4 GHz" among the ratings
        units = Counter({unit: count for unit, count in units.items() if unit.dimension == concept.dimension})
    unit = (
        units.most_common(1)[0][0]
        if units
        else unit_named(stated_unit or "") or _header_unit(name) or _usual_unit(concept, quantities)
    )
    numbers = _numbers(quantities, unit, mark)
    if not numbers or _weight(numbers, counts) < MOSTLY * candidates:
        return Typed(Kind.TEXT)
    return Typed(Kind.NUMBER, unit.symbol if unit else "", numbers)


def _usual_unit(concept: Concept | None, quantities: dict[str, _Quantity]) -> Unit | None:
    """The pack's, unless the figures rule it out: a memory of 4096 is not in GB."""
    sizes = _numbers(quantities, None).values()
    fits = concept and all(size <= concept.largest for size in sizes)
    return unit_named(concept.unit) if concept and fits else None


def _weight(values: Mapping[str, object], counts: Mapping[str, int]) -> int:
    return sum(counts[text] for text in values)


def _truth(text: str) -> float | None:
    return 1.0 if text.lower() in cell_words("yes") else 0.0 if text.lower() in cell_words("no") else None


def _quantity(text: str, name: str) -> _Quantity | None:
    if "+" in text.strip("+") and len(text) <= 60:  # "256GB SSD + 1TB HDD"
        return _total([_quantity(part.strip(), name) for part in text.split("+")])
    found = _QUANTITY.fullmatch(text) if len(text) <= 60 else None
    if not found:
        return None
    minus, digits, rest = found[1], found[2], found[3].strip(" .")
    unit = (unit_named(rest) or unit_named(rest.split()[0])) if rest else None
    counts_itself = len(rest) > 2 and rest.lower().removesuffix("s") in name.lower()  # "1 Review", under Reviews
    return _Quantity(-1 if minus else 1, digits, unit) if unit or not rest or counts_itself else None


def _total(parts: list[_Quantity | None]) -> _Quantity | None:
    known = [(part.unit, read_number(part.digits, ".")) for part in parts if part and part.unit]
    if len(known) < len(parts) or len({unit.dimension for unit, _ in known}) > 1:
        return None
    total = sum(float(number or 0) * unit.factor for unit, number in known) / known[0][0].factor
    return _Quantity(1, f"{total:.4f}", known[0][0])


def _header_unit(name: str) -> Unit | None:
    found = _HEADER_UNIT.fullmatch(name)
    return unit_named(found[1] or found[2]) if found else None


def _numbers(quantities: dict[str, _Quantity], usual: Unit | None, mark: str = ".") -> dict[str, float]:
    mark = decimal_mark(quantity.digits for text, quantity in quantities.items() if "+" not in text) or mark
    numbers = {}
    for text, quantity in quantities.items():
        amount, unit = read_number(quantity.digits, "." if "+" in text else mark), quantity.unit or usual
        if amount is not None and (not unit or (usual and unit.dimension == usual.dimension)):
            numbers[text] = quantity.sign * float(amount) * (unit.factor if unit else 1)
    return numbers
