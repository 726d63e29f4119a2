"""From a claim to the commands that edit the ledger."""

from collections.abc import Iterator
from decimal import Decimal

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.claims import REFUSING, WITHDRAWING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import FOREIGN
from shelftalk.interpreters.rules.phrases import opposite
from shelftalk.interpreters.rules.senses import Amount, Cue, Name, Quality, Stance, Value, Word
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MATERIAL, MODEL, PRICE, USE_CASE, Kind
from shelftalk.search.conditions import bare_op
from shelftalk.state.commands import Avoid, Command, Converse, NoPreference, Refine, Require, TakeBack, Wish
from shelftalk.state.constraints import LOWER, NO, UPPER, YES, Op
from shelftalk.text.words import contains, terms

Commands = Iterator[Command]
_SOFT = (Stance.HEDGE, Stance.UNSURE, Stance.DISLIKE)
_FLIPPED = {Op.AT_MOST: Op.AT_LEAST, Op.BELOW: Op.AT_LEAST, Op.AT_LEAST: Op.AT_MOST, Op.ABOVE: Op.AT_MOST}


def edits_for(claim: Claim, context: Context) -> Commands:
    if claim.attribute == FOREIGN and claim.stance is not Stance.MENTION:
        yield Converse(topic="other_currency")
    if claim.stance in (None, Stance.MENTION) or claim.attribute == FOREIGN:
        return
    if claim.stance in WITHDRAWING and (isinstance(claim.thing, Name | Word) or claim.attribute == FEATURE):
        yield from _withdrawn_by_word(claim, context)
    match claim.thing:
        case Amount() as amount:
            yield from _amount(amount, claim, context)
        case Value() as value:
            yield from _value(value, claim, context)
        case Name(attribute, only) if only:
            yield from [TakeBack(attribute=attribute, only=only)] * (claim.stance in (*WITHDRAWING, Stance.AVOID))
        case Name(attribute):
            yield from _name(context.facet(attribute), claim, context)
        case Quality() as quality:
            yield from _quality(quality, claim, context)


def _withdrawn_by_word(claim: Claim, context: Context) -> Commands:
    """ "Never mind the keyboard" covers the backlit keyboard, and "any processor" the processor's brand."""
    said = terms(context.facet(claim.attribute).label if isinstance(claim.thing, Name) else claim.text)
    for wanted in context.memory.ledger.in_force:
        if wanted.attribute == FEATURE:
            named = [own for own in wanted.values if contains(terms(own), said) or contains(said, terms(own))]
            yield from [TakeBack(attribute=FEATURE, values=named)] if named else []
        elif (
            wanted.attribute not in (PRICE, claim.attribute)
            and not wanted.never_relaxed
            and contains(terms(context.facet(wanted.attribute).label), said)
        ):
            yield TakeBack(attribute=wanted.attribute)


def _amount(amount: Amount, claim: Claim, context: Context) -> Commands:
    facet = context.facet(amount.attribute)
    same = [own for own in context.wanted(facet.name) if own.amount == amount.number]
    if claim.stance in WITHDRAWING and (same or not (amount.op or facet.name == PRICE)):
        yield TakeBack(attribute=facet.name, only=(same[0].part or None) if same else None)
        return
    is_soft = claim.stance is Stance.HEDGE or (claim.stance in _SOFT and facet.name != PRICE)
    for op, number in _bounds(amount, facet, context, is_refused=claim.stance in REFUSING):
        if op is Op.IS_NOT:
            yield from _avoid_amount(amount, facet)
        else:
            op = Op.AT_MOST if op is Op.BELOW and facet.name == PRICE and amount.op else op
            yield (Wish if is_soft else Require)(attribute=facet.name, op=op, amount=number, unit=amount.unit)


def _bounds(amount: Amount, facet: Facet, context: Context, *, is_refused: bool) -> list[tuple[Op, Decimal]]:
    bare, number = bare_op(facet), amount.number
    op = Op.AT_MOST if amount.by_merit and facet.concept.better == "low" else amount.op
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
    if is_refused:
        return [
            (
                _FLIPPED[op] if op in _FLIPPED else {Op.AT_MOST: Op.BELOW, Op.AT_LEAST: Op.ABOVE}.get(bare, Op.IS_NOT),
                number,
            )
        ]
    is_bare = op is None or (op is Op.IS and facet.name == PRICE) or (op is Op.AROUND and facet.dimension == "data")
    return [(bare if is_bare or op is None else op, number)]


def _avoid_amount(amount: Amount, facet: Facet) -> Commands:
    """ "No 17 inch ones" excludes each listed value in that class."""
    factor = facet.unit.factor if facet.unit else 1
    same = [text for text, n in facet.numbers.items() if 0 <= round(n / factor - float(amount.number), 6) < 1]
    if same and amount.unit in ("", facet.attribute.unit):
        yield Avoid(attribute=facet.name, values=same)


