"""Gives each amount its attribute: by the name beside it, by its unit, or else as a bare number."""

from dataclasses import replace
from decimal import Decimal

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
    touching,
)
from shelftalk.products import FEATURE
from shelftalk.state.constraints import LOWER, UPPER, Op
from shelftalk.text.files import word_list
from shelftalk.text.words import terms

_VERBS = frozenset(Attitude(stance) for stance in (Stance.WANT, Stance.NEED, Stance.MUST, Stance.NOT))
_TOWARDS_A_NAME: frozenset[Sense] = SLIGHT | _VERBS | {Cue.SUBJECT, Cue.CHANGE, Cue.BY, Cue.BETWEEN, Cue.FROM}
_NEAR: frozenset[Sense] = frozenset({Cue.FILLER, Cue.THE, Cue.TO, Cue.IN})


def named(spans: list[Span], index: int, context: Context) -> Joined:
    """An amount takes the name beside it: the one before, unless an earlier amount took that."""
    amount = spans[index].sense
    if not isinstance(amount, Amount) or amount.attribute:
        return None
    is_a_place = amount == Amount(amount.number) and amount.number in range(
        1, len(context.memory.listing.variant_ids) + 1
    )
    if (
        is_a_place
        and spans[index - 1].text.lower() in ("on", "of")
        and touching(spans, index, 1) in (None, Cue.QUESTION_MARK)
    ):
        return Position((int(amount.number),)), index  # "the refresh rate on 2?"
    amount = _stepped(amount, spans, index)
    after = neighbour(spans, index, 1, _NEAR | {Cue.VERB, Cue.OWNER})
    if after is not None and spans[after].sense == Attitude(Stance.ACCEPT, "after") and not amount.currencies:
        after = neighbour(spans, after, 1, _NEAR | {Cue.FOR})  # "512 would do for the drive"
    before = neighbour(spans, index, -1, _TOWARDS_A_NAME)
    hugs = after == index + 1 and not isinstance(sense_beside(spans, index + 1, 1, _NEAR), Amount)
    for other in (after, before) if hugs else (before, after):
        sense = None if other is None else spans[other].sense
        has_its_value = (
            other is not None
            and other > index + 1
            and isinstance(own := touching(spans, other, 1), Value)
            and sense == Name(own.attribute)
        )
        if other is not None and isinstance(sense, Name | Quality) and not has_its_value:  # "300 in size medium"
            facet = context.facet(sense.attribute)
            is_its_label = (
                other == index + 1 and isinstance(sense, Quality) and sense.grade == "plain" and not amount.currencies
            )
            if is_its_label and facet.dimension == "length" and (measure := as_measure_of(amount, facet, context)):
                return measure, other  # "200 cm wide"
            if (measure := as_measure_of(amount, facet, context)) and (isinstance(sense, Name) or not amount.unit):
                is_step = isinstance(sense, Quality) and sense.grade == "more" and amount.op is None and other > index
                if isinstance(measure, Amount) and is_step and isinstance(sense, Quality):
                    return replace(measure, step=1 if sense.direction == "high" else -1), other
                if isinstance(sense, Name) or sense.grade == "more":  # "lower the budget to $200"
                    return measure, other
    labelled = index > 1 and spans[index - 1].text == ":"  # "SSD: 512"
    for facet in facets_beside(spans[index - 2].sense if labelled else touching(spans, index, 1), context):
        if measure := as_measure_of(amount, facet, context):
            return measure, index
    if (
        amount.op in (*UPPER, *LOWER)
        and not (amount.unit or amount.currencies)
        and _is_an_unknown_unit(spans, index + 1)
    ):
        bound = "at most" if amount.op in UPPER else "at least"
        return Value(FEATURE, (f"{bound} {spans[index].text} {spans[index + 1].text}",), firm=True), index + 1
    if amount.currencies:
        return as_money(amount, context), index
    return (_by_its_unit if amount.unit else read_bare_number)(amount, spans, index, context), index


def _is_an_unknown_unit(spans: list[Span], index: int) -> bool:
    """ "Below 25 dB" is no price. It is kept as a demand, which the reply then says that it cannot check."""
    if index >= len(spans) or not isinstance(spans[index].sense, Word):
        return False
    return spans[index].text.lower() in word_list("english.numbers.other_units")


def _stepped(amount: Amount, spans: list[Span], index: int) -> Amount:
    before, after = touching(spans, index, -1), touching(spans, index, 1)
    if isinstance(after, Degree) and after.grade == "more" and amount.op is None:
        return replace(amount, step=-1 if after.direction == "low" else 1)
    following = spans[index + 1] if after else spans[index]
    if following.text.lower() == "off" and not amount.unit:
        return replace(amount, step=-1)
    if following.text == "s" and following.glued and amount.number % 100 == 0:  # "in the 600s", "the low 1000s"
        reach = Decimal(10) ** amount.number.adjusted() * (
            Decimal("0.3") if isinstance(before, Degree) and before.direction == "low" else 1
        )
        return replace(amount, number=amount.number + reach, op=Op.AT_MOST)
    if before is Cue.BY or before is Cue.ANOTHER:
        words = {word for span in spans[:index] for word in span.text.lower().split()}
        return replace(amount, step=-1 if words.intersection(word_list("english.words.lowering")) else 1)
    return amount


def _by_its_unit(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense:
    facet = likeliest(amount, context)
    if amount.unit == "lb" and "pound" in spans[index].text.lower() and not (facet and likelihood(amount, facet)):
        return as_money(amount, context)
    if facet and (amount.op or not facet.values or likelihood(amount, facet)):
        is_of_another = isinstance(sense_beside(spans, index, 1, _NEAR), Word) and facet.dimension == "time"
        return Cue.COUNTED if is_of_another and not amount.op else replace(amount, attribute=facet.name)
    return Word(in_catalog=all(t in context.profile.words for t in terms(spans[index].text)))
