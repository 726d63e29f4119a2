"""One import, from its sources to the commit."""

from collections.abc import Iterable
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, islice
from statistics import median
from typing import Any

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.draft import Draft
from shelftalk.catalog_db.replacing import Basis, Replacement
from shelftalk.catalog_db.writer import Writer
from shelftalk.errors import FileError, StoreError
from shelftalk.importers.comparing import only_revisions
from shelftalk.importers.formats import exported, format_of, shopify_json, table
from shelftalk.importers.job import DEFAULT_CURRENCY, ImportReport, Job
from shelftalk.importers.loading import load
from shelftalk.importers.mapping import Mapping
from shelftalk.importers.merging import Given, Merge
from shelftalk.importers.prices import one_currency
from shelftalk.importers.relations import Relations
from shelftalk.importers.repeating import Receipt, earlier_report, files_digest, fingerprint
from shelftalk.importers.rows import Skips
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.importers.sheet import Sheet
from shelftalk.importers.sources import read_sheet
from shelftalk.importers.staging import Products, Staging
from shelftalk.importers.updates import Patches
from shelftalk.products import Pairing, Product
from shelftalk.state.shop_link import ShopLink
from shelftalk.text.words import terms

__all__ = ["Import", "ImportReport", "Job", "products_in"]

_UNDONE = "The store is connected to a shop, so its next sync undoes this merge. Make the change in the shop."
_DISCONNECTED = "This file disconnects the store from its shop. `shelftalk connect URL` connects it again."
_MERGE_OR_FORCE = " Pass --merge to update only the products in the file, or --force to replace the catalog."
EXAMPLES = 5
GUARDED_FROM = 10  # products; replacing a smaller catalog is only trying things out


