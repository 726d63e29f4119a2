"""Two amounts that are said as one: a range, or a pair such as "16/512"."""

from dataclasses import replace
from decimal import Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import likelihood, unit_of
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Sense,
    Span,
    touching,
)
from shelftalk.state.constraints import Op


def ranged(spans: list[Span], index: int, _: Context) -> Joined:
    """ "$800-1000", "between 13 and 14 inches", "8 or 16 GB"; but "raise it from 800 to 1000" is 1000."""
    low, high = spans[index].sense, touching(spans, index + 1, 1)
    if not (isinstance(low, Amount) and isinstance(high, Amount) and _are_alike(low, high)):
        return None
    opening, start = {span.sense for span in spans[max(0, index - 4) : index]}, _start(low, high)
    if not _links(spans[index + 1], start, high.number, opening):
        return None
    both = replace(high, unit=high.unit or low.unit, currencies=high.currencies or low.currencies)
    if Cue.CHANGE not in opening:
        op = _kind_of_range(spans[index + 1], opening)
        both = replace(both, number=min(start, high.number), upper=max(start, high.number), span_op=op)
    del spans[index + 1]
    return both, index + 1


def _are_alike(low: Amount, high: Amount) -> bool:
    if low.upper or (low.unit and high.currencies) or (low.currencies and high.unit):
        return False
    return len({unit.dimension for unit in map(unit_of, (low, high)) if unit}) < 2


def _start(low: Amount, high: Amount) -> Decimal:
    """The first number, in the scale and the unit of the second."""
    start = low.number
    if low.scale == 1 and start * high.scale <= high.number:  # "1 to 2k"
        start *= high.scale
    if not (high.unit or low.currencies) and _is_in_hundreds(start, high.number):
        start *= 100
    if (first := unit_of(low)) and (second := unit_of(high)):
        start *= Decimal(str(first.factor / second.factor))
    return start


def _is_in_hundreds(start: Decimal, end: Decimal) -> bool:
    """ "Six to nine hundred"."""
    return start < 20 and end % 100 == 0 and start * 100 < end


def _links(link: Span, start: Decimal, end: Decimal, opening: set[Sense]) -> bool:
    match link.sense:
        case Cue.COMMA:
            return link.text == "-" and start <= end <= 10 * start
        case Cue.OR:
            return end <= 4 * start
        case Cue.AND:
            return Cue.BETWEEN in opening
    return link.sense is Cue.TO


def _kind_of_range(link: Span, opening: set[Sense]) -> Op | None:
    if Cue.BETWEEN in opening:
        return Op.IS
    return Op.AROUND if link.sense is Cue.OR else None


def paired(spans: list[Span], index: int, context: Context) -> Joined:
    """ "16/512": two amounts in one dimension, for the two attributes that have just such values."""
    first, second = spans[index].sense, touching(spans, index + 1, 1)
    if not (isinstance(first, Amount) and isinstance(second, Amount) and spans[index + 1].text == "/"):
        return None
    if not second.unit and second.number <= 4 * first.number:  # "8/16" are alternatives
        return None
    one, other = _as_data(first, context), _as_data(second, context)
    if not (one and other) or one.attribute == other.attribute:
        return None
    spans[index + 1] = spans[index + 1].meaning(Cue.COMMA)
    spans[index + 2] = spans[index + 2].meaning(other)
    return one, index


def _as_data(amount: Amount, context: Context) -> Amount | None:
    """As a measure of the likeliest attribute in bytes."""
    facets = [one for one in context.profile.roles.values() if one.unit and one.dimension == "data" and one.values]
    if amount.currencies or not facets:
        return None
    amount = replace(amount, unit=amount.unit or facets[0].attribute.unit)
    likeliest = max(facets, key=lambda facet: likelihood(amount, facet))
    return replace(amount, attribute=likeliest.name) if likelihood(amount, likeliest) else None
