"""A number with no unit, currency or name. It is a budget only as a limit, as a change of one, or as the answer."""

from dataclasses import replace
from math import log

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import as_measure_of, is_price, likelihood
from shelftalk.interpreters.rules.senses import Amount, Cue, Sense, Span, Value, Word, attribute_of, touching
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import LOWER, UPPER
from shelftalk.text.files import word_list
from shelftalk.text.words import terms

YEARS = range(1930, 2036)
LONGEST_ANSWER = 6  # spans


def read_bare_number(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense:
    after, lead = touching(spans, index, 1), " ".join(span.text for span in spans[max(0, index - 3) : index])
    if after and spans[index + 1].glued and (isinstance(after, Word) or spans[index + 1].text == "s"):  # "under 3s"
        return Word(in_catalog=True)
    is_marked = bool(amount.op or amount.upper or amount.step or amount.scale > 1)
    counts = after in (Cue.THING, Cue.PERSON, Cue.COUNTED) or isinstance(after, Word | Value)
    is_of_others = (isinstance(after, Word) or after is Cue.PERSON) and (
        not amount.op or any(own.text.endswith("s") for own in spans[index + 1 : index + 3])
    )
    is_counting = counts and amount.op not in UPPER and (amount.number < 100 or not is_marked or is_of_others)
    is_changed = says(lead, "words.changing") and not is_counting
    is_an_answer = len(spans) <= LONGEST_ANSWER and not is_counting and not isinstance(touching(spans, index, -1), Word)
    sense = (
        (_as_a_change(amount, context) if is_changed else None)
        or (_as_an_answer(amount, context) if is_an_answer else None)
        or (_as_a_size(amount, context) if _is_worn(lead, spans, index, context) and not is_marked else None)
        or (_as_the_last_measure(amount, spans[:index], context) if amount.op in LOWER else None)
        or _as_a_year(amount, context)
    )
    if sense:
        return sense
    is_round = amount.number % (10 if len(spans) <= 2 * LONGEST_ANSWER or context.wanted(PRICE) else 50) == 0
    if not is_counting and (amount.op in UPPER or (is_price(amount, context) and (is_marked or is_round))):
        is_sure = (is_marked and (amount.op not in LOWER or amount.number % 5 == 0)) or says(lead, "words.budgeting")
        return replace(amount, attribute=PRICE, guessed=not is_sure)
    is_of_a_name = isinstance(touching(spans, index, -1), Value | Word) or len(spans) == 1
    is_an_age = (
        amount.number < 100
        and index
        and not context.in_a_listing(terms(f"{spans[index - 1].text} {spans[index].text}"))
    )
    return (
        Word(in_catalog=f"{amount.number:f}" in context.profile.words)
        if is_of_a_name and not is_an_age
        else Cue.COUNTED
    )


def _as_a_change(amount: Amount, context: Context) -> Sense | None:
    """ "Bump that to 32" changes an amount in force of about that size: the budget, if it is a round figure."""
    in_force = [
        own for own in context.memory.ledger.in_force if own.amount and own.hard and amount.number and not amount.step
    ]
    near = [own for own in in_force if abs(log(amount.number / (own.amount or 1))) <= log(4)]
    usual = [
        own
        for own in near
        if float(amount.number) in context.facet(own.attribute).numbers.values() and amount.number % 50
    ]
    meant = usual or [own for own in near if own.attribute == PRICE] or near
    return replace(amount, attribute=meant[-1].attribute, unit=meant[-1].unit) if meant else None


def _as_the_last_measure(amount: Amount, earlier: list[Span], context: Context) -> Sense | None:
    """ "8 GB of RAM is not enough, I need 32 or more"."""
    last = next((own.sense for own in reversed(earlier[-2 * LONGEST_ANSWER :]) if isinstance(own.sense, Amount)), None)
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


def _is_worn(lead: str, spans: list[Span], index: int, context: Context) -> bool:
    """ "Skis in a 170", "I wear an 8", "boots 9"."""
    is_beside = attribute_of(touching(spans, index, -1)) in (CATEGORY, context.facet("gender").name)
    counts = isinstance(touching(spans, index, 1), Word) or touching(spans, index, 1) in (Cue.PERSON, Cue.COUNTED)
    is_alone = len(spans) <= 2 or "." in spans[index].text
    return (is_beside or is_alone or lead.lower().endswith(word_list("english.words.wearing"))) and not counts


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
