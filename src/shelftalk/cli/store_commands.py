"""The commands that fill a store, look into it and check it."""

import gc
import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shelftalk.cli.options import AnyStore, AsJson, Currency, Embeddings, Force, Hide, NoVectors, Policies, Show, Store
from shelftalk.errors import SettingsError, ShelftalkError
from shelftalk.launch import IMPORT_THRESHOLDS


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False, help="The catalog files.")],
    store: Store,
    policies: Policies = None,
    currency: Currency = None,
    columns: Annotated[list[str] | None, typer.Option("--map", metavar="ROLE=COLUMN", help="Name a column.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The prices' decimal mark.")] = None,
    price_scale: Annotated[str | None, typer.Option(metavar="N", help="Multiply prices: 0.01 for cents.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The file's, such as cp1250.")] = None,
    hide: Hide = None,
    show: Show = None,
    mapping: Annotated[Path | None, typer.Option(metavar="FILE", help="The options above, as TOML.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Drop the mapping that the store remembers.")] = False,
    merge: Annotated[bool, typer.Option("--merge", help="Update only the products in the files.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    force: Force = False,
    keep_free: Annotated[bool, typer.Option("--keep-free", help="Keep products priced at zero.")] = False,
    keep_unpriced: Annotated[bool, typer.Option("--keep-unpriced", help="List those with no price too.")] = False,
    compatibility: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV of what fits what.")] = None,
    embeddings: Embeddings = None,
    no_vectors: NoVectors = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as one JSON object.")] = False,
) -> None:
    """Make the files the store's catalog."""
    from shelftalk.store import import_catalog
    from shelftalk.terminal.progress import ImportProgress
    from shelftalk.terminal.reports import print_import, print_import_json

    gc.set_threshold(*IMPORT_THRESHOLDS)
    with ImportProgress() as progress:
        report = import_catalog(
            files,
            store,
            policies=policies,
            mapping=mapping,
            currency=currency,
            columns=dict(map(_pair, columns or [])),
            decimal=decimal.value if decimal else None,
            price_scale=price_scale,
            encoding=encoding,
            hide=hide or (),
            show=show or (),
            keep_free=keep_free,
            keep_unpriced=keep_unpriced,
            compatibility=compatibility,
            vectors=not no_vectors,
            embeddings=embeddings,
            forget=forget,
            merge=merge,
            dry_run=dry_run,
            force=force or progress.confirm_removal,
            progress=progress.update,
        )
    if as_json:
        print_import_json(report)
    else:
        print_import(report, store)


def _pair(text: str) -> tuple[str, str]:
    role, sign, column = text.partition("=")
    if not sign:
        raise SettingsError(f"--map {text}: write it as ROLE=COLUMN, such as --map price=Kosten.")
    return role.strip().lower(), column.strip()


def embed(
    store: AnyStore = None,
    embeddings: Embeddings = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Keep none of the old vectors.")] = False,
) -> None:
    """Embed the products that are new or changed, so that search goes by meaning too."""
    from shelftalk.store import embed_catalog
    from shelftalk.terminal.progress import ImportProgress

    with ImportProgress() as progress:
        count = embed_catalog(store, embeddings=embeddings, afresh=afresh, progress=progress.update)
    print(f"{count:,} products embedded. The vectors are up to date.")


def export(store: Store) -> None:
    """Print the catalog as JSON Lines, which `import` reads back."""
    from shelftalk.store import export_catalog

    for line in export_catalog(store):
        sys.stdout.buffer.write(f"{line}\n".encode())


def inspect(store: Store, as_json: AsJson = False) -> None:
    """Show what shoppers will be able to ask about."""
    from shelftalk.store import inspect_catalog
    from shelftalk.terminal.reports import print_overview

    overview = inspect_catalog(store)
    if as_json:
        print(overview.model_dump_json())
    else:
        print_overview(overview)


def orders(
    store: AnyStore = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, one order a line.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, one row for each line of an order.")] = False,
    deliver: Annotated[bool, typer.Option("--deliver", help="First send what the webhook has yet to take.")] = False,
    cancel: Annotated[str | None, typer.Option(metavar="NUMBER", help="Cancel this order.")] = None,
    paid: Annotated[str | None, typer.Option(metavar="NUMBER", help="Mark this order as paid.")] = None,
) -> None:
    """List or export the orders, or cancel one."""
    from shelftalk.store import deliver_orders, list_orders
    from shelftalk.terminal.orders import print_csv, print_json_lines, print_orders

    if as_json and as_csv:
        raise SettingsError("Pass --json or --csv, not both.")
    errors = deliver_orders(store) if deliver else []
    if cancel is None and paid is None:
        shown = list_orders(store)
    else:
        from shelftalk.merchant.api import Merchant

        with Merchant(store) as merchant:
            changes = ((merchant.mark_paid, paid), (merchant.cancel, cancel))
            shown = [change(number) for change, number in changes if number is not None]
    (print_json_lines if as_json else print_csv if as_csv else print_orders)(shown)
    if errors:
        raise ShelftalkError(f"The webhook did not take {len(errors)} of its events ({errors[0]}). Check webhook_url.")


def insights(
    store: AnyStore = None,
    since: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The first day, in UTC.")] = None,
    until: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The last day.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what shoppers asked for, got and did not get."""
    from shelftalk.merchant.api import Merchant
    from shelftalk.terminal.insights import print_insights

    with Merchant(store) as merchant:
        found = merchant.insights(since.date() if since else None, until.date() if until else None)
    if as_json:
        sys.stdout.buffer.write(f"{found.model_dump_json()}\n".encode())
    else:
        print_insights(found)


def doctor(store: AnyStore = None) -> None:
    """Check a store and the settings, and say how to mend what is wrong."""
    from shelftalk.doctor import examine

    faults = []
    for subject, verdict, text in examine(store):
        print(f"{verdict:8} {subject}: {text}")
        faults += [subject] * (verdict == "fault")
    if faults:
        raise ShelftalkError(f"Mend what is marked as a fault: {', '.join(faults)}.")
