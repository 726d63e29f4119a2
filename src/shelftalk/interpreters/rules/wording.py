"""The shopper's own phrases for what they want, which rank: side by side as they were said, unknown words too."""

from collections.abc import Iterator
from itertools import groupby

from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Stance, Value, Word
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, USE_CASE
from shelftalk.state.memory import Said
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list

LONGEST = 8  # words
_WANTING = (Stance.WANT, Stance.MUST, Stance.MATTERS)
_ASIDES = {Cue.FOR, Cue.WITH, Cue.IN, Cue.TO, Cue.FROM, Cue.BY}


def wording(claims: list[Claim], context: Context) -> Iterator[Said]:
    yield from _vague_clauses(claims, context)
    named = False
    for run in _runs(claims, context):
        text, last = " ".join(claim.text for claim in run).lower(), run[-1]
        about = tuple(dict.fromkeys(claim.attribute or FEATURE for claim in run))
        could_be_it = last.attribute in (CATEGORY, MODEL, BRAND) or (
            isinstance(last.thing, Word) and not context.memory.ledger.in_force and not _is_vague(run[0])
        )
        names_it = could_be_it and not named and not run[0].cues & _ASIDES and not context.profile.sole_kind
        named |= names_it
        yield Said(text=" ".join(text.split()[-LONGEST:])[:100], about=about, names_it=names_it)


def _vague_clauses(claims: list[Claim], context: Context) -> Iterator[Said]:
    """ "Something to stop my laptop overheating" means more than its words do one by one."""
    for clause, group in groupby(claims, key=lambda claim: claim.clause):
        own = list(group)
        names_nothing = all(c.stance is Stance.MENTION or c.attribute in ("", FEATURE, USE_CASE) for c in own)
        is_plain = all(claim.stance in (*_WANTING, Stance.STORY, Stance.MENTION) for claim in own)
        has_words = any(isinstance(c.thing, Word) and is_english(c.text) for c in own)
        if _is_vague(own[0]) and names_nothing and is_plain and has_words and context.memory.asked_about != FEATURE:
            yield Said(text=clause.text.lower()[:200], about=(FEATURE,), is_context=True)


def _is_vague(claim: Claim) -> bool:
    return any(span.text.lower() in word_list("english.words.vague_thing") for span in claim.clause.spans)


def _runs(claims: list[Claim], context: Context) -> Iterator[list[Claim]]:
    starts, count = [], 0
    for before, claim in zip([None, *claims], claims, strict=False):
        count += not (before and before.clause is claim.clause and not claim.cues and not claim.stated)
        starts.append(count)
    marked = zip(starts, claims, strict=True)
    for (_, wanted), run in groupby(marked, key=lambda pair: (pair[0], _is_wanted(pair[1], context))):
        if wanted:
            yield [claim for _, claim in run]


def _is_wanted(claim: Claim, context: Context) -> bool:
    if claim.stance not in _WANTING and (claim.stance is not Stance.STORY or context.profile.sole_kind):
        return False
    match claim.thing:
        case Word(in_catalog=in_catalog):
            return in_catalog or is_english(claim.text)
        case Value(attribute=attribute):
            return not context.facet(attribute).concept.personal
    return False
