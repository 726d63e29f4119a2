"""What a thread remembers between turns. It holds ids, never products."""

from typing import Any

from pydantic import model_validator

from shelftalk.money import Exact
from shelftalk.products import FEATURE, USE_CASE
from shelftalk.state.basket import Basket, Ids
from shelftalk.state.constraints import Constraint, Frozen
from shelftalk.state.ledger import Ledger
from shelftalk.state.turn import ShopperProfile

Call = tuple[str, dict[str, Any]]  # a tool's name, and its arguments


class Listing(Frozen):
    """The last list of search results, which "the second one" refers to."""

    variant_ids: tuple[Ids, ...] = ()
    start: int = 0  # how many products came before it, on earlier pages


class Proposal(Frozen):
    """A loosening that waits for the shopper's yes."""

    lifts: tuple[Constraint, ...]
    instead: Constraint | None = None


class Choosing(Frozen):
    """A command that waits for the answer to "which one?"."""

    tool: str
    arguments: dict[str, Any]
    candidates: tuple[Ids, ...] = ()
    then: tuple[Call, ...] = ()  # the calls that were to follow it
    slot: str = "which"  # the argument that the answer completes
    option: str = ""  # set when the question is which size or colour of the one candidate
    answers: tuple[str, ...] = ()
    asked_on: int = 0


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
    pending: str = ""  # the attribute that the open question is about
    offered_budget: Exact | None = None  # the ceiling that a plain "yes" would accept
    proposal: Proposal | None = None
    asked: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # the answers offered with the open question
    wording: tuple[Said, ...] = ()
    seen: tuple[str, ...] = ()  # the products on every page of the last list
    passed: tuple[str, ...] = ()  # those on the lists before it
    shopper: ShopperProfile = ShopperProfile()
    discussed: tuple[Ids, ...] = ()  # what "it" or "them" would mean
    choosing: Choosing | None = None
    on_yes: tuple[Call, ...] = ()  # what was just offered
    basket: Basket = Basket()
    has_ordered: bool = False
    favourite: Ids | None = None  # of several discussed, the one that was singled out
    talked_of: tuple[Ids, ...] = ()  # the last few that were discussed, for "the Dell" when it is in no list

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: Any) -> Any:
        """It held places in the listing, as `focus`, where this has the products discussed."""
        if isinstance(stored, dict) and stored.get("focus") and isinstance(stored.get("listing"), dict):
            listed = stored["listing"].get("variant_ids", ())
            return {"discussed": [listed[n - 1] for n in stored["focus"] if 0 < n <= len(listed)]} | stored
        return stored
