"""What a message asks for at odds with itself, or on a misconception that a pack knows of."""

from collections.abc import Iterator
from decimal import Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.state.commands import Avoid, Caution, Command, Require, Wish
from shelftalk.state.constraints import LEANINGS, LOWER, SORTS, UPPER, Op
from shelftalk.text.words import has_phrase, terms

_UPWARD = (Op.HIGH, Op.HIGHEST)


def cautions(text: str, edits: list[Command], context: Context) -> Iterator[Command]:
    yield from (Caution(text=own) for own in dict.fromkeys(_contradictions(edits, context)))
    words = terms(text)
    for caution in (own for pack in context.profile.packs for own in pack.cautions):
        if all(has_phrase(words, phrases) for phrases in caution.when) and not has_phrase(words, caution.unless):
            yield Caution(text=caution.says)
            for want in caution.wants:
                amount = None if want.amount is None else Decimal(str(want.amount))
                yield Wish(
                    attribute=want.attribute, op=Op(want.op), values=list(want.values), amount=amount, unit=want.unit
                )


def _contradictions(edits: list[Command], context: Context) -> Iterator[str]:
    wants = dict.fromkeys(
        edit.constraint(hard=isinstance(edit, Require)) for edit in edits if isinstance(edit, Require | Wish)
    )
    refusals = [edit for edit in edits if isinstance(edit, Avoid)]
    caps = [other for other in wants if other.op in (*UPPER, *LEANINGS, *SORTS)]
    for own in wants:
        label = context.facet(own.attribute).label
        for refused in (edit for edit in refusals if edit.attribute == own.attribute and own.hard and own.values):
            if all(terms(value) in map(terms, refused.values) for value in own.values):
                yield f"You both asked for {own.values[0]} and ruled it out, so I've left it out. Which did you mean?"
        for other in (other for other in caps if own.op in (*LOWER, *_UPWARD) and other.attribute == own.attribute):
            if own.op in LOWER and other.op in UPPER and own.base_amount > other.base_amount > 0:
                yield f"Your minimum {label} is above your maximum, so nothing can meet both. Which should stand?"
            if own.op in _UPWARD and other.op in (*LEANINGS, *SORTS) and other.op not in _UPWARD:
                yield f"You've asked for both ends on {label}, so I went with what you said last. Is that right?"
