"""What an import did, for the merchant."""

import json
import shlex
from pathlib import Path

from rich.table import Table

from shelftalk.importers.loading import ImportReport
from shelftalk.importers.source import Skip
from shelftalk.products import Attribute
from shelftalk.replies.phrases import counted
from shelftalk.terminal.screen import console, text

MOST_LINES = 10
MOST_ATTRIBUTES = 40


def print_import_json(report: ImportReport) -> None:
    counts = {"products": report.products, "variants": report.variants, "skipped": len(report.skipped)}
    reasons = {reason: len(skips) for reason, skips in _by_reason(report.skipped).items()}
    print(json.dumps(counts | {"merged": report.merged, "currency": report.currency, "skipped_by_reason": reasons}))


def print_import(report: ImportReport, store: Path) -> None:
    screen = console()
    summary = f"Imported {counted(report.products, 'product')} ({counted(report.variants, 'variant')}) into {store}."
    screen.print(text(summary, "bold green"))
    rows = Table.grid(padding=(0, 2))
    for label, words in _findings(report):
        rows.add_row(text(label, "bold"), text(words))
    screen.print(rows)
    screen.print(text(f"\nNext: shelftalk chat --store {shlex.quote(str(store))}"), soft_wrap=True)


def _findings(report: ImportReport) -> list[tuple[str, str]]:
    assumed = " (assumed, since the file names none; --currency changes it)" if report.currency_assumed else ""
    commonest = sorted(report.attributes, key=lambda attribute: -attribute.products)
    more = f", and {len(commonest) - MOST_ATTRIBUTES:,} more" if len(commonest) > MOST_ATTRIBUTES else ""
    findings = [
        ("Currency", report.currency + assumed),
        ("Columns", ", ".join(f"{role} = {header}" for role, header in report.columns.items())),
        ("Attributes", ", ".join(map(_attribute, commonest[:MOST_ATTRIBUTES])) + more),
        ("Packs", ", ".join(report.packs)),
        ("Policies", "" if report.passages is None else counted(report.passages, "passage")),
        ("Merged", f"{counted(report.merged, 'row')} identical to an earlier one" if report.merged else ""),
    ]
    findings += [("Skipped", _skips(reason, skips)) for reason, skips in _by_reason(report.skipped).items()]
    return [(label, words) for label, words in findings if words]


def _attribute(attribute: Attribute) -> str:
    unit = "inches" if attribute.unit == '"' else attribute.unit
    notes = [unit or attribute.kind.value, *["option"] * attribute.option, *["derived"] * attribute.derived]
    return f"{attribute.name} [{', '.join(notes)}]"


def _by_reason(skipped: list[Skip]) -> dict[str, list[Skip]]:
    groups: dict[str, list[Skip]] = {}
    for skip in skipped:
        groups.setdefault(skip.reason, []).append(skip)
    return groups


def _skips(reason: str, skips: list[Skip]) -> str:
    lines: dict[str, list[str]] = {}
    for skip in skips[:MOST_LINES]:
        lines.setdefault(skip.file, []).extend([str(skip.line)] * bool(skip.line))
    places = "; ".join(f"{file} line {', '.join(numbers)}" if numbers else file for file, numbers in lines.items())
    return f"{counted(len(skips), 'row')} with {reason}: {places}{', …' if len(skips) > MOST_LINES else ''}"


def print_figures(figures: dict[str, str]) -> None:
    rows = Table.grid(padding=(0, 2))
    for label, figure in figures.items():
        rows.add_row(text(label, "bold"), text(figure))
    console().print(rows)
