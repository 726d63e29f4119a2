"""What a turn's tools work on. No argument of a call can reach it."""

from dataclasses import dataclass, field, replace

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.handoff.desk import Desk
from shelftalk.search.routes import Searcher
from shelftalk.state.memory import Memory
from shelftalk.state.questions import OrderSummary
from shelftalk.state.turn import DEFAULT_LIMIT
from shelftalk.tools.outcomes import Outcome


@dataclass
class ToolContext:
    memory: Memory
    shelf: Shelf
    limit: int = DEFAULT_LIMIT
    searcher: Searcher = field(default_factory=Searcher)
    desk: Desk | None = None
    thread_id: str = ""
    outcomes: list[Outcome] = field(default_factory=list)  # of this turn's calls so far
    called: list[str] = field(default_factory=list)  # the tools that have run on it
    further: int = 0  # how many products past the list a search also returns
    agreed: OrderSummary | None = None  # the one that the shopper last saw

    def copy(self) -> "ToolContext":
        """To try calls on."""
        return replace(self, outcomes=[*self.outcomes], called=[])

    @property
    def contact(self) -> str:
        return self.desk.shop.contact if self.desk else ""
