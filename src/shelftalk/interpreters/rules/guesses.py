"""What may be done with a claim that the rules are not sure of, short of asking: whatever only ranks."""

from dataclasses import replace

from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.kinds import is_a_wanted_kind, with_its_kind
from shelftalk.interpreters.rules.likelihood import FOREIGN
from shelftalk.interpreters.rules.senses import Amount, Name, Quality, Stance, Value, Word
from shelftalk.interpreters.rules.value_fit import MANY
from shelftalk.products import BRAND, FEATURE, MODEL, USE_CASE, Kind
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import terms


def with_guesses(claims: list[Claim], context: Context) -> list[Claim]:
    claims = with_its_kind(claims, context)
    has_a_kind = context.has_a_kind or any(map(is_a_wanted_kind, claims))
    return [claim if claim.stance else _guessed(claim, context, has_a_kind=has_a_kind) for claim in claims]


def _guessed(claim: Claim, context: Context, *, has_a_kind: bool) -> Claim:
    is_negated = claim.is_beside("negation|lifting|lifted")
    match claim.thing:
        case Amount() if claim.attribute == FOREIGN:  # neither this nor the next can be checked, and the reply says so
            return replace(claim, stance=Stance.WANT)
        case Value(firm=True) if claim.attribute == FEATURE and not is_negated:
            return replace(claim, stance=Stance.WANT)
        case Word():
            is_a_wish = not is_negated and _is_telling(claim, context, has_a_kind=has_a_kind)
            return replace(claim, stance=Stance.HEDGE) if is_a_wish else claim
        case Quality() as quality:
            return _guessed_quality(quality, claim, context, is_negated=is_negated)
        case Value(values=values) if claim.attribute == USE_CASE:
            return replace(claim, stance=_on_a_purpose(values[0], context, is_negated=is_negated))
    return claim if _could_matter(claim, context, is_negated=is_negated) else replace(claim, stance=Stance.MENTION)


def _is_telling(claim: Claim, context: Context, *, has_a_kind: bool) -> bool:
    """Some listing has nearly any word, so a story's would rank by accident."""
    if claim.is_beside("past|mention"):
        return False
    return context.memory.asked_about == FEATURE or (not has_a_kind and context.in_a_title(terms(claim.spans[-1].text)))


def _guessed_quality(quality: Quality, claim: Claim, context: Context, *, is_negated: bool) -> Claim:
    if isinstance(claim.following, Word):  # "a big campus"
        return replace(claim, stance=Stance.MENTION)
    if quality.grade != "plain" and not claim.is_beside("refusing|lifting|lifted|told"):
        return replace(claim, stance=Stance.WANT)
    is_better = quality.direction == context.facet(quality.attribute).concept.better
    stance = Stance.DISLIKE if is_negated and not is_better else Stance.HEDGE
    return replace(claim, thing=replace(quality, grade="plain"), stance=stance)


def _on_a_purpose(purpose: str, context: Context, *, is_negated: bool) -> Stance:
    if not any(wanted.names(purpose) for wanted in context.wanted(USE_CASE)):
        return Stance.HEDGE
    return Stance.NEEDLESS if is_negated else Stance.MENTION


def _could_matter(claim: Claim, context: Context, *, is_negated: bool) -> bool:
    """Unlike a story's years and people, a brand that is not sold, or a feature that would only rank."""
    facet = context.facet(claim.attribute)
    if context.memory.ledger.about(facet.name) and facet.name != FEATURE:
        return facet.role != "gender"
    if isinstance(claim.thing, Value) and facet.name in (BRAND, MODEL):
        return _is_a_make_here(claim.thing, claim, context)
    if isinstance(claim.thing, Name) and facet.kind is not Kind.BOOLEAN:
        return False
    return facet.role not in ("year", "gender") and (facet.name != FEATURE or is_negated)


def _is_a_make_here(make: Value, claim: Claim, context: Context) -> bool:
    profile, facet = context.profile, context.facet(make.attribute)
    is_a_large_shop = profile.products > MANY and not profile.sole_kind
    if is_a_large_shop and is_english(claim.text) and not claim.spans[0].marked:
        return False
    return any(facet.matching(name) or context.in_a_title(terms(name)) for name in make.values)
