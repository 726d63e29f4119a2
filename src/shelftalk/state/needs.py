"""Several things that a shopper wants together."""

from shelftalk.state.basket import Ids
from shelftalk.state.constraints import Constraint, Frozen

MOST_NEEDS = 6
THE_SET = "set"  # what a change to the cart calls the one on show


class Need(Frozen):
    """The ledger's constraints hold for it too, and the ledger's ceiling for all the needs together."""

    kind: str  # a category
    constraints: tuple[Constraint, ...] = ()
    words: str = ""  # they only rank
    chosen: Ids | None = None  # in the set on show
    passed: tuple[str, ...] = ()  # the products that were swapped out
