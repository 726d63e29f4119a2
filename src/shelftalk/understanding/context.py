"""What a message is read against: the store, and the conversation so far."""

from dataclasses import dataclass, replace
from decimal import Decimal

from shelftalk.catalog_db.criteria import HasValue, HasWords
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.words import Terms
from shelftalk.money import from_stored
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Memory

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
        return replace(self, categories=categories)

    def afresh(self) -> "Context":
        return replace(self, memory=Memory())

    def in_a_title(self, phrase: Terms) -> bool:
        return self.shelf.has(HasWords((phrase,), "name"))

    def in_a_listing(self, phrase: Terms, kinds: tuple[str, ...] = ()) -> bool:
        """Whether any product of these kinds, or else of the kind under discussion has this phrase."""
        found, keys = self.shelf.arrays.meeting(HasWords((phrase,))), self._category_keys(kinds or self.kinds_in_force)
        return bool((found & self.shelf.arrays.meeting(HasValue(keys)) if keys else found).any())

    @property
    def kinds_in_force(self) -> tuple[str, ...]:
        return tuple(value for constraint in self.wanted(CATEGORY) for value in constraint.values)

    def _category_keys(self, names: tuple[str, ...]) -> frozenset[int]:
        return self.facet(CATEGORY).matching(*names)

    def wanted(self, attribute: str) -> list[Constraint]:
        return [c for c in self.memory.ledger.about(attribute) if not c.is_exclusion]

    def excluded(self, attribute: str) -> list[Constraint]:
        return [c for c in self.memory.ledger.about(attribute) if c.is_exclusion]

    @property
    def prices(self) -> tuple[Decimal, Decimal]:
        """The lowest for the kind of product under discussion, and the store's highest."""
        lowest, highest = self.profile.prices
        if keys := self._category_keys(self.categories or self.kinds_in_force):
            prices = self.shelf.arrays.price[self.shelf.arrays.meeting(HasValue(keys))]
            lowest = from_stored(int(prices.min())) if len(prices) else lowest
        return lowest, highest

    def comes_in(self, value_keys: frozenset[int]) -> bool:
        """Whether any product of the kind under discussion has one of these values."""
        found, keys = (
            self.shelf.arrays.meeting(HasValue(value_keys)),
            self._category_keys(self.categories or self.kinds_in_force),
        )
        return bool((found & self.shelf.arrays.meeting(HasValue(keys)) if keys else found).any())

    def applies(self, attribute: str) -> bool:
        """Whether the kind of product under discussion has this attribute: a jacket has no screen."""
        facet, keys = self.facet(attribute), self._category_keys(self.categories or self.kinds_in_force)
        if attribute == PRICE or not keys or not facet.values:
            return attribute == PRICE or bool(facet.values)
        listed = self.shelf.arrays.values(facet)[self.shelf.arrays.meeting(HasValue(keys))] > 0
        return bool(listed.sum() >= SOME * len(listed))
