"""What a message is read against: the store, and the conversation so far."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from shelftalk.catalog_db.arrays import Mask
from shelftalk.catalog_db.criteria import Criterion, HasValue, HasWords
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.senses import Word
from shelftalk.money import from_stored
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Memory
from shelftalk.text.words import Terms, terms

SOME = 0.2  # of a category's products


@dataclass(frozen=True)
class Context:
    shelf: Shelf
    memory: Memory
    categories: tuple[str, ...] = ()  # those that this message names
    pointed_at: int | None = None  # the listed product that this message refers to
    said_otherwise: bool = False  # "otherwise any brand will do" leaves the exclusions standing

    @property
    def profile(self) -> Profile:
        return self.shelf.profile

    def facet(self, attribute: str) -> Facet:
        return self.profile.facet(attribute)

    def naming(self, categories: tuple[str, ...]) -> "Context":
        return replace(self, categories=tuple(dict.fromkeys(categories)))

    def afresh(self) -> "Context":
        return replace(self, memory=Memory())

    def word(self, text: str) -> Word:
        """The text as loose words."""
        return Word(in_catalog=set(terms(text)) <= self.profile.words.keys())

    def in_a_title(self, phrase: Terms) -> bool:
        return self.shelf.has(HasWords((phrase,), "name"))

    def in_a_listing(self, phrase: Terms, kinds: tuple[str, ...] = ()) -> bool:
        """Whether any product of these kinds, or else of the kind under discussion has this phrase."""
        return self._has_any(HasWords((phrase,)), self._of_kinds(kinds or self.kinds_in_force))

    def is_common(self, phrase: Terms) -> bool:
        """Whether it is said of many products of the kind under discussion, as "hood" is of jackets."""
        if self._discussed is None:
            return False
        saying, titled = (self.shelf.arrays.meeting(HasWords((phrase,), *where)) for where in ((), ("name",)))
        return bool(saying[self._discussed].mean() >= SOME / 2 or self._discussed[titled].mean() >= SOME)

    @cached_property
    def kinds_in_force(self) -> tuple[str, ...]:
        return tuple(value for constraint in self.wanted(CATEGORY) for value in constraint.values)

    @property
    def has_shown_products(self) -> bool:
        return bool(self.memory.listing.variant_ids or self.memory.discussed)

    @property
    def has_a_kind(self) -> bool:
        """Whether it is settled what kind of product is being looked for."""
        return bool(self.kinds_in_force or self.profile.sole_kind)

    def from_the_top(self, place: int) -> int:
        """A place in the last list, where -1 is its end, as a number from 1."""
        return place if place > 0 else len(self.memory.listing.variant_ids) + 1 + place

    def wanted(self, attribute: str) -> list[Constraint]:
        return [c for c in self.memory.ledger.about(attribute) if not c.is_exclusion]

    def excluded(self, attribute: str) -> list[Constraint]:
        return [c for c in self.memory.ledger.about(attribute) if c.is_exclusion]

    @cached_property
    def prices(self) -> tuple[Decimal, Decimal]:
        """The lowest for the kind of product under discussion, and the store's highest."""
        lowest, highest = self.profile.prices
        if self._discussed is not None and len(prices := self.shelf.arrays.price[self._discussed]):
            lowest = from_stored(int(prices.min()))
        return lowest, highest

    def comes_in(self, value_keys: frozenset[int]) -> bool:
        """Whether any product of the kind under discussion has one of these values."""
        return self._has_any(HasValue(value_keys), self._discussed)

    def applies(self, attribute: str) -> bool:
        """Whether the kind of product under discussion has this attribute: a jacket has no screen."""
        facet = self.facet(attribute)
        if attribute == PRICE or not facet.values or self._discussed is None:
            return attribute == PRICE or bool(facet.values)
        listed = self.shelf.arrays.values(facet)[self._discussed] > 0
        return bool(listed.sum() >= SOME * len(listed))

    @cached_property
    def _discussed(self) -> Mask | None:
        return self._of_kinds(self.categories or self.kinds_in_force)

    def _of_kinds(self, names: tuple[str, ...]) -> Mask | None:
        """None when they name no category."""
        keys = self.facet(CATEGORY).matching(*names)
        return self.shelf.arrays.meeting(HasValue(keys)) if keys else None

    def _has_any(self, criterion: Criterion, among: Mask | None) -> bool:
        found = self.shelf.arrays.meeting(criterion)
        return bool((found if among is None else found & among).any())
