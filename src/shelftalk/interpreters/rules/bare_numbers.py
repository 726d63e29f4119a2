"""A number with no unit, currency or name. Its readings are tried in order, the surest first."""

from dataclasses import dataclass, replace
from decimal import Decimal
from math import log

from shelftalk.interpreters.rules.clauses import REACH, around, is_in_a_story
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import as_measure_of, as_money, is_price, likelihood
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Name,
    Quality,
    Sense,
    Span,
    Value,
    Word,
    attribute_of,
    neighbour,
    touching,
)
from shelftalk.products import CATEGORY, PRICE, Kind
from shelftalk.state.constraints import UPPER
from shelftalk.text.files import word_list

YEARS = range(1930, 2036)
LONGEST_ANSWER = 12  # spans; in a longer message, a bare number answers nothing by itself
MOST_FIGURES = 10  # bare ones, near each other
_SETTING = (Cue.TO, Cue.VERB, Cue.WITH)


def read_bare_number(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense:
    number = _Number(amount, spans, index, context)
    readings = (
        _as_noise,
        _as_a_quantity,
        _as_a_change,
        _as_a_usual_figure,
        _as_a_size,
        _as_a_year,
        _as_an_answer,
        _as_a_price,
    )
    if sense := next(filter(None, (read(number) for read in readings)), None):
        return sense
    is_count = number.after is Cue.THING or isinstance(number.after, Value)
    return Cue.FILLER if is_count else Word(in_catalog=f"{amount.number:f}" in context.profile.words)


@dataclass(frozen=True)
class _Number:
    """An amount, and where it stands."""

    amount: Amount
    spans: list[Span]
    index: int
    context: Context

    @property
    def before(self) -> Sense | None:
        return touching(self.spans, self.index, -1)

    @property
    def after(self) -> Sense | None:
        return touching(self.spans, self.index, 1)

    def last(self, count: int) -> list[Span]:
        """Of the spans before it."""
        return self.spans[max(0, self.index - count) : self.index]

    @property
    def is_alone(self) -> bool:
        near = around(self.spans, self.index)
        return not any(isinstance(s.sense, Name | Value | Word | Quality) or s.sense is Cue.THING for s in near)

    @property
    def is_in_a_story(self) -> bool:
        return is_in_a_story(self.spans, self.index)

    @property
    def counts(self) -> bool:
        """It says how many there are of what follows it."""
        is_small = self.amount.op not in UPPER and self.amount.number < 100
        return isinstance(self.after, Word) or self.after is Cue.THING or (isinstance(self.after, Value) and is_small)

    @property
    def may_be_a_price(self) -> bool:
        return is_price(self.amount, self.context)

    @property
    def looks_like_a_year(self) -> bool:
        return self.amount.scale == 1 and int(self.amount.number) in YEARS and self.amount.number % 50 != 0

    @property
    def is_a_year(self) -> bool:
        """ "Under 2010" is a budget."""
        return self.looks_like_a_year and not (self.amount.op in UPPER and self.may_be_a_price)


def _as_noise(number: _Number) -> Sense | None:
    """A pasted column of figures must not move the budget."""
    near = around(number.spans, number.index)
    bare = sum(span.text.lstrip(".").replace(".", "").replace(",", "").isdecimal() for span in near)
    return Cue.COUNTED if bare > MOST_FIGURES and not number.amount.op else None


def _as_a_quantity(number: _Number) -> Sense | None:
    """ "We're buying three"."""
    amount, context, verb = number.amount, number.context, "".join(span.text.lower() for span in number.last(1))
    needs = (
        verb == "need" and context.facet(context.memory.asked_about).kind is not Kind.NUMBER and len(number.spans) > 6
    )
    buys = needs or verb.startswith(word_list("english.words.buying"))
    return Cue.FILLER if buys and amount.op is None and amount.number < 100 and amount.number % 1 == 0 else None


def _as_a_change(number: _Number) -> Sense | None:
    """ "Bump that to 32" changes an amount in force of about that size: the budget, if it is a round figure."""
    amount, context, verbs = number.amount, number.context, word_list("english.words.changing")
    changes = any(span.sense is Cue.CHANGE or span.text.lower() in verbs for span in number.last(4))
    in_force = [own for own in context.memory.ledger.in_force if own.amount and own.hard]
    if not (changes and in_force and amount.number) or amount.step or isinstance(number.after, Word):
        return None
    near = [own for own in in_force if abs(log(amount.number / (own.amount or 1))) <= log(4)]
    usual = [own for own in near if float(amount.number) in context.facet(own.attribute).numbers.values()]
    is_like_a_budget = amount.op in UPPER or amount.number % 50 == 0
    meant = ([] if is_like_a_budget else usual) or [own for own in near if own.attribute == PRICE] or near
    return replace(amount, attribute=meant[-1].attribute, unit=meant[-1].unit) if meant else None


def _as_a_usual_figure(number: _Number) -> Sense | None:
    """Nobody's budget is 512, and many products have exactly that much of something."""
    amount, context = number.amount, number.context
    is_round = amount.number % 10 in (0, 5, 9) or amount.number < 100
    if is_round or amount.op in UPPER or amount.upper or number.is_in_a_story or isinstance(number.after, Word):
        return None
    facets = (own for own in context.profile.roles.values() if own.concept.headline and context.applies(own.name))
    having = {
        own.name: sum(v.products for v in own.values if v.number == amount.number) / own.attribute.products
        for own in facets
    }
    name = max(having, key=having.__getitem__, default="")
    return replace(amount, attribute=name) if name and having[name] >= 0.05 else None


def _as_a_size(number: _Number) -> Sense | None:
    """ "Skis in a 170", "I wear an 8": a number that some of these products come in."""
    amount, context, after = number.amount, number.context, number.after
    facet, text = context.facet("size"), f"{amount.number.normalize():f}"
    if amount.op or amount.upper or amount.scale > 1 or not context.applies(facet.name):
        return None
    at = neighbour(number.spans, number.index, -1, frozenset({Cue.FILLER}))
    lead = "" if at is None else number.spans[at].text.lower()
    has_an_article = any(span.text.lower() in ("a", "an") for span in number.last(2))
    is_worn = lead in word_list("english.words.wearing") or (
        has_an_article and lead in word_list("english.words.being")
    )
    is_marked = any(span.text == "US" for span in number.last(1)) or amount.number % 1 == Decimal("0.5")
    is_beside = attribute_of(number.before) in (CATEGORY, context.facet("gender").name)
    counts = isinstance(after, Word) or after in (Cue.PERSON, Cue.COUNTED)
    counts |= attribute_of(after) == CATEGORY and not has_an_article
    is_a_size = (is_worn or is_marked or is_beside) and not counts
    return Value(facet.name, (text,)) if is_a_size and context.comes_in(facet.matching(text)) else None


def _as_a_year(number: _Number) -> Sense | None:
    amount, context, year = number.amount, number.context, number.context.facet("year")
    is_in_passing = not amount.op and number.before in (Cue.THE, Cue.OWNER) and len(number.spans) > LONGEST_ANSWER
    if number.looks_like_a_year and is_in_passing:
        return Cue.COUNTED  # "the 2017 machine"
    if not number.is_a_year:
        return None
    if year.values and likelihood(amount, year) and context.memory.asked_about != PRICE:
        return replace(amount, attribute=year.name)
    is_a_date = amount.op not in UPPER and (amount.op or number.before in (Cue.IN, Cue.FROM))
    return Cue.COUNTED if is_a_date else None  # "I've skied since 1974"


def _as_an_answer(number: _Number) -> Sense | None:
    """A number on its own answers the open question, or changes the last amount that it could be."""
    if _has_another_use(number) and not (number.is_alone or number.before is Cue.CORRECTION):
        return None
    amount, context = number.amount, number.context
    just_said = (span.sense.attribute for span in reversed(number.last(10 * REACH)) if isinstance(span.sense, Amount))
    earlier = (c.attribute for c in reversed(context.memory.ledger.in_force) if c.amount is not None or c.values)
    for attribute in dict.fromkeys((*just_said, context.memory.asked_about, *earlier)):
        facet = context.facet(attribute)
        if attribute == PRICE and number.may_be_a_price:
            return as_money(amount, context)
        measure = as_measure_of(amount, facet, context) if attribute != PRICE else None
        if isinstance(measure, Value) and not amount.op and facet.matching(measure.values[0]):
            return measure
        if measure and likelihood(amount, facet) and not (amount.op in UPPER and number.may_be_a_price):
            return measure
    return None


def _has_another_use(number: _Number) -> bool:
    is_set = number.before in _SETTING or "make" in number.spans[number.index - 1].text.lower()
    is_stray = number.is_in_a_story or (len(number.spans) > LONGEST_ANSWER and not is_set)
    is_of_a_name = number.before == Word(in_catalog=True) or isinstance(number.before, Value)
    return number.counts or (is_stray and not number.amount.op) or number.may_be_a_price or is_of_a_name


def _as_a_price(number: _Number) -> Sense | None:
    amount, spans, index = number.amount, number.spans, number.index
    ends_it = index == len(spans) - 1 and spans[index - 1].sense is Cue.COMMA and len(spans) < LONGEST_ANSWER
    corrects = number.before is Cue.CORRECTION
    corrects |= ends_it and bool(number.context.wanted(PRICE)) and amount.number % 10 == 0  # "no, be sensible, 320"
    is_marked = amount.op or amount.upper or amount.scale > 1 or amount.step or number.is_alone or corrects
    is_likely = is_marked or (not isinstance(number.before, Word) and amount.number % 10 in (0, 5, 9))
    if number.may_be_a_price and is_likely and (amount.op in UPPER or not number.counts):
        return replace(amount, attribute=PRICE, guessed=not is_marked and amount.number % 50 not in (0, 49))
    is_a_cap = amount.op in UPPER and not number.counts and not number.is_a_year
    return replace(amount, attribute=PRICE) if is_a_cap else None
