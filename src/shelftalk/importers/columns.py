"""Which column is the title, the price and so on."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from shelftalk.errors import FileError, MissingColumn
from shelftalk.text.currencies import currencies_named
from shelftalk.text.files import bundled, listed
from shelftalk.text.words import Terms, terms

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PARTS = re.compile(r"[^\W\d_]+|[^\w\s()\[\]]")


@cache
def roles() -> dict[str, tuple[str, ...]]:
    return {role: listed(headers) for role, headers in bundled("columns")["roles"].items()}


@cache
def _role_terms() -> dict[str, list[Terms]]:
    return {role: list(map(terms, names)) for role, names in roles().items()}


def names_role(header: str, role: str) -> bool:
    return not _spellings(header).isdisjoint(_role_terms()[role])


def is_ignored(header: str) -> bool:
    """Whether a column is bookkeeping, which no shopper asks about."""
    return bool(re.fullmatch(bundled("columns")["ignored"], " ".join(terms(_CAMEL.sub(" ", header))), re.VERBOSE))


@lru_cache(maxsize=50_000)
def is_private(name: str) -> bool:
    return bool(re.fullmatch(bundled("columns")["private"], " ".join(terms(_CAMEL.sub(" ", name))), re.VERBOSE))


@lru_cache(maxsize=50_000)
def is_rating(header: str) -> bool:
    concepts = bundled("packs/general")["attributes"]
    return any(
        terms(header) == terms(name) for key in ("rating", "reviews") for name in listed(concepts[key]["columns"])
    )


def header_currencies(header: str) -> tuple[str, ...]:
    """The currency in "Price (EUR)", "price_usd" or "Price in €"."""
    parts = [part for part in _PARTS.findall(header) if part.lower() not in ("all", "top", "try", "net", "per", "mrp")]
    return next(filter(None, map(currencies_named, parts)), ())


def _spellings(header: str) -> set[Terms]:
    words = terms(_CAMEL.sub(" ", header))
    spellings = {
        words,
        terms(header),
        terms(header.partition("(")[0]) if "(" in header and header_currencies(header) else words,
    }
    if header_currencies(header):
        spellings.add(tuple(word for word in words if word != "in" and not currencies_named(word)))
    return spellings


def assign_roles(headers: Sequence[str], chosen: dict[str, str]) -> dict[str, str]:
    """The header for each role that has one. The merchant's choices come first."""
    assigned = {role: header for role, name in chosen.items() for header in headers if terms(header) == terms(name)}
    spelled = {header: _spellings(header) for header in headers}
    by_spelling: dict[Terms, list[str]] = {}
    for header, own in spelled.items():
        for spelling in own:
            by_spelling.setdefault(spelling, []).append(header)
    for role, names in _role_terms().items():
        free = (h for name in names for h in by_spelling.get(name, ()) if h not in assigned.values())
        if role not in assigned and (first := next(free, None)):
            assigned[role] = first
    counted = [
        h
        for h in headers
        if h not in assigned.values() and re.fullmatch(bundled("columns")["counts_stock"], " ".join(terms(h)))
    ]
    if "stock" not in assigned and len(counted) == 1:
        assigned["stock"] = counted[0]
    if "price" not in assigned:
        priced = [h for h in headers if any("price" in words for words in spelled[h])]
        if "sale_price" in assigned:
            assigned["price"] = assigned.pop("sale_price")
        elif len(priced) == 1:
            assigned["price"] = priced[0]
    return assigned


def require_roles(file: str, headers: Sequence[str], assigned: dict[str, str], chosen: dict[str, str]) -> None:
    found = ", ".join(header[:40] for header in headers[:30]) + (", …" if len(headers) > 30 else "")
    for role, name in chosen.items():
        if role not in roles():
            raise FileError(f"--map {role}={name}: there is no role {role!r}. Use one of: {', '.join(roles())}.")
        if terms(assigned.get(role, "")) != terms(name):
            raise FileError(f"--map {role}={name}: {file} has no such column (found: {found}).")
    for role in ("title", "price"):
        if role not in assigned:
            raise MissingColumn(f"{file} has no {role} column (found: {found}). Pass --map {role}=COLUMN.", headers)
