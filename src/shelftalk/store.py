"""A store is one folder. This fills it, prints it back, and makes the sample one."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from decimal import Decimal
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

from platformdirs import user_data_path

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.draft import no_room
from shelftalk.catalog_db.orders import OrderBook
from shelftalk.errors import EmbeddingError, SettingsError, StoreError
from shelftalk.handoff.shop import SHOP_FILE
from shelftalk.importers.formats.exported import export_line
from shelftalk.importers.importing import Import, ImportReport, Job
from shelftalk.importers.loading import rederive
from shelftalk.importers.mapping import make_mapping
from shelftalk.importers.pairings import read_pairings
from shelftalk.importers.policies import read_policies
from shelftalk.importers.sources import Progress, sources_in
from shelftalk.settings import Settings, load_settings
from shelftalk.state.orders import Order
from shelftalk.text.files import DATA

# Search, embedding and webhooks are imported where they are used: they bring the models' libraries, slow to load.
if TYPE_CHECKING:
    from shelftalk.replies.overview import Overview
    from shelftalk.search.routes import Searcher

Location = str | PathLike[str]
SAMPLE = DATA / "sample"
KEPT_LOCAL = "local-only"  # a store with this file is never moved to the database or Chroma server in the settings


def import_catalog(
    source: Location | Sequence[Location] | Iterable[Mapping[str, Any]] | Any,
    store: Location,
    *,
    policies: Location | None = None,
    mapping: Location | None = None,
    currency: str | None = None,
    columns: Mapping[str, str] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    price_scale: Decimal | float | str | None = None,
    keep_free: bool = False,
    keep_unpriced: bool = False,
    encoding: str | None = None,
    hide: Sequence[str] = (),
    show: Sequence[str] = (),
    compatibility: Location | None = None,
    vectors: bool = True,
    embeddings: str | None = None,
    forget: bool = False,
    merge: bool = False,
    dry_run: bool = False,
    force: bool | Callable[[int, int], bool] = False,
    progress: Progress = lambda stage, done, total: None,
) -> ImportReport:
    """Make files, a DataFrame or dictionaries the store's catalog. On any failure, the store stays as it was.

    `force` lets it remove most of the products. As a function, it is asked with how many, and of how many.
    """
    flags: dict[str, Any] = {"currency": currency, "columns": columns, "decimal": decimal, "price_scale": price_scale}
    flags |= {"encoding": encoding, "ignore": hide, "show": show}
    job = Job(
        sources=sources_in(source),
        mapping=make_mapping(
            Path(mapping) if mapping else None, keep_free=keep_free, keep_unpriced=keep_unpriced, **flags
        ),
        passages=read_policies(Path(policies)) if policies else None,
        merge=merge,
        dry_run=dry_run,
        forget=forget,
        confirm=force if callable(force) else lambda *_: force,
        progress=progress,
        pairings=read_pairings(Path(compatibility)) if compatibility else None,
    )
    return run_import(job, store, vectors=vectors, embeddings=embeddings)


def run_import(job: Job, store: Location, *, vectors: bool, embeddings: str | None = None) -> ImportReport:
    urls = _urls(Path(store), load_settings())
    with ExitStack() as stack:
        catalog = stack.enter_context(closing((_opened if job.merge else Catalog)(Path(store), *urls)))
        model = _embedding_model(catalog, embeddings) if vectors or embeddings else None
        if job.dry_run and not catalog.stored_format():
            packs, catalog = catalog.packs, Catalog(Path(stack.enter_context(TemporaryDirectory())))
            stack.callback(catalog.close)
            catalog.packs = packs
        try:
            report = Import(catalog, job).run()
        except sqlite3.Error as error:
            raise no_room(error) from error
    if vectors and not job.dry_run and model:
        try:  # the catalog is committed, so the store already answers
            report.vectors = f"{embed_catalog(store, embeddings=model, progress=job.progress):,} products embedded"
        except EmbeddingError as error:
            report.vectors = str(error)
    return report


def embed_catalog(
    store: Location | None = None,
    *,
    embeddings: str | None = None,
    afresh: bool = False,
    progress: Progress = lambda stage, done, total: None,
) -> int:
    """Embed the products that are new or changed, going on from any interruption, and return how many those were."""
    from shelftalk.importers.vectorising import vectorise

    with closing(open_catalog(load_settings(store=store))) as catalog:
        if not (model := _embedding_model(catalog, embeddings)):
            raise SettingsError("Embeddings are set to none. Pass --embeddings local, or unset SHELFTALK_EMBEDDINGS.")
        try:
            return vectorise(catalog, model, progress, afresh=afresh)
        except EmbeddingError as error:
            raise EmbeddingError(
                f"The vectors were not updated: {error}. Search works without them;"
                " `shelftalk embed` goes on from here, and with --afresh starts again."
            ) from error


def _embedding_model(catalog: Catalog, given: str | None) -> str | None:
    from shelftalk.embedding import LOCAL, NONE, checked_choice

    before = catalog.vectors.published()
    choice = checked_choice(load_settings(embeddings=given).embeddings or (before.model if before else LOCAL))
    return None if choice == NONE else choice


def inspect_catalog(store: Location) -> "Overview":
    """What shoppers will be able to ask about."""
    from shelftalk.replies.overview import overview

    with closing(open_catalog(load_settings(store=store))) as catalog, catalog.reading() as shelf:
        return overview(shelf)


def export_catalog(store: Location) -> Iterator[str]:
    """The catalog as lines of JSON, one for each product."""
    with closing(open_catalog(load_settings(store=store))) as catalog, catalog.reading() as shelf:
        for product in shelf.products():
            yield export_line(product, shelf.profile.currency)


def list_orders(store: Location | None = None) -> list[Order]:
    with closing(open_catalog(load_settings(store=store))) as catalog:
        return OrderBook(catalog).all()


def deliver_orders(store: Location | None = None) -> list[str]:
    """Send the webhook each event that it has yet to take, now. It returns why each that failed did."""
    from shelftalk.handoff.desk import open_desk

    settings = load_settings(store=store)
    with closing(open_catalog(settings)) as catalog:
        if not (courier := open_desk(catalog, settings, delivering=False).courier):
            raise SettingsError(f"{catalog.folder / SHOP_FILE} has no webhook_url, so there is nowhere to deliver to.")
        return courier.deliver(even_early=True)


def open_catalog(settings: Settings) -> Catalog:
    """With no store named, the database's, and with no database, the sample."""
    folder = _folder(settings)
    return _opened(folder, *_urls(folder, settings))


