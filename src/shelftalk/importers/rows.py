"""What passes between the stages of an import."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from shelftalk.products import Product

LISTED_SKIPS = 1000  # for each reason; the rest are only counted


class Row(NamedTuple):
    line: int  # or its place, in a format without lines
    cells: dict[str, Any]


class Piece(NamedTuple):
    """One variant with its product's details. Pieces that share a product id are grouped."""

    line: int
    product: Product
    id_from: Literal["platform", "column", "link", "row"] = "platform"


class UnusableRow(Exception):
    """Why a row is skipped."""


NO_TITLE, UNPUBLISHED, HIDDEN = "no title", "a product that is not published", "a hidden product"


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    reason: str


@dataclass
class Skips:
    counts: Counter[str] = field(default_factory=Counter)
    _listed: list[Skip] = field(default_factory=list)

    def add(self, file: str, line: int, reason: str) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= LISTED_SKIPS:
            self._listed.append(Skip(file, line, reason))

    def restore(self, earlier: "Skips") -> None:
        """In place, since every sheet holds this one."""
        self.counts, self._listed = earlier.counts.copy(), earlier._listed.copy()

    def __len__(self) -> int:
        return self.counts.total()

    def __iter__(self) -> Iterator[Skip]:
        return iter(sorted(self._listed, key=lambda skip: (skip.file, skip.line)))
