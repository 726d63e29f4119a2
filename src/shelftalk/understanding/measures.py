"""Gives each amount its comparator and its attribute, and joins the two ends of a range."""

from dataclasses import replace
from decimal import Decimal
from math import exp, log

from shelftalk.catalog_db.facets import Facet
from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.units import Unit, bare_reading, spellings, unit_named
from shelftalk.knowledge.words import terms
from shelftalk.products import CATEGORY, FEATURE, PRICE, USE_CASE, Kind
from shelftalk.state.constraints import LOWER, UPPER, Op, Part
from shelftalk.understanding.context import Context
from shelftalk.understanding.phrases import Joined
from shelftalk.understanding.senses import (
    SLIGHT,
    STEPS,
    Amount,
    Attitude,
    Comparator,
    Cue,
    Degree,
    Name,
    Quality,
    Sense,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    neighbour,
    sense_beside,
    stance_of,
    touching,
)

FOREIGN = "foreign money"
_VERBS = frozenset(Attitude(stance) for stance in (Stance.WANT, Stance.NEED, Stance.MUST, Stance.NOT))
_TOWARDS_A_NAME: frozenset[Sense] = SLIGHT | _VERBS | {Cue.SUBJECT, Cue.CHANGE, Cue.BY, Cue.BETWEEN, Cue.FROM}
_NEAR: frozenset[Sense] = frozenset({Cue.FILLER, Cue.THE, Cue.TO, Cue.IN})
_BREAKS = (Cue.STOP, Cue.QUESTION_MARK, Cue.COMMA, Cue.TURN, Cue.BUT)
LONGEST_ANSWER = 12  # spans; in a longer message, a bare number answers nothing by itself
_SETTING = (Cue.TO, Cue.VERB, Cue.WITH)
_OF_TIME = ("before", "until", "or earlier")
_YEARS = range(1930, 2036)


def ranged(spans: list[Span], index: int, context: Context) -> Joined:
    """ "$800-1000", "between 13 and 14 inches", "8 or 16 GB"; but "raise it from 800 to 1000" is 1000."""
    low, link = spans[index].sense, touching(spans, index, 1)
    high = touching(spans, index + 1, 1)
    if not isinstance(low, Amount) or not isinstance(high, Amount) or low.upper or (low.unit and high.currencies):
        return None
    opening = {span.sense for span in spans[max(0, index - 4) : index]}
    dash = link is Cue.COMMA and spans[index + 1].text == "-"
    if not (link in (Cue.TO, Cue.OR) or dash or (link is Cue.AND and Cue.BETWEEN in opening)):
        return None
    units = [unit_named(amount.unit) if amount.unit else None for amount in (low, high)]
    if (low.currencies and high.unit) or (units[0] and units[1] and units[0].dimension != units[1].dimension):
        return None
    start = low.number * (high.scale if low.scale == 1 and low.number * high.scale <= high.number else 1)
    if not (high.unit or low.currencies) and start < 20 and high.number % 100 == 0 and start * 100 < high.number:
        start *= 100  # "six to nine hundred"
    if units[0] and units[1]:
        start *= Decimal(str(units[0].factor / units[1].factor))
    if (dash and not start <= high.number <= 10 * start) or (link is Cue.OR and high.number > 4 * start):
        return None
    both = replace(high, unit=high.unit or low.unit, currencies=high.currencies or low.currencies)
    if Cue.CHANGE not in opening:
        op = Op.IS if Cue.BETWEEN in opening else Op.AROUND if link is Cue.OR else None
        both = replace(both, number=min(start, high.number), upper=max(start, high.number), span_op=op)
    del spans[index + 1]
    return both, index + 1


def paired(spans: list[Span], index: int, context: Context) -> Joined:
    """ "16/512": two amounts in one dimension, for the two attributes that have just such values."""
    first, second = spans[index].sense, touching(spans, index + 1, 1)
    if not (isinstance(first, Amount) and isinstance(second, Amount) and spans[index + 1].text == "/"):
        return None
    facets = [
        facet for facet in context.profile.roles.values() if facet.unit and facet.dimension == "data" and facet.values
    ]
    if first.currencies or second.currencies or not facets or (not second.unit and second.number <= 4 * first.number):
        return None
    unit = facets[0].attribute.unit
    both = [replace(own, unit=own.unit or unit) for own in (first, second)]
    found = [max(facets, key=lambda facet: _likelihood(own, facet)) for own in both]
    if found[0] is found[1] or not all(map(_likelihood, both, found)):
        return None
    spans[index + 1] = spans[index + 1].meaning(Cue.COMMA)
    spans[index + 2] = spans[index + 2].meaning(replace(both[1], attribute=found[1].name))
    return replace(both[0], attribute=found[0].name), index