def make_if_new(settings: Settings) -> None:
    """A store with no products yet, where there is nothing but the merchant's own settings."""
    with closing(catalog_for(settings)) as catalog:
        others = {own.name for own in catalog.folder.glob("[!.]*")} - {SHOP_FILE, "packs", KEPT_LOCAL}
        if not catalog.stored_format() and (catalog.database_url or not others):
            with catalog.replacing():
                pass  # which makes the tables, unless another server just has


def _opened(folder: Path, database_url: str = "", chroma_url: str = "") -> Catalog:
    return Catalog.open(folder, database_url, chroma_url, rederive)


def catalog_for(settings: Settings) -> Catalog:
    """The same, left as it is: it may be missing, or in an older format."""
    folder = _folder(settings)
    return Catalog(folder, *_urls(folder, settings))


def _folder(settings: Settings) -> Path:
    return settings.store or (_home(settings) / "database" if settings.database_url else _sample_store(settings))


@contextmanager
def temporary_store() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        (Path(folder) / KEPT_LOCAL).touch()
        yield Path(folder)


def _urls(folder: Path, settings: Settings) -> tuple[str, str]:
    if (folder / KEPT_LOCAL).exists():
        return "", ""
    return settings.database_url.get_secret_value(), settings.chroma_url


def _home(settings: Settings) -> Path:
    return settings.home or user_data_path("shelftalk")


def open_searcher(catalog: Catalog, settings: Settings) -> "Searcher":
    from shelftalk.embedding import NONE
    from shelftalk.search.meaning import Meaning
    from shelftalk.search.routes import Searcher

    return Searcher(None if settings.embeddings == NONE else Meaning(catalog.vectors))


def _sample_store(settings: Settings) -> Path:
    """The sample store's folder, imported on first use and again when a release changes its products."""
    folder = _home(settings) / "sample"
    products, policies, stamp = SAMPLE / "products.csv", SAMPLE / "policies.md", folder / "sample.sha256"
    digest = hashlib.sha256(products.read_bytes() + policies.read_bytes()).hexdigest()
    with suppress(OSError, StoreError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / KEPT_LOCAL).touch()
        if stamp.read_text() == digest:
            _opened(folder).close()
            return folder
    import_catalog(products, folder, policies=policies, force=True, vectors=False)  # a first run downloads nothing
    stamp.write_text(digest)
    return folder
