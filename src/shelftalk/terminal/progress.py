"""An import's progress bar and its one question. Both need a person at a terminal."""

import sys
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.prompt import Confirm

from shelftalk.importers.sources import EMBEDDING
from shelftalk.terminal.screen import text

SLOW_FROM = 2000  # products
_EMBEDDING_NOTICE = (
    "Embedding {:,} products. The store already answers, so you can stop this, and go on later with `shelftalk embed`."
)


class ImportProgress:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.completed:,.0f}"))
        self._bar = Progress(
            *columns, TimeElapsedColumn(), console=self._console, transient=True, disable=not sys.stderr.isatty()
        )
        self._task = self._bar.add_task("Reading", total=None)
        self._stage = ""

    def update(self, stage: str, done: int, total: int | None) -> None:
        if stage == EMBEDDING and stage != self._stage and (total or 0) - done > SLOW_FROM:
            self._console.print(text(_EMBEDDING_NOTICE.format((total or 0) - done)))
        self._stage = stage
        self._bar.update(self._task, description=text(stage).plain, completed=done, total=total)

    def confirm_removal(self, removed: int, had: int) -> bool:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            return False
        self._bar.stop()
        agreed = Confirm.ask(
            f"This removes {removed:,} of the store's {had:,} products. Go on?", console=self._console, default=False
        )
        self._bar.start()
        return agreed

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
