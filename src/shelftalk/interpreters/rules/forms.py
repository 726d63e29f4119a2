"""The forms in data/goods.toml, and the lists of things in them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from shelftalk.catalog_db.profile import Profile
from shelftalk.text.files import bundled, word_list
from shelftalk.text.words import terms

_JOINT = r"(?:\s*,\s*(?:and |or )?|\s+(?:and|or|nor|&)\s+|/)"
_MONEY = (
    r"[$€£₹]?\s?(?P<amount>\d{1,3}(?:,\d{3})+|\d{1,9}(?:\.\d\d)?)(?: ?(?:dollars|bucks|euros|pounds|riyals|usd|sar))?"
)


@cache
def _slots() -> dict[str, str]:
    word = rf"(?!(?:{'|'.join(word_list('english.function_words'))})\b|i'|actually\b|btw\b|now\b)[^\W\d_][\w'-]*"
    thing = rf"{word}(?: {word}){{0,2}}"
    return {
        "{things}": rf"(?P<things>{thing}(?:{_JOINT}{thing}){{0,12}})",
        "{money}": _MONEY,
        "{limit}": bundled("goods")["sets"]["limit"],
    }


@lru_cache(maxsize=128)
def _compiled(name: str, known: str) -> list[re.Pattern[str]]:
    section, key = name.split(".")
    forms = bundled("goods")[section][key]
    slots = _slots() | {"{known}": rf"(?P<things>(?:{known})(?:-?{_JOINT}(?:{known})){{0,12}})"}
    filled = (
        re.sub("|".join(map(re.escape, slots)), lambda slot: slots[slot[0]], form)
        for form in ([forms] if isinstance(forms, str) else forms)
    )
    return [
        re.compile(rf"(?<!\w)(?:{form})(?!\w)" if isinstance(forms, list) else form, re.IGNORECASE) for form in filled
    ]


def matches(name: str, text: str, known: str = "(?!)") -> Iterator[re.Match[str]]:
    """By its section and key. `known` is the pattern for what the packs know."""
    return (found for form in _compiled(name, known) for found in form.finditer(text))


def match(name: str, text: str, known: str = "(?!)") -> re.Match[str] | None:
    return next(matches(name, text, known), None)


def things_in(found: re.Match[str]) -> list[str]:
    return [thing.strip(" -") for thing in re.split(_JOINT, found["things"].lower()) if thing.strip(" -")]


def substances_in(text: str, profile: Profile, *, or_materials: bool = False) -> str:
    """A pattern for those of its words that name one. For most messages it is empty, and nothing more is done."""
    known, words = profile.substances, list(re.finditer(r"[^\W\d_]+", text))
    runs = (text[words[n].start() : last.end()] for n in range(len(words)) for last in words[n : n + 3])
    names = {run.lower() for run in runs if known.knows_text(run) or (or_materials and known.is_a_material(terms(run)))}
    return "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
