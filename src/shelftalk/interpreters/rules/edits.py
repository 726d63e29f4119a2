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
from shelftalk.state.constraints import LOWER, NO, UPPER, YES, Constraint, Op
from shelftalk.text.words import Terms, contains, terms

Commands = Iterator[Command]
Bound = tuple[Op, Decimal]
_SOFT = (Stance.HEDGE, Stance.UNSURE, Stance.DISLIKE)
_FLIPPED = {Op.AT_MOST: Op.AT_LEAST, Op.BELOW: Op.AT_LEAST, Op.AT_LEAST: Op.AT_MOST, Op.ABOVE: Op.AT_MOST}
_UTMOST = {"low": Op.LOWEST, "high": Op.HIGHEST}


def edits_for(claim: Claim, context: Context) -> Commands:
    if claim.attribute == FOREIGN:
        if claim.stance is not Stance.MENTION:
            yield Converse(topic="other_currency")
    elif claim.is_meant:
        if claim.stance in WITHDRAWING and (isinstance(claim.thing, Name | Word) or claim.attribute == FEATURE):
            yield from _withdrawn_by_word(claim, context)
        yield from _of_its_thing(claim, context)


def _of_its_thing(claim: Claim, context: Context) -> Commands:
    match claim.thing:
        case Amount() as amount:
            yield from _amount(amount, claim, context)
        case Value() as value:
            yield from _value(value, claim, context)
        case Name(attribute, ""):
            yield from _name(context.facet(attribute), claim, context)
        case Name(attribute, only) if only and claim.stance in (*WITHDRAWING, Stance.AVOID):
            yield TakeBack(attribute=attribute, only=only)
        case Quality() as quality:
            yield from _quality(quality, claim, context)


def _withdrawn_by_word(claim: Claim, context: Context) -> Commands:
    """ "Never mind the keyboard" covers the backlit keyboard, and "any processor" the processor's brand."""
    said = terms(context.facet(claim.attribute).label if isinstance(claim.thing, Name) else claim.text)
    for wanted in context.memory.ledger.in_force:
        is_another = wanted.attribute not in (PRICE, claim.attribute) and not wanted.never_relaxed
        if wanted.attribute == FEATURE:
            if named := _overlapping(wanted.values, said):
                yield TakeBack(attribute=FEATURE, values=named)
        elif is_another and contains(terms(context.facet(wanted.attribute).label), said):
            yield TakeBack(attribute=wanted.attribute)


def _overlapping(values: tuple[str, ...], said: Terms) -> list[str]:
    return [value for value in values if contains(terms(value), said) or contains(said, terms(value))]


def _amount(amount: Amount, claim: Claim, context: Context) -> Commands:
    facet = context.facet(amount.attribute)
    if claim.stance in WITHDRAWING and (withdrawal := _withdrawn_amount(amount, facet, context)):
        yield withdrawal
        return
    is_soft = claim.stance is Stance.HEDGE or (claim.stance in _SOFT and facet.name != PRICE)
    wanting = Wish if is_soft else Require
    for op, number in _bounds(amount, facet, context, is_refused=claim.stance in REFUSING):
        if op is Op.IS_NOT:
            yield from _avoid_amount(amount, facet)
        else:
            yield wanting(attribute=facet.name, op=_as_meant(op, amount, facet), amount=number, unit=amount.unit)


def _as_meant(op: Op, amount: Amount, facet: Facet) -> Op:
    """ "Under $900" allows $900."""
    return Op.AT_MOST if op is Op.BELOW and facet.name == PRICE and amount.op else op


def _withdrawn_amount(amount: Amount, facet: Facet, context: Context) -> TakeBack | None:
    if same := next((wanted for wanted in context.wanted(facet.name) if wanted.amount == amount.number), None):
        return TakeBack(attribute=facet.name, only=same.part or None)
    return None if amount.op or facet.name == PRICE else TakeBack(attribute=facet.name)


def _bounds(amount: Amount, facet: Facet, context: Context, *, is_refused: bool) -> list[Bound]:
    op = Op.AT_MOST if amount.by_merit and facet.concept.better == "low" else amount.op
    if amount.step:
        return _stepped(amount, facet, context)
    if amount.upper is not None:
        return _range(amount, amount.upper, op, facet)
    return [(_refused(op, facet) if is_refused else _asked(op, facet), amount.number)]


def _stepped(amount: Amount, facet: Facet, context: Context) -> list[Bound]:
    for earlier in reversed(context.wanted(facet.name)):
        if earlier.amount and (earlier.ceiling or facet.name != PRICE):
            return [(earlier.op, max(Decimal(0), earlier.amount + amount.step * amount.number))]
    return []