def _value(value: Value, claim: Claim, context: Context) -> Commands:
    attribute, values, stance = value.attribute, list(value.values), claim.stance
    is_wanted = any(own.names(name) for own in context.wanted(attribute) for name in values)
    if stance is Stance.ACCEPT:
        yield from _accepted(value, context)
    elif stance in (Stance.RETRACT, Stance.INDIFFERENT) or (
        stance in WITHDRAWING and (is_wanted or claim.clause.has(Cue.RULE))
    ):
        yield TakeBack(attribute=attribute, values=values)
    elif stance is Stance.NEEDLESS or (attribute == USE_CASE and stance in (*REFUSING, Stance.DROP)):
        yield from [TakeBack(attribute=attribute, values=values)] * is_wanted
    elif stance is Stance.DISLIKE:
        yield Wish(attribute=attribute, op=Op.IS_NOT, values=values)
    elif stance in (*REFUSING, Stance.DROP) and value.op is Op.IS:
        yield Avoid(attribute=attribute, values=values)
    else:
        op = _FLIPPED.get(value.op, value.op) if stance in REFUSING else value.op
        adds = claim.is_beside("also|too") and attribute not in (FEATURE, CATEGORY) and value.op is Op.IS
        earlier = [name for own in context.wanted(attribute) for name in own.values] if adds else []
        wanting = Require if _filters(value, claim, context) else Wish
        *kind_of, head = values[0].split()
        if attribute == CATEGORY and kind_of and _is_sold_only_as(head, values, context):  # "a dining chair"
            yield from (
                wanting(attribute=attribute, values=[head]),
                Wish(attribute=FEATURE, values=[" ".join(kind_of)]),
            )
        else:
            yield wanting(attribute=attribute, op=op, values=[*earlier, *values])


def _is_sold_only_as(head: str, values: list[str], context: Context) -> bool:
    facet = context.facet(CATEGORY)
    is_named = facet.matching(*values) or any(map(context.in_a_title, facet.spellings(values[0])))
    return len(values) == 1 and not is_named and bool(facet.matching(head))


def _filters(value: Value, claim: Claim, context: Context) -> bool:
    facet = context.facet(value.attribute)
    if facet.name == FEATURE:
        return claim.stance is Stance.MUST or (value.firm and claim.stance not in _SOFT)
    if (
        not (facet.role or facet.attribute.option)
        and (context.profile.guesses_kinds or facet.attribute.products < 0.2 * context.profile.products)
        and facet.name not in (MODEL, BRAND, CATEGORY)
    ):
        return claim.stance is Stance.MUST  # a filter on it would hide all that lack the column
    is_patchy = facet.attribute.derived and facet.attribute.products < 0.5 * context.profile.products
    if is_patchy and (facet.concept.personal or facet.concept.in_prose) and facet.role != MATERIAL:
        return False  # a toy that does not say "kids" is still for them
    if facet.role == "gender" and not facet.matching(*value.values):
        return False  # a shop with no children's range is not filtered down to nothing
    replaces = says(claim.clause.text, "words.replacing") and any(own.hard for own in context.wanted(facet.name))
    return facet.name != USE_CASE and (claim.stance not in _SOFT or replaces)


def _accepted(value: Value, context: Context) -> Commands:
    """ "ASUS is fine" lifts an exclusion, widens a choice, or answers a question. It never narrows by itself."""
    attribute, values = value.attribute, list(value.values)
    is_excluded = any(own.names(name) for own in context.excluded(attribute) for name in values)
    chosen = [own for own in context.wanted(attribute) if own.hard and own.values and attribute != FEATURE]
    if is_excluded:
        yield TakeBack(attribute=attribute, values=values)
    if chosen:
        earlier = chosen[-1].values if chosen[-1].op is Op.IS else ()
        yield Require(attribute=attribute, op=chosen[-1].op, values=[*earlier, *values])
    elif not is_excluded and attribute in (context.memory.asked_about, CATEGORY):
        yield (Wish if attribute in (FEATURE, USE_CASE) else Require)(attribute=attribute, values=values)


def _name(facet: Facet, claim: Claim, context: Context) -> Commands:
    stance, attribute = claim.stance, facet.name
    has_or_lacks = facet.kind is Kind.BOOLEAN or facet.concept.part
    if stance is Stance.ACCEPT and has_or_lacks and attribute == context.memory.asked_about:
        stance = Stance.WANT
    # "No budget" lifts the ceiling, and "I can't afford that" does not.
    is_no_limit = (
        stance in REFUSING and claim.text.lower().startswith(("budget", "price")) and len(claim.clause.things) == 1
    )
    if stance in WITHDRAWING or is_no_limit or (stance is Stance.ACCEPT and has_or_lacks):
        keeps_exclusions = stance in (Stance.NEEDLESS, Stance.DROP) or context.said_otherwise
        yield (TakeBack if keeps_exclusions and context.excluded(attribute) else NoPreference)(attribute=attribute)
    elif stance in REFUSING and facet.kind is Kind.BOOLEAN:
        yield Wish(attribute=attribute, values=[NO]) if stance in _SOFT else Avoid(attribute=attribute, values=[YES])
    elif has_or_lacks and stance not in REFUSING:
        yield (Wish if stance in _SOFT else Require)(attribute=attribute, values=[YES] * (facet.kind is Kind.BOOLEAN))
    elif facet.is_ordered and stance is Stance.MATTERS:
        yield Wish(attribute=attribute, op=Op(facet.concept.better))


def _quality(quality: Quality, claim: Claim, context: Context) -> Commands:
    attribute, is_excess, is_refused = quality.attribute, Cue.TOO in claim.cues, claim.stance in REFUSING
    direction = opposite(quality.direction) if is_excess or is_refused else quality.direction
    if claim.stance in (*WITHDRAWING, Stance.ACCEPT) and quality.grade != "most":
        is_worse = attribute != PRICE and quality.direction != context.facet(attribute).concept.better
        lifts_it_all = claim.stance is Stance.ACCEPT and is_worse  # "heavy is fine"
        yield from [TakeBack(attribute=attribute, only=None if lifts_it_all else "leaning")] * bool(
            context.wanted(attribute)
        )
    elif (is_excess or quality.grade == "more") and not is_refused and claim.stance not in _SOFT:
        yield Refine(attribute=attribute, direction=direction, position=context.pointed_at)
    elif quality.grade != "most":
        yield Wish(attribute=attribute, op=Op(direction))
    elif not is_refused:
        yield Wish(attribute=attribute, op=Op.LOWEST if direction == "low" else Op.HIGHEST)
