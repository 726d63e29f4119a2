"""What may be done with a claim that the rules are not sure of, short of asking: whatever only ranks."""

from dataclasses import replace

from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.kinds import is_a_wanted_kind, with_its_kind
from shelftalk.interpreters.rules.likelihood import FOREIGN
from shelftalk.interpreters.rules.senses import Name, Quality, Stance, Value, Word
from shelftalk.interpreters.rules.tagging import MANY
from shelftalk.products import BRAND, FEATURE, MODEL, USE_CASE, Kind
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import terms


def with_guesses(claims: list[Claim], context: Context) -> list[Claim]:
    claims = with_its_kind(claims, context)
    names_it = bool(context.kinds_in_force or context.profile.sole_kind) or any(map(is_a_wanted_kind, claims))
    return [_guessed(own, context, names_it=names_it) if own.stance is None else own for own in claims]


def _guessed(claim: Claim, context: Context, *, names_it: bool) -> Claim:
    is_negated = claim.is_beside("negation|lifting|lifted")
    if claim.attribute == FOREIGN or (
        claim.attribute == FEATURE and isinstance(claim.thing, Value) and claim.thing.firm and not is_negated
    ):
        return replace(claim, stance=Stance.WANT)  # neither can be checked, and the reply says so
    if isinstance(claim.thing, Word):  # some listing has nearly any word, so a story's would rank by accident
        is_telling = not (names_it and context.memory.asked_about != FEATURE) and not claim.is_beside("past|mention")
        is_telling &= context.memory.asked_about == FEATURE or context.in_a_title(terms(claim.spans[-1].text))
        return replace(claim, stance=Stance.HEDGE) if is_telling and not is_negated else claim
    if isinstance(claim.thing, Quality) and isinstance(claim.following, Word):  # "a big campus"
        return replace(claim, stance=Stance.MENTION)
    if (
        isinstance(claim.thing, Quality)
        and claim.thing.grade != "plain"
        and not claim.is_beside("refusing|lifting|lifted|told")
    ):
        return replace(claim, stance=Stance.WANT)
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
        is_a_word = (
            is_english(claim.text)
            and not claim.spans[0].marked
            and context.profile.products > MANY
            and not context.profile.sole_kind
        )
        return not is_a_word and any(
            facet.matching(name) or context.in_a_title(terms(name)) for name in claim.thing.values
        )
    if isinstance(claim.thing, Name) and facet.kind is not Kind.BOOLEAN:
        return False
    return facet.role not in ("year", "gender") and (facet.name != FEATURE or is_negated)
