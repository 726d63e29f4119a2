"""Attributes that a description states in so many words."""

import re
from collections import Counter

from shelftalk.products import COMPOSITION, INGREDIENT_LIST, MATERIAL, Product
from shelftalk.text.composition import Composition, composition_in, main_fabric
from shelftalk.text.contents import full_list
from shelftalk.text.packs import Concept
from shelftalk.text.units import unit_named

PROSE_READ, LONGEST_FACT = 3000, 100  # characters
MAIN_SHARE = 50  # percent


class Prose:
    def __init__(self, concepts: dict[str, Concept], columns: dict[str, str]) -> None:
        self._material = columns.get(MATERIAL, MATERIAL)
        self._patterns = [
            (cue, columns.get(role, role), pattern)
            for role, concept in concepts.items()
            for cue, pattern in concept.in_prose.items()
        ]

    def facts(self, product: Product) -> dict[str, str]:
        text, found = product.description[:PROSE_READ], dict[str, str]()
        lowered = text.lower()
        for cue, name, pattern in self._patterns:
            if cue in lowered and name not in found and (match := pattern.search(text)):
                found[name] = " ".join(" ".join(filter(None, match.groups() or [match[0]])).split())
        if fabric := main_fabric(composition_in(text)):
            found[COMPOSITION] = ", ".join(f"{share:g}% {fibre}" for share, fibre in fabric)
            found |= {self._material: main} if (main := _main_fibres(fabric)) else {}
        if full_list(product):
            found[INGREDIENT_LIST] = "full"
        return {name: text for name, text in found.items() if len(text) <= LONGEST_FACT}


def _main_fibres(fabric: Composition) -> str:
    """A tenth of silk does not make a silk dress, and "30% recycled nylon" alone says nothing of the rest."""
    largest = max(share for share, _ in fabric)
    is_telling = sum(share for share, _ in fabric) >= MAIN_SHARE
    return ", ".join(fibre for share, fibre in fabric if is_telling and share >= min(largest, MAIN_SHARE))


def unit_in_prose(column: str, sample: list[Product]) -> str:
    """That of a column of bare numbers, where descriptions give the same numbers with one: "120x40 cm"."""
    bare = [(text, own) for own in sample if (text := own.attributes.get(column, "")).isdecimal()]
    found = (
        re.search(rf"(?<![\d.]){text}(?: ?[x×] ?[\d.]+){{0,2}} ?([a-z]+)\b", own.description) for text, own in bare
    )
    units = Counter(unit.symbol for own in found if own and own[1] != "x" and (unit := unit_named(own[1])))
    symbol, count = next(iter(units.most_common(1)), ("", 0))
    return symbol if count >= max(3, len(bare) / 4, 0.9 * units.total()) else ""
