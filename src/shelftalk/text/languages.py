"""The sentences that code says, and the few words that it reads, in each language of data/languages."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from shelftalk.text.files import DATA, bundled, listed

ENGLISH_TAG = "en"


@dataclass(frozen=True)
class Language:
    tag: str  # of its file

    @property
    def is_english(self) -> bool:
        return self.tag == ENGLISH_TAG

    def has(self, key: str) -> bool:
        section, name = key.split(".")
        return name in self._file.get(section, {})

    def say(self, key: str, /, **values: object) -> str:
        """The sentence at "section.name". The values are only ever put in, and never read as a template."""
        quantity = values.get("quantity")
        if isinstance(quantity, int) and quantity > 1 and self.has(f"{key}_several"):
            key = f"{key}_several"
        section, name = key.split(".")
        return str(self._file[section][name]).format(**values)

    def joined(self, items: Iterable[str], word: str = "and") -> str:
        *rest, last = list(dict.fromkeys(items)) or [""]
        return f"{', '.join(rest)} {self.say(f'words.{word}')} {last}" if rest else last

    def phrases(self, name: str) -> tuple[str, ...]:
        return listed(self._file["reading"].get(name, ""))

    @property
    def capitalises_nouns(self) -> bool:
        return bool(self._file.get("capitalises_nouns"))

    @property
    def _file(self) -> dict[str, Any]:
        return bundled(f"languages/{self.tag}")


ENGLISH = Language(ENGLISH_TAG)


@cache
def languages() -> dict[str, Language]:
    return {path.stem: Language(path.stem) for path in sorted((DATA / "languages").glob("*.toml"))}


def language_of(tag: str) -> Language:
    """English, for one that has no file."""
    return languages().get(tag.partition("-")[0].lower(), ENGLISH)
