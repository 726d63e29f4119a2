"""The conversation in a terminal."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from shelftalk.app import Assistant
from shelftalk.errors import RequestError
from shelftalk.money import show_money
from shelftalk.replies.comparisons import MISSING, WINS
from shelftalk.replies.phrases import sentence, shortened
from shelftalk.replies.results import price_tag, product_name
from shelftalk.state.turn import Card, Comparison, Intent, Preference, Turn
from shelftalk.terminal.screen import console, text
from shelftalk.terminal.tables import print_standings

PROMPT = "you › "
LEAVING = ("quit", "exit", "/quit", "/exit")
EXPLAIN = "/explain"
WIDEST = 110


def talk(assistant: Assistant, thread_id: str | None, store: Path | None) -> None:
    screen, thread = console(), thread_id or token_hex(4)
    screen.width = min(screen.width, WIDEST)
    in_force = assistant.preferences(thread)
    if assistant.is_sample:
        screen.print(text("This is the sample store: its products, brands and policies are invented.", "yellow"))
    screen.print(text("Welcome back. What next?" if in_force else assistant.welcome()))
    _show_preferences(screen, in_force)
    screen.print(text("Type quit, or press Ctrl-D, to leave.\n", "dim"))
    for message in _messages(screen):
        if message.strip().lower() in LEAVING:
            break
        try:
            if message.strip().lower() == EXPLAIN:
                print_standings(assistant.explain(thread))
            elif message.strip():
                show(screen, assistant.send(message, thread))
        except RequestError as error:
            screen.print(text(str(error), "red"))
    where = f" --store {shlex.quote(str(store))}" if store else ""
    screen.print(text(f"To go on later: shelftalk chat{where} --thread {shlex.quote(thread)}", "dim"), soft_wrap=True)


def _messages(screen: Console) -> Iterator[str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        for raw in sys.stdin.buffer:
            line = raw.decode(errors="replace").strip()
            screen.print(text(PROMPT + line, "bold"))
            yield line
        return
    from prompt_toolkit import PromptSession  # only a person needs line editing

    session: PromptSession[str] = PromptSession([("bold", PROMPT)])
    while True:
        try:
            yield session.prompt()
        except (EOFError, KeyboardInterrupt):
            return


def show(screen: Console, turn: Turn) -> None:
    cards = (turn.products or turn.nearest) if Intent.SEARCH in turn.intents else []
    if turn.comparison and not cards:
        _show_comparison(screen, turn, turn.comparison)
    else:  # a link must not be broken across lines
        screen.print(text(f"\n{turn.lead if cards else turn.reply}\n"), soft_wrap="://" in turn.reply)
    for position, card in enumerate(cards, 1):
        screen.print(_card(position, card))
    if cards and turn.closing:
        screen.print(text(f"\n{turn.closing}\n"))
    _show_preferences(screen, turn.preferences)
    others = [said for said in turn.suggestions if not turn.question or said not in turn.question.options]
    if others:
        screen.print(text(f"You can also say: {' · '.join(others)}", "dim"))
    screen.line()


def _show_comparison(screen: Console, turn: Turn, comparison: Comparison) -> None:
    table = Table("", box=box.SIMPLE_HEAD)
    for card in turn.products:
        table.add_column(text(shortened(product_name(card), 60)))
    for row in comparison.rows:
        cells = (
            text(f"{value or MISSING}{WINS * (n in row.best)}", "green" * (n in row.best))
            for n, value in enumerate(row.values)
        )
        table.add_row(text(sentence(row.label), "bold"), *cells)
    named = turn.reply.partition("\n\n|")[0]  # all that comes before the reply's own table
    screen.print(text(f"\n{named}"), table, text(f"{turn.closing}\n"))


def _card(position: int, card: Card) -> Table:
    price = text(price_tag(card), "bold green")
    if card.list_price:
        price = Text("\n").join((price, text(show_money(card.list_price, card.currency), "dim strike")))
    facts = [*(f"{name}: {value}" for name, value in card.options.items()), *card.highlights]
    lines = [text(product_name(card), "bold"), text(" · ".join(facts), "dim")]
    lines.append(text(f"✓ {' · '.join(card.reasons)}" if card.reasons else "", "green"))
    lines += [text(f"✗ {miss}", "red") for miss in card.unmet]
    grid = Table.grid(padding=(0, 1), expand=True)
    grid.add_column(width=3, justify="right")
    grid.add_column(ratio=1)
    grid.add_column(justify="right", no_wrap=True, min_width=10)
    grid.add_row(text(f"{position}.", "cyan"), Group(*filter(None, lines)), price)
    return grid


def _show_preferences(screen: Console, preferences: list[Preference]) -> None:
    if preferences:
        said = (preference.text + ("" if preference.hard else " (wish)") for preference in preferences)
        screen.print(text(f"Your preferences: {' · '.join(said)}", "cyan"))