def compared(spans: list[Span], context: Context) -> list[Span]:
    """Right to left, so that in "16 GB min 900 max" each word finds its own number."""
    spans = list(spans)
    for index in reversed(range(len(spans))):
        comparator = spans[index].sense
        if not isinstance(comparator, Comparator):
            continue
        # After "is", any of them looks back: "$1,000 is as high as I go".
        steps = (*STEPS[comparator.side], *[-1] * (touching(spans, index, -1) is Cue.VERB))
        following = touching(spans, index, 1)
        if spans[index].text.lower().startswith("and ") and isinstance(following, Amount) and not following.op:
            steps = (1,)  # "32 GB and under 4 lb"
        targets = (_compared_with(spans, index, step, comparator, context) for step in steps)
        if (target := next((n for n in targets if n is not None), None)) is not None:
            spans[target] = spans[target].meaning(_bounded(spans[target].sense, comparator))
            bounded = spans[target].sense
            if (
                spans[index].text.lower() in _OF_TIME
                and isinstance(bounded, Amount)
                and bounded.number in _YEARS
                and not bounded.currencies
            ):
                comparator = replace(comparator, attribute=context.facet("year").name)
            if comparator.attribute:
                spans[index] = spans[index].meaning(Name(comparator.attribute))
            else:
                del spans[index]
        else:
            spans[index] = spans[index].meaning(_as_noun(comparator, spans, index, context))
    return spans


def _as_noun(comparator: Comparator, spans: list[Span], index: int, context: Context) -> Sense:
    """With no amount, "the minimum" and "no limit" name a bound that is in force."""
    part: Part = "floor" if comparator.op in LOWER else "ceiling"
    bounded = [c.attribute for c in context.memory.ledger.in_force if c.part == part and c.amount is not None]
    named = any(isinstance(sense_beside(spans, index, step), Name | Quality) for step in (1, -1))
    if comparator.side != "either" or named or not bounded:
        return Cue.FILLER
    return Name(PRICE if PRICE in bounded else bounded[-1], part)


def _compared_with(spans: list[Span], index: int, step: int, comparator: Comparator, context: Context) -> int | None:
    at = neighbour(spans, index, step, SLIGHT | {Cue.COMMA} if comparator.side == "either" and step < 0 else SLIGHT)
    if at is not None and (isinstance(spans[at].sense, Name) or _measures(spans, at, step, context)):
        at = neighbour(spans, at, step)
    target = None if at is None else spans[at].sense
    if isinstance(target, Amount):
        # "About $900 max" and "up to around $900" are plain ceilings.
        free = target.op is None or (target.op is Op.AROUND and comparator.op in (*UPPER, *LOWER))
        return at if free or (comparator.side != "either" or step < 0) else None
    ranked = isinstance(target, Value) and context.facet(target.attribute).concept.ranks
    is_far = (
        at is not None and step < 0 and any(span.sense is Cue.FOR for span in spans[at:index])
    )  # "…for that or less"
    return at if ranked and comparator.op in (*UPPER, *LOWER) and not is_far else None


def _measures(spans: list[Span], at: int, step: int, context: Context) -> bool:
    """Whether a value only says what the amount before it measures, as in "512 GB SSD or more"."""
    value, before = spans[at].sense, touching(spans, at, -1)
    return step < 0 and isinstance(value, Value) and isinstance(before, Amount) and bool(_beside(value, context))


def _bounded(target: Sense, comparator: Comparator) -> Sense:
    if isinstance(target, Amount):
        keeps = target.op in (*UPPER, *LOWER) and comparator.op not in (*UPPER, *LOWER)
        return target if keeps else replace(target, op=comparator.op, by_merit=comparator.by_merit)
    return replace(target, op=comparator.op) if isinstance(target, Value) else target


