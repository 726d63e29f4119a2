"""From claims to the commands that edit the ledger."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile
from typing import assert_never

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.claims import RECALLING, REFUSING, Claim, echoes, is_loose_word
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import FOREIGN
from shelftalk.interpreters.rules.phrases import opposite
from shelftalk.interpreters.rules.senses import (
    Amount,
    Attitude,
    Cue,
    Name,
    Position,
    Quality,
    Stance,
    Value,
    Word,
    attribute_of,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.search.conditions import bare_op
from shelftalk.state.commands import Avoid, Command, Converse, NoPreference, Refine, Require, TakeBack, Wish
from shelftalk.state.constraints import LOWER, NO, UPPER, YES, Op
from shelftalk.text.words import contains, terms

Commands = Iterator[Command]
_WITHDRAWING = (Stance.DROP, Stance.NEEDLESS, Stance.RETRACT, Stance.INDIFFERENT)
_FLIPPED = {Op.AT_MOST: Op.AT_LEAST, Op.BELOW: Op.AT_LEAST, Op.AT_LEAST: Op.AT_MOST, Op.ABOVE: Op.AT_MOST}


def edits_for(claim: Claim, context: Context) -> Commands:
    if claim.stance in (Stance.DROP, Stance.NEEDLESS) and claim.clause.has(Cue.RULE):
        claim = replace(claim, stance=Stance.RETRACT)
    if claim.stance in _WITHDRAWING and (isinstance(claim.thing, Name) or is_loose_word(claim)):
        yield from _withdrawn_by_word(claim, context)
    match claim.thing:
        case Amount() as amount:
            yield from _amount(amount, claim, context)
        case _ if claim.stance in RECALLING:
            return
        case Value() as value:
            yield from _value(value, claim, context)
        case Name(attribute, only) if only:
            lifts = claim.stance in _WITHDRAWING or (claim.stance is Stance.AVOID and len(claim.clause.things) == 1)
            yield from [TakeBack(attribute=attribute, only=only)] if lifts else []
        case Name(attribute):
            yield from _name(context.facet(attribute), claim, context)
        case Quality() as quality:
            yield from _quality(quality, claim, context)
        case Word():
            return
        case _:
            assert_never(claim.thing)


def _withdrawn_by_word(claim: Claim, context: Context) -> Commands:
    """ "Never mind the keyboard" covers the backlit keyboard, and "any processor" the processor's brand."""
    said = terms(context.facet(claim.attribute).label if isinstance(claim.thing, Name) else claim.text)
    for wanted in context.memory.ledger.in_force:
        if wanted.attribute == FEATURE and not wanted.is_exclusion:
            if named := [value for value in wanted.values if contains(terms(value), said)]:
                yield TakeBack(attribute=FEATURE, values=named)
        elif wanted.attribute != claim.attribute and not wanted.never_relaxed:
            label = terms(context.facet(wanted.attribute).label)
            is_of_it = (
                isinstance(claim.thing, Name)
                and any(map(context.facet(claim.attribute).matching, wanted.values))
                and label == said[: len(label)]
            )
            if is_of_it or label[: len(said)] == said or (is_loose_word(claim) and label[-1:] == said):
                yield TakeBack(attribute=wanted.attribute)


def _is_excess(claim: Claim) -> bool:
    """ "$900 is too much", "8 GB is too little"."""
    spans = claim.clause.spans
    at = next((n for n, span in enumerate(spans) if span.sense is claim.thing), len(spans))
    following = [span.sense for span in spans[at + 1 : at + 5] if span.sense not in (Cue.VERB, Cue.FILLER)]
    return following[:1] == [Cue.TOO] and len(spans) > at + 2 and spans[-1].sense is not Cue.TOO


