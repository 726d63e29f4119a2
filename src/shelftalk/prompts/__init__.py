"""Prompt text, as files, and the means to keep a prompt within its size."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

# No tokenizer serves every provider, so this overestimates: a token for each five letters, each digit and each sign.
_PIECE = re.compile(r"[a-zA-Z][a-z]{0,4}|[^a-zA-Z ]| (?![a-zA-Z])")


@cache
def prompt(name: str) -> str:
    return Path(__file__).with_name(f"{name}.md").read_text(encoding="utf-8").strip()


def _cost(piece: str) -> int:
    return 1 if piece.isascii() else len(piece.encode(errors="replace"))


def tokens_in(text: str) -> int:
    return sum(map(_cost, _PIECE.findall(text)))


def clipped(text: str, tokens: int) -> str:
    """On one line, and cut to about this many tokens."""
    text = " ".join(text.split())
    for piece in _PIECE.finditer(text):
        tokens -= _cost(piece[0])
        if tokens < 0:
            return f"{text[: piece.start()]}..."
    return text


def fitting(lines: Iterable[str], tokens: int) -> list[str]:
    """The first lines that fit."""
    kept = []
    for line in lines:
        tokens -= tokens_in(line) + 1
        if tokens < 0:
            break
        kept.append(line)
    return kept