def _range(amount: Amount, upper: Decimal, op: Op | None, facet: Facet) -> list[Bound]:
    implied = bare_op(facet) if amount.span_op is Op.AROUND else None  # "8 or 16 GB" is a minimum, as "8 GB" is
    if op in UPPER or implied is Op.AT_MOST:
        return [(Op.AT_MOST, upper)]
    if op in LOWER or implied is Op.AT_LEAST:
        return [(Op.AT_LEAST, amount.number)]
    return [(Op.AT_LEAST, amount.number), (Op.AT_MOST, upper + _slack(amount, upper, facet))]


def _slack(amount: Amount, upper: Decimal, facet: Facet) -> Decimal:
    """ "14 or 15 inch" allows 15.6."""
    is_a_class = bare_op(facet) is Op.IS and facet.unit and amount.span_op is not Op.IS and upper % 1 == 0
    return min(Decimal("0.9"), round(upper * Decimal("0.08"), 1)) if is_a_class else Decimal(0)


def _refused(op: Op | None, facet: Facet) -> Op:
    if op in _FLIPPED:
        return _FLIPPED[op]
    return {Op.AT_MOST: Op.BELOW, Op.AT_LEAST: Op.ABOVE}.get(bare_op(facet), Op.IS_NOT)


def _asked(op: Op | None, facet: Facet) -> Op:
    adds_nothing = (op is Op.IS and facet.name == PRICE) or (op is Op.AROUND and facet.dimension == "data")
    return bare_op(facet) if op is None or adds_nothing else op


def _avoid_amount(amount: Amount, facet: Facet) -> Commands:
    """ "No 17 inch ones" excludes each listed value in that class."""
    factor = facet.unit.factor if facet.unit else 1
    same = [text for text, n in facet.numbers.items() if 0 <= round(n / factor - float(amount.number), 6) < 1]
    if same and amount.unit in ("", facet.attribute.unit):
        yield Avoid(attribute=facet.name, values=same)


def _value(value: Value, claim: Claim, context: Context) -> Commands:
    attribute, values, stance = value.attribute, list(value.values), claim.stance
    is_refused = stance in (*REFUSING, Stance.DROP)
    if stance is Stance.ACCEPT:
        yield from _accepted(value, context)
    elif _is_taken_back(value, claim, context):
        yield TakeBack(attribute=attribute, values=values)
    elif stance is Stance.NEEDLESS or (attribute == USE_CASE and is_refused):
        return
    elif stance is Stance.DISLIKE:
        yield Wish(attribute=attribute, op=Op.IS_NOT, values=values)
    elif is_refused and value.op is Op.IS:
        yield Avoid(attribute=attribute, values=values)
    else:
        yield from _wanted(value, claim, context)


def _names_it(constraints: list[Constraint], value: Value) -> bool:
    return any(constraint.names(name) for constraint in constraints for name in value.values)


def _is_taken_back(value: Value, claim: Claim, context: Context) -> bool:
    stance = claim.stance
    if stance in (Stance.RETRACT, Stance.INDIFFERENT) or (stance in WITHDRAWING and claim.clause.has(Cue.RULE)):
        return True
    withdraws = stance in WITHDRAWING or (value.attribute == USE_CASE and stance in REFUSING)
    return withdraws and _names_it(context.wanted(value.attribute), value)


def _wanted(value: Value, claim: Claim, context: Context) -> Commands:
    attribute, values = value.attribute, list(value.values)
    wanting = Require if _filters(value, claim, context) else Wish
    *kind_of, head = values[0].split()
    if attribute == CATEGORY and kind_of and _is_sold_only_as(head, values, context):  # "a dining chair"
        yield wanting(attribute=attribute, values=[head])
        yield Wish(attribute=FEATURE, values=[" ".join(kind_of)])
    else:
        op = _FLIPPED.get(value.op, value.op) if claim.stance in REFUSING else value.op
        yield wanting(attribute=attribute, op=op, values=[*_added_to(value, claim, context), *values])


def _added_to(value: Value, claim: Claim, context: Context) -> list[str]:
    """ "Dell too" keeps the brands that were chosen before."""
    adds = claim.is_beside("also|too") and value.attribute not in (FEATURE, CATEGORY) and value.op is Op.IS
    return [name for wanted in context.wanted(value.attribute) for name in wanted.values] if adds else []


def _is_sold_only_as(head: str, values: list[str], context: Context) -> bool:
    facet = context.facet(CATEGORY)
    is_named = facet.matching(*values) or any(map(context.in_a_title, facet.spellings(values[0])))
    return len(values) == 1 and not is_named and bool(facet.matching(head))


def _filters(value: Value, claim: Claim, context: Context) -> bool:
    facet = context.facet(value.attribute)
    if facet.name == FEATURE:
        return claim.stance is Stance.MUST or (value.firm and claim.stance not in _SOFT)
    if _is_a_stray_column(facet, context):
        return claim.stance is Stance.MUST  # a filter on it would hide all that lack the column
    if facet.name == USE_CASE or _would_hide_too_much(value, facet, context):
        return False
    return claim.stance not in _SOFT or _replaces_a_demand(claim, facet, context)


