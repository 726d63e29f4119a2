"""The data files that ship in the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent / "data"


@cache
def bundled(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def listed(entries: str | list[str]) -> tuple[str, ...]:
    """A list of phrases, which a data file may write as one text with commas or line breaks between them."""
    parts = entries.replace("\n", ",").split(",") if isinstance(entries, str) else entries
    return tuple(part.strip() for part in parts if part.strip())


@cache
def word_list(name: str) -> tuple[str, ...]:
    """By its file and its keys: "english.numbers.markers"."""
    file, *keys = name.split(".")
    entries: Any = bundled(file)
    for key in keys:
        entries = entries[key]
    return tuple(entries) if isinstance(entries, dict) else listed(entries)
