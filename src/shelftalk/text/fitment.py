"""What a listing says that it fits, and which model a product is. Nothing here infers a fit."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from shelftalk.products import Product
from shelftalk.text.files import word_list
from shelftalk.text.packs import plain_name
from shelftalk.text.units import unit_named
from shelftalk.text.words import fold, term, terms

QUOTED = 70  # characters of evidence
LONGEST_CLAIM = 2000
_WORD = re.compile(r"[a-z\d]+(?:\.\d+)?")
_CODE = re.compile(r"([a-z]*)(\d+)([a-z]{0,5})")
_ASIDE = re.compile(r"\s(?:for|fits|compatible|equivalent)\b", re.IGNORECASE)
_ITEMS = re.compile(r"[,;\n]|\\n")


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(word_list(f"english.fitment.{name}"))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(_words(name), key=len, reverse=True))})\b", re.IGNORECASE)


@lru_cache(maxsize=10_000)
def _lists_fits(header: str) -> bool:
    return " ".join(plain_name(header).lower().split()) in _words("columns")


def split_title(title: str) -> tuple[str, str]:
    """What the product is, and what it is for."""
    found = _ASIDE.search(title)
    return (title[: found.start()], title[found.start() :].strip()) if found else (title, "")


def models_in(text: str) -> Iterator[str]:
    """ "HL-2140/2150N" names hl2140 and hl2150n: a bare number goes on with the name before it."""
    words, name, listing = _WORD.findall(fold(text)), "", False
    for word, after in zip(words, [*words[1:], ""], strict=False):
        if not (code := _CODE.fullmatch(word)):
            if word not in ("and", "or"):
                name, listing = word * word.isalpha(), False
            continue
        letters, number, ending = code.groups()
        name = letters or name
        is_amount = not letters and (
            (not (listing and len(number) > 3) and unit_named(ending or after or "?")) or after == "x"
        )
        if name and term(name) not in _words("no_models") and word not in _words("no_models") and not is_amount:
            listing = True
            yield name + number + ending + after * (after in _words("suffixes"))


def model_of(title: str) -> str:
    """The first model that a title names, before it says what the product is for."""
    return next(models_in(split_title(title)[0]), "")


def fits_of(product: Product) -> dict[str, str]:
    """Each model that a listing says it fits, with the words that say so."""
    fits: dict[str, str] = {}
    for claim in claims_in(product):
        denial = _pattern("denials").search(claim)
        claim = claim[: denial.start() if denial else LONGEST_CLAIM]
        items = [(item, set(models_in(item))) for item in _ITEMS.split(claim)] if len(claim) > QUOTED else []
        for model in models_in(claim):
            own = next((item for item, models in items if model in models), claim)
            fits.setdefault(model, _excerpt(own, model))
    return fits


def claims_in(product: Product) -> Iterator[str]:
    yield from (text for name, text in product.attributes.items() if _lists_fits(name))
    head, purpose = split_title(product.title)
    if purpose and not purpose.lower().startswith("equivalent") and not _is_denied(head):
        yield purpose
    text = f"{product.title}\n{product.description}"
    lowered = text.lower()
    if any(claim in lowered for claim in _words("claims")):  # far quicker than the pattern, and most have none
        for found in _pattern("claims").finditer(text):
            if not _is_denied(text[: found.start()]):
                yield re.split(r"\.\s|\n|\|", text[found.start() :], maxsplit=1)[0]


def _is_denied(before: str) -> bool:
    return bool(_pattern("denials").search(" ".join(before.replace("’", "'").split()[-3:])))


def _excerpt(claim: str, model: str) -> str:
    text = " ".join(claim.replace("\\n", " ").split()).strip("-•.,( ")
    if len(text) <= QUOTED:
        return text
    number = next(word for word in terms(model) if word[-1].isdigit()).lstrip("abcdefghijklmnopqrstuvwxyz")
    start = max(0, text.find(number) - QUOTED // 2)
    return f"{'…' * bool(start)}{text[start : start + QUOTED].strip()}{'…' * (start + QUOTED < len(text))}"
