"""The head of a title: the words that say what the product is, before what it has, fits or comes in."""

import re

_ASIDE = re.compile(
    r"\s(?:with|w/|incl|including|without|for|fits|compatible|equivalent|in)\b(?!-)|,(?!\d)|[(|:;\[]|\s[-–]\s",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)")


def unbracketed(title: str) -> str:
    return _BRACKETS.sub(" ", title)


def head_of(title: str) -> str:
    """ "Stand and hub", of "Stand (2 m) and hub with cable for laptops"."""
    return _ASIDE.split(unbracketed(title), 1)[0]
