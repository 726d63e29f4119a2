"""The stance that a message takes on each thing in it: sure where its clause has a plain form, and else unknown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import FOREIGN
from shelftalk.interpreters.rules.plain_forms import FOCUS, LONGEST, has_any, own_symbols, stance_in
from shelftalk.interpreters.rules.senses import (
    Amount,
    Attitude,
    Cue,
    Degree,
    Name,
    Position,
    Quality,
    Related,
    Sense,
    Span,
    Stance,
    Thing,
    Value,
    Word,
    attribute_of,
)
from shelftalk.products import BRAND, CATEGORY, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.constraints import LOWER, UPPER, Op
from shelftalk.text.words import terms

WANTING = (Stance.WANT, Stance.NEED, Stance.MUST, Stance.MATTERS, Stance.HEDGE, Stance.UNSURE)
REFUSING = (Stance.NOT, Stance.AVOID, Stance.DISLIKE)
WITHDRAWING = (Stance.DROP, Stance.NEEDLESS, Stance.RETRACT, Stance.INDIFFERENT)
FUNDS = "funds"
_VALUES = {BRAND: "brand", MODEL: "brand", CATEGORY: "kind", USE_CASE: "purpose"}
_SENSES = {
    Name: "name",
    Quality: "quality",
    Amount: "amount",
    Degree: "degree",
    Position: "position",
    Related: "related",
}


@dataclass(frozen=True)
class Claim:
    """Adjacent loose words are one claim."""

    thing: Thing
    spans: tuple[Span, ...]
    stance: Stance | None  # None when the rules are not sure
    clause: Clause = field(compare=False)
    cues: tuple[Sense, ...] = ()  # what stands between it and the thing before it
    following: Sense | None = None
    symbols: tuple[str, ...] = ()  # of its own clause
    is_sure: bool = False  # a plain form gave it its stance, and no guess did

    @property
    def attribute(self) -> str:
        return attribute_of(self.thing)

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    def is_beside(self, part: str) -> bool:
        """Whether its clause has this part of the plain forms."""
        return has_any(self.symbols, part)


def claims_of(clauses: Sequence[Clause], context: Context) -> list[Claim]:
    symbols = [[_symbol(span, context) for span in clause.spans[: LONGEST + 1]] for clause in clauses]
    claims = []
    for number, clause in enumerate(clauses):
        own, since = symbols[number], 0
        lead, later = _lead(number, clauses, symbols), _remarks_after(number, clauses, symbols)
        for start, end, thing in _things(clause):
            seen = [_as_seen_by(thing, span) or symbol for span, symbol in zip(clause.spans, own, strict=False)]
            remarks = [] if isinstance(thing, Word) else later  # a remark says nothing of another remark
            read = [*lead, *seen[:start], FOCUS, *seen[end:], *remarks]
            stance = stance_in(read, _sort(thing, context)) if len(own) <= LONGEST else None
            cues, following = tuple(clause.senses[since:start]), next(iter(clause.senses[end:]), None)
            spans = clause.spans[start:end]
            claims.append(Claim(thing, spans, stance, clause, cues, following, tuple(own), is_sure=bool(stance)))
            since = end
    return claims


def symbols_of(clauses: Sequence[Clause], context: Context) -> list[str]:
    return [_symbol(span, context) for clause in clauses for span in clause.spans[:LONGEST]]


def _things(clause: Clause) -> Iterator[tuple[int, int, Thing]]:
    for is_word, group in groupby(enumerate(clause.senses), key=lambda pair: isinstance(pair[1], Word)):
        run = list(group)
        if is_word:
            yield run[0][0], run[-1][0] + 1, Word(all(sense == Word(in_catalog=True) for _, sense in run))
        else:
            yield from ((at, at + 1, sense) for at, sense in run if isinstance(sense, Thing))


def _opener(clause: Clause) -> list[str]:
    return [Cue.CONDITION] if clause.opener is Cue.CONDITION else []


def _lead(number: int, clauses: Sequence[Clause], symbols: list[list[str]]) -> list[str]:
    """What the remark before a clause leaves hanging over it: "ideally, black", "what I don't want: Dell"."""
    clause, earlier = clauses[number], symbols[number - 1]
    if clause.opener is Cue.COMMA and _is_a_remark(clauses[number - 1]):
        if clauses[number - 1].opener is Cue.CONDITION and len(earlier) > 3:
            return [Cue.CONDITION]
        if len(earlier) <= 2 and has_any(earlier, "softening small* $"):
            return ["hedge"]
        if has_any(earlier, ". refusing small* $") and not has_any(earlier, "refusing .* (that|it|them)"):
            return ["negative"]
    return _opener(clause)


def _remarks_after(number: int, clauses: Sequence[Clause], symbols: list[list[str]]) -> list[str]:
    later, last = list[str](), clauses[number]
    for at in takewhile(lambda at: _is_a_remark(clauses[at]), range(number + 1, min(number + 3, len(clauses)))):
        later += ["question"] * (last.asked and last.sentence != clauses[at].sentence)
        later += [Cue.BUT if clauses[at].opener is Cue.BUT else "pause", *_opener(clauses[at]), *symbols[at][:12]]
        last = clauses[at]
    return [*later, *["question"] * last.asked]


def _is_a_remark(clause: Clause) -> bool:
    names_nothing = all(isinstance(own, Word) or own in (Name(BRAND), Name(PRICE)) for own in clause.things)
    return names_nothing and not clause.has(Cue.THING)


def _symbol(span: Span, context: Context) -> str:
    match span.sense:
        case Cue() | Word() | Degree() if own_symbols().get(span.text.lower(), FUNDS) != FUNDS:
            return own_symbols()[span.text.lower()]
        case Attitude() if own_symbols().get(span.text.lower(), "").startswith(span.sense.stance):
            return own_symbols()[span.text.lower()]
        case Cue():
            return span.sense
        case Attitude(stance, side):
            return stance if side == "before" else f"{stance}_{side}"
        case Word(in_catalog=in_catalog):
            return "word" if not in_catalog else "titled" if context.in_a_title(terms(span.text)) else "listed"
        case Value(attribute=attribute):
            return _VALUES.get(attribute, "value")
        case Degree(direction="worse"):
            return "negative"
    return _SENSES.get(type(span.sense), "word")


def _as_seen_by(thing: Thing, span: Span) -> str:
    """The symbol that a span has only beside this thing."""
    if isinstance(thing, Amount) and thing.attribute == PRICE and own_symbols().get(span.text.lower()) == FUNDS:
        return FUNDS
    names = {attribute_of(span.sense), attribute_of(thing)}
    is_alike = isinstance(span.sense, type(thing)) and (len(names) == 1 or names == {BRAND, MODEL})
    return "peer" if is_alike and isinstance(thing, Value) else ""


def _sort(thing: Thing, context: Context) -> str:
    """Which forms a thing may have."""
    facet = context.facet(attribute_of(thing))
    match thing:
        case Value():
            return "personal" if facet.concept.personal else _VALUES.get(thing.attribute, "value")
        case Name():
            return "part" if facet.kind is Kind.BOOLEAN or facet.concept.part else "name"
        case Amount(op=op) if thing.attribute in (PRICE, FOREIGN):
            return "floor" if op in LOWER else "limit" if op in (*UPPER, Op.AROUND) else "sum"
        case Amount(op=None) if facet.role == "year":
            return "value"
        case Amount(op=op):
            return "amount" if op not in LOWER else "minimum"
    return "quality" if isinstance(thing, Quality) else "word"
