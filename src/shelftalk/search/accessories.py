"""Tells the thing asked for from what merely goes with it: a laptop from a laptop bag."""

import re

import numpy as np

from shelftalk.catalog_db.arrays import Mask
from shelftalk.catalog_db.criteria import HasWords
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.fitment import split_title
from shelftalk.knowledge.words import Terms, contains, terms

MOST_TITLES = 3000  # a word in more titles than this names no one thing
_INCLUDING = re.compile(r"\s(?:with|w/|incl|including|without|no|to)\b", re.IGNORECASE)
_EXTRAS = re.compile(r"\s(?:with|and|incl|including|[&+|])\s|[,(]", re.IGNORECASE)


def accessories_to(thing: Terms, shelf: Shelf) -> Mask:
    def read() -> Mask:
        known = shelf.profile.accessories
        others = set() if thing[-1] in known else known - set(thing)  # a toner cartridge is the toner
        titles = _titles_with(thing[-1:], shelf).items()
        return shelf.arrays.spread({key: 1 for key, title in titles if _goes_with(title, thing, others)}) > 0

    return shelf.edition.index.fetch(("accessories", thing), read)


def titled_as(kind: Terms, shelf: Shelf) -> frozenset[int]:
    """The products whose titles say that they are one of these, whatever else they are."""

    def read() -> frozenset[int]:
        profile = shelf.profile
        kinds = {terms(word)[-1] for name, own in profile.kinds.items() for word in (name, *own.words)}
        is_accessory = kind[-1] in profile.accessories
        others = set() if is_accessory else (kinds | profile.accessories) - set(kind)
        titles = _titles_with(kind, shelf).items()
        return frozenset(key for key, title in titles if _is_one(title, kind, others))

    return shelf.edition.index.fetch(("titled as", kind), read)


def _titles_with(phrase: Terms, shelf: Shelf) -> dict[int, str]:
    named = np.unique(shelf.arrays.product[shelf.arrays.meeting(HasWords((phrase,), "name"))])
    return shelf.texts("title", named.tolist()) if len(named) <= MOST_TITLES else {}


def _is_one(title: str, kind: Terms, others: set[str]) -> bool:
    name = terms(_INCLUDING.split(split_title(title)[0], 1)[0])
    return contains(name, kind) and others.isdisjoint(name)


def _goes_with(title: str, thing: Terms, accessories: set[str]) -> bool:
    """The title says that it is for the thing, or names the thing and then something that is put on one."""
    own, purpose = split_title(title)
    if thing[-1] not in terms(own):
        return thing[-1] in terms(purpose)
    name = terms(_EXTRAS.split(own, 1)[0])
    return thing[-1] in name and not accessories.isdisjoint(name[name.index(thing[-1]) + 1 :])
