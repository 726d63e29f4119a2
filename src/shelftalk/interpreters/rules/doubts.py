"""What the rules are not sure of, as questions that one tap answers."""

from collections.abc import Iterator
from decimal import Decimal

from shelftalk.interpreters.rules.claims import Claim, symbols_of
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.plain_forms import has_any
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.rules.senses import Amount, Cue, Name, Position, Stance, Value
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.money import show_money
from shelftalk.products import CATEGORY, FEATURE, INGREDIENT, PRICE, USE_CASE, Kind
from shelftalk.search.conditions import bare_op
from shelftalk.state.commands import AskAbout, Avoid, ChangeCart, Command, Converse, Remind, Require, TakeBack, as_call
from shelftalk.state.constraints import LOWER, YES, Op
from shelftalk.state.questions import Doubt

MOST_SUMS, LONGEST_QUOTE = 4, 120
EITHER = "Either is fine"
Choices = dict[str, list[Command]]  # by the words on its button
_NO_BUDGET: Choices = {"No budget": [TakeBack(attribute=PRICE)]}


def doubt(text: str, choices: Choices, longest: int = LONGEST_QUOTE) -> Doubt:
    return Doubt(text=text[:longest], choices={label: tuple(map(as_call, own)) for label, own in choices.items()})


def choices_on(claims: list[Claim], context: Context) -> Iterator[tuple[str, Choices]]:
    """With the clause that each is about. A thing is left out if the message also says plainly what holds of it."""
    yield from _on_the_budget(claims, context)
    sure = [own for own in claims if own.stance not in (None, Stance.MENTION)]
    chosen = {
        own.attribute
        for own in sure
        if own.stance in (Stance.WANT, Stance.MUST) and isinstance(own.thing, Value | Amount)
    } - {FEATURE}
    settled = set(map(_name_of, sure))
    for claim in {own.thing: own for own in claims if own.stance is None and own.attribute != PRICE}.values():
        if claim.attribute not in chosen and _name_of(claim) not in settled and (choices := _choices(claim, context)):
            yield claim.clause.text, choices


def on_the_last(ask: Ask, context: Context) -> Iterator[tuple[str, Choices]]:
    """It names nothing, yet takes a stance on something: "doesn't have to be them". That may be the last demand."""
    ledger, symbols = context.memory.ledger, symbols_of(ask.clauses, context)
    last = [own.constraint for own in ledger.entries if own.turn in ledger.changes[-1:] and own.ended is None]
    if any(own.ceiling for own in last) and says(ask.text, "words.of_a_sum"):
        ceiling = next(own.ceiling for own in last if own.ceiling)
        sums = (ceiling / 2, ceiling, ceiling * 2)
        choices: Choices = {_under(own, context): [_ceiling(own)] for own in sums}
        yield ask.text, choices | _NO_BUDGET
    elif (
        has_any(symbols, "turning")
        and has_any(symbols, "pointing")
        and not context.memory.basket.lines
        and context.memory.turn - max(ledger.changes, default=0) <= 2
    ):
        named = [own for own in last if own.values and own.attribute not in (CATEGORY, USE_CASE, INGREDIENT)]
        for own in [own for own in named if own.hard or own.attribute != FEATURE][-1:]:
            facet = context.facet(own.attribute)
            name, values = (facet.label, [YES]) if facet.kind is Kind.BOOLEAN else (own.values[0], [*own.values])
            yield ask.text, _either_way(name, Require(attribute=own.attribute, values=values))


def _name_of(claim: Claim) -> object:
    return (claim.attribute, claim.thing.values) if isinstance(claim.thing, Value) else claim.thing


def on_the_cart(ask: Ask, context: Context) -> Command:
    """It speaks of the cart, and has no request that could be read."""
    places = [n for sense in ask.senses if isinstance(sense, Position) for n in sense.places if n > 0]
    if not places or not context.memory.listing.variant_ids:
        return Converse(topic="buying")
    choices: Choices = {f"Add #{places[0]}": [ChangeCart(action="add", which=f"#{places[0]}")]}
    choices |= (
        {f"Remove #{places[0]}": [ChangeCart(action="remove", which=f"#{places[0]}")]}
        if context.memory.basket.lines
        else {}
    )
    return AskAbout(doubts=[doubt(ask.text, choices | {"Leave my cart as it is": [Remind(topic="cart_left_alone")]})])


