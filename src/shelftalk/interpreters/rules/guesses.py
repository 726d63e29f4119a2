"""What may be done with a claim that the rules are not sure of, short of asking: whatever only ranks."""

from dataclasses import replace

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import FOREIGN
from shelftalk.interpreters.rules.senses import Cue, Name, Quality, Stance, Value, Word, attribute_of, stance_of
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.text.words import has_phrase, terms

_ASKED_FOR = 4


def with_guesses(claims: list[Claim], context: Context) -> list[Claim]:
    claims = _with_its_kind(claims, context)
    names_it = bool(context.kinds_in_force or context.profile.sole_kind) or any(map(is_a_wanted_kind, claims))
    return [_guessed(own, context, names_it=names_it) if own.stance is None else own for own in claims]


def is_a_wanted_kind(claim: Claim) -> bool:
    return isinstance(claim.thing, Value) and claim.attribute == CATEGORY and claim.stance in WANTING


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
        return any(facet.matching(name) or context.in_a_title(terms(name)) for name in claim.thing.values)
    if isinstance(claim.thing, Name) and facet.kind is not Kind.BOOLEAN:
        return False
    return facet.role not in ("year", "gender") and (facet.name != FEATURE or is_negated)


def _with_its_kind(claims: list[Claim], context: Context) -> list[Claim]:
    """Of the kinds that it names, one clause's are wanted. With none, it is the one that a trouble calls for."""
    kinds = [own for own in claims if isinstance(own.thing, Value) and own.attribute == CATEGORY]
    has_a_sum = any(
        own.attribute == PRICE
        and not any(own.clause is kind.clause for kind in kinds[:1])
        and own.clause.opener is not Cue.COMMA
        for own in claims
    )
    standing = {
        id(own): _standing(own, context, has_a_sum=has_a_sum)
        for own in kinds
        if own.stance in (*WANTING, None, Stance.MENTION)
    }
    best = max(
        (own for own in reversed(kinds) if standing.get(id(own))),
        key=lambda own: (standing[id(own)], own.is_beside("asking|stocked") or own is kinds[0]),
        default=None,
    )
    if best and standing[id(best)] < _ASKED_FOR - 1 and (context.kinds_in_force or context.profile.sole_kind):
        best = None

    def settled(claim: Claim) -> Claim:
        is_listed_with_it = best and standing[id(claim)] == standing[id(best)] and claim.clause is best.clause
        stance = Stance.WANT if is_listed_with_it else Stance.MENTION
        return replace(
            claim,
            stance=stance,
            is_sure=claim.is_sure and (claim.stance is Stance.MENTION) == (stance is Stance.MENTION),
        )

    claims = [settled(own) if id(own) in standing else own for own in claims]
    if best or context.kinds_in_force or context.profile.sole_kind or not claims:
        return claims
    words, facet = terms(" ".join(dict.fromkeys(own.clause.text for own in claims))), context.facet(CATEGORY)
    hinted = (
        name for name, own in context.profile.kinds.items() if has_phrase(words, own.hints) and facet.matching(name)
    )
    return [*(Claim(Value(CATEGORY, (name,)), (), Stance.WANT, claims[0].clause) for name in [*hinted][:1]), *claims]


def _standing(claim: Claim, context: Context, *, has_a_sum: bool) -> int:
    """How plainly a kind is the one that is wanted: "I need a hoodie", "hoodies", "I lost my hoodie"."""
    values = claim.thing.values if isinstance(claim.thing, Value) else ()
    is_sold, is_in_force = context.facet(CATEGORY).matching(*values), set(values) <= set(context.kinds_in_force)
    is_plural = claim.text.lower().endswith("s")
    describes = not is_plural and (isinstance(claim.following, Word) or attribute_of(claim.following) == USE_CASE)
    if (
        Cue.OWNER in claim.cues[-2:]
        and {Cue.FOR, Cue.TO} & {*claim.cues}
        and not claim.is_beside("(asking to|to asking)")
    ):
        return 0  # "a case for my phone", "something to carry my laptop in"
    if claim.stance is Stance.MENTION and claim.is_beside("them verb"):
        return 0  # "those are printers"
    if context.kinds_in_force and not is_in_force and claim.is_beside("also|too") and has_a_sum:
        return 0  # "I need boots as well, so make it $600"
    if is_in_force:
        return _ASKED_FOR if claim.stance is not Stance.MENTION else 1
    is_asked_for = any(
        own is Cue.STOCKED or stance_of(own) in WANTING
        for own in claim.clause.senses[: claim.clause.spans.index(claim.spans[0])]
    )
    if (
        claim.stance is not Stance.MENTION
        and is_asked_for
        and not describes
        and not claim.is_beside("mention (want|filler)")
    ):
        return _ASKED_FOR if claim.stance or is_sold else 0
    if (
        claim.stance in WANTING
        and not claim.is_beside("told|have")
        and (is_sold or not claim.is_beside("subject|verb|owner"))
    ):
        return _ASKED_FOR - 1 - describes
    return int(bool(is_sold))