def named(spans: list[Span], index: int, context: Context) -> Joined:
    """An amount takes the name beside it: the one before, unless an earlier amount took that."""
    amount = spans[index].sense
    if not isinstance(amount, Amount) or amount.attribute:
        return None
    amount = _stepped(amount, spans, index)
    after = neighbour(spans, index, 1, _NEAR | {Cue.VERB, Cue.OWNER})
    if after is not None and spans[after].sense == Attitude(Stance.ACCEPT, "after") and not amount.currencies:
        after = neighbour(spans, after, 1, _NEAR | {Cue.FOR})  # "512 would do for the drive"
    before = neighbour(spans, index, -1, _TOWARDS_A_NAME)
    hugs = after == index + 1 and not isinstance(sense_beside(spans, index + 1, 1, _NEAR), Amount)
    for other in (after, before) if hugs else (before, after):
        sense = None if other is None else spans[other].sense
        if other is not None and isinstance(sense, Name | Quality):
            facet = context.facet(sense.attribute)
            if (measure := _as_measure_of(amount, facet, context)) and (isinstance(sense, Name) or not amount.unit):
                is_step = isinstance(sense, Quality) and sense.grade == "more" and amount.op is None
                if isinstance(measure, Amount) and is_step and isinstance(sense, Quality):
                    return replace(measure, step=1 if sense.direction == "high" else -1), other
                if isinstance(sense, Name):
                    return measure, other
    labelled = index > 1 and spans[index - 1].text == ":"  # "SSD: 512"
    for facet in _beside(spans[index - 2].sense if labelled else touching(spans, index, 1), context):
        if measure := _as_measure_of(amount, facet, context):
            return measure, index
    if (
        amount.op in (*UPPER, *LOWER)
        and not (amount.unit or amount.currencies)
        and _is_an_unknown_unit(spans, index + 1)
    ):
        bound = "at most" if amount.op in UPPER else "at least"
        return Value(FEATURE, (f"{bound} {spans[index].text} {spans[index + 1].text}",), firm=True), index + 1
    return _unnamed(amount, spans, index, context), index


def _is_an_unknown_unit(spans: list[Span], index: int) -> bool:
    """ "Below 25 dB" is no price. It is kept as a demand, which the reply then says that it cannot check."""
    if index >= len(spans) or not isinstance(spans[index].sense, Word):
        return False
    return spans[index].text.lower() in listed(bundled("english")["numbers"]["other_units"])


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
        return replace(amount, step=-1 if words & {"lower", "reduce", "decrease", "cut", "drop", "down"} else 1)
    return amount


def _beside(sense: Sense | None, context: Context) -> list[Facet]:
    role = context.facet(attribute_of(sense)).role if isinstance(sense, Value | Name) else ""
    return [facet for facet in context.profile.roles.values() if role and role in facet.concept.beside]


def _as_measure_of(amount: Amount, facet: Facet, context: Context) -> Amount | Value | None:
    if facet.name == PRICE:
        return _money(amount, context) if not amount.unit or amount.unit == "lb" else None
    if amount.currencies:
        return None
    unit = unit_named(amount.unit) if amount.unit else None
    if facet.kind is not Kind.NUMBER:
        sized = facet.concept.personal or facet.attribute.option
        ends = filter(None, (amount.number, amount.upper))
        return Value(facet.name, tuple(f"{number.normalize():f}" for number in ends)) if sized and not unit else None
    if unit and unit.dimension != facet.dimension:
        unit = _abbreviated(unit, facet)
        if not unit:
            return None
    if not unit and amount.op in UPPER and _likelihood(amount, facet) == 0 < _is_price(amount, context):
        return None  # "long battery life under 900"
    return replace(amount, attribute=facet.name, unit=unit.symbol if unit else "")


def _abbreviated(unit: Unit, facet: Facet) -> Unit | None:
    """In "16g of RAM" the g is short for GB."""
    same = (u for u in spellings().values() if u.dimension == facet.dimension and len(u.symbol) == 2)
    return next((u for u in same if len(unit.symbol) == 1 and u.symbol[0].lower() == unit.symbol.lower()), None)


