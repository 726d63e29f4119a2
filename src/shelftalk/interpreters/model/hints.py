"""The ceilings and exclusions that the rules read in a message. A model must deal with each."""

from dataclasses import dataclass, field

from shelftalk.catalog_db.profile import Profile
from shelftalk.interpreters.rules.plain_forms import Sure
from shelftalk.products import INGREDIENT
from shelftalk.state.commands import Avoid, Command, Require
from shelftalk.state.constraints import Constraint, Op
from shelftalk.text.words import terms
from shelftalk.tools.ingredients import AvoidIngredient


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


def hints_from(commands: list[Command], sure: Sure, profile: Profile) -> Hints:
    read: list[Constraint] = []
    for command in commands:
        if isinstance(command, Avoid):
            attribute = profile.facet(command.attribute).name
            is_an_allergy = isinstance(command, AvoidIngredient) and command.is_an_allergy
            one = Constraint(attribute=attribute, op=Op.IS_NOT, values=("",), is_an_allergy=is_an_allergy)
            read += [one.model_copy(update={"values": (value,)}) for value in command.values]
        elif isinstance(command, Require) and command.constraint(hard=True).never_relaxed:
            read.append(command.constraint(hard=True))
    has_a_ceiling = any(own.ceiling is not None for own in sure.constraints)
    guessed = [own for own in read if not (has_a_ceiling and own.ceiling is not None)]
    guessed = [own for own in guessed if not any(is_same(own, other) for other in sure.constraints)]
    return Hints({f"h{n}": own for n, own in enumerate((*sure.constraints, *guessed), 1)}, sure, tuple(commands))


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
