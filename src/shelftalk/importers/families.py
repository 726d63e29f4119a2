"""Exports in which a product's row is followed by rows for its variants and pictures."""

from collections.abc import Callable, Iterable, Iterator

from shelftalk.importers import limits
from shelftalk.importers.rows import Row


def families(file: str, rows: Iterable[Row], opens_one: Callable[[Row, Row], bool]) -> Iterator[list[Row]]:
    """`opens_one` is asked of each row, and of the first row of the product before it."""
    family: list[Row] = []
    for row in rows:
        if family and opens_one(row, family[0]):
            yield family
            family = []
        family.append(row)
        if len(family) > limits.VARIANTS:
            raise limits.past_limit(f"{file}, line {family[0].line}", "a product's rows", limits.VARIANTS, "rows")
    if family:
        yield family
