"""How a model names products, prices and totals, and what code puts in their place."""

import re
from base64 import b32encode
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from hashlib import blake2b

from shelftalk.catalog_db.shelf import Item
from shelftalk.replies.phrases import short_name
from shelftalk.text.words import terms

PLACEHOLDER = re.compile(r"\{\{?([^{}]*)\}\}?")
_TERM = re.compile(r"([+-]?)(?:(\d{1,3}%?)\*)?(?:(p\w{5})\.(price|was)|(total|budget)|(\d{1,9}(?:\.\d\d?)?))")


def handle_of(*ids: str) -> str:
    """Short, the same on every turn, and unlike a place in a list. A cart's line has one of its own."""
    digest = blake2b("\0".join(ids).encode(), digest_size=5).digest()
    return ("p" if len(ids) == 1 else "c") + b32encode(digest).decode().lower()[:5]


@dataclass(frozen=True)
class Name:
    item: Item
    text: str


@dataclass(frozen=True)
class Amount:
    value: Decimal
    of: Item | None = None  # whose price it is, unless it is a sum or a difference
    given: tuple[str, ...] = ()  # the amounts and shares that it has as figures, which must have a source


class Unresolved(Exception):
    """What the model is told, for its repair."""


def resolved(inside: str, items: Mapping[str, Item], sums: Mapping[str, Decimal]) -> Name | Amount:
    handle, bar, words = (part.strip() for part in inside.partition("|"))
    if item := items.get(handle.removesuffix(".name")):
        is_of_its_name = bar and terms(words) and set(terms(words)) <= set(terms(item.variant_name))
        is_plain = all(sign.isalnum() or sign in f"{item.variant_name} " for sign in words)
        return Name(item, words if is_of_its_name and is_plain else short_name(item.name))
    expression = inside.replace(" ", "")
    parts = _TERM.findall(expression)
    if not parts or _TERM.sub("", expression) or not all(sign for sign, *_ in parts[1:]):
        raise Unresolved(f"{{{inside[:40]}}} is no product that may be named, and no amount.")
    total, given = Decimal(0), list[str]()
    for sign, times, handle, which, named, figure in parts:
        amount = Decimal(figure) if figure else sums.get(named) if named else _price(items.get(handle), which)
        if amount is None:
            raise Unresolved(f"There is no {named or f'{handle}.{which}'}.")
        is_a_share = times.endswith("%")
        given += filter(None, (figure and f"${figure}", times if is_a_share else ""))
        term = round(amount * int(times[:-1]) / 100, 2) if is_a_share else amount * int(times or 1)
        total += -term if sign == "-" else term
    return Amount(abs(total), items.get(parts[0][2]) if len(parts) == 1 else None, tuple(given))


def _price(item: Item | None, which: str) -> Decimal | None:
    if not item or item.variant.on_request:
        return None
    return item.variant.price if which == "price" else item.variant.list_price