def _money(amount: Amount, context: Context) -> Amount:
    currencies = ("GBP",) if amount.unit == "lb" else amount.currencies
    foreign = currencies and context.profile.currency not in currencies
    return replace(amount, attribute=FOREIGN if foreign else PRICE, unit="")


def _unnamed(amount: Amount, spans: list[Span], index: int, context: Context) -> Sense:
    if amount.currencies:
        return _money(amount, context)
    if amount.unit:
        facet = _likeliest(amount, context)
        if amount.unit == "lb" and "pound" in spans[index].text.lower() and not (facet and _likelihood(amount, facet)):
            return _money(amount, context)
        if facet and facet.dimension == "time" and not _is_a_bare_demand(spans, index, facet, context):
            return Cue.COUNTED
        if facet and (amount.op or not facet.values or _likelihood(amount, facet)):
            return replace(amount, attribute=facet.name)
        return Word(in_catalog=all(t in context.profile.words for t in terms(spans[index].text)))
    if _is_a_quantity(amount, spans, index, context):
        return Cue.FILLER
    if changed := _as_a_change(amount, spans, index, context):
        return changed
    if figure := _as_a_usual_figure(amount, spans, index, context):
        return figure
    if size := _as_a_size(amount, spans, index, context):
        return size
    after, year = touching(spans, index, 1), context.facet("year")
    is_year = amount.scale == 1 and int(amount.number) in _YEARS and amount.number % 50 != 0
    if is_year and not amount.op and touching(spans, index, -1) in (Cue.THE, Cue.OWNER) and len(spans) > LONGEST_ANSWER:
        return Cue.COUNTED  # "the 2017 machine"
    is_year &= amount.op not in UPPER or not _is_price(amount, context)  # "under 2010" is a budget
    if is_year and year.values and _likelihood(amount, year) and context.memory.pending != PRICE:
        return replace(amount, attribute=year.name)
    if is_year and amount.op not in UPPER and (amount.op or touching(spans, index, -1) in (Cue.IN, Cue.FROM)):
        return Cue.COUNTED  # "I've skied since 1974"
    alone = not any(isinstance(s.sense, Name | Value | Word | Quality) or s.sense is Cue.THING for s in spans)
    counts = (
        isinstance(after, Word)
        or after is Cue.THING
        or (isinstance(after, Value) and amount.op not in UPPER and amount.number < 100)
    )
    corrects = touching(spans, index, -1) is Cue.CORRECTION
    if (
        alone
        or corrects
        or not (
            counts
            or (not amount.op and is_in_a_story(spans, index))
            or (
                len(spans) > LONGEST_ANSWER
                and not amount.op
                and touching(spans, index, -1) not in _SETTING
                and "make" not in spans[index - 1].text.lower()
            )
            or _is_price(amount, context)
            or touching(spans, index, -1) == Word(in_catalog=True)
            or isinstance(touching(spans, index, -1), Value)
        )
    ):
        just_said = [span.sense.attribute for span in reversed(spans[:index]) if isinstance(span.sense, Amount)]
        if answer := _as_answer(amount, just_said, context):
            return answer
    ends_it = index == len(spans) - 1 and spans[index - 1].sense is Cue.COMMA and len(spans) < LONGEST_ANSWER
    corrects |= ends_it and bool(context.wanted(PRICE)) and amount.number % 10 == 0  # "no, be sensible, 320"
    marked = amount.op or amount.upper or amount.scale > 1 or amount.step or alone or corrects
    if (
        _is_price(amount, context)
        and (amount.op in UPPER or not counts)
        and (marked or not isinstance(touching(spans, index, -1), Word))
        and (marked or amount.number % 10 in (0, 5, 9))
    ):
        return replace(amount, attribute=PRICE, guessed=not marked and amount.number % 50 not in (0, 49))
    if amount.op in UPPER and not counts and not is_year:
        return replace(amount, attribute=PRICE)
    is_count = after is Cue.THING or isinstance(after, Value)
    return Cue.FILLER if is_count else Word(in_catalog=f"{amount.number:f}" in context.profile.words)


def _clause_around(spans: list[Span], index: int) -> list[Sense]:
    start = max((n + 1 for n in range(index) if spans[n].sense in _BREAKS), default=0)
    end = min((n for n in range(index, len(spans)) if spans[n].sense in _BREAKS), default=len(spans))
    return [span.sense for span in spans[start:end]]


