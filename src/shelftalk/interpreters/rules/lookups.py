"""Questions on the store as a whole, which the rules read before anything else."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    SLIGHT,
    Attitude,
    Cue,
    Name,
    Sense,
    Span,
    Stance,
    Value,
    attribute_of,
)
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
_ASKING = (Cue.WH, Cue.WHICH, Attitude(Stance.WANT))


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
    added = (lookup.asked_in(clauses, context) for lookup in Lookup.__subclasses__())
    return _choices_asked_in(clauses, context) or next(filter(None, added), None)


def _choices_asked_in(clauses: Sequence[Clause], context: Context) -> ListChoices | None:
    """ "What brands of boots do you have?"."""
    if not (question := _question_in(clauses)):
        return None
    attribute, is_stocked = attribute_of(question.name.sense), any(clause.has(Cue.STOCKED) for clause in clauses)
    asks_for_all = _is_plural(question.name) or (question.opening and is_stocked)
    if not (asks_for_all and _has_choices(attribute, context)):
        return None
    is_asked = attribute == BRAND or _is_of_the_store(question, context.memory, is_stocked=is_stocked)
    return ListChoices(attribute=attribute, category=question.kind) if is_asked else None


class _Question(NamedTuple):
    opening: Sense | None
    name: Span  # of an attribute
    kind: str


def _question_in(clauses: Sequence[Clause]) -> _Question | None:
    """If they have one attribute, at most one kind, and nothing else."""
    spans = [span for clause in clauses for span in clause.spans if not _is_idle(span)]
    opening = spans.pop(0).sense if spans and spans[0].sense in _ASKING else None
    match sorted(spans, key=lambda span: not isinstance(span.sense, Name)):
        case [Span(sense=Name()) as name]:
            return _Question(opening, name, "")
        case [Span(sense=Name()) as name, Span(sense=Value(attribute, values))] if attribute == CATEGORY:
            return _Question(opening, name, values[0])
    return None


def _has_choices(attribute: str, context: Context) -> bool:
    facet = context.facet(attribute)
    return bool(facet.values) and facet.kind is not Kind.BOOLEAN


def _is_plural(name: Span) -> bool:
    return any(word.endswith("s") for word in name.text.lower().split())


def _is_of_the_store(question: _Question, memory: Memory, *, is_stocked: bool) -> bool:
    """With a product in hand, "what colours do you have?" is asked of it. With a list, so is "which processors?"."""
    if question.opening not in (Cue.WH, Cue.WHICH):
        return False
    return bool(question.kind) or (not memory.discussed and (is_stocked or not memory.listing.variant_ids))


def _is_idle(span: Span) -> bool:
    return span.sense in _IDLE or span.text.lower() in word_list("english.words.offering")