class Import:
    def __init__(self, catalog: Catalog, job: Job) -> None:
        self._catalog, self._job = catalog, job
        self._report = ImportReport(dry_run=job.dry_run, passages=None if job.passages is None else len(job.passages))
        self._recall()
        self._sheets: list[Sheet] = []
        self._remembering: dict[str, Any] = {}
        self._last_order = catalog.basis().last_order  # that the files can have counted
        self._files = files_digest(job)

    def _recall(self) -> None:
        remembered = {} if self._job.forget else self._catalog.remembered()
        self._earlier = Mapping.model_validate(remembered.get("mapping", {}))
        self._earlier_headers = [tuple(header) for header in remembered.get("headers", [])]
        self._earlier_mark: str = remembered.get("mark", ".")

    def run(self) -> ImportReport:
        """The draft is made with no lock held. If what it was made from changes meanwhile, it is made again."""
        if self._files and not self._job.forget and (report := self._repeat()):
            return report
        with closing(Scratch()) as scratch:
            given = self._read_all(scratch)
            if self._job.merge:
                self._merge(given)
            else:
                self._replace(given.staging)
        return self._report

    def _repeat(self) -> ImportReport | None:
        """If the last import was this same one, only the stock that orders have moved is left to set."""
        job, basis = self._job, self._catalog.basis()
        if not (report := earlier_report(basis.receipt, self._fingerprint(basis))):
            return None
        if not job.dry_run:
            with self._catalog.replacing() as store:
                if not store.repeat(basis.receipt, self._last_order):
                    return None
                if job.passages is not None:
                    store.replace_policies(job.passages)
        return replace(report, is_a_repeat=True, removed=0, dry_run=job.dry_run, passages=self._report.passages)

    def _fingerprint(self, basis: Basis) -> str:
        """What the store remembers counts only where it adds to what is given."""
        given = self._job.mapping
        inherited = None if given.over(self._earlier) == given else (self._earlier, self._earlier_headers)
        settings = given, inherited, self._catalog.packs, sorted(basis.hidden), self._pairings(basis)
        return fingerprint(self._files, settings)

    def _leave_receipt(self, draft: Draft, basis: Basis) -> None:
        is_as_read = self._files and self._files == files_digest(self._job)
        if is_as_read and (own := self._fingerprint(basis)):
            good_until = min((sheet.good_until for sheet in self._sheets if sheet.good_until), default=None)
            receipt = Receipt(fingerprint=own, good_until=good_until, report=self._report)
            draft.keep_receipt(receipt.model_dump_json().encode())

    def _replace(self, staging: Staging) -> None:
        products = staging.products()
        if self._job.is_a_sync and self._revise(products):
            return
        if not self._job.dry_run:
            self._guard(products)
        self._report.merged = staging.merged
        while not self._try(self._catalog.basis(), products):
            pass

    def _merge(self, given: Given) -> None:
        skipped_in_reading = deepcopy(given.skips)
        while True:
            with self._catalog.snapshot() as snapshot:
                merge = Merge(snapshot, given, self._job.mapping.ignore)
            self._report.merged = merge.staging.merged
            if self._try(snapshot.basis, merge.products, merge):
                return
            given.skips.restore(skipped_in_reading)
            self._recall()

    def _try(self, basis: Basis, products: Products, merge: Merge | None = None) -> bool:
        """False, with nothing changed, if the store has left the basis behind."""
        self._report.removed = _missing(self._catalog.product_ids(), products)
        with self._catalog.drafting() as draft:
            self._write(Writer(draft, basis.hidden), basis, products)
            if self._job.dry_run:
                self._link_after(basis.link)
                return True
            self._leave_receipt(draft, basis)
            with self._catalog.replacing() as store:
                now = store.basis()
                is_overtaken = now.imported != basis.imported
                if now.hidden != basis.hidden or self._pairings(now) != self._pairings(basis):
                    return False
                if is_overtaken and merge:
                    return False
                if is_overtaken:
                    self._report.removed = _missing(store.old_ids(), products)
                self._put(store, draft, merge)
        return True

    def _put(self, store: Replacement, draft: Draft, merge: Merge | None) -> None:
        job = self._job
        store.prepare(draft)
        store.connect(self._link_after(store.basis().link))
        with store.before_orders(self._last_order):
            revisions = merge.revisions(store.moved_since(merge.snapshot)) if merge else []
            store.put(draft)
            store.revise(revisions)
        store.describe(self._report.currency, self._remembering)
        if job.pairings is not None:
            store.replace_pairings(job.pairings)
        if job.passages is not None:
            store.replace_policies(job.passages)

    def _pairings(self, basis: Basis) -> list[Pairing]:
        return basis.pairings if self._job.pairings is None else self._job.pairings

    def _read_all(self, scratch: Scratch) -> Given:
        job, skips = self._job, self._report.skipped
        given = Given(scratch, skips, Staging(scratch, skips), Pile[bool](scratch))
        for source in job.sources:
            sheet = read_sheet(source, job.mapping, skips, scratch, job.progress)
            if not shopify_json.is_empty_page(sheet):
                self._read(sheet, given)
        if not self._sheets:
            raise FileError(f"{sheet.name} lists no products. If it is past the last page, import the earlier ones.")
        return given

    def _read(self, sheet: Sheet, given: Given) -> None:
        sheet.mapping, sheet.usual_currency = self._mapping_for(sheet), self._earlier.currency
        own, skipped_before = format_of(sheet), sheet.skips.counts.copy()
        self._sheets.append(sheet)
        self._report.formats[sheet.name] = own.NAME
        self._report.encodings |= {sheet.name: sheet.encoding} if sheet.encoding else {}
        _note_a_guessed_encoding(sheet)
        if own is not table:
            sheet.drop_ignored()
        if self._job.merge and own is table:
            given.patches.append(Patches.read(sheet))
            return
        usable, has_stock = 0, own.has_stock(sheet)
        if not (has_stock or self._job.merge or own is table):
            sheet.notes[f"{sheet.name} has no stock levels, so everything counts as in stock. --merge adds them."] = (
                None
            )
        for usable, piece in enumerate(own.pieces(sheet), 1):  # noqa: B007
            given.staging.add(sheet.name, sheet.shown_piece(piece, is_our_own=own is exported))
            if self._job.merge and has_stock:
                given.stocked.add(True, piece.product.id)
        if not usable:
            why = "; ".join(f"{n} with {reason}" for reason, n in (sheet.skips.counts - skipped_before).most_common(3))
            raise FileError(
                f"{sheet.name} has no usable rows ({why}). Check its title and price columns, or name them with --map."
                + f" It was read as {sheet.encoding}; --encoding changes that."
                * sheet.encoding.lower().startswith(("win", "mac"))
            )

    def _mapping_for(self, sheet: Sheet) -> Mapping:
        """The remembered mapping is for files like the one that it was given with: never a price scale for another."""
        earlier, headers = self._earlier, set(map(terms, sheet.headers))
        before = set(self._earlier_headers)
        alike = len(headers & before) >= (1 if self._job.merge else 0.5 * len(headers)) and not (
            sheet.nested and exported.recognises(sheet)
        )
        if self._job.is_a_sync:
            return self._job.mapping.over(earlier)
        if not alike:  # what was hidden stays so, whatever the file
            return self._job.mapping.over(Mapping(ignore=earlier.ignore))
        columns = {role: header for role, header in earlier.columns.items() if terms(header) in headers}
        kept = earlier.model_copy(update={"columns": columns, "currency": None, "encoding": None})
        self._report.remembered |= {
            key: value for key, value in kept.given.items() if key not in self._job.mapping.given
        }
        return self._job.mapping.over(kept)

    def _revise(self, products: Products) -> bool:
        """Whether changing some prices and stock was enough."""
        with self._catalog.reading() as shelf:
            currency = shelf.profile.currency
            is_comparable = all(sheet.currency in (None, currency) for sheet in self._sheets)
            revisions = only_revisions(shelf.products(), products) if is_comparable else None
        if revisions is not None:
            self._catalog.revise(revisions)
            self._report.products, self._report.revised, self._report.currency = products.size, len(revisions), currency
        return revisions is not None

    def _link_after(self, earlier: ShopLink | None) -> ShopLink | None:
        job = self._job
        if job.is_a_sync and (earlier and earlier.url) != (job.link and job.link.url):
            raise StoreError("The store was filled from somewhere else during this sync, which has changed nothing.")
        if earlier and not job.link:
            self._report.notes.append(_UNDONE if job.merge else _DISCONNECTED)
        if job.is_a_sync:
            return earlier
        return job.link or (earlier.model_copy(update={"digest": ""}) if earlier and job.merge else None)

    def _guard(self, products: Products) -> None:
        had = kept = 0
        for own in self._catalog.product_ids():
            had, kept = had + 1, kept + products.has(own)
        if had >= GUARDED_FROM and kept < had / 2 and not self._job.confirm(had - kept, had):
            raise StoreError(
                f"This import would remove {had - kept:,} of the store's {had:,} products, so nothing was changed."
                + (" Pass --force if that is right." if self._job.link else _MERGE_OR_FORCE)
            )

    def _write(self, writer: Writer, basis: Basis, products: Products) -> None:
        job, report, sheets = self._job, self._report, self._sheets
        stated = one_currency("This import", ((sheet.currency,) for sheet in sheets if sheet.currency))
        remembered = self._earlier.currency
        if job.merge and stated not in (None, basis.currency):
            raise FileError(
                f"The file's prices are in {stated} and the store's in {basis.currency}."
                f" Pass --currency {basis.currency} if they are the same: it converts nothing."
            )
        report.currency = stated or (basis.currency if job.merge else remembered) or DEFAULT_CURRENCY
        report.currency_assumed = not (stated or remembered or job.merge)
        report.remembered |= {"currency": remembered} if remembered and not stated else {}
        mapping = sheets[0].mapping.over(
            self._earlier if job.merge else Mapping(currency=remembered if stated in (None, remembered) else None)
        )
        headers = self._earlier_headers if job.merge else [terms(header) for header in sheets[0].headers]
        mark = self._earlier_mark if job.merge else sheets[0].mark
        self._remembering = {"mapping": mapping.given, "headers": headers, "mark": mark}
        relations, packs = Relations(self._pairings(basis)), self._catalog.packs
        report.attributes, report.packs = load(writer, products, packs, mapping.units, job.progress, relations, mark)
        report.products, report.variants = writer.products, writer.variants
        for sheet in reversed(sheets):
            report.columns |= sheet.columns
        report.unused = list(dict.fromkeys(header for sheet in sheets for header in sheet.unused))
        report.held_back = list(dict.fromkeys(name for sheet in sheets for name in sheet.held_back))
        report.notes = list(dict.fromkeys(note for sheet in sheets for note in sheet.notes))
        if not job.link and len(sheets) == len(job.sources) and all(map(shopify_json.is_full_page, sheets)):
            report.notes.append(
                f"{sheets[-1].name} holds exactly {sheets[-1].rows.size} products, a full page, so the shop may have"
                " more. Fetch the next pages until one is short or empty, and import them all together."
            )
        if unknown := relations.unknown_ids:
            report.notes.append(f"The compatibility list has ids that no product has: {', '.join(unknown[:5])}.")
        report.headers = sheets[0].headers if report.formats[sheets[0].name] == table.NAME else []
        sample = products.sample(200)
        report.examples, prices = sample[:EXAMPLES], [product.variants[0].price for product in sample]
        report.may_be_cents = report.currency_assumed and not mapping.price_scale and _look_like_cents(prices)


