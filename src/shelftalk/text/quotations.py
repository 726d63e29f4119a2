"""Whether some words are in a text, in any script, whatever their case, accents and punctuation."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable

from shelftalk.text.words import fold

LONGEST_SETTING, WORDS_BEFORE = 120, 4
_GAP = re.compile(r"\.\.\.|…")


def _letters(text: str) -> str:
    """A point or a comma between digits counts, so that 1.5 is not found in 15."""
    folded = re.sub(r"(?<=\d)[.,](?=\d)", "x", fold(text))
    return "".join(sign for sign in folded if unicodedata.category(sign)[0] in "LNM")


def is_quoted(quote: str, text: str) -> bool:
    """The parts of a quote with gaps must come in their order."""
    parts, whole, at = [part for part in map(_letters, _GAP.split(quote)) if part], _letters(text), 0
    for part in parts:
        if (at := whole.find(part, at)) < 0:
            return False
        at += len(part)
    return bool(parts)


def names(text: str, name: str) -> bool:
    """A short name must be a whole word, and a longer one may have an ending. Other scripts may touch it."""
    word = re.escape(fold(name).strip())
    ending = "s?(?![a-z0-9])" if len(name) < 6 and name.isascii() else ""
    return bool(word and re.search(f"(?<![a-z0-9]){word}{ending}", fold(text)))


def as_written(quote: str, passages: Iterable[str]) -> str:
    """The whole sentences that a quote is from, so that no "not" can be cut off it. Of a long one, a part."""
    passage = next((own for own in passages if is_quoted(quote, own)), quote)
    sentences = sentences_of(passage)
    last = next(n for n in range(len(sentences)) if is_quoted(quote, " ".join(sentences[: n + 1])))
    first = next(n for n in range(last, -1, -1) if is_quoted(quote, " ".join(sentences[n : last + 1])))
    whole = " ".join(" ".join(sentences[first : last + 1]).split())
    if len(whole) <= len(quote) + LONGEST_SETTING:
        return whole
    words = whole.split()
    end = bisect_left(range(len(words)), True, key=lambda n: is_quoted(quote, " ".join(words[: n + 1])))
    start = bisect_left(range(end + 1), True, key=lambda n: not is_quoted(quote, " ".join(words[n : end + 1]))) - 1
    start = max(0, start - WORDS_BEFORE)
    return f"{'…' if start else ''}{' '.join(words[start : end + 1])}{'…' if end + 1 < len(words) else ''}"


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n| \| ", text)
