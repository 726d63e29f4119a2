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
    is_a_value_of,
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

    @property
    def is_meant(self) -> bool:
        """Whether it says what is or is not wanted, being neither in doubt nor only mentioned."""
        return self.stance not in (None, Stance.MENTION)

    def is_beside(self, part: str) -> bool:
        """Whether its clause has this part of the plain forms."""
        return has_any(self.symbols, part)


def claims_of(clauses: Sequence[Clause], context: Context) -> list[Claim]:
    symbols = [[_symbol(span, context) for span in clause.spans[: LONGEST + 1]] for clause in clauses]
    claims = []
    for number, clause in enumerate(clauses):
        lead, later = _lead(number, clauses, symbols), _remarks_after(number, clauses, symbols)
        its_symbols, since = tuple(symbols[number]), 0
        for start, end, thing in _things(clause):
            stance = None
            if len(its_symbols) <= LONGEST:
                remarks = [] if isinstance(thing, Word) else later  # a remark says nothing of another remark
                seen = _all_as_seen_by(thing, clause, its_symbols)
                stance = stance_in([*lead, *seen[:start], FOCUS, *seen[end:], *remarks], _sort(thing, context))
            cues, following = tuple(clause.senses[since:start]), next(iter(clause.senses[end : end + 1]), None)
            spans = clause.spans[start:end]
            claims.append(Claim(thing, spans, stance, clause, cues, following, its_symbols, is_sure=bool(stance)))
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
        if last.asked and last.sentence != clauses[at].sentence:
            later.append("question")
        later += [Cue.BUT if clauses[at].opener is Cue.BUT else "pause", *_opener(clauses[at]), *symbols[at][:12]]
        last = clauses[at]
    return [*later, "question"] if last.asked else later


def _is_a_remark(clause: Clause) -> bool:
    names_nothing = all(isinstance(thing, Word) or thing in (Name(BRAND), Name(PRICE)) for thing in clause.things)
    return names_nothing and not clause.has(Cue.THING)


def _symbol(span: Span, context: Context) -> str:
    own_symbol = own_symbols().get(span.text.lower(), FUNDS)
    match span.sense:
        case Cue() | Word() | Degree() if own_symbol != FUNDS:
            return own_symbol
        case Cue():
            return span.sense
        case Attitude() as attitude:
            return _attitude_symbol(attitude, own_symbol)
        case Word(in_catalog=True):
            return "titled" if context.in_a_title(terms(span.text)) else "listed"
        case Value(attribute=attribute):
            return _VALUES.get(attribute, "value")
        case Degree(direction="worse"):
            return "negative"
    return _SENSES.get(type(span.sense), "word")


def _attitude_symbol(attitude: Attitude, own_symbol: str) -> str:
    if own_symbol.startswith(attitude.stance):
        return own_symbol
    return attitude.stance if attitude.side == "before" else f"{attitude.stance}_{attitude.side}"


def _all_as_seen_by(thing: Thing, clause: Clause, symbols: Sequence[str]) -> Sequence[str]:
    """Some spans have another symbol beside this thing."""
    pairs = zip(clause.spans, symbols, strict=True)
    if isinstance(thing, Amount) and thing.attribute == PRICE:
        return [FUNDS if own_symbols().get(span.text.lower()) == FUNDS else symbol for span, symbol in pairs]
    if isinstance(thing, Value):
        alike = (BRAND, MODEL) if thing.attribute in (BRAND, MODEL) else (thing.attribute,)
        return ["peer" if is_a_value_of(span.sense, *alike) else symbol for span, symbol in pairs]
    return symbols


def _sort(thing: Thing, context: Context) -> str:
    """Which forms a thing may have."""
    facet = context.facet(attribute_of(thing))
    match thing:
        case Value():
            return "personal" if facet.concept.personal else _VALUES.get(thing.attribute, "value")
        case Name():
            return "part" if facet.kind is Kind.BOOLEAN or facet.concept.part else "name"
        case Amount():
            return _sort_of_amount(thing, is_a_year=facet.role == "year")
    return "quality" if isinstance(thing, Quality) else "word"


def _sort_of_amount(amount: Amount, *, is_a_year: bool) -> str:
    is_money = amount.attribute in (PRICE, FOREIGN)
    if amount.op in LOWER:
        return "floor" if is_money else "minimum"
    if is_money:
        return "limit" if amount.op in (*UPPER, Op.AROUND) else "sum"
    return "value" if is_a_year and amount.op is None else "amount"
