"""Two amounts that are said as one: a range, or a pair such as "16/512"."""

from dataclasses import replace
from decimal import Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import likelihood
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Span,
    touching,
)
from shelftalk.state.constraints import Op
from shelftalk.text.units import unit_named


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
    found = [max(facets, key=lambda facet: likelihood(own, facet)) for own in both]
    if found[0] is found[1] or not all(map(likelihood, both, found)):
        return None
    spans[index + 1] = spans[index + 1].meaning(Cue.COMMA)
    spans[index + 2] = spans[index + 2].meaning(replace(both[1], attribute=found[1].name))
    return replace(both[0], attribute=found[0].name), index
