"""Checks a store and its configuration, and says how to mend each fault. It migrates and repairs nothing."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from time import time
from typing import Literal, NamedTuple
from uuid import uuid4

from babel.dates import format_timedelta

from shelftalk.catalog_db.catalog import FORMAT_VERSION, Catalog
from shelftalk.catalog_db.session_store import SessionStore
from shelftalk.catalog_db.vector_server import ServerVectors
from shelftalk.catalog_db.vectors import stored_digests
from shelftalk.errors import EmbeddingError, FileError, SettingsError, ShelftalkError, StoreError
from shelftalk.handoff.desk import open_desk
from shelftalk.handoff.webhook import STOPPED, standard_secret
from shelftalk.importers.columns import is_private
from shelftalk.importers.vectorising import digest, product_text
from shelftalk.products import RESERVED
from shelftalk.providers import for_documents, open_models
from shelftalk.settings import Settings, load_settings
from shelftalk.shops.client import shown
from shelftalk.store import Location, catalog_for
from shelftalk.text.words import terms
from shelftalk.threads import Threads

Verdict = Literal["ok", "warning", "fault"]
Result = tuple[Verdict, str]
LEAST_FREE_MB = 100
STALE_AFTER = 4  # missed syncs


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    text: str


def examine(store: Location | None = None) -> Iterator[Finding]:
    """It raises if the settings or the packs cannot be read, since nothing else can be checked without them."""
    settings = load_settings(store=store)
    yield _checked("Models", partial(_models, settings))
    with closing(catalog_for(settings)) as catalog:
        yield _checked("Checkout", partial(_checkout, catalog, settings))
        yield (first := _checked("Catalog", partial(_catalog, catalog)))
        if first.verdict == "ok":
            checks: tuple[tuple[str, Callable[[Catalog], Result]], ...] = (
                ("Shop", partial(_shop, settings)),
                ("Webhook", partial(_webhook, settings)),
                ("Columns", _columns),
                ("Policies", _policies),
                ("Vectors", _vectors),
                ("Threads", _threads),
                ("Disk", _disk),
            )
            for subject, check in checks:
                yield _checked(subject, partial(check, catalog))


def _checked(subject: str, check: Callable[[], Result]) -> Finding:
    try:
        return Finding(subject, *check())
    except ShelftalkError as error:
        return Finding(subject, "fault", str(error))


def _models(settings: Settings) -> Result:
    for name in (None, *settings.allowed_models):
        open_models(name, None, settings)
    return (
        "ok",
        "None; the rules answer." if settings.model == "none" else f"{settings.model} has a key, which was not tried.",
    )


def _checkout(catalog: Catalog, settings: Settings) -> Result:
    shop = open_desk(catalog, settings, delivering=False).filed
    with suppress(StoreError):  # which the check of the catalog names
        if catalog.stored_format() == FORMAT_VERSION and (link := catalog.link()) and link.has_a_checkout:
            return "ok", "It is the shop's own."
    if shop.shopify_url or shop.woocommerce_url or shop.checkout_url or shop.webhook_url:
        return "ok", "Orders are handed over."
    return "warning", "Orders are only recorded. To hand them over, put a checkout_url or a webhook_url in shop.toml."


def _webhook(settings: Settings, catalog: Catalog) -> Result:
    try:
        courier = open_desk(catalog, settings, delivering=False).courier
    except (FileError, SettingsError):
        return "warning", "It cannot be checked until Checkout is mended."
    if not courier:
        return "ok", "None is set."
    secret = settings.webhook_secret.get_secret_value()
    standard = standard_secret(secret)
    advice = "SHELFTALK_WEBHOOK_SECRET as it is." if standard == secret else f"the secret in this form: {standard}"
    if courier.is_stopped:
        return "fault", f"{STOPPED} Give the receiver {advice}"
    return "ok", f"Give the receiver {advice}"


def _catalog(catalog: Catalog) -> Result:
    if not (found := catalog.stored_format()):
        return "fault", f"There is none. Make one with: shelftalk import FILE --store {catalog.folder}"
    if damage := catalog.damage():
        return "fault", damage
    if found < FORMAT_VERSION:
        return "warning", f"It has format {found}. Back it up; the next command that opens it will migrate it."
    with catalog.reading() as shelf:
        return "ok", f"{shelf.profile.products:,} products, in format {found}."


def _shop(settings: Settings, catalog: Catalog) -> Result:
    if not (link := catalog.link()):
        return "ok", "None is connected."
    age_s = time() - link.synced_at
    ago = format_timedelta(-int(age_s) - 1, add_direction=True, locale="en")
    moment = datetime.fromtimestamp(link.synced_at, UTC)
    last = f"{shown(link.url)}. The last sync was {ago}, at {moment:%Y-%m-%d %H:%M} UTC."
    if link.error:
        return "fault", f"{last} A later one failed: {link.error}"
    if age_s > STALE_AFTER * max(settings.sync_minutes, 15) * 60:
        return "warning", f"{last} Run `shelftalk serve`, or `shelftalk sync` on a schedule."
    return "ok", last


def _columns(catalog: Catalog) -> Result:
    """An earlier release held fewer of them back."""
    allowed = set(map(terms, catalog.remembered().get("mapping", {}).get("show", ())))
    with catalog.reading() as shelf:
        names = [
            own for own in shelf.profile.facets if own not in RESERVED and is_private(own) and terms(own) not in allowed
        ]
    if names:
        return "warning", f"Shoppers can see {', '.join(names[:10])}. Import again to hold back what looks private."
    return "ok", "None that shoppers see looks private."


def _policies(catalog: Catalog) -> Result:
    with catalog.reading() as shelf:
        count = len(shelf.passages())
    return ("ok", f"{count} passages.") if count else ("warning", "There are none. Import again with --policies FILE.")


def _vectors(catalog: Catalog) -> Result:
    mend = f"Run: shelftalk embed --store {catalog.folder}"
    try:
        known = stored_digests(catalog.vectors)
    except EmbeddingError as error:
        return "fault", f"Search goes by words alone, because {error}. {mend}"
    if isinstance(catalog.vectors, ServerVectors) and catalog.vectors.is_down:
        return "fault", f"Search goes by words alone, because {catalog.vectors.fault}. Check SHELFTALK_CHROMA_URL."
    if known is None:
        return "warning", f"There are none, so search goes by words alone. {mend}"
    with catalog.reading() as shelf:
        stale = sum(known.get(product.id) != digest(product_text(product)) for product in shelf.products())
    if stale:
        return "warning", f"{stale:,} products are new or changed. {mend}"
    if (manifest := catalog.vectors.published()) and manifest.model != for_documents(manifest.model):
        return "ok", f"Up to date, but made for similarity. They can be made again for retrieval. {mend} --afresh"
    return "ok", "Up to date."


def _threads(catalog: Catalog) -> Result:
    with closing(Threads(catalog.folder, catalog.database_url)) as threads:
        with closing(SessionStore(catalog.folder, catalog.database_url)) as sessions:
            sessions.check()
        threads.try_saving("doctor " + uuid4().hex)
    return "ok", "They can be read and saved."


def _disk(catalog: Catalog) -> Result:
    if not catalog.folder.is_dir():
        return "ok", "The store has no folder here."
    own = () if catalog.database_url else (catalog.folder, *catalog.folder.glob("*.db*"))
    if frozen := [str(path) for path in own if not _is_writable(path)]:
        return "fault", f"These are read-only: {', '.join(frozen)}. Make them writable."
    free = shutil.disk_usage(catalog.folder).free // 2**20
    return ("ok", f"{free:,} MB free.") if free >= LEAST_FREE_MB else ("warning", f"Only {free} MB is free. Make room.")


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids) or not path.exists()
