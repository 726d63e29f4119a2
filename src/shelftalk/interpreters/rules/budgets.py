"""Budgets that take some arithmetic: one sum for several products, or a change to the one in force."""

import re
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import Amount, Cue, Name, Position, Span, attribute_of, sense_beside
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import Op
from shelftalk.text.files import bundled

NEAR, FAR = 4, 40  # spans on either side of a sum, within which "in total" is said of it, and the count stands
_COUNT = re.compile(r"(\d{1,3}|two)\b(?! ?(?:%|percent))", re.IGNORECASE)


def shared(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Six laptops, $5,400 for the lot"."""
    amount = spans[index].sense
    if not isinstance(amount, Amount) or amount.attribute != PRICE:
        return None
    near, (lowest, highest) = _text(spans[max(0, index - NEAR) : index + NEAR]), context.profile.prices
    is_each = says(_text(spans[index : index + 3]), "budgets.each")
    if is_each or not (
        says(near, "budgets.whole") or (amount.number > highest and not (amount.guessed or says(near, "budgets.each")))
    ):
        return None
    heads = 2 if says(near, "budgets.pair") else _head_count(spans[max(0, index - FAR) : index + FAR])
    if heads == 1 or amount.number / heads < lowest / 2:
        return None
    share = (amount.number / heads).quantize(Decimal("0.01"), ROUND_FLOOR)
    return replace(
        amount, number=share, upper=amount.upper and amount.upper // heads, guessed=False, op=amount.op or Op.AT_MOST
    ), index


def _text(spans: list[Span]) -> str:
    return " ".join(span.text for span in spans)


def _head_count(spans: list[Span]) -> int:
    """A number before the kind of product, or else the first that counts anything but time."""
    found: list[tuple[bool, int]] = []
    for at, span in enumerate(spans):
        written = None if attribute_of(span.sense) else _COUNT.match(span.text)
        if written and not any(
            says(_text(spans[at : at + 2]), own) for own in ("budgets.other_counts", "numbers.other_units")
        ):
            is_of_products = any(
                own.sense is Cue.THING or attribute_of(own.sense) == CATEGORY for own in spans[at : at + 4]
            )
            found.append((not is_of_products, int(written[1]) if written[1].isdecimal() else 2))
    return min((own for own in found if own[1] > 1), key=lambda own: own[0], default=(True, 1))[1]


def from_the_last(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Double it", "raise it by 20%" and "the same price range" get their figure from the conversation."""
    text, ceilings = spans[index].text.lower(), [own for own in context.wanted(PRICE) if own.ceiling and own.amount]
    if ceilings and (factor := _factor(text, spans, index)):
        return Amount((ceilings[-1].amount or 0) * factor, attribute=PRICE, op=ceilings[-1].op), index
    if spans[index].sense is not Cue.SAME_PRICE:
        return None
    listed = context.memory.listing.variant_ids
    places = [own.places[0] for span in spans[:FAR] if isinstance(own := span.sense, Position)]
    meant = (
        [listed[n - 1 if n > 0 else n] for n in places if abs(n) <= len(listed)] or context.memory.discussed or listed
    )
    dearest = max((item.variant.price for item in context.shelf.items_by_id(meant) if item), default=None)
    is_set = not dearest or (ceilings and (not places or dearest * Decimal("1.1") > (ceilings[-1].ceiling or 0)))
    return Cue.FILLER if is_set or not dearest else Amount(round(dearest, 0), attribute=PRICE, op=Op.AROUND), index


def _factor(text: str, spans: list[Span], index: int) -> Decimal | None:
    lead = _text(spans[max(0, index - 2 * NEAR) : index])
    if (share := re.fullmatch(r"(\d{1,2}) ?(?:%|percent)", text)) and lead.lower().endswith(" by"):
        return 1 + Decimal(share[1]) / (-100 if says(lead, "words.lowering") else 100)
    factor = bundled("english")["budgets"]["factors"].get(text)
    is_of_it = sense_beside(spans, index, 1, frozenset({Cue.THE, Cue.OWNER})) in (Cue.IT, Cue.FILLER, Name(PRICE))
    return Decimal(str(factor)) if factor and is_of_it else None