def _amount(amount: Amount, claim: Claim, context: Context) -> Commands:
    if claim.stance is Stance.PAST or (claim.stance is Stance.MENTION and amount.op not in UPPER):
        return
    if amount.attribute == FOREIGN:
        yield Converse(topic="other_currency")
        return
    facet = context.facet(amount.attribute)
    same = [c for c in context.wanted(facet.name) if c.amount == amount.number]
    if claim.stance is Stance.DROP and not same and (amount.op or Cue.TO in claim.cues):
        # "Skip anything over $500" refuses, and "drop it to $500" asks.
        claim = replace(
            claim, stance=Stance.WANT if Cue.TO in claim.cues or "to" in claim.clause.text.split() else Stance.AVOID
        )
    if claim.stance is Stance.INDIFFERENT and not same and (amount.op or facet.name == PRICE):
        claim = replace(claim, stance=Stance.WANT)  # "whatever you have for $500"
    if facet.name == PRICE and amount.op in LOWER and claim.stance not in _WITHDRAWING and _follows_a_negation(claim):
        claim = replace(claim, stance=Stance.NOT)
    if claim.stance in _WITHDRAWING:
        if same or facet.name != PRICE:
            yield TakeBack(attribute=facet.name, only=(same[0].part or None) if same else None)
        return
    in_passing = (
        claim.stance is Stance.STORY and facet.name != PRICE and amount.op is None and not facet.concept.personal
    )
    if in_passing and not (amount.unit and bare_op(facet) is Op.AT_LEAST and facet.dimension != "time"):
        return  # an age, or a working day
    soft = (
        in_passing
        or claim.hedge is Stance.HEDGE
        or amount.guessed
        or (claim.hedge is Stance.UNSURE and facet.name != PRICE)
    )
    wanting = Wish if soft else Require
    for op, number in _bounds(amount, claim, facet, context):
        if op is Op.IS_NOT:
            yield from _avoid_amount(amount, facet)
        else:
            op = Op.AT_MOST if op is Op.BELOW and facet.name == PRICE and amount.op else op
            yield wanting(attribute=facet.name, op=op, amount=number, unit=amount.unit)


def _follows_a_negation(claim: Claim) -> bool:
    """However it is worded, "not … more than $400" is a ceiling. A floor would show only what is too dear."""
    before = takewhile(lambda span: span.sense is not claim.thing, claim.clause.spans)
    spans = list(
        takewhile(
            lambda span: span.sense not in (Cue.AND, Cue.WITH) and not isinstance(span.sense, Value | Amount),
            reversed(list(before)),
        )
    )
    return any({"not", "never"} & set(terms(span.text)) and span.sense != Attitude(Stance.ACCEPT) for span in spans)


def _bounds(amount: Amount, claim: Claim, facet: Facet, context: Context) -> list[tuple[Op, Decimal]]:
    bare, number, op = bare_op(facet), amount.number, amount.op
    if amount.by_merit and facet.concept.better == "low":
        op = Op.AT_MOST
    if amount.step:
        earlier = [c for c in context.wanted(facet.name) if c.amount and (c.ceiling or facet.name != PRICE)]
        return [(c.op, max(Decimal(0), (c.amount or 0) + amount.step * number)) for c in earlier[-1:]]
    if amount.upper is not None:
        if op in UPPER or (amount.span_op is Op.AROUND and bare is Op.AT_MOST):
            return [(Op.AT_MOST, amount.upper)]
        if op in LOWER or (amount.span_op is Op.AROUND and bare is Op.AT_LEAST):
            return [(Op.AT_LEAST, number)]
        whole = bare is Op.IS and facet.unit and amount.span_op is not Op.IS and amount.upper % 1 == 0
        slack = min(Decimal("0.9"), round(amount.upper * Decimal("0.08"), 1)) if whole else 0  # "14 or 15 inch": 15.6
        return [(Op.AT_LEAST, number), (Op.AT_MOST, amount.upper + slack)]
    if claim.stance in REFUSING and op in _FLIPPED:
        return [(_FLIPPED[op], number)]
    if claim.stance in REFUSING or _is_excess(claim):
        return [({Op.AT_MOST: Op.BELOW, Op.AT_LEAST: Op.ABOVE}.get(bare, Op.IS_NOT), number)]
    if op is Op.AROUND and bare is Op.AT_LEAST and facet.dimension == "data":
        return [(bare, number)]
    return [(bare if op is None or (op is Op.IS and facet.name == PRICE) else op, number)]


