"""Budgets that take some arithmetic: one sum for several products, or a change to the one in force."""

import re
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Name,
    Position,
    Sense,
    Span,
    attribute_of,
    of_type,
    sense_beside,
    text_of_spans,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import Constraint, Op
from shelftalk.text.files import bundled

NEAR, FAR = 4, 40  # spans on either side of a sum, within which "in total" is said of it, and the count stands
_COUNT = re.compile(r"(\d{1,3}|two)\b(?! ?(?:%|percent))", re.IGNORECASE)
_SHARE = re.compile(r"(\d{1,2}) ?(?:%|percent)")


def shared(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Six laptops, $5,400 for the lot"."""
    amount = spans[index].sense
    if not isinstance(amount, Amount) or amount.attribute != PRICE:
        return None
    heads = _shared_among(amount, spans, index, context)
    if heads == 1 or amount.number / heads < context.profile.prices[0] / 2:
        return None
    share = (amount.number / heads).quantize(Decimal("0.01"), ROUND_FLOOR)
    upper = amount.upper and amount.upper // heads
    return replace(amount, number=share, upper=upper, guessed=False, op=amount.op or Op.AT_MOST), index


def _shared_among(amount: Amount, spans: list[Span], index: int, context: Context) -> int:
    if says(text_of_spans(spans[index : index + 3]), "budgets.each"):
        return 1
    near = text_of_spans(spans[max(0, index - NEAR) : index + NEAR])
    is_too_much_for_one = amount.number > context.profile.prices[1] and not (
        amount.guessed or says(near, "budgets.each")
    )
    if not (says(near, "budgets.whole") or is_too_much_for_one):
        return 1
    return 2 if says(near, "budgets.pair") else _head_count(spans[max(0, index - FAR) : index + FAR])


def _head_count(spans: list[Span]) -> int:
    """A number before the kind of product, or else the first that counts anything but time."""
    counts = {at: count for at in range(len(spans)) if (count := _count_at(spans, at)) > 1}
    for at, count in counts.items():
        if any(span.sense is Cue.THING or attribute_of(span.sense) == CATEGORY for span in spans[at : at + 4]):
            return count
    return next(iter(counts.values()), 1)


def _count_at(spans: list[Span], at: int) -> int:
    if attribute_of(spans[at].sense) or not (written := _COUNT.match(spans[at].text)):
        return 0
    text = text_of_spans(spans[at : at + 2])
    if says(text, "budgets.other_counts") or says(text, "numbers.other_units"):
        return 0
    return int(written[1]) if written[1].isdecimal() else 2


def from_the_last(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Double it", "raise it by 20%" and "the same price range" get their figure from the conversation."""
    if spans[index].sense is Cue.SAME_PRICE:
        return _same_price(spans, context), index
    if (factor := _factor(spans[index].text.lower(), spans, index)) and (budget := _budget(context)):
        return Amount((budget.amount or 0) * factor, attribute=PRICE, op=budget.op), index
    return None


def _budget(context: Context) -> Constraint | None:
    return next((wanted for wanted in reversed(context.wanted(PRICE)) if wanted.ceiling and wanted.amount), None)


def _same_price(spans: list[Span], context: Context) -> Sense:
    places = [position.places[0] for position in of_type((span.sense for span in spans[:FAR]), Position)]
    dearest, budget = _dearest(places, context), _budget(context)
    if not dearest:
        return Cue.FILLER
    if budget and (not places or dearest * Decimal("1.1") > (budget.ceiling or 0)):
        return Cue.FILLER  # the budget in force stands
    return Amount(round(dearest, 0), attribute=PRICE, op=Op.AROUND)


def _dearest(places: list[int], context: Context) -> Decimal | None:
    """Of the products in these places, or else of those in view."""
    listed = context.memory.listing.variant_ids
    meant = [listed[context.from_the_top(place) - 1] for place in places if abs(place) <= len(listed)]
    items = context.shelf.items_by_id(meant or context.memory.discussed or listed)
    return max((item.variant.price for item in items if item), default=None)


def _factor(text: str, spans: list[Span], index: int) -> Decimal | None:
    if share := _SHARE.fullmatch(text):
        lead = text_of_spans(spans[max(0, index - 2 * NEAR) : index])
        change = Decimal(share[1]) / (-100 if says(lead, "words.lowering") else 100)
        return 1 + change if lead.lower().endswith(" by") else None
    if not (factor := bundled("english")["budgets"]["factors"].get(text)):
        return None
    is_of_it = sense_beside(spans, index, 1, frozenset({Cue.THE, Cue.OWNER})) in (Cue.IT, Cue.FILLER, Name(PRICE))
    return Decimal(str(factor)) if is_of_it else None
