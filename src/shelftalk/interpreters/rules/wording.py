"""The shopper's own phrases for what they want. They always reach the text search, side by side as they were said."""

from collections.abc import Iterator

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Stance, Value, Word, attribute_of
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, USE_CASE
from shelftalk.state.memory import Said

LONGEST = 8  # words
_ASIDES = {Cue.FOR, Cue.WITH, Cue.IN, Cue.TO, Cue.FROM, Cue.BY}


def wording(claims: list[Claim], context: Context) -> Iterator[Said]:
    vague = {claim.clause.text.lower()[:200] for claim in claims if _is_vague(claim, context)}
    yield from (Said(text=text, about=(FEATURE,), is_context=True) for text in sorted(vague))
    is_named = bool(context.profile.sole_kind)
    for run in _runs(claims, context):
        names_it = not is_named and _may_name_it(run, context)
        is_named |= names_it
        yield _said(run, names_it=names_it)


def _may_name_it(run: list[Claim], context: Context) -> bool:
    last = run[-1]
    opens_a_search = (
        isinstance(last.thing, Word) and not context.memory.ledger.in_force and not _is_vague(last, context)
    )
    return (last.attribute in (CATEGORY, MODEL, BRAND) or opens_a_search) and _ASIDES.isdisjoint(run[0].cues)


def _said(run: list[Claim], *, names_it: bool) -> Said:
    words = " ".join(claim.text for claim in run).lower().split()
    about = tuple(dict.fromkeys(claim.attribute or FEATURE for claim in run))
    return Said(text=" ".join(words[-LONGEST:])[:100], about=about, names_it=names_it)


def _is_vague(claim: Claim, context: Context) -> bool:
    """ "Something to stop my laptop overheating" means more than its words do one by one."""
    if not isinstance(claim.thing, Word) or context.memory.asked_about == FEATURE:
        return False
    is_loose = all(attribute_of(thing) in ("", FEATURE, USE_CASE, CATEGORY) for thing in claim.clause.things)
    return is_loose and says(claim.clause.text, "words.vague_thing") and not claim.is_beside("refusing|lifting")


def _runs(claims: list[Claim], context: Context) -> list[list[Claim]]:
    runs: list[list[Claim]] = []
    for before, claim in zip([None, *claims], claims, strict=False):
        if not _is_searched_for(claim, context):
            continue
        if runs and runs[-1][-1] is before and runs[-1][-1].clause is claim.clause and not claim.cues:
            runs[-1].append(claim)
        elif claim.spans:
            runs.append([claim])
    return runs


def _is_searched_for(claim: Claim, context: Context) -> bool:
    if not isinstance(claim.thing, Word | Value) or context.facet(claim.attribute).concept.personal:
        return False
    if claim.stance is Stance.MENTION:
        return {Cue.FOR, Cue.OWNER} <= {*claim.cues}  # "a charger for my Dell"
    if claim.stance is None:
        is_a_clue = claim.thing == Word(in_catalog=True) and not context.profile.sole_kind
        return is_a_clue and not claim.is_beside("refusing|refused|lifting|lifted|told")
    return claim.stance in WANTING
