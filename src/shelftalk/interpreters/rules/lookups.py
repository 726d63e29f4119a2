"""Questions on the store as a whole, which the rules read before anything else."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import SLIGHT, Attitude, Cue, Name, Span, Stance, Value
from shelftalk.products import BRAND, CATEGORY, Kind
from shelftalk.state.commands import Command
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Intent
from shelftalk.text.files import word_list
from shelftalk.tools.choices import ListChoices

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
    """A question that a program's own subclass both recognises and answers, with no entry in the registry.

    `tool` is its name, its fields are its arguments, and its docstring is what a model is told.
    """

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


def lookup_in(clauses: Sequence[Clause], context: Context) -> Command | None:
    own = (lookup.asked_in(clauses, context) for lookup in Lookup.__subclasses__())
    return _choices_asked_in(clauses, context) or next(filter(None, own), None)


def _choices_asked_in(clauses: Sequence[Clause], context: Context) -> ListChoices | None:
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
    is_asked = attribute == BRAND or (asking and (kinds or is_of_the_store) and asking[0].sense in (Cue.WH, Cue.WHICH))
    return ListChoices(attribute=attribute, category="".join(kinds)) if is_asked else None


def _is_idle(span: Span) -> bool:
    return span.sense in _IDLE or span.text.lower() in word_list("english.words.offering")
