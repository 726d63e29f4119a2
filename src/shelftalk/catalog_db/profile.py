"""What one version of a catalog can be asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Row, func, not_, select

from shelftalk.catalog_db.database import plain_rows
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.lessons import read_lessons
from shelftalk.catalog_db.tables import ATTRIBUTES, VALUES, VARIANTS, WORDS
from shelftalk.money import from_stored
from shelftalk.products import BRAND, CATEGORY, MATERIAL, PRICE, RESERVED, Attribute, Kind, Value
from shelftalk.state.lessons import Lessons
from shelftalk.text.packs import Brand, Concept, Pack, ProductKind, Purpose, bind_concepts, concepts_of
from shelftalk.text.substances import Substances
from shelftalk.text.words import Terms, terms

NEARLY_ALL = 0.7


@dataclass(eq=False)
class Profile:
    version: int
    currency: str
    products: int
    prices: tuple[Decimal, Decimal]  # the lowest and the highest, at import
    facets: dict[str, Facet]
    words: dict[str, int]
    packs: list[Pack]
    lessons: Lessons = field(default_factory=Lessons)

    def __post_init__(self) -> None:
        self.concepts = concepts_of(self.packs)
        for name in RESERVED:
            self.facets.setdefault(name, Facet(Attribute(name, Kind.NUMBER if name == PRICE else Kind.TEXT)))
        dimensions = {name: facet.dimension for name, facet in self.facets.items()}
        coverage = {name: facet.attribute.products / max(self.products, 1) for name, facet in self.facets.items()}
        bound = bind_concepts(self.concepts, dimensions, coverage)
        self.roles = {role: self.facets[name] for role, name in bound.items()}
        for role, concept in self.concepts.items():  # a shopper may also ask for what the catalog has no column for
            unlisted = Facet(Attribute(role, Kind.NUMBER if concept.dimension else Kind.TEXT))
            facet = self.roles.setdefault(role, unlisted)
            facet.role, facet.concept = role, concept
        self._extend(BRAND, "broader", {name: brand.labels for name, brand in self.brands.items()})
        self._extend(BRAND, "synonyms", {name: brand.words for name, brand in self.brands.items()})
        self._extend(CATEGORY, "synonyms", {name: kind.words for name, kind in self.kinds.items()})

    def _extend(self, name: str, part: str, entries: dict[str, tuple[str, ...]]) -> None:
        concept: Concept = self.facets[name].concept
        self.facets[name].concept = concept.model_copy(update={part: entries | getattr(concept, part)})

    @cached_property
    def measuring(self) -> dict[str, list[Facet]]:
        """The numeric attributes of each dimension, the packs' first."""
        measures: dict[str, list[Facet]] = {}
        for facet in dict.fromkeys((*self.roles.values(), *self.facets.values())):
            if facet.kind is Kind.NUMBER:
                measures.setdefault(facet.dimension, []).append(facet)
        return measures

    @cached_property
    def brands(self) -> dict[str, Brand]:
        return {name: brand for pack in reversed(self.packs) for name, brand in pack.brands.items()}

    @cached_property
    def kinds(self) -> dict[str, ProductKind]:
        return {name: kind for pack in reversed(self.packs) for name, kind in pack.kinds.items()}

    @cached_property
    def substances(self) -> Substances:
        return Substances(self.packs, self.facet(MATERIAL).concept.values)

    @cached_property
    def unremarkable(self) -> set[Terms]:
        return {terms(name) for pack in self.packs for name in pack.unremarkable}

    @cached_property
    def kind_nouns(self) -> set[str]:
        return {terms(word)[-1] for name, kind in self.kinds.items() for word in (name, *kind.words)}

    @cached_property
    def purposes(self) -> dict[str, Purpose]:
        return {name: purpose for pack in reversed(self.packs) for name, purpose in pack.purposes.items()}

    @cached_property
    def accessories(self) -> set[str]:
        return {word for pack in self.packs for name in pack.accessories for word in terms(name)[-1:]}

    @cached_property
    def makers(self) -> dict[Terms, str]:
        """The brand behind each product line."""
        return {terms(line): name for name, brand in self.brands.items() for line in brand.lines}

    @cached_property
    def sole_kind(self) -> str:
        """What the store sells, if it sells one kind of thing."""
        categories = self.facets[CATEGORY]
        for name, kind in self.kinds.items():
            marks = [self.facet(role).attribute.products for role in kind.recognised_by]
            if marks and min(marks) >= 0.9 * self.products > 0:
                return name
            if (not categories.values or categories.attribute.derived) and self.share(terms(name)) >= NEARLY_ALL:
                return name
        return ""

    @cached_property
    def guesses_kinds(self) -> bool:
        """Whether only its titles say what each product is. A kind that was read there may be misread."""
        categories = self.facets[CATEGORY]
        filed = sum(own.products for own in categories.values if ">" in own.text)
        has_its_own = bool(categories.values) and (not categories.attribute.derived or 2 * filed > self.products)
        return not (has_its_own or self.sole_kind)

    def share(self, phrase: Terms) -> float:
        """The most products that can have this phrase in their text, as a share of all."""
        return min((self.words.get(word, 0) for word in phrase), default=0) / max(self.products, 1)

    def facet(self, name: str) -> Facet:
        """An attribute by its name in the catalog or in a pack. An unknown one has no values."""
        return self.facets.get(name) or self.roles.get(name) or Facet(Attribute(name, Kind.TEXT))

    def knows(self, name: str) -> bool:
        return name in self.facets or name in self.roles


def read_profile(connection: Connection, head: Row[Any], packs: Sequence[Pack]) -> Profile:
    values: dict[int, list[Value]] = {}
    for key, attribute_key, text, number, products in plain_rows(connection, select(VALUES).order_by("key")):
        values.setdefault(attribute_key, []).append(Value(key, text, number, products))
    facets = {
        name: Facet(
            Attribute(name, Kind(kind), unit, products, bool(option), bool(derived)),
            key,
            values=tuple(values.get(key, ())),
        )
        for key, name, kind, unit, products, option, derived in plain_rows(
            connection, select(ATTRIBUTES).order_by("key")
        )
    }
    priced = not_(VARIANTS.c.on_request)
    lowest, highest = (connection.scalar(select(end(VARIANTS.c.price)).where(priced)) for end in (func.min, func.max))
    return Profile(
        version=head.version,
        currency=head.currency,
        products=head.products,
        prices=(from_stored(lowest), from_stored(highest)) if highest else (Decimal(0), Decimal(0)),
        facets=facets,
        words=dict(plain_rows(connection, select(WORDS))),
        packs=[pack for pack in packs if pack.always or pack.name in head.packs],
        lessons=read_lessons(connection),
    )
