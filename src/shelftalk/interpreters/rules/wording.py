"""The shopper's own phrases for what they want. They always reach the text search, side by side as they were said."""

from collections.abc import Iterator

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Stance, Value, Word
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, USE_CASE
from shelftalk.state.memory import Said

LONGEST = 8  # words
_ASIDES = {Cue.FOR, Cue.WITH, Cue.IN, Cue.TO, Cue.FROM, Cue.BY}


def wording(claims: list[Claim], context: Context) -> Iterator[Said]:
    vague = {own.clause.text.lower()[:200] for own in claims if _is_vague(own, context)}
    yield from (Said(text=text, about=(FEATURE,), is_context=True) for text in sorted(vague))
    is_named = bool(context.profile.sole_kind)
    for run in _runs(claims, context):
        text, last = " ".join(claim.text for claim in run).lower(), run[-1]
        could_be_it = last.attribute in (CATEGORY, MODEL, BRAND) or (
            isinstance(last.thing, Word) and not context.memory.ledger.in_force and not _is_vague(last, context)
        )
        names_it = could_be_it and not is_named and _ASIDES.isdisjoint(run[0].cues)
        is_named |= names_it
        about = tuple(dict.fromkeys(claim.attribute or FEATURE for claim in run))
        yield Said(text=" ".join(text.split()[-LONGEST:])[:100], about=about, names_it=names_it)


def _is_vague(claim: Claim, context: Context) -> bool:
    """ "Something to stop my laptop overheating" means more than its words do one by one."""
    is_loose = all(
        isinstance(own, Word) or own.attribute in (FEATURE, USE_CASE, CATEGORY) for own in claim.clause.things
    )
    is_open = isinstance(claim.thing, Word) and context.memory.asked_about != FEATURE
    return (
        is_open
        and is_loose
        and says(claim.clause.text, "words.vague_thing")
        and not claim.is_beside("refusing|lifting")
    )


def _runs(claims: list[Claim], context: Context) -> list[list[Claim]]:
    runs: list[list[Claim]] = []
    for before, claim in zip([None, *claims], claims, strict=False):
        is_owned = claim.stance is Stance.MENTION and {Cue.FOR, Cue.OWNER} <= {*claim.cues}  # "a charger for my Dell"
        is_personal = context.facet(claim.attribute).concept.personal
        is_a_clue = (
            claim.stance is None
            and claim.thing == Word(in_catalog=True)
            and not (context.profile.sole_kind or claim.is_beside("refusing|refused|lifting|lifted|told"))
        )
        if (
            not (claim.stance in WANTING or is_owned or is_a_clue)
            or not isinstance(claim.thing, Word | Value)
            or is_personal
        ):
            continue
        if runs and before and runs[-1][-1] is before and before.clause is claim.clause and not claim.cues:
            runs[-1].append(claim)
        elif claim.spans:
            runs.append([claim])
    return runs
