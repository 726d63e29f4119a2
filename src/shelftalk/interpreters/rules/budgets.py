"""Which of a message's numbers is the budget for one product."""

import re
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal
from itertools import takewhile

from shelftalk.interpreters.rules.clauses import is_in_a_story
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import Amount, Cue, Name, Position, Span, Word, attribute_of, sense_beside
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state.constraints import UPPER, Op
from shelftalk.text.files import bundled, word_list
from shelftalk.text.words import has_phrase, terms

NEAR = 7  # spans on either side of a sum, within which "in total" is said of it
MOST_RECOUNTED = 10  # sums in a message. One that proves to be no price may be the number of people
_COUNT = re.compile(r"(\d{1,3}|two|dozen)(?: ([a-z ]+))?", re.IGNORECASE)


def _says(spans: list[Span], kind: str) -> bool:
    words = terms(" ".join(span.text for span in spans))
    return has_phrase(words, word_list(f"english.budgets.{kind}"))


def with_one_budget(spans: list[Span], context: Context) -> list[Span]:
    prices = {
        n: own for n, span in enumerate(spans) if isinstance(own := span.sense, Amount) and own.attribute == PRICE
    }
    is_written_as_money = any(amount.currencies or amount.op in UPPER for amount in prices.values())
    has_a_limit = any(own.op in UPPER or (own.op is Op.AROUND and own.currencies) for own in prices.values())
    called_budgets = {n for n in prices if "budget" in terms(spans[n].text)}
    spans, heads = list(spans), _head_count(spans) if prices else 1
    for index, amount in prices.items():
        is_bare = not (amount.currencies or amount.op in UPPER or amount.scale > 1 or amount.step)
        is_a_size_of = index > 1 and spans[index - 1].text.lower() == "of" and isinstance(spans[index - 2].sense, Word)
        is_plain = not (amount.op or amount.step or amount.upper)
        is_beside_a_limit = is_plain and (has_a_limit or bool(called_budgets - {index}))
        if is_beside_a_limit and spans[index].text[0] in "$€£₹" and is_in_a_story(spans, index):
            spans[index] = spans[index].meaning(Cue.COUNTED)  # "under 500, the tree already ate $300"
        elif is_bare and (is_a_size_of or (amount.guessed and is_written_as_money)):
            spans[index] = spans[index].meaning(Cue.COUNTED)  # "a church of about 140", "the class of '75"
            heads = heads if len(prices) > MOST_RECOUNTED else _head_count(spans)
        elif heads > 1 and _is_shared(spans, index, amount, heads, context):
            share = (amount.number / heads).quantize(Decimal("0.01"), ROUND_FLOOR)
            spans[index] = spans[index].meaning(
                replace(amount, number=share, upper=amount.upper and amount.upper // heads)
            )
    return spans


def _is_shared(spans: list[Span], index: int, amount: Amount, heads: int, context: Context) -> bool:
    near = range(max(0, index - NEAR), min(index + NEAR, len(spans)))
    ends = [n for n in near if spans[n].sense in (Cue.STOP, Cue.QUESTION_MARK)]
    start = max([index - NEAR, 0, *(n + 1 for n in ends if n < index)])
    end = min([index + NEAR, *(n for n in ends if n > index)])
    leading = list(takewhile(lambda span: span.sense is not Cue.COMMA, reversed(spans[max(start, index - 3) : index])))
    if _says(spans[index + 1 : min(index + 3, end)], "each") or _says(leading, "each"):
        return False
    lowest, highest = context.profile.prices
    is_whole = _says(spans[start:end], "whole") or amount.number > highest
    return is_whole and amount.number / heads >= lowest / 2


def _head_count(spans: list[Span]) -> int:
    """A number before the kind of product, or else before people or any other plural."""
    found: list[tuple[bool, int]] = []
    for index, span in enumerate(spans):
        is_free = span.sense in (Cue.COUNTED, Cue.FILLER) or isinstance(span.sense, Word)
        if not (is_free and (written := _COUNT.fullmatch(span.text))):
            continue
        following = [span.meaning(Cue.COUNTED)] if written[2] else spans[index + 1 : index + 4]
        is_of_products = any(own.sense is Cue.THING or attribute_of(own.sense) == CATEGORY for own in following)
        is_plural = any(own.text.lower().endswith("s") or own.sense in (Cue.PERSON, Cue.COUNTED) for own in following)
        is_team = index > 0 and spans[index - 1].text.lower() in word_list("english.words.before_a_head_count")
        if (is_of_products or is_plural or is_team) and not _says(following[:1], "other_counts"):
            found.append((not is_of_products, {"two": 2, "dozen": 12}.get(written[1].lower()) or int(written[1])))
    if _says([span for span in spans if span.text.lower() in ("for", "both")], "whole"):
        found.append((True, 2))
    return min((own for own in found if own[1] > 1), key=lambda own: own[0], default=(True, 1))[1]


def from_the_last(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Double it" and "the same price range" get their figure from the conversation."""
    text, ceilings = spans[index].text.lower(), [own for own in context.wanted(PRICE) if own.ceiling and own.amount]
    factor = bundled("english")["budgets"]["factors"].get(text)
    is_of_it = sense_beside(spans, index, 1, frozenset({Cue.THE, Cue.OWNER})) in (Cue.IT, Cue.FILLER, Name(PRICE))
    if factor and ceilings and is_of_it:
        return Amount((ceilings[-1].amount or 0) * Decimal(str(factor)), attribute=PRICE, op=ceilings[-1].op), index
    if spans[index].sense is not Cue.SAME_PRICE:
        return None
    places = [own.places[0] for span in spans if isinstance(own := span.sense, Position)]
    listed_ids = context.memory.listing.variant_ids
    meant = [listed_ids[n - 1 if n > 0 else n] for n in places if abs(n) <= len(listed_ids)]
    items = filter(None, context.shelf.items_by_id(meant or context.memory.discussed or listed_ids))
    dearest = max((item.variant.price for item in items), default=None)
    is_set = dearest is None or (ceilings and (not meant or dearest * Decimal("1.1") > (ceilings[-1].ceiling or 0)))
    return Cue.FILLER if is_set or not dearest else Amount(
        dearest.quantize(Decimal(1)), attribute=PRICE, op=Op.AROUND
    ), index
