"""What a message is read against: the store, and the conversation so far."""

from dataclasses import dataclass, replace

from shelftalk.catalog_db.criteria import HasValue, HasWords
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.words import Terms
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
        return bool(self.shelf.meeting(HasWords((phrase,), "name")))

    def wanted(self, attribute: str) -> list[Constraint]:
        return [c for c in self.memory.ledger.about(attribute) if not c.is_exclusion]

    def excluded(self, attribute: str) -> list[Constraint]:
        return [c for c in self.memory.ledger.about(attribute) if c.is_exclusion]

    def applies(self, attribute: str) -> bool:
        """Whether the kind of product under discussion has this attribute: a jacket has no screen."""
        facet, category = self.facet(attribute), self.facet(CATEGORY)
        names = self.categories or tuple(value for c in self.wanted(CATEGORY) for value in c.values)
        keys = category.matching(*names)
        if attribute == PRICE or not keys or not facet.values:
            return attribute == PRICE or bool(facet.values)
        inside, column = self.shelf.meeting(HasValue(keys)), self.shelf.column(facet)
        return sum(variant in column for variant in inside) >= SOME * len(inside)
