"""What the rules are not sure of, as questions that one tap answers."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from shelftalk.catalog_db.facets import Facet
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
from shelftalk.state.constraints import LOWER, YES, Constraint, Op
from shelftalk.state.questions import Doubt

MOST_SUMS, LONGEST_QUOTE = 4, 120
EITHER = "Either is fine"
Choices = dict[str, list[Command]]  # by the words on its button
_NO_BUDGET: Choices = {"No budget": [TakeBack(attribute=PRICE)]}


def doubt(text: str, choices: Choices, longest: int = LONGEST_QUOTE) -> Doubt:
    return Doubt(
        text=text[:longest], choices={label: tuple(map(as_call, commands)) for label, commands in choices.items()}
    )


def choices_on(claims: list[Claim], context: Context) -> Iterator[tuple[str, Choices]]:
    """With the clause that each is about. A thing is left out if the message also says plainly what holds of it."""
    yield from _on_the_budget(claims, context)
    sure = [claim for claim in claims if claim.is_meant]
    chosen, settled = _chosen_attributes(sure), set(map(_name_of, sure))
    unsure = {claim.thing: claim for claim in claims if claim.stance is None}
    for claim in unsure.values():
        is_open = claim.attribute not in (PRICE, *chosen) and _name_of(claim) not in settled
        if is_open and (choices := _choices(claim, context)):
            yield claim.clause.text, choices


def _chosen_attributes(claims: list[Claim]) -> set[str]:
    wanted = (claim for claim in claims if claim.stance in (Stance.WANT, Stance.MUST))
    return {claim.attribute for claim in wanted if isinstance(claim.thing, Value | Amount)} - {FEATURE}


def on_the_last(ask: Ask, context: Context) -> Iterator[tuple[str, Choices]]:
    """It names nothing, yet takes a stance on something: "doesn't have to be them". That may be the last demand."""
    ledger = context.memory.ledger
    last = [entry.constraint for entry in ledger.entries if entry.turn in ledger.changes[-1:] and entry.ended is None]
    ceiling = next(filter(None, (constraint.ceiling for constraint in last)), None)
    if ceiling and says(ask.text, "words.of_a_sum"):
        yield ask.text, _ceilings((ceiling / 2, ceiling, ceiling * 2), context) | _NO_BUDGET
    elif (demands := list(filter(_is_a_choice, last))) and _turns_on_it(ask, context):
        yield ask.text, _again(demands[-1], context)


def _turns_on_it(ask: Ask, context: Context) -> bool:
    memory, symbols = context.memory, symbols_of(ask.clauses, context)
    is_recent = memory.turn - max(memory.ledger.changes, default=0) <= 2 and not memory.basket.lines
    return is_recent and has_any(symbols, "turning") and has_any(symbols, "pointing")


def _is_a_choice(constraint: Constraint) -> bool:
    is_a_loose_word = constraint.attribute == FEATURE and not constraint.hard
    return (
        bool(constraint.values) and constraint.attribute not in (CATEGORY, USE_CASE, INGREDIENT) and not is_a_loose_word
    )


def _again(demand: Constraint, context: Context) -> Choices:
    facet = context.facet(demand.attribute)
    name, values = (facet.label, [YES]) if facet.kind is Kind.BOOLEAN else (demand.values[0], [*demand.values])
    return _either_way(name, Require(attribute=demand.attribute, values=values))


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
    attribute, facet = claim.attribute, context.facet(claim.attribute)
    match claim.thing:
        case Value(values=values, op=op):
            name = values[0] if len(values) == 1 and facet.kind is Kind.TEXT and len(values[0]) > 2 else claim.text
            return _either_way(name, Require(attribute=attribute, op=op, values=[*values]))
        case Name() if facet.kind is Kind.BOOLEAN:
            return _either_way(facet.label, Require(attribute=attribute, values=[YES]))
        case Name() if context.memory.ledger.about(attribute):
            return _keep_or_drop(facet.label, TakeBack(attribute=attribute))
        case Amount(op=op) as amount if facet.values and (op or facet.dimension != "time"):
            return _that_much(amount, claim.text, facet)
    return {}


def _that_much(amount: Amount, text: str, facet: Facet) -> Choices:
    op = amount.op or bare_op(facet)
    name = {Op.AT_LEAST: f"At least {text}", Op.AT_MOST: f"At most {text}"}.get(op, text)
    wanted = Require(attribute=amount.attribute, op=op, amount=amount.number, unit=amount.unit)
    return {name: [wanted], EITHER: [TakeBack(attribute=amount.attribute)]}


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
    priced = [claim for claim in claims if claim.attribute == PRICE and isinstance(claim.thing, Amount | Name)]
    unsure = [claim for claim in priced if claim.stance is None]
    plain = _sums(claim for claim in priced if claim.is_meant)
    if unsure and (ceilings := _possible_ceilings(plain, unsure, context)) is not None:
        yield unsure[0].clause.text, _ceilings(ceilings, context) | _floors(unsure, context) | _NO_BUDGET


def _sums(claims: Iterable[Claim]) -> list[Decimal]:
    return [claim.thing.number for claim in claims if isinstance(claim.thing, Amount)]


def _possible_ceilings(plain: list[Decimal], unsure: list[Claim], context: Context) -> list[Decimal] | None:
    """None when there is nothing to ask."""
    sums = _sums(unsure)
    if plain:
        is_in_doubt = sums and any(map(_may_come_out_of_it, unsure))
        return _likeliest([*sums, *plain, *_combined([*plain, *sums])]) if is_in_doubt else None
    held = [wanted.ceiling for wanted in context.wanted(PRICE) if wanted.ceiling]
    if not (sums or held):
        return None
    combined = _combined([*held, *sums]) if not held or _is_a_step(unsure) else []
    return _likeliest([*sums, *held, *combined])


def _may_come_out_of_it(claim: Claim) -> bool:
    """Beside a plain budget, another sum is part of a story, unless it is like "but $300 of that is rent"."""
    return claim.clause.opener is Cue.BUT or claim.is_beside("^amount|amount (them|filler it)|^avoid")


def _is_a_step(unsure: list[Claim]) -> bool:
    return len(_sums(unsure)) == 1 and any(says(claim.clause.text, "words.stepping") for claim in unsure)


def _combined(sums: list[Decimal]) -> list[Decimal]:
    return [sums[0] - sums[1], sums[0] + sums[1]] if len(sums) > 1 else []


def _likeliest(sums: list[Decimal]) -> list[Decimal]:
    return sorted([amount for amount in dict.fromkeys(sums) if amount > 0][:MOST_SUMS])


def _ceilings(amounts: Iterable[Decimal], context: Context) -> Choices:
    return _limits("Under", Op.AT_MOST, amounts, context)


def _floors(unsure: list[Claim], context: Context) -> Choices:
    floors = _sums(claim for claim in unsure if isinstance(claim.thing, Amount) and claim.thing.op in LOWER)
    return _limits("Over", Op.AT_LEAST, floors, context)


def _limits(word: str, op: Op, amounts: Iterable[Decimal], context: Context) -> Choices:
    currency = context.profile.currency
    return {f"{word} {show_money(one, currency)}": [Require(attribute=PRICE, op=op, amount=one)] for one in amounts}
