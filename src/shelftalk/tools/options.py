"""A choice among a product's variants."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from shelftalk.catalog_db.shelf import Item


@dataclass(frozen=True)
class Selection:
    chosen: dict[str, set[str]] = field(default_factory=dict)  # for each option spoken of, the values allowed
    unknown: tuple[str, ...] = ()  # what was asked for that is no value of this product's
    words: str = ""  # what it was read from, for a command that must wait for an answer


def having(variants: Iterable[Item], chosen: dict[str, set[str]]) -> list[Item]:
    return [item for item in variants if all(item.variant.options.get(name) in own for name, own in chosen.items())]


def values_of(items: Iterable[Item], option: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (item.variant.options.get(option) for item in items))))
