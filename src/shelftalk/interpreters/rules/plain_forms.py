"""Matches a clause against data/plain_forms.toml, which says what the rules are sure of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from shelftalk.interpreters.rules.senses import Cue, Stance
from shelftalk.text.files import bundled, listed

LONGEST = 60  # symbols. Nothing longer is plain, which also bounds the time that matching takes
FOCUS, UNSURE = "@", "unsure"
_THINGS = ("peer", "brand", "kind", "value", "name", "quality", "purpose", "amount", "titled", "listed", "word")
_OTHERS = ("degree", "position", "related", "pause", "question", FOCUS)
_NAME = re.compile(r"[a-z_]+|@")


@dataclass(frozen=True)
class _Form:
    pattern: re.Pattern[str]
    of: tuple[str, ...]
    means: str


def stance_in(symbols: Sequence[str], sort: str) -> Stance | None:
    """The stance on the focus, a thing of this sort; None if the symbols have no plain form."""
    text = _spelled(symbols)
    for form in _forms() if len(symbols) <= LONGEST else ():
        if (not form.of or sort in form.of) and (found := form.pattern.fullmatch(text)):
            if form.means == UNSURE:
                return None
            return Stance(form.means or symbols[found.start("attitude")].partition("_")[0])
    return None


def has_any(symbols: Iterable[str], part: str) -> bool:
    return bool(_part(part).search(_spelled(symbols)))


@cache
def own_symbols() -> dict[str, str]:
    return {word: name for name, words in bundled("plain_forms")["words"].items() for word in listed(words)}


@cache
def _letters() -> dict[str, str]:
    """Each symbol is one character of the private use area, so that a form can be a regular expression."""
    attitudes = (f"{stance}{side}" for stance in Stance for side in ("", "_after", "_either"))
    names = dict.fromkeys((*Cue, *attitudes, *_THINGS, *_OTHERS, *bundled("plain_forms")["words"]))
    return {name: chr(0xE000 + n) for n, name in enumerate(names)}


def _spelled(symbols: Iterable[str]) -> str:
    return "".join(map(_letters().__getitem__, symbols))


def _expanded(form: str) -> str:
    parts = bundled("plain_forms")["parts"]
    named = _NAME.sub(
        lambda name: f"(?:{_expanded(parts[name[0]])})" if name[0] in parts else _letters()[name[0]], form
    )
    return "".join(named.split())


@cache
def _part(name: str) -> re.Pattern[str]:
    return re.compile(_expanded(name))


@cache
def _forms() -> list[_Form]:
    return [
        _Form(
            re.compile(_expanded(form["reads"]).replace("[", "(?P<attitude>").replace("]", ")")),
            tuple(listed(form.get("of", ""))),
            form.get("means", ""),
        )
        for form in bundled("plain_forms")["forms"]
    ]