def _avoid_amount(amount: Amount, facet: Facet) -> Commands:
    """ "No 17 inch ones" excludes each listed value in that class."""
    factor = facet.unit.factor if facet.unit else 1
    same = [text for text, n in facet.numbers.items() if 0 <= round(n / factor - float(amount.number), 6) < 1]
    if same and amount.unit in ("", facet.attribute.unit):
        yield Avoid(attribute=facet.name, values=same)


def _value(value: Value, claim: Claim, context: Context) -> Commands:
    attribute, values, stance = value.attribute, list(value.values), claim.stance
    wanted = [c for c in context.wanted(attribute) if any(map(c.names, values))]
    excluded = any(c.names(name) for c in context.excluded(attribute) for name in values)
    latest = context.memory.ledger.about(attribute)[-1:] or context.memory.ledger.in_force[-1:]
    if stance is Stance.WANT and latest and latest[0].is_exclusion and not excluded and echoes(claim.clause):
        stance = Stance.AVOID
    is_a_reprieve = "back" in terms(claim.clause.text) or "again" in terms(claim.clause.text)
    if stance in (Stance.WANT, Stance.STORY) and excluded and is_a_reprieve:
        stance = Stance.ACCEPT  # "HP is back on the menu" asks for more than HP
    if stance is Stance.STORY and attribute == CATEGORY and not context.facet(CATEGORY).matching(values[0]):
        return  # "I dropped my phone" does not ask for one
    take_back = TakeBack(attribute=attribute, values=values)
    if stance is Stance.ACCEPT:
        yield from _accepted(value, claim, context, excluded=excluded)
    elif stance in (Stance.RETRACT, Stance.INDIFFERENT) or (stance in _WITHDRAWING and wanted):
        yield take_back
    elif stance is Stance.NEEDLESS and _is_passed_over(claim) and value.op is Op.IS and attribute != USE_CASE:
        yield Avoid(attribute=attribute, values=values)
    elif stance is Stance.NEEDLESS or (attribute == USE_CASE and stance in (*REFUSING, Stance.DROP)):
        yield from [take_back] if wanted else []
    elif stance in (*REFUSING, Stance.DROP) and value.op is Op.IS:
        soft = claim.hedge is not None
        yield (
            Wish(attribute=attribute, op=Op.IS_NOT, values=values)
            if soft
            else Avoid(attribute=attribute, values=values)
        )
    elif stance is not Stance.STORY or not excluded:
        op = _FLIPPED[value.op] if stance in REFUSING and value.op in _FLIPPED else value.op
        earlier = [v for c in context.wanted(attribute) for v in c.values] if _adds(claim, value) else []
        wanting = Require if _is_firm(claim, context.facet(attribute), context.profile.products) else Wish
        yield wanting(attribute=attribute, op=op, values=[*earlier, *values])


def _is_passed_over(claim: Claim) -> bool:
    """ "New rather than refurbished", where what comes first is no value that could stand in for it."""
    has_a_rival = sum(attribute_of(thing) == claim.attribute for thing in claim.clause.things) > 1
    return not has_a_rival and any(
        span.text.lower() in ("rather than", "instead of") for span in claim.clause.spans[1:]
    )


def _adds(claim: Claim, value: Value) -> bool:
    opens_with_or = claim.clause.senses[0] is Cue.OR and claim.clause.sentence == 0
    adding = claim.clause.has(Cue.ALSO) or claim.clause.senses[-1] is Cue.TOO or opens_with_or
    moves_on = value.attribute == CATEGORY and claim.clause.spans[0].text.lower() == "add"  # to the cart, in the end
    return adding and not moves_on and value.attribute != FEATURE and value.op is Op.IS


def _is_firm(claim: Claim, facet: Facet, products: int) -> bool:
    if facet.name == FEATURE:
        is_part = isinstance(claim.thing, Value) and claim.thing.firm and claim.stance is Stance.WANT
        return (is_part or claim.stance is Stance.MUST) and not claim.hedge
    if facet.concept.personal and facet.attribute.derived and facet.attribute.products < 0.5 * products:
        return False  # a toy that does not say "kids" is still for them
    if facet.role == "gender" and not facet.matching(*getattr(claim.thing, "values", ())):
        return False  # a shop with no children's range is not filtered down to nothing
    if facet.name == CATEGORY or facet.concept.personal:
        return claim.hedge is not Stance.HEDGE or facet.name == CATEGORY
    return facet.name != USE_CASE and not claim.hedge and claim.stance is not Stance.STORY


