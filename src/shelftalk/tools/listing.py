"""What a product's own listing says in answer to a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import COMPOSITION, MATERIAL
from shelftalk.search.answering import answering, stating, summary
from shelftalk.search.contents import checked
from shelftalk.search.meaning import Meaning
from shelftalk.text.contents import Contents, Verdict
from shelftalk.text.excerpts import Excerpt
from shelftalk.text.topics import asks
from shelftalk.text.words import terms


@dataclass(frozen=True)
class Quoted:
    """With no excerpts, the listing does not say."""

    index: int
    excerpts: list[Excerpt]
    is_a_summary: bool = False


@dataclass(frozen=True)
class Contains:
    index: int
    name: str
    contents: Contents

    @property
    def excerpts(self) -> list[Excerpt]:
        return list(filter(None, [self.contents.excerpt]))


@dataclass(frozen=True)
class Listing:
    index: int
    item: Item
    shelf: Shelf
    meaning: Meaning | None

    def summed_up(self) -> Quoted:
        return Quoted(self.index, summary(self.item, self.shelf), is_a_summary=True)

    def on_contents(self, names: list[str], question: str) -> Sequence[Contains | Quoted]:
        """The listing may answer in other words. Only of an allergen is its silence itself the answer."""
        substances = self.shelf.profile.substances
        found = [Contains(self.index, own, checked(self.item, substances.thing(own), self.shelf)) for own in names]
        told = [own for own in found if own.contents.verdict is not Verdict.UNKNOWN]
        is_an_allergen = any(substances.knows(terms(own)) and not substances.is_a_material(terms(own)) for own in names)
        return found if is_an_allergen else told or [self.on(question or ", ".join(names), [])]

    def on(self, question: str, attributes: list[str]) -> Quoted:
        derived, profile = self.item.derived, self.shelf.profile
        names = [COMPOSITION, *attributes] if profile.facet(MATERIAL).name in attributes else [*attributes]
        stated = next((found for own in names if own in derived and (found := stating(derived[own], self.item))), [])
        taught = profile.lessons.on_products.get(self.item.product.id, {})
        unasked = tuple(f"{own}: " for own in taught if own not in attributes and not asks(own, question))
        found = stated or answering(question, self.item, self.shelf, self.meaning)
        return Quoted(self.index, [own for own in found if not own.text.startswith(unasked)])
