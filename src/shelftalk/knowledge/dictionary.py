"""Whether a word is English, and so no typo."""

from functools import cache

from spellchecker import SpellChecker

from shelftalk.knowledge.words import fold


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker(distance=1)


def is_english(word: str) -> bool:
    return fold(word).removesuffix("'s") in _dictionary()