def _choices(claim: Claim, context: Context) -> Choices:
    attribute, facet, in_force = (
        claim.attribute,
        context.facet(claim.attribute),
        context.memory.ledger.about(claim.attribute),
    )
    match claim.thing:
        case Value(values=values, op=op):
            name = values[0] if len(values) == 1 and facet.kind is Kind.TEXT and len(values[0]) > 2 else claim.text
            return _either_way(name, Require(attribute=attribute, op=op, values=[*values]))
        case Name() if facet.kind is Kind.BOOLEAN:
            return _either_way(facet.label, Require(attribute=attribute, values=[YES]))
        case Name() if in_force:
            return _keep_or_drop(facet.label, TakeBack(attribute=attribute))
        case Amount(number=number, unit=unit, op=op) if facet.values and (op or facet.dimension != "time"):
            op = op or bare_op(facet)
            name = {Op.AT_LEAST: f"At least {claim.text}", Op.AT_MOST: f"At most {claim.text}"}.get(op, claim.text)
            wanted = Require(attribute=attribute, op=op, amount=number, unit=unit)
            return {name: [wanted], EITHER: [TakeBack(attribute=attribute)]}
    return {}


def _either_way(name: str, wanted: Require) -> Choices:
    return {
        f"Only {name}": [wanted],
        f"No {name}": [Avoid(attribute=wanted.attribute, values=wanted.values)],
        EITHER: [TakeBack(attribute=wanted.attribute, values=wanted.values)],
    }


def _keep_or_drop(name: str, dropping: TakeBack) -> Choices:
    return {f"Keep {name}": [], f"Forget {name}": [dropping]}


def _on_the_budget(claims: list[Claim], context: Context) -> Iterator[tuple[str, Choices]]:
    """One question for all the message's sums, with what they come to beside each other and the ceiling in force."""
    priced = [own for own in claims if own.attribute == PRICE and own.stance is not Stance.MENTION]
    said = [own.thing.number for own in priced if isinstance(own.thing, Amount) and own.stance]
    unsure = [own for own in priced if own.stance is None and isinstance(own.thing, Amount | Name)]
    sums = [own.thing.number for own in unsure if isinstance(own.thing, Amount)]
    held = [own.ceiling for own in context.wanted(PRICE) if own.ceiling and not said]
    # Beside a plain budget, another sum is part of a story, unless it may come out of it: "but $300 of that is rent".
    is_overruled = said and not any(
        own.clause.opener is Cue.BUT or own.is_beside("^amount") or own.is_beside("amount (them|filler it)|^avoid")
        for own in unsure
    )
    if not unsure or not (sums or held) or is_overruled:
        return
    first, *others = [*said, *held, *sums]
    is_a_step = len(sums) == 1 and held and any(says(own.clause.text, "words.stepping") for own in unsure)
    combined = [first + sign * other for other in others[:1] for sign in (-1, 1) if is_a_step or not held]
    ceilings = dict.fromkeys(own for own in (*sums, *said, *held, *combined) if own > 0)
    choices: Choices = {_under(own, context): [_ceiling(own)] for own in sorted([*ceilings][:MOST_SUMS])}
    for floor in (own.thing.number for own in unsure if isinstance(own.thing, Amount) and own.thing.op in LOWER):
        choices[f"Over {show_money(floor, context.profile.currency)}"] = [
            Require(attribute=PRICE, op=Op.AT_LEAST, amount=floor)
        ]
    yield unsure[0].clause.text, choices | _NO_BUDGET


def _under(amount: Decimal, context: Context) -> str:
    return f"Under {show_money(amount, context.profile.currency)}"


def _ceiling(amount: Decimal) -> Require:
    return Require(attribute=PRICE, op=Op.AT_MOST, amount=amount)
