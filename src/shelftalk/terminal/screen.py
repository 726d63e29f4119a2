"""A console on which a merchant's or a shopper's text is only ever text."""

import re

from rich.console import Console
from rich.text import Text

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def harmless(words: str) -> str:
    """Without the control characters that would move the cursor or recolour the terminal."""
    return _CONTROLS.sub(" ", words)


def text(words: str, style: str = "") -> Text:
    return Text(harmless(words), style)