def is_in_a_story(spans: list[Span], index: int) -> bool:
    """ "It chokes on the 8 I have", "lectures go 8 to 4"."""
    senses = _clause_around(spans, index)
    is_set = any(
        own is Cue.CHANGE or stance_of(own) in (Stance.WANT, Stance.NEED, Stance.ACCEPT, Stance.MUST) for own in senses
    )
    return (
        not is_set
        and any(own == Word(in_catalog=False) or attribute_of(own) == USE_CASE for own in senses)
        and len(senses) > 2
    )


def _is_a_bare_demand(spans: list[Span], index: int, facet: Facet, context: Context) -> bool:
    """Most hours are the shopper's own. They are the product's when it is named, or nothing else is spoken of."""
    senses = _clause_around(spans, index)
    is_named = any(attribute_of(span.sense) == facet.name for span in spans if span is not spans[index])
    is_named |= isinstance(amount := spans[index].sense, Amount) and amount.op in LOWER
    is_of_a_life = any(
        isinstance(own, Word) or own in (Cue.OWNER, Cue.COUNTED) or attribute_of(own) == USE_CASE for own in senses
    )
    return (
        is_named or context.memory.pending == facet.name or not is_of_a_life or "last" in spans[index - 1].text.lower()
    )


def _is_a_quantity(amount: Amount, spans: list[Span], index: int, context: Context) -> bool:
    """ "We're buying three"."""
    verb = spans[index - 1].text.lower() if index else ""
    buys = verb.startswith(("buy", "order", "purchas")) or (
        verb == "need" and context.facet(context.memory.pending).kind is not Kind.NUMBER and len(spans) > 6
    )
    return buys and amount.op is None and amount.number < 100 and amount.number % 1 == 0


def _as_a_change(amount: Amount, spans: list[Span], index: int, context: Context) -> Amount | None:
    """ "Bump that to 32" changes an amount in force of about that size: the budget, if it is a round figure."""
    before = spans[max(0, index - 4) : index]
    changes = any(span.sense is Cue.CHANGE or span.text.lower() in ("make it", "make that", "drop") for span in before)
    in_force = [own for own in context.memory.ledger.in_force if own.amount and own.hard]
    if not (changes and in_force and amount.number) or amount.step or isinstance(touching(spans, index, 1), Word):
        return None
    near = [own for own in in_force if abs(log(amount.number / (own.amount or 1))) <= log(4)]
    usual = [own for own in near if float(amount.number) in context.facet(own.attribute).numbers.values()]
    meant = (
        ([] if amount.op in UPPER or amount.number % 50 == 0 else usual)
        or [own for own in near if own.attribute == PRICE]
        or near
    )
    return replace(amount, attribute=meant[-1].attribute, unit=meant[-1].unit) if meant else None


def _as_a_usual_figure(amount: Amount, spans: list[Span], index: int, context: Context) -> Amount | None:
    """Nobody's budget is 512, and many products have exactly that much of something."""
    is_round = amount.number % 10 in (0, 5, 9) or amount.number < 100
    if (
        is_round
        or amount.op in UPPER
        or amount.upper
        or is_in_a_story(spans, index)
        or isinstance(touching(spans, index, 1), Word)
    ):
        return None
    facets = (own for own in context.profile.roles.values() if own.concept.headline and context.applies(own.name))
    having = {
        own.name: sum(v.products for v in own.values if v.number == amount.number) / own.attribute.products
        for own in facets
    }
    name = max(having, key=having.__getitem__, default="")
    return replace(amount, attribute=name) if name and having[name] >= 0.05 else None


