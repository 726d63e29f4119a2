"""All that a model's reply may rest on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.products import Passage
from shelftalk.state.constraints import Constraint
from shelftalk.state.turn import Cart
from shelftalk.text.links import link_words
from shelftalk.tools.compare import shown_value


@dataclass(frozen=True)
class Grounds:
    profile: Profile
    said: list[str]  # the shopper's messages, this one last
    items: dict[str, Item]  # the products that may be named, by their handles
    variants: dict[str, list[Item]] = field(default_factory=dict)  # by product id
    in_view: list[Item] = field(default_factory=list)  # what a sentence that names none may be about
    wanted: list[Constraint] = field(default_factory=list)
    cart: Cart = field(default_factory=Cart)
    told: list[str] = field(default_factory=list)  # the rest of the tools' results, in words
    policies: list[Passage] | None = None  # None unless they were looked up in this turn
    may_reword_policies: bool = True
    cited: list[Passage] = field(default_factory=list)  # the policies that earlier replies quoted
    answered: str = ""  # those replies
    is_general: bool = False  # it explains something, and is marked as general knowledge
    may_name_brands: bool = False  # the talk is of what the store sells

    @property
    def passages(self) -> list[Passage]:
        return self.cited if self.policies is None else self.policies

    @property
    def sums(self) -> dict[str, Decimal]:
        budgets = [own.amount for own in self.wanted if own.ceiling is not None and own.amount is not None]
        return {"total": self.cart.subtotal} | ({"budget": min(budgets)} if budgets else {})

    def listing(self, item: Item) -> Iterator[str]:
        """Each passage of it."""
        product, currency = item.product, self.profile.currency
        yield from (item.name, product.description, link_words(product), *product.tags)
        for name, text in item.facts.items():
            facet = self.profile.facet(name)
            yield from (f"{name}: {text}", f"{facet.label}: {shown_value(item, facet, currency) or text}")
        for variant in self.variants.get(product.id, ()):
            yield from (f"{name}: {text}" for name, text in variant.variant.options.items())
