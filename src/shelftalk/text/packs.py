"""Domain packs: what a shop assistant knows about a trade, as data that a merchant can extend."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from shelftalk.errors import FileError, first_fault
from shelftalk.text.files import DATA, listed
from shelftalk.text.words import Terms, terms

Phrases = Annotated[tuple[str, ...], BeforeValidator(listed)]
_PREFIX = re.compile(r"^(?:attr|attribute|pa)_(?:[a-z]_)?")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
RARE = 0.02  # a column that fewer products fill does not stand for a concept
Direction = Literal["high", "low"]


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


E = TypeVar("E", bound=_Entry)


class Quality(_Entry):
    """Adjectives for one end of an attribute: light, lighter, lightest."""

    plain: Phrases = ()
    more: Phrases = ()
    most: Phrases = ()
    says: str = ""


class Concept(_Entry):
    """An attribute as shoppers think of it, whatever a catalog calls its column."""

    label: str = ""
    columns: Phrases = ()
    dimension: str = ""
    unit: str = ""
    words: Phrases = ()
    values: Phrases = ()
    synonyms: dict[str, Phrases] = {}
    broader: dict[str, Phrases] = {}
    ranks: tuple[Phrases, ...] = ()
    from_title: dict[str, Phrases] = {}
    read_from: Literal["", "title", "category", "description"] = ""
    in_prose: dict[str, re.Pattern[str]] = {}
    title_words: Phrases = ()
    unlabelled: Phrases = ()
    largest: float = float("inf")
    default: str = ""
    whole: bool = False
    hints: dict[str, Phrases] = {}
    modifiers: Phrases = ()
    beside: Phrases = ()
    part: bool = False
    personal: bool = False
    says: str = ""
    bare: Literal["", "is", "at_least", "at_most"] = ""
    better: Direction = "high"
    high: Quality = Quality()
    low: Quality = Quality()
    importance: int = 5
    question: str = ""
    ask: float = 0.0
    headline: bool = False


class Want(_Entry):
    """One thing that a purpose calls for."""

    attribute: str
    op: Literal["is", "is_not", "at_least", "at_most", "high", "low"] = "is"
    values: Phrases = ()
    amount: float | None = None
    unit: str = ""
    essential: bool = False


class Purpose(_Entry):
    words: Phrases = ()
    wants: tuple[Want, ...] = ()
    offered: bool = False


class ProductKind(_Entry):
    words: Phrases = ()
    recognised_by: Phrases = ()
    loosely: Phrases = ()
    also_a_part: bool = False
    hints: Phrases = ()


class Brand(_Entry):
    labels: Phrases = ()
    words: Phrases = ()
    lines: Phrases = ()


class Caution(_Entry):
    """A common misconception, or two wants that seldom go together."""

    when: tuple[Phrases, ...] = Field(min_length=1)
    unless: Phrases = ()
    says: str
    wants: tuple[Want, ...] = ()


class Substance(_Entry):
    """An ingredient, an allergen or a material, or a family of them."""

    words: Phrases = ()
    names: Phrases = ()
    related: Phrases = ()
    but_not: Phrases = ()
    free_if: Phrases = ()
    material: bool = False


class Pack(_Entry):
    name: str
    always: bool = False
    features: Phrases = ()
    accessories: Phrases = ()
    kinds: dict[str, ProductKind] = {}
    brands: dict[str, Brand] = {}
    attributes: dict[str, Concept] = {}
    purposes: dict[str, Purpose] = {}
    cautions: tuple[Caution, ...] = ()
    substances: dict[str, Substance] = {}
    unremarkable: Phrases = ()


def read_pack(path: Path) -> Pack:
    try:
        return Pack.model_validate({"name": path.stem, **tomllib.loads(path.read_text(encoding="utf-8-sig"))})
    except (OSError, ValueError) as error:
        fault = first_fault(error) if isinstance(error, ValueError) else error.strerror
        raise FileError(f"The pack {path} cannot be used ({fault}). Mend it or move it away.") from error


@cache
def _bundled_packs() -> tuple[Pack, ...]:
    return tuple(read_pack(path) for path in sorted((DATA / "packs").glob("*.toml")))


def available_packs(store: Path) -> tuple[Pack, ...]:
    """The merchant's own packs, which always apply and come first, then the bundled ones."""
    own = [read_pack(path).model_copy(update={"always": True}) for path in sorted((store / "packs").glob("*.toml"))]
    return (*own, *_bundled_packs())


def plain_name(header: str) -> str:
    """`attr_t_product_colour` is "product colour"."""
    return " ".join(_PREFIX.sub("", _CAMEL.sub(" ", header)).replace("_", " ").split())


def choose_packs(packs: Iterable[Pack], coverage: Mapping[str, float], names: list[Terms]) -> list[Pack]:
    """The packs that suit a catalog, going by its usual columns and a sample of its products' names."""
    headers = {terms(plain_name(column)) for column, share in coverage.items() if share >= 0.1}
    runs, packs = [{name[at : at + n] for n in (1, 2, 3) for at in range(len(name))} for name in names], list(packs)
    parts = {terms(name) for pack in packs for name in pack.accessories}  # any trade has its covers and stands

    def suits(pack: Pack) -> bool:
        known = sum(any(terms(c) in headers for c in concept.columns) for concept in pack.attributes.values())
        called = (terms(word) for name, kind in pack.kinds.items() for word in (name, *kind.words))
        kinds = set(called) - parts
        return known >= 4 or sum(not kinds.isdisjoint(own) for own in runs) > 0.12 * len(runs)

    return [pack for pack in packs if pack.always or suits(pack)]


def concepts_of(packs: Iterable[Pack]) -> dict[str, Concept]:
    """Every pack's attributes. Where two describe the same one, the earlier pack's fields win and lists add up."""
    merged: dict[str, Concept] = {}
    for pack in packs:
        for key, concept in pack.attributes.items():
            merged[key] = extended(concept, merged[key]) if key in merged else concept
    return merged


def extended(base: E, over: E) -> E:
    fields = {}
    for name in over.model_fields_set:
        mine, theirs = getattr(over, name), getattr(base, name)
        if isinstance(mine, dict):
            mine = theirs | mine
        elif isinstance(mine, tuple) and name != "ranks":
            mine += theirs
        fields[name] = mine
    return base.model_copy(update=fields)


def bind_concepts(
    concepts: dict[str, Concept], columns: dict[str, str], coverage: Mapping[str, float]
) -> dict[str, str]:
    """Which column each concept is, given the columns' dimensions. A concept's earlier spellings win."""
    by_terms: dict[Terms, list[str]] = {}
    for name in (name for name in columns if coverage.get(name, 1) >= RARE or name in concepts):
        for spelling in dict.fromkeys((terms(plain_name(name)), terms(name), terms(name.partition("(")[0]))):
            by_terms.setdefault(spelling, []).append(name)
    bound: dict[str, str] = {}
    for key, concept in concepts.items():
        any_unit = not (concept.dimension or concept.values or concept.synonyms or concept.ranks or concept.part)
        exact = [key] if key in columns else []
        for header in (*exact, *concept.columns, key):
            for name in by_terms.get(terms(header), []):
                fits = any_unit or columns[name] in ("", concept.dimension)
                if fits and key not in bound and name not in bound.values():
                    bound[key] = name
    return bound
