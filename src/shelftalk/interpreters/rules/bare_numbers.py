"""A number with no unit, currency or name. It is a budget only as a limit, as a change of one, or as the answer."""

from dataclasses import replace
from math import log

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import as_measure_of, is_price, likelihood
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Sense,
    Span,
    Value,
    Word,
    attribute_of,
    text_of_spans,
    touching,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import LOWER, UPPER, Constraint
from shelftalk.text.files import word_list
from shelftalk.text.words import terms

YEARS = range(1930, 2036)
LONGEST_ANSWER = 6  # spans


def read_bare_number(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense:
    if _has_an_ending(spans, index):
        return Word(in_catalog=True)
    counts = _is_counting(amount, spans, index)
    return (
        (None if counts else _by_the_conversation(amount, spans, index, context))
        or _as_a_measure(amount, spans, index, context)
        or (None if counts else _as_a_price(amount, spans, index, context))
        or _as_part_of_a_name(amount, spans, index, context)
        or Cue.COUNTED
    )


def _has_an_ending(spans: list[Span], index: int) -> bool:
    """ "Under 3s"."""
    return any(
        span.glued and (isinstance(span.sense, Word) or span.text == "s") for span in spans[index + 1 : index + 2]
    )


def _lead(spans: list[Span], index: int) -> str:
    return text_of_spans(spans[max(0, index - 3) : index])


def _is_marked(amount: Amount) -> bool:
    """As a bound, a range or a step, or by a "k"."""
    return bool(amount.op or amount.upper or amount.step or amount.scale > 1)


def _is_counting(amount: Amount, spans: list[Span], index: int) -> bool:
    after = touching(spans, index, 1)
    if amount.op in UPPER:
        return False
    is_small_or_plain = amount.number < 100 or not _is_marked(amount)
    if isinstance(after, Word) or after is Cue.PERSON:
        return (
            is_small_or_plain or not amount.op or any(span.text.endswith("s") for span in spans[index + 1 : index + 3])
        )
    return is_small_or_plain and (after in (Cue.THING, Cue.COUNTED) or isinstance(after, Value))


def _by_the_conversation(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense | None:
    if says(_lead(spans, index), "words.changing") and (changed := _as_a_change(amount, context)):
        return changed
    is_an_answer = len(spans) <= LONGEST_ANSWER and not isinstance(touching(spans, index, -1), Word)
    return _as_an_answer(amount, context) if is_an_answer else None


def _as_a_measure(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense | None:
    if not _is_marked(amount) and _is_worn(spans, index, context) and (size := _as_a_size(amount, context)):
        return size
    if amount.op in LOWER and (measure := _as_the_last_measure(amount, spans[:index], context)):
        return measure
    return _as_a_year(amount, context)


def _as_a_price(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense | None:
    is_round = amount.number % (10 if len(spans) <= 2 * LONGEST_ANSWER or context.wanted(PRICE) else 50) == 0
    is_likely = is_price(amount, context) and (_is_marked(amount) or is_round)
    if amount.op not in UPPER and not is_likely:
        return None
    is_an_odd_floor = amount.op in LOWER and amount.number % 5 != 0
    is_sure = (_is_marked(amount) and not is_an_odd_floor) or says(_lead(spans, index), "words.budgeting")
    return replace(amount, attribute=PRICE, guessed=not is_sure)


def _as_part_of_a_name(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense | None:
    if len(spans) > 1 and not isinstance(touching(spans, index, -1), Value | Word):
        return None
    may_be_an_age = amount.number < 100 and index > 0
    if may_be_an_age and not context.in_a_listing(terms(text_of_spans(spans[index - 1 : index + 1]))):
        return None
    return Word(in_catalog=f"{amount.number:f}" in context.profile.words)


def _as_a_change(amount: Amount, context: Context) -> Sense | None:
    """ "Bump that to 32" changes an amount in force of about that size: the budget, if it is a round figure."""
    if not amount.number or amount.step:
        return None
    near = [wanted for wanted in context.memory.ledger.in_force if _is_of_about_that_size(wanted, amount)]
    meant = max(reversed(near), key=lambda wanted: _claim_on(wanted, amount, context), default=None)
    return replace(amount, attribute=meant.attribute, unit=meant.unit) if meant else None


def _is_of_about_that_size(wanted: Constraint, amount: Amount) -> bool:
    return bool(wanted.hard and wanted.amount and abs(log(amount.number / wanted.amount)) <= log(4))


def _claim_on(wanted: Constraint, amount: Amount, context: Context) -> int:
    is_usual = amount.number % 50 and float(amount.number) in context.facet(wanted.attribute).numbers.values()
    return 2 if is_usual else int(wanted.attribute == PRICE)


def _as_the_last_measure(amount: Amount, earlier: list[Span], context: Context) -> Sense | None:
    """ "8 GB of RAM is not enough, I need 32 or more"."""
    last = next(
        (span.sense for span in reversed(earlier[-2 * LONGEST_ANSWER :]) if isinstance(span.sense, Amount)), None
    )
    same = replace(amount, attribute=last.attribute, unit=last.unit) if last and last.unit else None
    return same if same and likelihood(same, context.facet(same.attribute)) else None


def _as_an_answer(amount: Amount, context: Context) -> Sense | None:
    facet = context.facet(context.memory.asked_about)
    if facet.name == PRICE:
        return replace(amount, attribute=PRICE)
    measure = as_measure_of(amount, facet, context)
    if isinstance(measure, Value):
        return measure if not amount.op and facet.matching(measure.values[0]) else None
    return measure if likelihood(amount, facet) and not (amount.op in UPPER and is_price(amount, context)) else None


def _is_worn(spans: list[Span], index: int, context: Context) -> bool:
    """ "Skis in a 170", "I wear an 8", "boots 9"."""
    is_beside = attribute_of(touching(spans, index, -1)) in (CATEGORY, context.facet("gender").name)
    counts = isinstance(touching(spans, index, 1), Word) or touching(spans, index, 1) in (Cue.PERSON, Cue.COUNTED)
    is_alone = len(spans) <= 2 or "." in spans[index].text
    is_said_to_be = _lead(spans, index).lower().endswith(word_list("english.words.wearing"))
    return (is_beside or is_alone or is_said_to_be) and not counts


def _as_a_size(amount: Amount, context: Context) -> Sense | None:
    facet, text = context.facet("size"), f"{amount.number.normalize():f}"
    return (
        Value(facet.name, (text,)) if context.applies(facet.name) and context.comes_in(facet.matching(text)) else None
    )


def _as_a_year(amount: Amount, context: Context) -> Sense | None:
    """ "Under 2010" is a budget."""
    if (
        amount.scale > 1
        or amount.number not in YEARS
        or amount.number % 50 == 0
        or (amount.op in UPPER and is_price(amount, context))
    ):
        return None
    year = context.facet("year")
    return replace(amount, attribute=year.name) if year.values and likelihood(amount, year) else Cue.COUNTED
