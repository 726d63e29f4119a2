"""One try at a merge: the store's products as they were at some moment, with the files applied."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace

from shelftalk.catalog_db.offers import Revision
from shelftalk.catalog_db.replacing import Snapshot
from shelftalk.errors import FileError
from shelftalk.importers.formats import table
from shelftalk.importers.rows import Skips
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.importers.sheet import without_columns
from shelftalk.importers.staging import Staging
from shelftalk.importers.updates import Patches, merged, overlaid, overlay, patched
from shelftalk.products import Product


@dataclass
class Given:
    """What an import's files say."""

    scratch: Scratch
    skips: Skips
    staging: Staging
    stocked: Pile[bool]  # the products whose stock a merge's files give
    patches: list[Patches] = field(default_factory=list)


class Merge:
    """It adds to what is `given` only the rows that it skips, so it can be made again from a newer catalog."""

    def __init__(self, snapshot: Snapshot, given: Given, ignored: list[str]) -> None:
        self.snapshot, self._given, scratch = snapshot, given, given.scratch
        self._patches = [replace(own, used=Pile[bool](scratch)) for own in given.patches]
        self._stored, self._stocked = Pile[Product](scratch), Pile[bool](scratch)
        for product in snapshot.products():
            self._stored.add(replace(product, attributes=without_columns(product.attributes, ignored)), product.id)
        kept = merged(self._stored, self._patches, scratch)
        self.staging = given.staging.copy()
        for own in self._patches:
            self._stage_new_rows(own)
        self._new = self.staging.products()
        self.products = overlaid(kept, self._new, scratch, has_stock=self._has_stock)
        if not self.products.size:
            raise FileError("This merge would leave the store with no products, so nothing was changed.")

    def revisions(self, moved: Iterable[Product]) -> list[Revision]:
        """The offers that it would have given these products, had it seen them as they are now."""
        reported = deepcopy(self._given.skips)
        revisions = [(own.id, variant) for own in self._again(moved) for variant in own.variants]
        self._given.skips.restore(reported)
        return revisions

    def _again(self, products: Iterable[Product]) -> Iterator[Product]:
        for product in products:
            if (kept := patched(product, self._patches, self._stored)).variants:
                yield overlay(kept, self._new, has_stock=self._has_stock)

    def _has_stock(self, product_id: str) -> bool:
        return self._given.stocked.has(product_id) or self._stocked.has(product_id)

    def _stage_new_rows(self, patches: Patches) -> None:
        sheet, usable = patches.sheet, patches.used.size
        for piece in patches.new_pieces():
            self.staging.add(sheet.name, sheet.shown_piece(piece))
            if table.has_stock(sheet):
                self._stocked.add(True, piece.product.id)
            usable += 1
        if not usable:
            raise FileError(f"No row of {sheet.name} matches a product. Use the ids that `shelftalk export` prints.")
