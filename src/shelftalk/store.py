"""A store is one folder. This fills it, prints it back, and makes the sample one."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from os import PathLike
from pathlib import Path
from typing import Literal

from babel.numbers import is_currency
from platformdirs import user_data_path

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.errors import SettingsError, StoreError
from shelftalk.importers.exported import export_line
from shelftalk.importers.formats import read_files
from shelftalk.importers.loading import ImportReport, load
from shelftalk.importers.policies import read_policies
from shelftalk.importers.source import Options
from shelftalk.knowledge.files import DATA
from shelftalk.settings import Settings

Location = str | PathLike[str]
SAMPLE = DATA / "sample"


def import_catalog(
    files: Location | Sequence[Location],
    store: Location,
    *,
    policies: Location | None = None,
    currency: str | None = None,
    columns: Mapping[str, str] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    keep_free: bool = False,
) -> ImportReport:
    """Make the files the store's catalog. On any failure, the store stays as it was."""
    if currency and not is_currency(currency.upper()):
        raise SettingsError(f"{currency!r} is not a currency. Give an ISO 4217 code, such as USD or EUR.")
    mark = decimal and {"point": ".", "comma": ","}[decimal]
    options = Options(currency and currency.upper(), dict(columns or {}), mark, keep_free)
    batch = read_files([Path(file) for file in ([files] if isinstance(files, str | PathLike) else files)], options)
    passages = read_policies(Path(policies)) if policies else None
    with closing(Catalog(Path(store))) as catalog:
        return load(catalog, batch, passages)


def export_catalog(store: Location) -> Iterator[str]:
    """The catalog as lines of JSON, one for each product."""
    with closing(Catalog.open(Path(store))) as catalog, catalog.reading() as shelf:
        for product in shelf.products():
            yield export_line(product, shelf.profile.currency)


def open_catalog(settings: Settings) -> Catalog:
    return Catalog.open(settings.store or _sample_store(settings))


def _sample_store(settings: Settings) -> Path:
    """The sample store's folder, imported on first use and again when a release changes its products."""
    folder = (settings.home or user_data_path("shelftalk")) / "sample"
    products, policies, stamp = SAMPLE / "products.csv", SAMPLE / "policies.md", folder / "sample.sha256"
    digest = hashlib.sha256(products.read_bytes() + policies.read_bytes()).hexdigest()
    with suppress(OSError, StoreError):
        if stamp.read_text() == digest:
            Catalog.open(folder).close()
            return folder
    import_catalog(products, folder, policies=policies)
    stamp.write_text(digest)
    return folder
