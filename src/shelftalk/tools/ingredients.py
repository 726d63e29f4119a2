"""Ingredients and allergens: ruling them out, warning of them, and a report of a reaction."""

from collections.abc import Iterable

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import INGREDIENT, INGREDIENT_LIST
from shelftalk.search.contents import contents_for
from shelftalk.state.commands import Avoid, Command
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.ledger import Want
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Intent
from shelftalk.text.contents import Verdict
from shelftalk.text.words import terms
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import REACTION, Notice, Outcome, Step

MOST_NAMES = 40


class AvoidIngredient(Avoid):
    """Rule out ingredients, allergens or materials, or a family such as nuts, dairy or parabens. Code reads every
    listing for them, and marks those that do not say. It lasts until take_back names it, with attribute ingredient."""

    tool = "avoid_ingredient"
    attribute: SkipJsonSchema[str] = INGREDIENT
    values: list[str] = Field(min_length=1, description="In the store's language.")
    label_names: list[str] = Field(default=[], description="Other names that a label may give the first of them.")
    is_an_allergy: bool = Field(default=False, description="Or an intolerance.")


class ReportReaction(Command):
    """Call it when someone is having a bad reaction to a product now. Code tells them to stop and get help, and shows
    no products."""

    tool = "report_reaction"

    @property
    def intent(self) -> Intent:
        return Intent.OTHER


def avoid_ingredient(command: AvoidIngredient, context: ToolContext) -> Step:
    """Names are only ever added to an exclusion, and an allergy stays one."""
    memory, shelf = context.memory, context.shelf
    before = _exclusions(memory)
    for place, value in enumerate(command.values):
        synonyms = shelf.profile.substances.thing(value).own
        old = [own for own in _exclusions(memory) if terms(own.values[0]) in synonyms]
        names = (*(name for own in old for name in own.also), *(() if place else command.label_names))
        new = Constraint(
            attribute=INGREDIENT,
            op=Op.IS_NOT,
            values=old[0].values if old else (shelf.profile.substances.spelled(value),),
            also=tuple(dict.fromkeys(names))[:MOST_NAMES],
            is_an_allergy=command.is_an_allergy or any(own.is_an_allergy for own in old),
        )
        memory = memory.edited(Want(new))
    is_the_first = command.is_an_allergy and not any(own.is_an_allergy for own in before)
    held = filter(None, shelf.items_by_id([line.ids for line in memory.basket.lines]))
    added = [own for own in _exclusions(memory) if own not in before]
    advice = [Notice("check_the_label")] if is_the_first else []
    return memory, [*advice, *_warnings(held, added, shelf)]


def report_reaction(_: ReportReaction, context: ToolContext) -> Step:
    return context.memory, [REACTION]


def warnings_on(items: Iterable[Item], memory: Memory, shelf: Shelf) -> list[Outcome]:
    return _warnings(items, _exclusions(memory), shelf)


def _exclusions(memory: Memory) -> list[Constraint]:
    return [own for own in memory.ledger.about(INGREDIENT) if own.is_exclusion and own.hard]


def _warnings(items: Iterable[Item], exclusions: list[Constraint], shelf: Shelf) -> list[Outcome]:
    warnings: list[Outcome] = []
    for item in items if exclusions else ():
        verdicts = {own: contents_for(item, own, shelf).verdict for own in exclusions}
        had = [own.values[0] for own, verdict in verdicts.items() if verdict is Verdict.CONTAINS]
        unsaid = [own.values[0] for own in exclusions if own.is_an_allergy and verdicts[own] is Verdict.UNKNOWN]
        unsaid *= bool(shelf.profile.facet(INGREDIENT_LIST).values)  # where no listing says, the first reminder has
        if had or unsaid:
            warnings.append(Notice("contains" if had else "may_contain", item.name, ", ".join(had or unsaid)))
    return warnings
