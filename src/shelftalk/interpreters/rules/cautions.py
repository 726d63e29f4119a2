"""What a message asks for at odds with itself, or on a misconception that a pack knows of."""

from collections.abc import Iterator
from decimal import Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.state.commands import Avoid, Caution, Command, Require, Wish
from shelftalk.state.constraints import LEANINGS, LOWER, SORTS, UPPER, Constraint, Op
from shelftalk.text.words import has_phrase, terms

_UPWARD = (Op.HIGH, Op.HIGHEST)


def cautions(text: str, edits: list[Command], context: Context) -> Iterator[Command]:
    yield from (Caution(text=sentence) for sentence in dict.fromkeys(_contradictions(edits, context)))
    words = terms(text)
    for caution in (caution for pack in context.profile.packs for caution in pack.cautions):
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
    caps = [want for want in wants if want.op in (*UPPER, *LEANINGS, *SORTS)]
    for want in wants:
        if _is_ruled_out(want, refusals):
            yield f"You both asked for {want.values[0]} and ruled it out, so I've left it out. Which did you mean?"
        if want.op in (*LOWER, *_UPWARD):
            yield from _against_a_cap(want, caps, context.facet(want.attribute).label)


def _is_ruled_out(want: Constraint, refusals: list[Avoid]) -> bool:
    if not (want.hard and want.values):
        return False
    wanted = set(map(terms, want.values))
    return any(edit.attribute == want.attribute and wanted <= set(map(terms, edit.values)) for edit in refusals)


def _against_a_cap(floor: Constraint, caps: list[Constraint], label: str) -> Iterator[str]:
    for cap in (cap for cap in caps if cap.attribute == floor.attribute):
        if floor.op in LOWER and cap.op in UPPER and floor.base_amount > cap.base_amount > 0:
            yield f"Your minimum {label} is above your maximum, so nothing can meet both. Which should stand?"
        if floor.op in _UPWARD and cap.op not in (*UPPER, *_UPWARD):
            yield f"You've asked for both ends on {label}, so I went with what you said last. Is that right?"
