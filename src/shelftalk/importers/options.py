"""Options that a file lists once for a product, and that stand for a variant of each combination."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import TypeVar

from shelftalk.importers import limits
from shelftalk.importers.cells import attribute_name
from shelftalk.importers.rows import UnusableRow

T = TypeVar("T")


def combinations(listed: Mapping[str, Sequence[T]]) -> list[dict[str, T]]:
    """With no options there is one, which is empty."""
    options = {attribute_name(name): values for name, values in listed.items() if name and values}
    if prod(map(len, options.values())) > limits.VARIANTS:
        raise UnusableRow(f"more than {limits.VARIANTS:,} combinations of options")
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


def numbered_options(cells: Mapping[str, str]) -> dict[str, str]:
    """From cells called `name1`, `value1`, and so on."""
    pairs = ((cells[key], cells[f"value{key[4:]}"]) for key in cells if key[:4] == "name" and key[4:].isdecimal())
    return {attribute_name(name): value for name, value in pairs if name and value}
