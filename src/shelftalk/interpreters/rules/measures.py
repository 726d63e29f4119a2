"""Gives each amount its attribute: by the name beside it, by its unit, or else as a bare number."""

from dataclasses import replace
from decimal import Decimal

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.bare_numbers import read_bare_number
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import as_measure_of, as_money, facets_beside, likeliest, likelihood
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import (
    SLIGHT,
    Amount,
    Attitude,
    Cue,
    Degree,
    Name,
    Position,
    Quality,
    Sense,
    Span,
    Stance,
    Value,
    Word,
    neighbour,
    sense_beside,
    text_at,
    text_of_spans,
    touching,
)
from shelftalk.products import FEATURE
from shelftalk.state.constraints import LOWER, UPPER, Op
from shelftalk.text.files import word_list

_VERBS = frozenset(Attitude(stance) for stance in (Stance.WANT, Stance.NEED, Stance.MUST, Stance.NOT))
_TOWARDS_A_NAME: frozenset[Sense] = SLIGHT | _VERBS | {Cue.SUBJECT, Cue.CHANGE, Cue.BY, Cue.BETWEEN, Cue.FROM}
_NEAR: frozenset[Sense] = frozenset({Cue.FILLER, Cue.THE, Cue.TO, Cue.IN})


def named(spans: list[Span], index: int, context: Context) -> Joined:
    """An amount takes the name beside it: the one before, unless an earlier amount took that."""
    amount = spans[index].sense
    if not isinstance(amount, Amount) or amount.attribute:
        return None
    if _is_a_place(amount, spans, index, context):
        return Position((int(amount.number),)), index
    amount = _stepped(amount, spans, index)
    for other in _possible_names(amount, spans, index):
        if measure := _named_by(amount, spans[other].sense, other - index, context):
            return measure, other
    return _by_a_value(amount, spans, index, context) or _unnamed(amount, spans, index, context)


def _is_a_place(amount: Amount, spans: list[Span], index: int, context: Context) -> bool:
    """ "The refresh rate on 2?"."""
    places = range(1, len(context.memory.listing.variant_ids) + 1)
    is_last = touching(spans, index, 1) in (None, Cue.QUESTION_MARK)
    follows_on = spans[index - 1].text.lower() in ("on", "of")
    return is_last and follows_on and amount == Amount(amount.number) and amount.number in places


def _possible_names(amount: Amount, spans: list[Span], index: int) -> list[int]:
    """Where its name may stand, the likelier first."""
    before = neighbour(spans, index, -1, _TOWARDS_A_NAME)
    after = neighbour(spans, index, 1, _NEAR | {Cue.VERB, Cue.OWNER})
    if after is not None and spans[after].sense == Attitude(Stance.ACCEPT, "after") and not amount.currencies:
        after = neighbour(spans, after, 1, _NEAR | {Cue.FOR})  # "512 would do for the drive"
    if _has_its_value(spans, after, index):
        after = None
    hugs = after == index + 1 and not isinstance(sense_beside(spans, index + 1, 1, _NEAR), Amount)
    return [at for at in ((after, before) if hugs else (before, after)) if at is not None]


def _has_its_value(spans: list[Span], name: int | None, amount: int) -> bool:
    """ "300 in size medium"."""
    if name is None or name == amount + 1:
        return False
    value = touching(spans, name, 1)
    return isinstance(value, Value) and spans[name].sense == Name(value.attribute)


def _named_by(amount: Amount, sense: Sense, offset: int, context: Context) -> Amount | Value | None:
    """`offset` is how many spans after the amount the sense stands."""
    if not isinstance(sense, Name | Quality):
        return None
    facet = context.facet(sense.attribute)
    measure = as_measure_of(amount, facet, context)
    if isinstance(sense, Name):
        return measure
    if sense.grade == "plain":  # "200 cm wide"
        return measure if offset == 1 and facet.dimension == "length" and not amount.currencies else None
    if sense.grade == "most" or amount.unit:
        return None
    return _as_a_step(measure, sense) if offset > 0 else measure  # "lower the budget to $200"


def _as_a_step(measure: Amount | Value | None, quality: Quality) -> Amount | Value | None:
    """ "$200 cheaper"."""
    if isinstance(measure, Amount) and measure.op is None:
        return replace(measure, step=1 if quality.direction == "high" else -1)
    return measure


def _by_a_value(amount: Amount, spans: list[Span], index: int, context: Context) -> Joined:
    """ "512 SSD", "SSD: 512"."""
    is_labelled = index > 1 and spans[index - 1].text == ":"
    for facet in facets_beside(spans[index - 2].sense if is_labelled else touching(spans, index, 1), context):
        if measure := as_measure_of(amount, facet, context):
            return measure, index
    return None


def _unnamed(amount: Amount, spans: list[Span], index: int, context: Context) -> Joined:
    if amount.currencies:
        return as_money(amount, context), index
    if amount.unit:
        return _by_its_unit(amount, spans, index, context), index
    if amount.op in (*UPPER, *LOWER) and _is_an_unknown_unit(spans, index + 1):
        bound = "at most" if amount.op in UPPER else "at least"
        return Value(FEATURE, (f"{bound} {spans[index].text} {spans[index + 1].text}",), firm=True), index + 1
    return read_bare_number(amount, spans, index, context), index


def _is_an_unknown_unit(spans: list[Span], index: int) -> bool:
    """ "Below 25 dB" is no price. It is kept as a demand, which the reply then says that it cannot check."""
    if index >= len(spans) or not isinstance(spans[index].sense, Word):
        return False
    return spans[index].text.lower() in word_list("english.numbers.other_units")


def _stepped(amount: Amount, spans: list[Span], index: int) -> Amount:
    if step := _step_after(amount, spans, index):
        return replace(amount, step=step)
    before, following = touching(spans, index, -1), spans[min(index + 1, len(spans) - 1)]
    if following.text == "s" and following.glued and amount.number % 100 == 0:
        return _in_the_hundreds(amount, before)
    if before in (Cue.BY, Cue.ANOTHER):
        words = set(text_of_spans(spans[:index]).lower().split())
        return replace(amount, step=-1 if words.intersection(word_list("english.words.lowering")) else 1)
    return amount


def _step_after(amount: Amount, spans: list[Span], index: int) -> int:
    """ "$100 more", "$100 off"; or else 0."""
    after = touching(spans, index, 1)
    if isinstance(after, Degree) and after.grade == "more" and amount.op is None:
        return -1 if after.direction == "low" else 1
    return -1 if text_at(spans, index + 1) == "off" and not amount.unit else 0


def _in_the_hundreds(amount: Amount, before: Sense | None) -> Amount:
    """ "In the 600s", "the low 1000s"."""
    reach = Decimal(10) ** amount.number.adjusted()
    if isinstance(before, Degree) and before.direction == "low":
        reach *= Decimal("0.3")
    return replace(amount, number=amount.number + reach, op=Op.AT_MOST)


def _by_its_unit(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense:
    facet = likeliest(amount, context)
    is_likely = bool(facet and likelihood(amount, facet))
    if amount.unit == "lb" and "pound" in spans[index].text.lower() and not is_likely:
        return as_money(amount, context)
    if facet and (amount.op or not facet.values or is_likely):
        return Cue.COUNTED if _is_a_while(amount, facet, spans, index) else replace(amount, attribute=facet.name)
    return context.word(spans[index].text)


def _is_a_while(amount: Amount, facet: Facet, spans: list[Span], index: int) -> bool:
    """ "A 10 hour flight" asks for no battery."""
    return facet.dimension == "time" and not amount.op and isinstance(sense_beside(spans, index, 1, _NEAR), Word)