def _accepted(value: Value, claim: Claim, context: Context, *, excluded: bool) -> Commands:
    """ "ASUS is fine" lifts an exclusion, widens a choice, or answers a question. It never narrows by itself."""
    attribute, values = value.attribute, list(value.values)
    chosen = [c for c in context.wanted(attribute) if c.hard and c.values]
    if excluded:
        yield TakeBack(attribute=attribute, values=values)
    if chosen and attribute != FEATURE:
        ranked = chosen[-1].op is not Op.IS
        yield Require(attribute=attribute, op=chosen[-1].op, values=values if ranked else [*chosen[-1].values, *values])
    elif not excluded and attribute == context.memory.asked_about:
        yield from _value(value, replace(claim, stance=Stance.WANT), context)
    elif attribute in (BRAND, MODEL) and not excluded:
        maker = context.profile.makers.get(terms(values[0]))
        yield TakeBack(attribute=BRAND, values=[maker] if maker and not context.wanted(BRAND) else values)


def _name(facet: Facet, claim: Claim, context: Context) -> Commands:
    stance, attribute = claim.stance, facet.name
    has_or_lacks = facet.kind is Kind.BOOLEAN or facet.concept.part
    if stance is Stance.ACCEPT and has_or_lacks and attribute == context.memory.asked_about:
        stance = Stance.WANT
    if stance in (*_WITHDRAWING, Stance.ACCEPT) or (stance in REFUSING and attribute == PRICE and _is_no_limit(claim)):
        keeps_exclusions = stance in (Stance.NEEDLESS, Stance.DROP) or context.said_otherwise
        if stance is Stance.ACCEPT and not has_or_lacks:
            return
        yield (
            TakeBack(attribute=attribute)
            if keeps_exclusions and context.excluded(attribute)
            else NoPreference(attribute=attribute)
        )
    elif has_or_lacks and stance in REFUSING and facet.kind is Kind.BOOLEAN:
        yield Wish(attribute=attribute, values=[NO]) if claim.hedge else Avoid(attribute=attribute, values=[YES])
    elif has_or_lacks and stance not in REFUSING:
        wanting = Wish if claim.hedge or stance is Stance.STORY else Require
        yield wanting(attribute=attribute, values=[YES] if facet.kind is Kind.BOOLEAN else [])
    elif facet.is_ordered and stance is Stance.MATTERS:
        yield Wish(attribute=attribute, op=Op(facet.concept.better))


def _is_no_limit(claim: Claim) -> bool:
    """ "No budget" and "I don't have a budget" lift the ceiling; "I can't afford that" and "no money" do not."""
    return claim.text.lower().startswith(("budget", "price")) and not any(
        isinstance(thing, Amount | Quality) for thing in claim.clause.things
    )


def _quality(quality: Quality, claim: Claim, context: Context) -> Commands:
    attribute, direction = quality.attribute, quality.direction
    wanted = context.wanted(attribute)
    if claim.stance in (*_WITHDRAWING, Stance.ACCEPT) and not (
        claim.stance is Stance.INDIFFERENT and quality.grade == "most"
    ):
        against = (
            claim.stance is Stance.ACCEPT
            and attribute != PRICE
            and direction != context.facet(attribute).concept.better
        )
        if wanted:
            yield TakeBack(attribute=attribute, only=None if against else "leaning")
        return
    excess = Cue.TOO in claim.cues
    if excess or claim.stance in REFUSING:
        direction = opposite(direction)
    place = next((sense.places[0] for sense in claim.clause.senses if isinstance(sense, Position)), None)
    if claim.stance not in REFUSING and (excess or quality.grade == "more") and not claim.hedge:
        yield Refine(attribute=attribute, direction=direction, position=place or context.pointed_at)
    elif quality.grade == "most" and claim.stance not in REFUSING:
        yield Wish(attribute=attribute, op=Op.LOWEST if direction == "low" else Op.HIGHEST)
    elif quality.grade != "most":
        yield Wish(attribute=attribute, op=Op(direction))
