"""What an import did, for the merchant."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table

from shelftalk.importers.importing import ImportReport
from shelftalk.importers.rows import Skip, Skips
from shelftalk.products import Attribute
from shelftalk.replies.phrases import counted
from shelftalk.terminal.screen import console, text

if TYPE_CHECKING:  # it would load all of search for an import's summary
    from shelftalk.replies.overview import Overview

MOST_LINES = 10
MOST_ATTRIBUTES = 40


def print_import_json(report: ImportReport) -> None:
    print(json.dumps(report.counts))


def print_import(report: ImportReport, store: Path) -> None:
    screen = console()
    counts = f"{counted(report.products, 'product')} ({counted(report.variants, 'variant')})"
    summary = (
        f"Dry run: {store} would have {counts}. Nothing changed." if report.dry_run else f"{store} now has {counts}."
    )
    screen.print(text(summary, "bold green"))
    rows = Table.grid(padding=(0, 2))
    for label, words in _findings(report):
        rows.add_row(text(label, "bold"), text(words))
    screen.print(rows)
    if not report.dry_run:
        screen.print(text(f"\nNext: shelftalk chat --store {shlex.quote(str(store))}"), soft_wrap=True)


def print_sync(report: ImportReport) -> None:
    if report.revised is None:
        news = f"{report.removed:,} removed"
    else:
        news = (
            f"{counted(report.revised, 'variant')} with a new price or stock" if report.revised else "nothing changed"
        )
    console().print(text(f"In step with {report.shop}: {counted(report.products, 'product')}, {news}.", "bold green"))
    print_figures({label: words for label, words in _findings(report) if label == "Vectors"})


def _findings(report: ImportReport) -> list[tuple[str, str]]:
    assumed = " (assumed, since the file names none; --currency changes it)" if report.currency_assumed else ""
    commonest = sorted(report.attributes, key=lambda attribute: -attribute.products)
    more = f", and {len(commonest) - MOST_ATTRIBUTES:,} more" if len(commonest) > MOST_ATTRIBUTES else ""
    shown, held = ", ".join(map(_attribute, commonest[:MOST_ATTRIBUTES])), ", ".join(report.held_back[:MOST_ATTRIBUTES])
    encodings = ", ".join(dict.fromkeys(report.encodings.values()))
    findings = [
        (
            "Shop",
            report.shop and f"{report.shop} (`shelftalk serve` keeps it current, and `shelftalk sync` does so once)",
        ),
        ("Format", ", ".join(dict.fromkeys(report.formats.values()))),
        ("Encoding", "" if report.shop else encodings),
        ("Currency", report.currency + assumed),
        (
            "Check",
            "Every price is a large whole number. If they are cents, pass --price-scale 0.01." * report.may_be_cents,
        ),
        ("Remembered", ", ".join(f"{key} = {value}" for key, value in report.remembered.items())),
        ("Columns", ", ".join(f"{role} = {header}" for role, header in report.columns.items())),
        ("Not used", ", ".join(report.unused[:MOST_ATTRIBUTES])),
        ("Shoppers see", shown and f"{shown}{more} (--hide COLUMN holds one back)"),
        ("Held back", held and f"{held} (--show COLUMN lets shoppers see one)"),
        ("Packs", ", ".join(report.packs)),
        ("Policies", "" if report.passages is None else counted(report.passages, "passage")),
        ("Vectors", report.vectors),
        ("Unchanged", "These files made the catalog that the store has." if report.is_a_repeat else ""),
        ("Merged", f"{counted(report.merged, 'row')} that repeat an earlier one" if report.merged else ""),
        ("Removed", f"{counted(report.removed, 'product')} that the store had" if report.removed else ""),
    ]
    findings += [
        ("Skipped", _skips(reason, skips, report.skipped.counts[reason]))
        for reason, skips in _by_reason(report.skipped).items()
    ]
    findings += [("Check", note) for note in report.notes]
    return [(label, words) for label, words in findings if words]


def _attribute(attribute: Attribute) -> str:
    unit = "inches" if attribute.unit == '"' else attribute.unit
    notes = [unit or attribute.kind.value, *["option"] * attribute.option, *["derived"] * attribute.derived]
    return f"{attribute.name} [{', '.join(notes)}]"


def _by_reason(skipped: Skips) -> dict[str, list[Skip]]:
    groups: dict[str, list[Skip]] = {}
    for skip in skipped:
        groups.setdefault(skip.reason, []).append(skip)
    return groups


def _skips(reason: str, skips: list[Skip], count: int) -> str:
    lines: dict[str, list[str]] = {}
    for skip in skips[:MOST_LINES]:
        lines.setdefault(skip.file, []).extend([str(skip.line)] * bool(skip.line))
    places = "; ".join(f"{file} line {', '.join(numbers)}" if numbers else file for file, numbers in lines.items())
    return f"{counted(count, 'row')} with {reason}: {places}{', …' if len(skips) > MOST_LINES else ''}"


def print_figures(figures: dict[str, str]) -> None:
    rows = Table.grid(padding=(0, 2))
    for label, figure in figures.items():
        if figure:
            rows.add_row(text(label, "bold"), text(figure))
    console().print(rows)


def print_overview(overview: "Overview") -> None:
    screen = console()
    screen.print(text(overview.summary, "bold"))
    table = Table("Attribute", "Products", "Values", "A shopper can say", box=box.SIMPLE_HEAD)
    for topic in overview.attributes[:MOST_ATTRIBUTES]:
        name = topic.label + " (derived)" * topic.derived + " (option)" * topic.option
        table.add_row(*map(text, (name, f"{topic.products:,}", topic.values, topic.example)))
    screen.print(table)
    rest = len(overview.attributes) - MOST_ATTRIBUTES
    more = f"{rest:,} rarer attributes; --json lists them" if rest > 0 else ""
    print_figures(
        {"More": more, "Purposes": ", ".join(overview.purposes), "Policies": ", ".join(overview.policies) or "none"}
    )
