"""What may be done with a claim that the rules are not sure of, short of asking: whatever only ranks."""

from dataclasses import replace

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Quality, Stance, Value, Word
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, USE_CASE
from shelftalk.text.words import has_phrase, terms


def with_guesses(claims: list[Claim], context: Context) -> list[Claim]:
    claims = _with_its_kind(claims, context)
    names_it = bool(context.kinds_in_force or context.profile.sole_kind) or any(map(is_a_wanted_kind, claims))
    return [_guessed(own, context, names_it=names_it) if own.stance is None else own for own in claims]


def is_a_wanted_kind(claim: Claim) -> bool:
    return isinstance(claim.thing, Value) and claim.attribute == CATEGORY and claim.stance in WANTING


def _guessed(claim: Claim, context: Context, *, names_it: bool) -> Claim:
    is_negated = claim.is_beside("negation|lifting|lifted")
    if isinstance(claim.thing, Word):  # some listing has nearly any word, so a story's would rank by accident
        is_telling = not (names_it and context.memory.asked_about != FEATURE) and not claim.is_beside("past|mention")
        return replace(claim, stance=Stance.HEDGE) if is_telling and not is_negated else claim
    if isinstance(claim.thing, Quality):
        is_better = claim.thing.direction == context.facet(claim.attribute).concept.better
        leaning = replace(claim, thing=replace(claim.thing, grade="plain"))
        return replace(leaning, stance=Stance.DISLIKE if is_negated and not is_better else Stance.HEDGE)
    if claim.attribute == USE_CASE and isinstance(claim.thing, Value):
        is_in_force = any(own.names(claim.thing.values[0]) for own in context.wanted(USE_CASE))
        if is_in_force:
            return replace(claim, stance=Stance.NEEDLESS if is_negated else Stance.MENTION)
        return replace(claim, stance=Stance.HEDGE)
    return claim if _could_matter(claim, context, is_negated=is_negated) else replace(claim, stance=Stance.MENTION)


def _could_matter(claim: Claim, context: Context, *, is_negated: bool) -> bool:
    """Unlike a story's years and people, a brand that is not sold, or a feature that would only rank."""
    facet = context.facet(claim.attribute)
    if context.memory.ledger.about(facet.name) and facet.name != FEATURE:
        return facet.role != "gender"
    if isinstance(claim.thing, Value) and facet.name in (BRAND, MODEL):
        return any(facet.matching(name) or context.in_a_title(terms(name)) for name in claim.thing.values)
    return facet.role not in ("year", "gender") and (facet.name != FEATURE or is_negated)


def _with_its_kind(claims: list[Claim], context: Context) -> list[Claim]:
    """With none asked for, it is the one that is spoken of ("I lost my hoodie"), or that a trouble calls for."""
    facet = context.facet(CATEGORY)
    kinds = [own for own in claims if isinstance(own.thing, Value) and own.attribute == CATEGORY]
    sold = [own for own in kinds if isinstance(own.thing, Value) and facet.matching(*own.thing.values)]
    asked = [own for own in kinds if own.stance in WANTING and own.is_beside("asking|stocked") and own.is_sure]
    spoken_of = [
        own for own in sold if own.stance in (None, Stance.MENTION) and not {Cue.FOR, Cue.OWNER} <= {*own.cues}
    ]
    chosen = asked or [own for own in kinds if own.stance in WANTING and (own in sold or len(claims) < 4)]
    if not chosen:
        candidates = [own for own in spoken_of if own.stance is None and own.is_beside("asking|stocked")]
        chosen = candidates[-1:] or ([] if context.kinds_in_force else spoken_of[-1:])
    aside = [own for own in kinds if own.stance in (*WANTING, None) and own not in chosen]
    claims = [
        replace(own, stance=Stance.WANT)
        if own in chosen
        else replace(own, stance=Stance.MENTION)
        if own in aside
        else own
        for own in claims
    ]
    if chosen or context.kinds_in_force or context.profile.sole_kind or not claims:
        return claims
    words = terms(" ".join(dict.fromkeys(own.clause.text for own in claims)))
    hinted = (
        name for name, kind in context.profile.kinds.items() if has_phrase(words, kind.hints) and facet.matching(name)
    )
    return [*(Claim(Value(CATEGORY, (name,)), (), Stance.WANT, claims[0].clause) for name in [*hinted][:1]), *claims]
