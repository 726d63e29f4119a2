"""Several kinds of product in one request, and what is then asked of the set."""

import re
from decimal import Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match
from shelftalk.interpreters.rules.reading import interpret, read_clauses
from shelftalk.interpreters.rules.routing import route
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state import commands as c
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.needs import MOST_NEEDS, THE_SET
from shelftalk.text.words import contains, terms
from shelftalk.tools.sets import Part, PlanSet

LONGEST_REQUEST = 300
_JOINT = re.compile(r",(?!\d{3})|;|\.\s|\s(?:and|plus|&|\+)\s", re.IGNORECASE)
_AND = re.compile(r"\s(?:and|plus|&|\+)\s", re.IGNORECASE)


def set_commands(text: str, context: Context, *, may_plan: bool = True) -> list[c.Command]:
    if len(text) > LONGEST_REQUEST:
        return []
    is_on_the_list = bool(context.memory.listing.variant_ids) and bool(match("sets.of_the_list", text))
    return _of_the_set(text, context) or (_asked_together(text, context) if may_plan and not is_on_the_list else [])


def _of_the_set(text: str, context: Context) -> list[c.Command]:
    memory = context.memory
    if not memory.needs:
        return []
    if match("sets.adding", text) and (memory.has_a_set_on_show or THE_SET in terms(text)):
        return [c.ChangeCart(action="add", which=THE_SET)]
    spellings = context.facet(CATEGORY).spellings
    named = [own for own in memory.needs if any(contains(terms(text), name[-1:]) for name in spellings(own.kind))]
    is_held = any(line.ids[0] == own.chosen[0] for line in memory.basket.lines for own in named if own.chosen)
    if (
        len(named) == 1
        and match("sets.swapping", text)
        and not is_held
        and not context.kinds_in_force
        and not re.search(r"\d|\bshow\b", text)
    ):
        return [PlanSet(swap=named[0].kind, cheaper="cheaper" in text.lower())]
    return []


def _asked_together(text: str, context: Context) -> list[c.Command]:
    total = match("sets.total", text)
    if not (total or _AND.search(text)) or context.profile.sole_kind:
        return []
    pieces = [own for own in _JOINT.split(text.replace(total[0], ",") if total else text) if terms(own)]
    parts, shared, has_articles = list[Part](), list[c.Command](), True
    for piece in pieces if len(pieces) > 1 else ():
        reading = interpret(route(read_clauses(piece, context.afresh()), context.afresh().memory), context.afresh())
        edits = [own for own in reading.commands if isinstance(own, c.Require | c.Wish | c.Avoid)]
        kinds = [own for own in edits if isinstance(own, c.Require) and own.attribute == CATEGORY]
        if any(not isinstance(own, c.Edit | c.Search | c.Converse) for own in reading.commands):
            return []
        if len(kinds) == 1 and len(kinds[0].values) == 1:
            parts.append(_part(kinds[0].values[0], [own for own in edits if own not in kinds]))
            shared += (own for own in edits if isinstance(own, c.Avoid))
            has_articles &= bool(match("sets.one", piece)) or len(parts) > 1
        else:
            shared += edits
    ceilings = [part for part in parts if part.max_price]
    if len({terms(own.category) for own in parts}) < 2 or len(parts) > MOST_NEEDS:
        return []
    if not (total or len(ceilings) > 1 or has_articles):
        return []
    amount = Decimal(total["amount"].replace(",", "")) if total else None
    if not total and ceilings == parts[-1:]:  # it may be for the last or for all, and as a total it breaks neither
        amount, parts[-1] = parts[-1].max_price, parts[-1].model_copy(update={"max_price": None})
    budget = [c.Require(attribute=PRICE, op=Op.AT_MOST, amount=amount)] if amount else []
    return [*shared, *budget, PlanSet(needs=parts)]


def _part(kind: str, edits: list[c.Require | c.Wish | c.Avoid]) -> Part:
    wanted: list[Constraint] = [
        own.constraint(hard=isinstance(own, c.Require)) for own in edits if not isinstance(own, c.Avoid)
    ]
    ceiling = next((own for own in wanted if own.ceiling), None)
    others = [own for own in wanted if own is not ceiling]
    return Part(category=kind, max_price=ceiling.ceiling if ceiling else None, also=others)