def _as_a_size(amount: Amount, spans: list[Span], index: int, context: Context) -> Value | None:
    """ "Skis in a 170", "I wear an 8": a bare number that some of these products come in."""
    facet, text = context.facet("size"), f"{amount.number.normalize():f}"
    if (
        amount.op
        or amount.upper
        or amount.scale > 1
        or not (context.applies(facet.name) and (keys := facet.matching(text)))
    ):
        return None
    before, after = neighbour(spans, index, -1, frozenset({Cue.FILLER})), touching(spans, index, 1)
    lead = "" if before is None else spans[before].text.lower()
    has_an_article = any(span.text.lower() in ("a", "an") for span in spans[max(0, index - 2) : index])
    is_worn = lead in ("in", "wear", "wears", "take", "takes") or (
        has_an_article and lead in ("am", "is", "are", "i", "need")
    )
    is_beside = attribute_of(touching(spans, index, -1)) == CATEGORY or amount.number % 1 == Decimal("0.5")
    is_worn |= index > 0 and spans[index - 1].text == "US"
    is_beside |= attribute_of(touching(spans, index, -1)) == context.facet("gender").name
    counts = (
        isinstance(after, Word)
        or after in (Cue.PERSON, Cue.COUNTED)
        or (attribute_of(after) == CATEGORY and not has_an_article)
    )
    return Value(facet.name, (text,)) if (is_worn or is_beside) and not counts and context.comes_in(keys) else None


def _as_answer(amount: Amount, just_said: list[str], context: Context) -> Amount | Value | None:
    """A number on its own answers the open question, or changes the last amount that it could be."""
    earlier = (c.attribute for c in reversed(context.memory.ledger.in_force) if c.amount is not None or c.values)
    for attribute in (*just_said, context.memory.pending, *earlier):
        facet = context.facet(attribute)
        if attribute == PRICE and _is_price(amount, context):
            return _money(amount, context)
        measure = _as_measure_of(amount, facet, context) if attribute != PRICE else None
        if isinstance(measure, Value) and not amount.op and facet.matching(measure.values[0]):
            return measure
        if measure and _likelihood(amount, facet) and not (amount.op in UPPER and _is_price(amount, context)):
            return measure
    return None


def _is_price(amount: Amount, context: Context) -> bool:
    lowest, highest = context.prices
    return bool(amount.step) or lowest / 2 <= (amount.upper or amount.number) <= highest * 10


def _likeliest(amount: Amount, context: Context) -> Facet | None:
    """Among the attributes in this dimension, the one that most products have about this much of."""
    unit, profile = unit_named(amount.unit), context.profile
    facets = dict.fromkeys((*profile.roles.values(), *profile.facets.values()))
    same = [f for f in facets if unit and f.kind is Kind.NUMBER and f.dimension == unit.dimension]
    listed = [
        f
        for f in same
        if f.values and context.applies(f.name) and (f.role or f.attribute.products > 0.3 * profile.products)
    ]
    recent = next(
        (c.attribute for c in reversed(context.memory.ledger.in_force) if context.facet(c.attribute) in listed), ""
    )

    def score(facet: Facet) -> float:
        favoured = 20 if facet.name == context.memory.pending else 10 if facet.name == recent else 1
        return _likelihood(amount, facet) * favoured * _selectivity(amount, facet) + 1e-9 * max(
            facet.magnitudes.values(), default=0
        )

    unlisted = [facet for facet in same if not facet.values and facet.concept.unit]
    return max(listed, key=score, default=unlisted[0] if len(unlisted) == 1 == len(same) else None)


def _selectivity(amount: Amount, facet: Facet) -> float:
    """Nobody asks for a minimum that nearly every product meets, so a bare "64 GB" is RAM and not storage."""
    unit = unit_named(amount.unit)
    said = float(amount.number) * (unit.factor if unit else 1)
    below = sum(value.products for value in facet.values if (value.number or 0) < said)
    return 0.02 + below / facet.attribute.products if bare_op(facet) is Op.AT_LEAST else 1


def _likelihood(amount: Amount, facet: Facet) -> float:
    """How many products have about this much; zero when the amount is far outside what any has."""
    unit = (unit_named(amount.unit) if amount.unit else None) or facet.unit
    said = float(amount.number) * (unit.factor if unit else 1)
    gaps = [(abs(log(v.number / said)), v.products) for v in facet.values if v.number and v.number > 0 and said > 0]
    reach = 0.004 if facet.role == "year" else 1.1
    return sum(products * exp(-4 * gap) for gap, products in gaps if gap <= reach)


def bare_op(facet: Facet) -> Op:
    """What an amount means with no comparator."""
    if facet.name == PRICE:
        return Op.AT_MOST
    return Op(facet.concept.bare or (bare_reading(facet.dimension) if facet.dimension else "is"))
