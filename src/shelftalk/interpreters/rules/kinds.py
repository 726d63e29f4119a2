"""Which of the kinds of product that a message names is the one that is wanted."""

from dataclasses import replace
from enum import IntEnum

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    Cue,
    Stance,
    Value,
    Word,
    attribute_of,
    is_a_value_of,
    stance_of,
    values_of,
)
from shelftalk.products import CATEGORY, PRICE, USE_CASE
from shelftalk.text.words import has_phrase, terms


class _Standing(IntEnum):
    ASIDE = 0  # "a case for my phone"
    SPOKEN_OF = 1  # "I lost my hoodie"
    DESCRIBING = 2  # "ski club"
    NAMED = 3  # "hoodies"
    ASKED_FOR = 4  # "I need a hoodie"


def is_a_wanted_kind(claim: Claim) -> bool:
    return isinstance(claim.thing, Value) and claim.attribute == CATEGORY and claim.stance in WANTING


def with_its_kind(claims: list[Claim], context: Context) -> list[Claim]:
    """One clause's kinds are wanted, and the others only mentioned. Once there is one, it takes a plain request."""
    kinds = [claim for claim in claims if is_a_value_of(claim.thing, CATEGORY)]
    open_kinds = (claim for claim in kinds if claim.stance in (*WANTING, None, Stance.MENTION))
    standing = {id(claim): _standing(claim, claims, context) for claim in open_kinds}
    best = _best(kinds, standing, least=_Standing.NAMED if context.has_a_kind else _Standing.SPOKEN_OF)
    claims = [_settled(claim, best, standing) for claim in claims]
    return claims if best or context.has_a_kind else [*_called_for(claims, context), *claims]


def _best(kinds: list[Claim], standing: dict[int, _Standing], least: _Standing) -> Claim | None:
    return max(
        (claim for claim in reversed(kinds) if standing.get(id(claim), 0) >= least),
        key=lambda claim: (standing[id(claim)], claim.is_beside("asking|stocked") or claim is kinds[0]),
        default=None,
    )


def _settled(claim: Claim, best: Claim | None, standing: dict[int, _Standing]) -> Claim:
    if id(claim) not in standing:
        return claim
    is_wanted = bool(best and standing[id(claim)] == standing[id(best)] and claim.clause is best.clause)
    is_as_read = is_wanted == (claim.stance in WANTING)
    return replace(claim, stance=Stance.WANT if is_wanted else Stance.MENTION, is_sure=claim.is_sure and is_as_read)


def _called_for(claims: list[Claim], context: Context) -> list[Claim]:
    """By a trouble that a pack knows: cold ears call for a beanie."""
    words, facet = terms(" ".join(dict.fromkeys(claim.clause.text for claim in claims))), context.facet(CATEGORY)
    hinted = (
        name for name, kind in context.profile.kinds.items() if has_phrase(words, kind.hints) and facet.matching(name)
    )
    return [Claim(Value(CATEGORY, (name,)), (), Stance.WANT, claims[0].clause) for name in [*hinted][:1]]


def _standing(claim: Claim, claims: list[Claim], context: Context) -> _Standing:
    values = values_of([claim.thing], CATEGORY)
    is_sold, is_in_force = bool(context.facet(CATEGORY).matching(*values)), set(values) <= set(context.kinds_in_force)
    if _is_an_aside(claim) or (context.kinds_in_force and not is_in_force and _only_goes_with_it(claim, claims)):
        return _Standing.ASIDE
    standing = _by_its_wording(claim, is_sold=is_sold, is_in_force=is_in_force)
    is_weak = standing is _Standing.SPOKEN_OF or not claim.stance
    return _Standing.ASIDE if is_weak and not is_sold else standing


def _by_its_wording(claim: Claim, *, is_sold: bool, is_in_force: bool) -> _Standing:
    is_a_part = Cue.THE in claim.cues and stance_of(claim.following) is Stance.MUST  # "the keyboard has to light up"
    if claim.stance is Stance.MENTION or (is_a_part and not is_sold):
        return _Standing.SPOKEN_OF
    if is_in_force or _is_asked_for(claim):
        return _Standing.ASKED_FOR
    if _is_told_of(claim, is_sold=is_sold):
        return _Standing.SPOKEN_OF
    return _Standing.DESCRIBING if _describes(claim) else _Standing.NAMED


def _is_asked_for(claim: Claim) -> bool:
    before = claim.clause.senses[: claim.clause.spans.index(claim.spans[0])]
    follows_a_request = any(sense is Cue.STOCKED or stance_of(sense) in WANTING for sense in before)
    return follows_a_request and not _describes(claim) and not claim.is_beside("mention (want|filler)")


def _is_told_of(claim: Claim, *, is_sold: bool) -> bool:
    return (
        not claim.stance or claim.is_beside("told|have|say") or (not is_sold and claim.is_beside("subject|verb|owner"))
    )


def _describes(claim: Claim) -> bool:
    is_before_a_noun = isinstance(claim.following, Word) or attribute_of(claim.following) == USE_CASE
    return is_before_a_noun and not claim.text.lower().endswith("s")


def _is_an_aside(claim: Claim) -> bool:
    """ "A case for my phone", "those are printers"."""
    is_owned = Cue.OWNER in claim.cues[-2:] and not {Cue.FOR, Cue.TO}.isdisjoint(claim.cues)
    is_a_complaint = claim.stance is Stance.MENTION and claim.is_beside("them verb")
    return is_a_complaint or (is_owned and not claim.is_beside("asking to|to asking"))


def _only_goes_with_it(claim: Claim, claims: list[Claim]) -> bool:
    """With the kind in force: "it needs wifi and a scanner", "I need boots as well, so make it $600"."""
    if claim.is_beside("also|too") and _has_a_sum_apart(claim.clause, claims):
        return True
    things = claim.clause.things
    is_a_part = claim.is_beside("^(?!.* (want|need|stocked)) .* (matters|matters_either|softened|with)")
    is_a_part |= Cue.AND in claim.cues and things[0] is not claim.thing
    return is_a_part and all(attribute_of(thing) != CATEGORY for thing in things if thing is not claim.thing)


def _has_a_sum_apart(clause: Clause, claims: list[Claim]) -> bool:
    with_sums = (claim.clause for claim in claims if claim.attribute == PRICE)
    return any(other is not clause and other.opener is not Cue.COMMA for other in with_sums)
