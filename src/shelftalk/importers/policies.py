"""A policy file, as passages: one for each heading or question, or without headings, for each paragraph."""

import re
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from shelftalk.errors import FileError
from shelftalk.importers.cells import plain_text
from shelftalk.importers.opening import read_text
from shelftalk.importers.side_tables import read_side_table
from shelftalk.products import Passage

UNTITLED = "Store policy"
LONGEST_PASSAGE = 1200  # characters; a longer section is quoted a few paragraphs at a time
_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)$|^(\S.*)\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_PARAGRAPHS = re.compile(r"\n\s*\n")
_PAGE_FURNITURE = "script, style, nav, footer, aside, form, noscript, template, head, svg, body > header"
_HTML_HEADINGS = "h1, h2, h3, h4, h5, h6, dt, summary"
_MARK = "\u241e"  # around a heading, in a page's text


def read_policies(path: Path) -> list[Passage]:
    text = "\n".join(read_text(path).splitlines())
    if path.suffix.lower() in (".csv", ".tsv"):
        sections = _questions(path)
    elif path.suffix.lower() in (".html", ".htm") or text.lstrip().lower().startswith(("<!doctype", "<html")):
        sections = _page(text)
    else:
        sections = _headed(text) if _HEADING.search(text) else _plain(text)
    passages = [Passage(" ".join(title.split()) or UNTITLED, part) for title, body in sections for part in _parts(body)]
    if not passages:
        raise FileError(f"{path} has headings and no text. Write each policy under its heading.")
    return passages


def _headed(text: str) -> Iterator[tuple[str, str]]:
    opening, *rest = _HEADING.split(text)
    yield from ((UNTITLED, paragraph) for paragraph in _PARAGRAPHS.split(opening))
    for hashed, underlined, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield (hashed or underlined).strip(" #*"), body


def _plain(text: str) -> Iterator[tuple[str, str]]:
    """A short line with no full stop is a heading, above its text or on its own."""
    title = UNTITLED
    for paragraph in _PARAGRAPHS.split(text.strip()):
        first, _, body = paragraph.strip().partition("\n")
        is_heading = len(first.split()) <= 8 and first[-1:] not in ".!," and first[:1] not in "-*•"
        if (is_heading and not body[:1].islower()) or (first.endswith("?") and body):
            title, paragraph = first.strip(": "), body
        yield title, paragraph


def _page(html: str) -> Iterator[tuple[str, str]]:
    page = LexborHTMLParser(html.replace(_MARK, ""))
    for node in reversed(page.css(_PAGE_FURNITURE)):  # the inner ones first
        node.decompose()
    for node in page.css(_HTML_HEADINGS):
        node.insert_before(_MARK)
        node.insert_after(_MARK)
    for row in page.css("tr"):
        for cell in row.css("td, th")[:-1]:
            cell.insert_after(" | ")
    for node in page.css("p, li, tr, dd, div, br"):
        node.insert_after("\0")
    text = " ".join((page.body.text() if page.body else "").split())
    opening, *rest = re.sub(r" ?\0[\0 ]*", "\n", text).split(_MARK)
    yield UNTITLED, opening
    yield from zip(rest[::2], rest[1::2], strict=False)


def _questions(path: Path) -> Iterator[tuple[str, str]]:
    for _, cells in read_side_table(path, {"question": ("q", "topic"), "answer": ("a", "policy")}):
        yield cells.get("question", ""), plain_text(cells.get("answer", ""))


def _parts(body: str) -> list[str]:
    parts = [""]
    for paragraph in _PARAGRAPHS.split(body.strip()):
        if len(parts[-1]) + len(paragraph) > LONGEST_PASSAGE:
            parts.append("")
        parts[-1] = f"{parts[-1]}\n\n{paragraph}".strip()
    return list(filter(None, parts))
