"""Whether a sentence mentions a thing only to say that it is absent. When in doubt, it does not."""

import re
from enum import Enum, auto
from functools import cache

from shelftalk.text.files import word_list
from shelftalk.text.words import WORD, Terms, fold, is_function_word, term, terms

LONGEST_ITEM = 3  # words
_TOKEN = re.compile(rf"{WORD}|[,;:()!?&/]|\.(?!\d)|\s-\s")
_CHOICES = ("or", "nor")
_JOINTS = (",", "and", "&", "/", *_CHOICES)


class Stance(Enum):
    PRESENT = auto()
    ABSENT = auto()
    NEITHER = auto()  # "faux leather", "no added sugar"


def tokens_of(text: str) -> Terms:
    """Terms, and the punctuation that parts them."""
    return tuple(term(own) if own[0].isalnum() else own.strip() for own in _TOKEN.findall(fold(text)))


@cache
def phrases(name: str) -> frozenset[Terms]:
    return frozenset(map(terms, word_list(f"listings.denials.{name}")))


def has_any(tokens: Terms, name: str) -> bool:
    return any(tokens[at : at + len(own)] == own for own in phrases(name) for at in range(len(tokens)))


def stance_on(tokens: Terms, start: int, end: int) -> Stance:
    """Of the thing named by `tokens[start:end]`."""
    if tokens[start - 1 : start] in phrases("imitations") and tokens[end : end + 1] != ("free",):
        return Stance.NEITHER
    stop = end
    while tokens[stop : stop + 1] in phrases("forms"):
        stop += 1
    first = start - (tokens[start - 1 : start] in phrases("qualifiers"))
    opening = _before_free(tokens, first, stop)
    opening = _after_an_opener(tokens, first, stop) if opening is None else opening
    if opening is None or has_any(tokens[:opening], "doubts") or has_any(tokens, "alternatives"):
        return Stance.PRESENT
    return Stance.ABSENT if (first, stop) == (start, end) else Stance.NEITHER


def _before_free(tokens: Terms, start: int, end: int) -> int | None:
    """Where "nut-free" starts, or "paraben, gluten and cruelty free" if that is a clause of its own."""
    if tokens[end : end + 1] == ("free",):
        return None if tokens[end + 1 : end + 2] in phrases("not_after_free") else start
    if "free" not in tokens[end:] or tokens[end] not in _JOINTS:
        return None
    free = tokens.index("free", end)
    opening = max((at + 1 for at in range(start) if not _is_listed(tokens[at])), default=0)
    is_whole = not opening or tokens[opening - 1 : opening] in phrases("idle") or tokens[opening - 1] in ".;-("
    items = _items(tokens[opening:free])
    ends = not tokens[free + 1 : free + 2] or not tokens[free + 1].isalnum()
    is_joined = any(own in ("and", "&") for own in tokens[end:free])
    is_alone = start == opening or tokens[start - 1] in _JOINTS
    return opening if is_whole and ends and is_joined and is_alone and _are_plain(items) else None


def _after_an_opener(tokens: Terms, start: int, end: int) -> int | None:
    """Where "without" stands, in "without parabens, sulfates or dyes"."""
    after = tokens[end : end + 1]
    for at in range(start, 0, -1):
        openers = (own for name in ("openers", "short_openers") for own in phrases(name))
        if not (opener := max((own for own in openers if tokens[:at][-len(own) :] == own), key=len, default=())):
            continue
        before = tuple(own for own in tokens[at + (tokens[at] == ":") : start] if (own,) not in phrases("idle"))
        if not before:
            is_done = (
                not after or not after[0].isalnum() or is_function_word(after[0]) or after[0] in ("added", "containing")
            )
            return at - len(opener) if is_done or opener == ("non",) else None
        stop = next((n for n in range(end, len(tokens)) if not _is_listed(tokens[n])), len(tokens))
        whole = (*before, *tokens[start:stop])
        is_closed = any(own in _CHOICES for own in whole) or (
            opener in phrases("openers") and ("free" in opener or "and" in whole or "&" in whole)
        )
        is_alone = before[-1] in _JOINTS and (end == stop or tokens[end] in _JOINTS)
        runs_on = stop < len(tokens) and tokens[stop].isalnum() and not any(own in _CHOICES for own in whole)
        return at - len(opener) if is_closed and is_alone and not runs_on and _are_plain(_items(whole)) else None
    return None


def _is_listed(token: str) -> bool:
    return token in _JOINTS or (token.isalnum() and not is_function_word(token) and (token,) not in phrases("idle"))


def _items(tokens: Terms) -> list[list[str]]:
    items: list[list[str]] = [[]]
    for token in tokens:
        if token in _JOINTS:
            items.append([])
        else:
            items[-1].append(token)
    return items


def _are_plain(items: list[list[str]]) -> bool:
    words = [word for item in items for word in item]
    is_short = all(len(item) <= LONGEST_ITEM for item in items)
    return is_short and all(map(_is_listed, words)) and not has_any(tuple(words), "additions")
