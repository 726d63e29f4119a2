"""A reply in parts, so that a client can draw the list as cards, and a model can word what code need not."""

from dataclasses import dataclass, field

from shelftalk.state.turn import Card, Comparison, Evidence, ProductSet, Question, Source, Unsure


@dataclass
class Draft:
    notices: list[str] = field(default_factory=list)
    lead: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)  # lines that are no cards: the cart's
    closing: list[str] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    question: Question | None = None
    labels: dict[str, str] = field(default_factory=dict)  # for each answer to a search's question, what the rules read
    unsure: list[Unsure] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    offers_budget: bool = False
    is_a_models: bool = False  # its lead is, which then stands apart from what code states
    products: list[Card] = field(default_factory=list)
    nearest: list[Card] = field(default_factory=list)
    sets: list[ProductSet] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # those of the notices that bear on health
    comparison: Comparison | None = None
    sources: list[Source] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    quotations: list[str] = field(default_factory=list)  # a line for each of those that a model relied on

    @property
    def opening(self) -> str:
        parts = filter(None, (" ".join(self.notices), " ".join(self.lead)))
        return "\n".join((("\n" if self.is_a_models else " ").join(parts), *self.quotations))

    @property
    def ending(self) -> str:
        return "\n\n".join(filter(None, ("\n".join(self.after), " ".join(self.closing))))

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.opening, "\n".join(self.lines), self.ending)))
