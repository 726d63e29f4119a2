"""The ceilings and exclusions that the rules read in a message. A model must deal with each."""

from dataclasses import dataclass, field

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.interpreter import read_message
from shelftalk.interpreters.rules.length import is_too_long, likeliest_limits
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.senses import Amount, Cue
from shelftalk.products import CATEGORY, FEATURE, INGREDIENT, MATERIAL, PRICE
from shelftalk.state.commands import Avoid, Command, Require, StartOver, Undo
from shelftalk.state.constraints import Constraint, Op
from shelftalk.text.words import terms
from shelftalk.tools.ingredients import AvoidIngredient


@dataclass(frozen=True)
class Sure:
    constraints: tuple[Constraint, ...] = ()  # ceilings and exclusions
    is_whole: bool = False  # every clause of the message is plain


@dataclass(frozen=True)
class Hints:
    named: dict[str, Constraint] = field(default_factory=dict)
    sure: Sure = field(default_factory=Sure)
    commands: tuple[Command, ...] = ()  # all that the rules read

    def is_sure_of(self, constraint: Constraint) -> bool:
        return any(is_same(constraint, own) for own in self.sure.constraints)

    def surely_asks_for(self, command: Command) -> bool | None:
        """None unless the rules are sure of the whole message."""
        return any(type(own) is type(command) for own in self.commands) if self.sure.is_whole else None


def hints_for(message: str, reading: Reading, context: Context) -> Hints:
    """Of a message that is too long, the rules read only a part. The rest may undo it, so they are sure of nothing."""
    if not is_too_long(message):
        return hints_from(reading, context)
    part = likeliest_limits(message)
    return Hints(hints_from(read_message(part, context), context).named) if part else Hints()


def hints_from(reading: Reading, context: Context) -> Hints:
    read = [own for command in reading.commands for own in _limits_in(command, context)]
    sure = Sure(tuple(own for own in read if _is_binding(own, reading, context)), _is_whole(reading))
    return Hints({f"h{n}": own for n, own in enumerate(read, 1)}, sure, tuple(reading.commands))


def _limits_in(command: Command, context: Context) -> list[Constraint]:
    if isinstance(command, Avoid):
        attribute = context.facet(command.attribute).name
        is_an_allergy = isinstance(command, AvoidIngredient) and command.is_an_allergy
        return [
            Constraint(attribute=attribute, op=Op.IS_NOT, values=(own,), is_an_allergy=is_an_allergy)
            for own in command.values
        ]
    return [own] if isinstance(command, Require) and (own := command.constraint(hard=True)).never_relaxed else []


def _is_binding(limit: Constraint, reading: Reading, context: Context) -> bool:
    """A plain form says that a thing is refused, and not what a model may call it; or which thing a sum is for."""
    if limit.is_exclusion:
        return limit.attribute not in (FEATURE, INGREDIENT) and context.facet(limit.attribute).role != MATERIAL
    sums = [own for own in reading.claims if isinstance(own.thing, Amount) and own.attribute == PRICE]
    kinds = sum(own.attribute == CATEGORY for own in reading.claims)
    is_for_one = len(sums) == 1 and kinds <= 1 and not context.memory.needs and not sums[0].clause.has(Cue.COUNTED)
    return is_for_one and f"{limit.amount:f}" in sums[0].text.replace(",", "")


def _is_whole(reading: Reading) -> bool:
    """ "The black one" or a bare "medium" may be meant for the cart, in answer to a model's own question."""
    sets_a_limit = any(
        isinstance(own, Avoid | Undo | StartOver) or (isinstance(own, Require) and own.attribute in (PRICE, CATEGORY))
        for own in reading.commands
    )
    points = any(
        own.is_beside("the|it|them|position|yes|subject asking") and own.attribute != PRICE for own in reading.claims
    )
    return reading.is_plain and not points and (sets_a_limit or not reading.claims)


def is_same(one: Constraint, other: Constraint) -> bool:
    return (one.attribute, one.ceiling, *map(terms, one.values)) == (
        other.attribute,
        other.ceiling,
        *map(terms, other.values),
    )


def command_for(constraint: Constraint) -> Command:
    if constraint.attribute == INGREDIENT:
        return AvoidIngredient(values=list(constraint.values), is_an_allergy=constraint.is_an_allergy)
    if constraint.is_exclusion:
        return Avoid(attribute=constraint.attribute, values=list(constraint.values))
    return Require(attribute=constraint.attribute, op=constraint.op, amount=constraint.amount)
