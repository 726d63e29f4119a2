"""A listing, cut into passages that can be quoted: sentences, bullets, specification lines and labelled sections."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from shelftalk.products import Product
from shelftalk.text.files import bundled, listed, word_list
from shelftalk.text.words import Terms, terms

INGREDIENTS, ALLERGENS = "ingredients", "allergens"
LONGEST_LABEL = 40
_BULLET = re.compile(r"^[-–*•·✓✔]\s+")


@dataclass(frozen=True)
class Excerpt:
    text: str  # the listing's own words
    heading: str = ""  # the one that it stands under
    section: str = ""  # which of data/listings.toml's its heading or its own label is

    @property
    def labelled(self) -> str:
        return f"{self.heading}: {self.text}" if self.heading else self.text


@cache
def _ends() -> re.Pattern[str]:
    """Stripped of its tags, a listing may have no space between its sentences."""
    kept = "".join(rf"(?<!(?i:\b{re.escape(own)})\.)" for own in word_list("listings.abbreviations"))
    return re.compile(rf"(?<=[.!?]){kept}\s+|(?<=[a-z]{{2}}[.!?])(?=[A-Z][a-z])|\s[|•]\s")


@cache
def _sections() -> dict[Terms, str]:
    sections = bundled("listings")["sections"].items()
    return {terms(heading): name for name, own in sections for heading in listed(own["headings"])}


@lru_cache(maxsize=10_000)  # an import asks of each column of each product
def section_named(label: str) -> str:
    name = label.partition("(")[0].rpartition("/")[2]
    return _sections().get(terms(name), "") if len(name) <= LONGEST_LABEL else ""


@lru_cache(maxsize=2048)
def cut(description: str) -> tuple[Excerpt, ...]:
    excerpts, heading = list[Excerpt](), ""
    for line in filter(None, (_BULLET.sub("", " ".join(own.split())) for own in description.splitlines())):
        if section_named(line) and not line.partition(":")[2]:
            heading = line.rstrip(": ")
            continue
        for text in filter(terms, _ends().split(line)):
            label, colon, _ = text.partition(":")
            own = section_named(label) if colon else ""
            excerpts.append(Excerpt(text, "", own) if own else Excerpt(text, heading, section_named(heading)))
    return tuple(dict.fromkeys(excerpts))


def excerpts_of(product: Product) -> list[Excerpt]:
    """Its description, and then its columns."""
    columns = (Excerpt(f"{name}: {text}", "", section_named(name)) for name, text in product.attributes.items())
    return [*cut(product.description), *columns]
