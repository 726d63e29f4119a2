"""Tools that only answer. To add one, write a `Lookup` here: the rules, a model and the toolbox all find it."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import SLIGHT, Attitude, Cue, Name, Span, Stance, Value
from shelftalk.products import BRAND, CATEGORY, Kind
from shelftalk.replies.phrases import describe, joined, shortened
from shelftalk.search.finding import in_stock_for
from shelftalk.state.commands import Command
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Intent
from shelftalk.text.files import word_list

MOST_CHOICES = 15
_IDLE = (SLIGHT - {Cue.IT}) | {
    Cue.GREETING,
    Cue.THANKS,
    Cue.AND,
    Cue.ALSO,
    Cue.OTHER,
    Cue.STOCKED,
    Cue.SUBJECT,
    Cue.FROM,
}


class Lookup(Command):
    """`tool` is its name, its fields are its arguments, and its docstring is what a model is told."""

    @classmethod
    def asked_in(cls, clauses: Sequence[Clause], context: Context) -> Self | None:
        """The call, if it is all that this message asks for. Without this, only a model calls it."""
        return None

    @abstractmethod
    def answer(self, memory: Memory, shelf: Shelf) -> str:
        """No model rewords it."""

    @property
    def intent(self) -> Intent:
        return Intent.PRODUCT_QUESTION


def lookups() -> list[type[Lookup]]:
    return Lookup.__subclasses__()


def lookup_in(clauses: Sequence[Clause], context: Context) -> Lookup | None:
    return next(filter(None, (own.asked_in(clauses, context) for own in lookups())), None)


class ListChoices(Lookup):
    """Which brands or colors there are."""

    tool = "list_choices"
    attribute: str
    category: str = ""

    @classmethod
    def asked_in(cls, clauses: Sequence[Clause], context: Context) -> Self | None:
        spans = [span for clause in clauses for span in clause.spans if not _is_idle(span)]
        names = [(span.sense.attribute, span.text) for span in spans if isinstance(span.sense, Name)]
        kinds = [
            span.sense.values[0] for span in spans if isinstance(span.sense, Value) and span.sense.attribute == CATEGORY
        ]
        asking = [span for span in spans[:1] if span.sense in (Cue.WH, Cue.WHICH, Attitude(Stance.WANT))]
        if len(names) != 1 or len(kinds) > 1 or len(spans) != 1 + len(kinds) + len(asking):
            return None
        ((attribute, said),), memory = names, context.memory
        facet, is_plural = context.facet(attribute), any(word.endswith("s") for word in said.lower().split())
        is_stocked = any(own.has(Cue.STOCKED) for own in clauses)
        if not facet.values or facet.kind is Kind.BOOLEAN or not (is_plural or (asking and is_stocked)):
            return None
        # With a product in hand, "what colours do you have?" is asked of it. With a list, so is "which processors?".
        is_of_the_store = not memory.discussed and (is_stocked or not memory.listing.variant_ids)
        is_asked = attribute == BRAND or (
            asking and (kinds or is_of_the_store) and asking[0].sense in (Cue.WH, Cue.WHICH)
        )
        return cls(attribute=attribute, category="".join(kinds)) if is_asked else None

    def answer(self, memory: Memory, shelf: Shelf) -> str:
        """Among what the shopper could be shown, so that no excluded brand is named."""
        profile, facet = shelf.profile, shelf.profile.facet(self.attribute)
        wanted = [
            own for own in memory.ledger.in_force if own.hard and (own.attribute != facet.name or own.is_exclusion)
        ]
        if self.category:
            wanted = [
                Constraint(attribute=CATEGORY, values=(self.category,)),
                *(own for own in wanted if own.never_relaxed),
            ]
        variants, applied = in_stock_for(wanted, shelf)
        pairs = np.unique([shelf.arrays.values(facet)[variants], shelf.arrays.product[variants]], axis=1)
        counts, numbers = Counter[str](), dict[str, float]()
        for key, products in Counter(pairs[0][pairs[0] > 0].tolist()).items():
            value = facet.by_key[key]
            counts[value.leaf] += products
            numbers[value.leaf] = value.number or 0
        scope = f" ({', '.join(describe(own, profile) for own in applied)})" if applied else ""
        if not counts:
            return f"Nothing in stock{scope} lists its {facet.label}."
        names = [name for name, _ in counts.most_common(MOST_CHOICES)]
        names.sort(key=lambda name: (numbers[name], facet.place_of(name)))
        more = [f"{len(counts) - len(names):,} more"] if len(counts) > len(names) else []
        return f"Here's what we have in stock{scope}, by {facet.label}: {joined([*map(shortened, names), *more])}."


def _is_idle(span: Span) -> bool:
    return span.sense in _IDLE or span.text.lower() in word_list("english.words.offering")
