"""Tables of figures: an evaluation's, and a ranking's."""

from collections.abc import Mapping

from rich import box
from rich.table import Table

from shelftalk.state.turn import Standing
from shelftalk.terminal.screen import console, text


def print_scores(title: str, scores: Mapping[str, Mapping[str, float]]) -> None:
    columns = dict.fromkeys(name for row in scores.values() for name in row)
    table = Table("", *columns, title=text(title), title_justify="left", box=box.SIMPLE_HEAD)
    for system, row in scores.items():
        table.add_row(text(system), *(f"{row[name]:.3f}" if name in row else "" for name in columns))
    console().print(table)


def print_standings(standings: list[Standing]) -> None:
    screen = console()
    if not standings:
        screen.print(text("Nothing has been listed."))
    for own in standings:
        tiers = (f"{name} {'unknown' if figure is None else f'{figure:g}'}" for name, figure in own.tiers.items())
        screen.print(text(f"{own.position}. {own.title}", "bold"))
        lines = {
            f"Below {own.position - 1} by": own.behind_because,
            "Tiers": ", ".join(tiers),
            "Routes": ", ".join(f"{name} {score:g}" for name, score in own.routes.items()),
        }
        for label, line in lines.items():
            if line:
                screen.print(text(f"   {label}: {line}"))


def print_shares(title: str, sections: Mapping[str, Mapping[str, tuple[float, int, int, float, float]]]) -> None:
    table = Table("", "Passed", "Count", "95% interval", title=text(title), title_justify="left", box=box.SIMPLE_HEAD)
    for heading, rows in sections.items():
        table.add_row(text(heading, "bold"))
        for name, (rate, passed, count, low, high) in rows.items():
            table.add_row(text(f"  {name}"), f"{rate:.1%}", f"{passed} of {count}", f"{low:.0%} to {high:.0%}")
    console().print(table)
