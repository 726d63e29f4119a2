"""Gives each comparator to the amount, or the ranked value, that it bounds."""

from dataclasses import replace

from shelftalk.interpreters.rules.bare_numbers import YEARS
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import facets_beside
from shelftalk.interpreters.rules.phrases import is_ranked
from shelftalk.interpreters.rules.senses import (
    SLIGHT,
    STEPS,
    Amount,
    Comparator,
    Cue,
    Name,
    Quality,
    Sense,
    Span,
    Value,
    neighbour,
    sense_beside,
    touching,
)
from shelftalk.products import PRICE
from shelftalk.state.constraints import LOWER, UPPER, Op, Part
from shelftalk.text.files import word_list


def compared(spans: list[Span], context: Context) -> list[Span]:
    """Right to left, so that in "16 GB min 900 max" each word finds its own number."""
    spans = list(spans)
    for index in reversed(range(len(spans))):
        comparator = spans[index].sense
        if not isinstance(comparator, Comparator):
            continue
        if (target := _target(comparator, spans, index, context)) is None:
            spans[index] = spans[index].meaning(_as_noun(comparator, spans, index, context))
            continue
        spans[target] = spans[target].meaning(_bounded(spans[target].sense, comparator))
        is_a_date = _is_a_date(spans[index], spans[target].sense)
        if attribute := context.facet("year").name if is_a_date else comparator.attribute:
            spans[index] = spans[index].meaning(Name(attribute))
        else:
            del spans[index]
    return spans


def _target(comparator: Comparator, spans: list[Span], index: int, context: Context) -> int | None:
    steps, following = list(STEPS[comparator.side]), touching(spans, index, 1)
    if spans[index].text.lower().startswith("and ") and isinstance(following, Amount) and not following.op:
        steps = [1]  # "32 GB and under 4 lb"
    elif touching(spans, index, -1) is Cue.VERB:
        steps.append(-1)  # after "is", any of them looks back: "$1,000 is as high as I go"
    targets = (_compared_with(spans, index, step, comparator, context) for step in steps)
    return next((at for at in targets if at is not None), None)


def _is_a_date(comparator: Span, bounded: Sense) -> bool:
    """ "After 2021"."""
    is_a_year = isinstance(bounded, Amount) and bounded.number in YEARS and not bounded.currencies
    return is_a_year and comparator.text.lower() in word_list("english.words.of_time")


def _as_noun(comparator: Comparator, spans: list[Span], index: int, context: Context) -> Sense:
    """With no amount, "the minimum" and "no limit" name a bound that is in force."""
    part: Part = "floor" if comparator.op in LOWER else "ceiling"
    bounded = [c.attribute for c in context.memory.ledger.in_force if c.part == part and c.amount is not None]
    named = any(isinstance(sense_beside(spans, index, step), Name | Quality) for step in (1, -1))
    if comparator.side != "either" or named or not bounded:
        return Cue.FILLER
    return Name(PRICE if PRICE in bounded else bounded[-1], part)


def _compared_with(spans: list[Span], index: int, step: int, comparator: Comparator, context: Context) -> int | None:
    if (at := _nearest(spans, index, step, comparator, context)) is None:
        return None
    if isinstance(target := spans[at].sense, Amount):
        is_anothers = comparator.side == "either" and step > 0 and not _is_free(target, comparator)
        return None if is_anothers else at
    is_far = any(span.sense is Cue.FOR for span in spans[at:index])  # "…for that or less"
    return at if is_ranked(target, context) and comparator.op in (*UPPER, *LOWER) and not is_far else None


def _nearest(spans: list[Span], index: int, step: int, comparator: Comparator, context: Context) -> int | None:
    """Past any name for what is measured."""
    at = neighbour(spans, index, step, SLIGHT | {Cue.COMMA} if comparator.side == "either" and step < 0 else SLIGHT)
    if at is not None and (isinstance(spans[at].sense, Name) or _measures(spans, at, step, context)):
        return neighbour(spans, at, step)
    return at


def _is_free(amount: Amount, comparator: Comparator) -> bool:
    """ "About $900 max" and "up to around $900" are plain ceilings."""
    return amount.op is None or (amount.op is Op.AROUND and comparator.op in (*UPPER, *LOWER))


def _measures(spans: list[Span], at: int, step: int, context: Context) -> bool:
    """Whether a value only says what the amount before it measures, as in "512 GB SSD or more"."""
    value, before = spans[at].sense, touching(spans, at, -1)
    return step < 0 and isinstance(value, Value) and isinstance(before, Amount) and bool(facets_beside(value, context))


def _bounded(target: Sense, comparator: Comparator) -> Sense:
    if isinstance(target, Amount):
        keeps = target.op in (*UPPER, *LOWER) and comparator.op not in (*UPPER, *LOWER)
        return target if keeps else replace(target, op=comparator.op, by_merit=comparator.by_merit)
    return replace(target, op=comparator.op) if isinstance(target, Value) else target
