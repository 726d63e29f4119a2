"""The commands for a live shop."""

from pathlib import Path
from typing import Annotated

import typer

from shelftalk.cli.options import AnyStore, AsJson, Currency, Embeddings, Force, Hide, NoVectors, Policies, Show, Store


def connect(
    url: Annotated[str, typer.Argument(metavar="URL", help="A Shopify or WooCommerce shop, or a product feed.")],
    store: Store,
    policies: Policies = None,
    currency: Currency = None,
    hide: Hide = None,
    show: Show = None,
    mapping: Annotated[Path | None, typer.Option(metavar="FILE", help="For a feed's columns, as TOML.")] = None,
    keep_free: Annotated[bool, typer.Option("--keep-free", help="Keep products priced at zero.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    force: Force = False,
    embeddings: Embeddings = None,
    no_vectors: NoVectors = False,
    as_json: AsJson = False,
) -> None:
    """Make a live shop the store's catalog, and remember it."""
    from shelftalk.connecting import connect_shop
    from shelftalk.terminal.progress import ImportProgress
    from shelftalk.terminal.reports import print_import, print_import_json

    with ImportProgress() as progress:
        report = connect_shop(
            url,
            store,
            policies=policies,
            mapping=mapping,
            currency=currency,
            hide=hide or (),
            show=show or (),
            keep_free=keep_free,
            dry_run=dry_run,
            vectors=not no_vectors,
            embeddings=embeddings,
            force=force or progress.confirm_removal,
            progress=progress.update,
        )
    if as_json:
        print_import_json(report)
    else:
        print_import(report, store)


def sync(store: AnyStore = None, force: Force = False, as_json: AsJson = False) -> None:
    """Bring a connected store up to date."""
    from shelftalk.connecting import sync_catalog
    from shelftalk.terminal.progress import ImportProgress
    from shelftalk.terminal.reports import print_import_json, print_sync

    with ImportProgress() as progress:
        report = sync_catalog(store, force=force or progress.confirm_removal, progress=progress.update)
    (print_import_json if as_json else print_sync)(report)
