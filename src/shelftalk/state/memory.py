"""What a thread remembers between turns. It holds ids, never products."""

from collections.abc import Iterable
from typing import Any, Self

from pydantic import field_serializer, model_validator

from shelftalk.products import FEATURE, USE_CASE
from shelftalk.state.basket import Basket, Ids
from shelftalk.state.constraints import Frozen
from shelftalk.state.ledger import Edit, Ledger, apply
from shelftalk.state.needs import Need
from shelftalk.state.questions import (
    AttributeQuestion,
    Offer,
    OpenQuestion,
    OrderSummary,
    WhichOption,
    WhichProduct,
    is_open_after,
    urgency,
)
from shelftalk.state.stored import upgraded
from shelftalk.state.turn import ShopperProfile

MOST_TALKED_OF, MOST_RETURNED = 10, 100


class Listing(Frozen):
    """The last list of search results, which "the second one" refers to."""

    variant_ids: tuple[Ids, ...] = ()
    start: int = 0  # how many products came before it, on earlier pages
    skipped: int = 0  # how many of this page a model chose not to show

    @property
    def end(self) -> int:
        return self.start + len(self.variant_ids) + self.skipped


class Said(Frozen):
    """A phrase for what is wanted, in the shopper's own words. It only ranks."""

    text: str
    turn: int = 0
    about: tuple[str, ...] = ()  # the attributes that its words were read as
    names_it: bool = False  # it ends in the thing asked for
    is_context: bool = False  # a whole vague clause, which only the vectors read

    @property
    def is_loose(self) -> bool:
        return FEATURE in self.about or USE_CASE in self.about


class Memory(Frozen):
    turn: int = 0
    ledger: Ledger = Ledger()
    listing: Listing = Listing()
    question: OpenQuestion | None = None
    asked: tuple[str, ...] = ()  # the attributes that were asked about, which are not asked about again
    wording: tuple[Said, ...] = ()
    seen: tuple[str, ...] = ()  # the products on every page of the last list
    passed: tuple[str, ...] = ()  # those on the lists before it
    shopper: ShopperProfile = ShopperProfile()
    discussed: tuple[Ids, ...] = ()  # what "it" or "them" would mean
    basket: Basket = Basket()
    has_ordered: bool = False
    favourite: Ids | None = None  # of several discussed, the one that was singled out
    talked_of: tuple[Ids, ...] = ()  # the last few that were discussed, for "the Dell" when it is in no list
    returned: tuple[Ids, ...] = ()  # the last that tools returned to a model, the newest last
    called: dict[str, str] = {}  # the shopper's own word for each value that a model excluded
    needs: tuple[Need, ...] = ()  # of a set
    stage: int = 0  # the furthest `Stage` that it has reached
    language: str = "en"  # of the last reply that a model wrote

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, stored: Any) -> Any:
        return upgraded(stored) if isinstance(stored, dict) else stored

    @field_serializer("question")
    def _with_its_kind(self, question: OpenQuestion | None) -> dict[str, Any] | None:
        """The memory is stored without its defaults, and the kind is one."""
        return question.model_dump(mode="json") if question else None

    def replacing(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    @property
    def asked_about(self) -> str:
        """The attribute that the open question is about, if it is about one."""
        return self.question.attribute if isinstance(self.question, AttributeQuestion) else ""

    @property
    def awaits_confirmation(self) -> bool:
        return isinstance(self.question, OrderSummary)

    @property
    def has_a_set_on_show(self) -> bool:
        chosen = tuple(need.chosen for need in self.needs if need.chosen)
        return bool(chosen) and chosen == self.listing.variant_ids

    @property
    def just_asked(self) -> OpenQuestion | None:
        """The open question, if this turn asked it."""
        return self.question if self.question and self.question.asked_on == self.turn else None

    @property
    def is_waiting(self) -> bool:
        """This turn has asked something that must be answered before an order can be summed up."""
        return isinstance(self.just_asked, Offer | WhichProduct | WhichOption)

    def edited(self, *edits: Edit) -> Self:
        ledger = self.ledger
        for edit in edits:
            ledger = apply(ledger, edit, self.turn)
        return self.replacing(ledger=ledger)

    def asking(self, question: OpenQuestion | None) -> Self:
        is_offered = isinstance(self.just_asked, Offer)  # a yes must do what the first offer said
        if urgency(self.just_asked) + is_offered > urgency(question):
            return self
        return self.replacing(question=question and question.model_copy(update={"asked_on": self.turn}))

    def expiring(self, before: "Memory") -> Self:
        """At the end of a turn that began with `before`. This is the one place where a question expires."""
        was_an_aside = self.basket.lines == before.basket.lines and self.listing == before.listing
        is_open = self.question and is_open_after(self.question, self.turn, was_an_aside=was_an_aside)
        return self if is_open else self.replacing(question=None)

    def discussing(self, products: Iterable[Ids]) -> Self:
        discussed = tuple(products)
        recent = tuple({ids[0]: ids for ids in (*self.talked_of, *discussed)}.values())[-MOST_TALKED_OF:]
        return self.replacing(talked_of=recent, discussed=discussed, favourite=None)

    def place_of(self, product_id: str) -> int:
        """In the last list; 0 for a product that is not in it."""
        return next((n for n, (own, _) in enumerate(self.listing.variant_ids, 1) if own == product_id), 0)

    def with_basket(self, **fields: object) -> Self:
        return self.replacing(basket=self.basket.model_copy(update=fields))
