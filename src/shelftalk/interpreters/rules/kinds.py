"""Which of the kinds of product that a message names is the one that is wanted."""

from dataclasses import replace
from enum import IntEnum

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Stance, Value, Word, attribute_of, stance_of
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
    has_a_kind = bool(context.kinds_in_force or context.profile.sole_kind)
    kinds = [own for own in claims if isinstance(own.thing, Value) and own.attribute == CATEGORY]
    standing = {
        id(own): _standing(own, claims, context) for own in kinds if own.stance in (*WANTING, None, Stance.MENTION)
    }
    least = _Standing.NAMED if has_a_kind else _Standing.SPOKEN_OF
    best = max(
        (own for own in reversed(kinds) if standing.get(id(own), 0) >= least),
        key=lambda own: (standing[id(own)], own.is_beside("asking|stocked") or own is kinds[0]),
        default=None,
    )

    def settled(claim: Claim) -> Claim:
        is_wanted = bool(best and standing[id(claim)] == standing[id(best)] and claim.clause is best.clause)
        is_as_read = is_wanted == (claim.stance in WANTING)
        return replace(claim, stance=Stance.WANT if is_wanted else Stance.MENTION, is_sure=claim.is_sure and is_as_read)

    claims = [settled(own) if id(own) in standing else own for own in claims]
    return claims if best or has_a_kind or not claims else [*_called_for(claims, context), *claims]


def _called_for(claims: list[Claim], context: Context) -> list[Claim]:
    """By a trouble that a pack knows: cold ears call for a beanie."""
    words, facet = terms(" ".join(dict.fromkeys(own.clause.text for own in claims))), context.facet(CATEGORY)
    hinted = (
        name for name, own in context.profile.kinds.items() if has_phrase(words, own.hints) and facet.matching(name)
    )
    return [Claim(Value(CATEGORY, (name,)), (), Stance.WANT, claims[0].clause) for name in [*hinted][:1]]


def _standing(claim: Claim, claims: list[Claim], context: Context) -> _Standing:
    values = claim.thing.values if isinstance(claim.thing, Value) else ()
    is_sold, is_in_force = context.facet(CATEGORY).matching(*values), set(values) <= set(context.kinds_in_force)
    if _is_an_aside(claim) or (context.kinds_in_force and not is_in_force and _only_goes_with_it(claim, claims)):
        return _Standing.ASIDE
    is_a_part = Cue.THE in claim.cues and stance_of(claim.following) is Stance.MUST  # "the keyboard has to light up"
    if claim.stance is Stance.MENTION or (is_a_part and not is_sold):
        return _Standing.SPOKEN_OF if is_sold else _Standing.ASIDE
    is_before_a_noun = isinstance(claim.following, Word) or attribute_of(claim.following) == USE_CASE
    describes = is_before_a_noun and not claim.text.lower().endswith("s")
    before = claim.clause.senses[: claim.clause.spans.index(claim.spans[0])]
    is_asked_for = any(own is Cue.STOCKED or stance_of(own) in WANTING for own in before)
    if is_in_force or (is_asked_for and not describes and not claim.is_beside("mention (want|filler)")):
        return _Standing.ASKED_FOR if claim.stance or is_sold else _Standing.ASIDE
    if claim.stance and not claim.is_beside("told|have|say") and (is_sold or not claim.is_beside("subject|verb|owner")):
        return _Standing.DESCRIBING if describes else _Standing.NAMED
    return _Standing.SPOKEN_OF if is_sold else _Standing.ASIDE


def _is_an_aside(claim: Claim) -> bool:
    """ "A case for my phone", "those are printers"."""
    is_owned = Cue.OWNER in claim.cues[-2:] and not {Cue.FOR, Cue.TO}.isdisjoint(claim.cues)
    is_a_complaint = claim.stance is Stance.MENTION and claim.is_beside("them verb")
    return is_a_complaint or (is_owned and not claim.is_beside("asking to|to asking"))


def _only_goes_with_it(claim: Claim, claims: list[Claim]) -> bool:
    """With the kind in force: "it needs wifi and a scanner", "I need boots as well, so make it $600"."""
    sums = (own.clause for own in claims if own.attribute == PRICE)
    if claim.is_beside("also|too") and any(own is not claim.clause and own.opener is not Cue.COMMA for own in sums):
        return True
    others = [own for own in claim.clause.things if own is not claim.thing]
    is_a_part = claim.is_beside("^(?!.* (want|need|stocked)) .* (matters|matters_either|softened|with)")
    is_a_part |= Cue.AND in claim.cues and claim.clause.things[0] is not claim.thing
    return is_a_part and all(attribute_of(own) != CATEGORY for own in others)
