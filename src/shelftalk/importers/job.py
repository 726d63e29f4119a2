"""What an import is asked to do, and its report of what it did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shelftalk.importers.mapping import Mapping
from shelftalk.importers.rows import Skips
from shelftalk.importers.sources import Progress, Source
from shelftalk.products import Attribute, Pairing, Passage, Product
from shelftalk.state.shop_link import ShopLink

DEFAULT_CURRENCY = "USD"


@dataclass(frozen=True)
class Job:
    sources: list[Source]
    mapping: Mapping
    passages: list[Passage] | None
    merge: bool
    dry_run: bool
    forget: bool
    confirm: Callable[[int, int], bool]  # may it remove this many products, of that many?
    progress: Progress
    pairings: list[Pairing] | None = None
    link: ShopLink | None = None  # to the shop that the sources were fetched from
    is_a_sync: bool = False


@dataclass
class ImportReport:
    products: int = 0
    variants: int = 0
    merged: int = 0
    removed: int = 0  # products that the store had, and no longer has
    skipped: Skips = field(default_factory=Skips)
    formats: dict[str, str] = field(default_factory=dict)  # by file
    columns: dict[str, str] = field(default_factory=dict)
    headers: list[str] = field(default_factory=list)  # of a plain table
    examples: list[Product] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)  # columns that no shopper sees
    encodings: dict[str, str] = field(default_factory=dict)  # by file
    currency: str = DEFAULT_CURRENCY
    currency_assumed: bool = False
    may_be_cents: bool = False
    notes: list[str] = field(default_factory=list)  # what the merchant should check
    remembered: dict[str, Any] = field(default_factory=dict)  # what an earlier import's mapping added
    attributes: list[Attribute] = field(default_factory=list)
    packs: list[str] = field(default_factory=list)
    passages: int | None = None  # None when the store keeps the policies that it had
    dry_run: bool = False
    is_a_repeat: bool = field(default=False, compare=False)  # of the last import, so no file was read
    shop: str = ""  # its address, for a store that is connected
    revised: int | None = None  # after a sync that found no more than that, the variants whose price or stock changed
    vectors: str = ""  # what was embedded, or why nothing was

    @property
    def counts(self) -> dict[str, Any]:
        """For a program."""
        return {
            "products": self.products,
            "variants": self.variants,
            "skipped": len(self.skipped),
            "merged": self.merged,
            "removed": self.removed,
            "currency": self.currency,
            "skipped_by_reason": dict(self.skipped.counts),
            "vectors": self.vectors,
            "shown": [attribute.name for attribute in self.attributes],
            "held_back": self.held_back,
            "revised": self.revised,
        }
