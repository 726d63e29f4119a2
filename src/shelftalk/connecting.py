"""Connecting a store to a live shop, and keeping it current."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.errors import SettingsError, ShelftalkError
from shelftalk.importers.importing import ImportReport, Job
from shelftalk.importers.mapping import Mapping, make_mapping
from shelftalk.importers.policies import read_policies
from shelftalk.importers.sources import Progress
from shelftalk.settings import load_settings
from shelftalk.shops.client import shop_address, shown
from shelftalk.shops.connected import ConnectedShop
from shelftalk.shops.listing import by_their_titles, save_listing
from shelftalk.shops.platform import Address
from shelftalk.shops.recognising import recognise
from shelftalk.state.shop_link import ShopLink
from shelftalk.store import Location, open_catalog, run_import
from shelftalk.threads import Threads

_NO_CHECKOUT = (
    "The shop's checkout links did not lead to a checkout. They came with WooCommerce 10: update it if it is older,"
    " and connect again."
)
_A_FEED = "A feed names no checkout, so orders are recorded here. docs/orders.md says how to hand them over."


def connect_shop(
    url: str,
    store: Location,
    *,
    policies: Location | None = None,
    mapping: Location | None = None,
    currency: str | None = None,
    hide: Sequence[str] = (),
    show: Sequence[str] = (),
    keep_free: bool = False,
    dry_run: bool = False,
    only_public: bool = False,
    vectors: bool = True,
    embeddings: str | None = None,
    force: bool | Callable[[int, int], bool] = False,
    progress: Progress = lambda stage, done, total: None,
) -> ImportReport:
    """Make a Shopify or WooCommerce shop, or a feed, the store's catalog. On any failure, the store stays as it was."""
    given = make_mapping(
        Path(mapping) if mapping else None, currency=currency, ignore=hide, show=show, keep_free=keep_free
    )
    passages, link = read_policies(Path(policies)) if policies else None, recognise(url, only_public=only_public)
    given = given.over(Mapping(currency=link.currency or None))
    with TemporaryDirectory() as folder:
        started, digest = time(), save_listing(link, listing := _file_for(link, folder), progress)
        link = link.model_copy(update={"has_vectors": vectors, "synced_at": started, "tried_at": started})
        job = replace(_job(listing, link, force, progress), mapping=given, passages=passages, dry_run=dry_run)
        report = run_import(job, store, vectors=vectors, embeddings=embeddings)
        report.skipped = by_their_titles(report.skipped, listing) if link.has_a_checkout else report.skipped
    if not dry_run:
        with closing(open_catalog(load_settings(store=store))) as catalog:
            catalog.note_on_link(digest=digest)
    if link.currency not in ("", report.currency):
        report.notes.append(
            f"The shop sells in {link.currency}, but shoppers here will see {report.currency}, unconverted."
        )
    report.shop = shown(link.url)
    report.notes += [] if link.checkout_page else [_NO_CHECKOUT if link.has_a_checkout else _A_FEED]
    return report


def sync_catalog(
    store: Location | None = None,
    *,
    force: bool | Callable[[int, int], bool] = False,
    progress: Progress = lambda stage, done, total: None,
) -> ImportReport:
    """Bring a connected store up to date. If any page of the shop fails, nothing changes."""
    with (
        closing(open_catalog(load_settings(store=store))) as catalog,
        closing(Threads(catalog.folder, catalog.database_url)) as threads,
        threads.holding("sync"),
    ):
        if not (link := catalog.link()):
            raise SettingsError(f"The store is not connected. Run: shelftalk connect URL --store {catalog.folder}")
        catalog.note_on_link(tried_at=(started := time()), touched=())
        try:
            report, digest = _synced(catalog, link, force, progress)
        except ShelftalkError as error:
            if (current := catalog.link()) and current.url == link.url:
                catalog.note_on_link(error=str(error))
            raise
        catalog.note_on_link(digest=digest, synced_at=started, error="")  # last, so that a kill leaves work to do
        _read_again(catalog)
        report.shop = shown(link.url)
        return report


def _read_again(catalog: Catalog) -> None:
    """What a webhook or a checkout changed during a sync, which may have read it earlier."""
    if (link := catalog.link()) and link.touched:
        catalog.note_on_link(digest="")
        ConnectedShop(catalog, load_settings()).update([Address(own) for own in link.touched])


def _synced(
    catalog: Catalog, link: ShopLink, force: bool | Callable[[int, int], bool], progress: Progress
) -> tuple[ImportReport, str]:
    with TemporaryDirectory() as folder:
        known = set(catalog.product_ids())
        digest = save_listing(link, listing := _file_for(link, folder), progress, known)
        if (current := catalog.link()) and digest == current.digest:
            return ImportReport(products=len(known), revised=0), digest
        catalog.note_on_link(digest="")
        job = replace(_job(listing, link, force, progress), is_a_sync=True)
        has_vectors = link.has_vectors or catalog.vectors.published() is not None
        return run_import(job, catalog.folder, vectors=has_vectors), digest


def _file_for(link: ShopLink, folder: str) -> Path:
    """A summary calls it by its name."""
    return Path(folder, shop_address(link.url).host.replace(":", "-"))


def _job(listing: Path, link: ShopLink, force: bool | Callable[[int, int], bool], progress: Progress) -> Job:
    confirm = force if callable(force) else lambda *_: force
    return Job(
        [listing],
        Mapping(),
        None,
        merge=False,
        dry_run=False,
        forget=False,
        confirm=confirm,
        progress=progress,
        link=link,
    )
