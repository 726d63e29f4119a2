"""A policy file, as passages: one for each Markdown heading, or without headings, for each paragraph."""

import re
from pathlib import Path

from shelftalk.errors import FileError
from shelftalk.importers.opening import read_text
from shelftalk.products import Passage

_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)$", re.MULTILINE)


def read_policies(path: Path) -> list[Passage]:
    opening, *sections = _HEADING.split("\n".join(read_text(path).splitlines()))
    titled = [("Store policy", paragraph) for paragraph in re.split(r"\n\s*\n", opening)]
    titled += zip(sections[::2], sections[1::2], strict=True)
    passages = [Passage(title.strip(" #"), text.strip()) for title, text in titled if text.strip()]
    if not passages:
        raise FileError(f"{path} has headings and no text. Write each policy under its heading.")
    return passages