def _is_a_stray_column(facet: Facet, context: Context) -> bool:
    is_known = facet.role or facet.attribute.option or facet.name in (MODEL, BRAND, CATEGORY)
    return not is_known and (context.profile.guesses_kinds or facet.attribute.products < 0.2 * context.profile.products)


def _would_hide_too_much(value: Value, facet: Facet, context: Context) -> bool:
    is_patchy = facet.attribute.derived and facet.attribute.products < 0.5 * context.profile.products
    if is_patchy and (facet.concept.personal or facet.concept.in_prose) and facet.role != MATERIAL:
        return True  # a toy that does not say "kids" is still for them
    return facet.role == "gender" and not facet.matching(*value.values)  # a shop may have no children's range


def _replaces_a_demand(claim: Claim, facet: Facet, context: Context) -> bool:
    return says(claim.clause.text, "words.replacing") and any(wanted.hard for wanted in context.wanted(facet.name))


def _accepted(value: Value, context: Context) -> Commands:
    """ "ASUS is fine" lifts an exclusion, widens a choice, or answers a question. It never narrows by itself."""
    attribute, values = value.attribute, list(value.values)
    if is_excluded := _names_it(context.excluded(attribute), value):
        yield TakeBack(attribute=attribute, values=values)
    if chosen := _last_choice(attribute, context):
        earlier = chosen.values if chosen.op is Op.IS else ()
        yield Require(attribute=attribute, op=chosen.op, values=[*earlier, *values])
    elif not is_excluded and attribute in (context.memory.asked_about, CATEGORY):
        yield (Wish if attribute in (FEATURE, USE_CASE) else Require)(attribute=attribute, values=values)


def _last_choice(attribute: str, context: Context) -> Constraint | None:
    chosen = (wanted for wanted in reversed(context.wanted(attribute)) if wanted.hard and wanted.values)
    return None if attribute == FEATURE else next(chosen, None)


def _name(facet: Facet, claim: Claim, context: Context) -> Commands:
    has_or_lacks = facet.kind is Kind.BOOLEAN or facet.concept.part
    is_shrugged_off = claim.stance is Stance.ACCEPT and has_or_lacks and facet.name != context.memory.asked_about
    if claim.stance in WITHDRAWING or is_shrugged_off or _is_no_limit(claim):
        yield _lifting(facet.name, claim, context)
    elif has_or_lacks:
        yield from _had_or_lacked(facet, claim)
    elif facet.is_ordered and claim.stance is Stance.MATTERS:
        yield Wish(attribute=facet.name, op=Op(facet.concept.better))


def _is_no_limit(claim: Claim) -> bool:
    """ "No budget" lifts the ceiling, and "I can't afford that" does not."""
    names_the_budget = claim.text.lower().startswith(("budget", "price"))
    return claim.stance in REFUSING and names_the_budget and len(claim.clause.things) == 1


def _lifting(attribute: str, claim: Claim, context: Context) -> Command:
    keeps_exclusions = claim.stance in (Stance.NEEDLESS, Stance.DROP) or context.said_otherwise
    return (TakeBack if keeps_exclusions and context.excluded(attribute) else NoPreference)(attribute=attribute)


def _had_or_lacked(facet: Facet, claim: Claim) -> Commands:
    is_soft, is_boolean = claim.stance in _SOFT, facet.kind is Kind.BOOLEAN
    if claim.stance not in REFUSING:
        yield (Wish if is_soft else Require)(attribute=facet.name, values=[YES] if is_boolean else [])
    elif is_boolean:
        yield Wish(attribute=facet.name, values=[NO]) if is_soft else Avoid(attribute=facet.name, values=[YES])


def _quality(quality: Quality, claim: Claim, context: Context) -> Commands:
    attribute, is_excess, is_refused = quality.attribute, Cue.TOO in claim.cues, claim.stance in REFUSING
    direction = opposite(quality.direction) if is_excess or is_refused else quality.direction
    if claim.stance in (*WITHDRAWING, Stance.ACCEPT) and quality.grade != "most":
        yield from _withdrawn_quality(quality, claim, context)
    elif (is_excess or quality.grade == "more") and claim.stance not in (*REFUSING, *_SOFT):
        yield Refine(attribute=attribute, direction=direction, position=context.pointed_at)
    elif quality.grade != "most":
        yield Wish(attribute=attribute, op=Op(direction))
    elif not is_refused:
        yield Wish(attribute=attribute, op=_UTMOST[direction])


def _withdrawn_quality(quality: Quality, claim: Claim, context: Context) -> Commands:
    attribute = quality.attribute
    is_worse = attribute != PRICE and quality.direction != context.facet(attribute).concept.better
    lifts_it_all = claim.stance is Stance.ACCEPT and is_worse  # "heavy is fine"
    if context.wanted(attribute):
        yield TakeBack(attribute=attribute, only=None if lifts_it_all else "leaning")