def _missing(ids: Iterable[str], products: Products) -> int:
    return sum(not products.has(own) for own in ids)


def _look_like_cents(prices: list[Decimal]) -> bool:
    return all(price % 1 == 0 for price in prices) and median(prices) >= 500


def _note_a_guessed_encoding(sheet: Sheet) -> None:
    """A few accented letters fit several encodings, and only the merchant can tell which are right."""
    if sheet.encoding and not (sheet.mapping.encoding or sheet.encoding.lower().startswith("utf")):
        texts = (cell for row in sheet.rows for cell in row.cells.values() if isinstance(cell, str))
        words = (word for text in texts if not text.isascii() for word in text.split() if not word.isascii())
        sample = ", ".join(word[:30] for word in islice(words, 3))
        sheet.notes[f"{sheet.name} was read as {sheet.encoding}: {sample}. If that looks wrong, pass --encoding."] = (
            None
        )


def products_in(records: list[dict[str, Any]], mapping: Mapping) -> dict[str, Product]:
    """A few of a platform's records, read as an import would read them, by their ids."""
    with closing(Scratch()) as scratch:
        staging = Staging(scratch, skips := Skips())
        # Shopify has two views of a product, whose prices are in different units.
        for _, alike in groupby(records, lambda record: "price_varies" in record):
            sheet = read_sheet(list(alike), mapping, skips, scratch, lambda *_: None)
            for piece in format_of(sheet).pieces(sheet):
                staging.add(sheet.name, piece)
        return {product.id: product for product in staging.products()}
