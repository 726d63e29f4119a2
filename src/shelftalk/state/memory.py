"""What a thread remembers between turns. It holds ids, never products."""

from shelftalk.money import Exact
from shelftalk.state.constraints import Constraint, Frozen
from shelftalk.state.ledger import Ledger


class Listing(Frozen):
    """The last list of search results, which "the second one" refers to."""

    variant_ids: tuple[tuple[str, str], ...] = ()  # product id, variant id
    start: int = 0  # how many products came before it, on earlier pages


class Proposal(Frozen):
    """A loosening that waits for the shopper's yes."""

    lifts: tuple[Constraint, ...]
    instead: Constraint | None = None


class Memory(Frozen):
    turn: int = 0
    ledger: Ledger = Ledger()
    listing: Listing = Listing()
    focus: tuple[int, ...] = ()  # the places in the listing that were last talked about
    pending: str = ""  # the attribute that the open question is about
    offered_budget: Exact | None = None  # the ceiling that a plain "yes" would accept
    proposal: Proposal | None = None
    asked: tuple[str, ...] = ()
