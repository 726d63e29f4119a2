"""Cuts a message into clauses, within which a negation or a hedge has its scope."""

from dataclasses import dataclass
from functools import cached_property
from types import UnionType

from shelftalk.interpreters.rules.senses import (
    Amount,
    Attitude,
    Cue,
    Sense,
    Span,
    Stance,
    Thing,
    Value,
    attribute_of,
    neighbour,
    sense_beside,
    stance_of,
    text_at,
    touching,
)

_ENDS = (Cue.STOP, Cue.QUESTION_MARK)
_OPENERS = (Cue.COMMA, Cue.TURN, Cue.BUT, Cue.CONDITION)
_NEW_CLAUSE = (
    Cue.SAME,
    Cue.SUBJECT,
    Cue.IT,
    Cue.WH,
    Cue.WHICH,
    Cue.STOCKED,
    Cue.CART,
    Cue.COMPARE,
    Cue.VERB,
)
_REFUSALS = (Stance.NOT, Stance.AVOID, Stance.DROP)
_LINKS = frozenset({Cue.AND, Cue.OR, Cue.FILLER})
_Part = tuple[Sense | None, list[Span]]  # a clause's opener, and its spans so far


@dataclass(frozen=True)
class Clause:
    spans: tuple[Span, ...]
    sentence: int
    opener: Sense | None = None
    asked: bool = False  # its sentence ends in a question mark

    @cached_property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @cached_property
    def senses(self) -> list[Sense]:
        return [span.sense for span in self.spans]

    @cached_property
    def things(self) -> list[Thing]:
        return [sense for sense in self.senses if isinstance(sense, Thing)]

    def has(self, *cues: Cue) -> bool:
        return not self._cues.isdisjoint(cues)

    def has_any(self, kind: type | UnionType) -> bool:
        """Whether some span has a sense of this type."""
        return any(isinstance(sense, kind) for sense in self.senses)

    def takes(self, *stances: Stance) -> bool:
        return not self._stances.isdisjoint(stances)

    @cached_property
    def _cues(self) -> frozenset[Cue]:
        return frozenset(sense for sense in self.senses if isinstance(sense, Cue))

    @cached_property
    def _stances(self) -> frozenset[Stance | None]:
        return frozenset(map(stance_of, self.senses))


def split(spans: list[Span]) -> list[Clause]:
    clauses: list[Clause] = []
    parts: list[_Part] = [(None, [])]
    sentence = 0
    for index, span in enumerate([*spans, Span("", Cue.STOP)]):
        if span.sense in _ENDS:
            asked = span.sense is Cue.QUESTION_MARK
            clauses += [Clause(tuple(run), sentence, opener, asked) for opener, run in parts if run]
            parts, sentence = [(None, [])], sentence + 1
        else:
            _place(spans, index, parts)
    return clauses


def _place(spans: list[Span], index: int, parts: list[_Part]) -> None:
    """Adds a span to the last part of its sentence, or starts another part with it."""
    span, current = spans[index], parts[-1][1]
    if span.sense is Cue.COMMA and _is_in_a_list(spans, index, current):
        current.append(span.meaning(Cue.OR))
    elif _opens_a_clause(spans, index):
        if current:
            parts.append((span.sense, []))
        elif span.sense is not Cue.COMMA:
            parts[-1] = (span.sense, [])
    elif span.sense is Cue.SUBJECT and current and _unpunctuated(spans, index):
        parts.append((None, [span]))
    else:
        current.append(span)


def _opens_a_clause(spans: list[Span], index: int) -> bool:
    if spans[index].sense is not Cue.AND:
        return spans[index].sense in _OPENERS
    is_one_subject = [span.text.lower() for span in spans[index + 1 : index + 3]] in (["i", "are"], ["i", "were"])
    return not is_one_subject and sense_beside(spans, index, 1, frozenset({Cue.ALSO})) in _NEW_CLAUSE


def _unpunctuated(spans: list[Span], index: int) -> bool:
    """ "My Dell died I need a new one": a subject that starts afresh, unlike that of "a laptop I can carry"."""
    before, after = touching(spans, index, -1), sense_beside(spans, index, 1)
    return (
        isinstance(after, Attitude)
        and after.side == "before"
        and (isinstance(before, Amount) or stance_of(before) is Stance.PAST)
    )


def _is_in_a_list(spans: list[Span], index: int, clause: list[Span]) -> bool:
    """Whether a comma only parts two values, as in "no HP, Dell or Acer"."""
    before, at = touching(spans, index, -1), neighbour(spans, index, 1, _LINKS | {Cue.FROM})
    if at is None or not isinstance(before, Value) or not isinstance(spans[at].sense, Value):
        return False
    if attribute_of(spans[at].sense) != before.attribute:
        return _ends_in_or(spans, index) and any(stance_of(span.sense) in _REFUSALS for span in clause)
    return _goes_on_alike(spans, index, at, clause)


def _goes_on_alike(spans: list[Span], comma: int, at: int, clause: list[Span]) -> bool:
    """Whether the value `at` is meant as the one before the comma is, unlike that of "not HP, Dell"."""
    stances = [span.sense.stance for span in clause if isinstance(span.sense, Attitude)]
    if not stances:
        return True
    following = sense_beside(spans, at, 1, frozenset({Cue.FILLER, Cue.VERB}))
    if {following, touching(spans, comma, 1)} & {Cue.OR, Cue.AND}:
        return not _ends_in_a_verdict(spans, at)
    if text_at(spans, at + 1) in ("please", "instead") and len(clause) < 3:  # "no HP, Dell please"
        return False
    return following is Cue.COMMA or (following in (None, Cue.BUT, *_ENDS) and not _is_corrected(clause, stances[-1]))


def _is_corrected(clause: list[Span], stance: Stance) -> bool:
    return stance is Stance.NOT and all(span.sense is not Cue.OR for span in clause)


def _ends_in_or(spans: list[Span], index: int) -> bool:
    """ "…refurbished, a Chromebook, or from Acer" is one list. In "no HP, silver or gray" the "or" starts its own."""
    for at in range(index + 1, len(spans)):
        if spans[at].sense is Cue.OR:
            sides = {attribute_of(sense_beside(spans, at, step, _LINKS | {Cue.FROM})) for step in (1, -1)}
            return len(sides) > 1
        if not isinstance(spans[at].sense, Value) and spans[at].sense not in (Cue.COMMA, Cue.FILLER, Cue.FROM):
            return False
    return False


def _ends_in_a_verdict(spans: list[Span], at: int) -> bool:
    """ "No HP, Dell or Acer is fine": the second list has an attitude of its own."""
    for span in spans[at:]:
        if not isinstance(span.sense, Value) and span.sense not in (*_LINKS, Cue.VERB):
            return isinstance(span.sense, Attitude) and span.sense.side == "after"
    return False
