"""Several kinds of product in one request, and what is then asked of the set."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match
from shelftalk.interpreters.rules.reading import interpret, read_clauses
from shelftalk.interpreters.rules.routing import route
from shelftalk.interpreters.rules.searching import required
from shelftalk.products import CATEGORY, PRICE
from shelftalk.state import commands as c
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.needs import MOST_NEEDS, THE_SET
from shelftalk.text.words import contains_any, terms
from shelftalk.tools.sets import Part, PlanSet

LONGEST_REQUEST = 300
_JOINT = re.compile(r",(?!\d{3})|;|\.\s|\s(?:and|plus|&|\+)\s", re.IGNORECASE)
_AND = re.compile(r"\s(?:and|plus|&|\+)\s", re.IGNORECASE)
_Edit = c.Require | c.Wish | c.Avoid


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
    is_a_search = context.kinds_in_force or re.search(r"\d|\bshow\b", text)
    if match("sets.swapping", text) and not is_a_search and (kind := _kind_to_swap(text, context)):
        return [PlanSet(swap=kind, cheaper="cheaper" in text.lower())]
    return []


def _kind_to_swap(text: str, context: Context) -> str:
    """The one that it names, unless that is in the cart already."""
    memory, spellings = context.memory, context.facet(CATEGORY).spellings
    named = [need for need in memory.needs if contains_any(terms(text), (name[-1:] for name in spellings(need.kind)))]
    if len(named) != 1:
        return ""
    chosen = named[0].chosen
    return "" if chosen and any(line.ids[0] == chosen[0] for line in memory.basket.lines) else named[0].kind


@dataclass
class _Wanted:
    """What the pieces of a request ask for."""

    parts: list[Part] = field(default_factory=list)
    shared: list[c.Command] = field(default_factory=list)  # edits that hold of every part
    has_an_article: bool = False  # before its first part: "a laptop and bag"

    def add(self, piece: str, edits: list[_Edit]) -> None:
        kinds = required(edits, CATEGORY)
        if len(kinds) != 1 or len(kinds[0].values) != 1:
            self.shared += edits
            return
        if not self.parts:
            self.has_an_article = bool(match("sets.one", piece))
        self.parts.append(_part(kinds[0].values[0], [edit for edit in edits if edit not in kinds]))
        self.shared += (edit for edit in edits if isinstance(edit, c.Avoid))

    def is_a_set(self, *, has_a_total: bool) -> bool:
        kinds, ceilings = (
            {terms(part.category) for part in self.parts},
            sum(bool(part.max_price) for part in self.parts),
        )
        return len(kinds) > 1 and len(self.parts) <= MOST_NEEDS and (has_a_total or ceilings > 1 or self.has_an_article)

    def commands(self, total: Decimal | None) -> list[c.Command]:
        *others, last = self.parts
        if total is None and last.max_price and not any(part.max_price for part in others):
            # It may be for the last or for all, and as a total it breaks neither.
            total, last = last.max_price, last.model_copy(update={"max_price": None})
        budget = [c.Require(attribute=PRICE, op=Op.AT_MOST, amount=total)] if total else []
        return [*self.shared, *budget, PlanSet(needs=[*others, last])]


def _asked_together(text: str, context: Context) -> list[c.Command]:
    total = match("sets.total", text)
    if not (total or _AND.search(text)) or context.profile.sole_kind:
        return []
    pieces = list(filter(terms, _JOINT.split(text.replace(total[0], ",") if total else text)))
    wanted = _wanted_in(pieces, context.afresh()) if len(pieces) > 1 else None
    if not wanted or not wanted.is_a_set(has_a_total=bool(total)):
        return []
    return wanted.commands(Decimal(total["amount"].replace(",", "")) if total else None)


def _wanted_in(pieces: list[str], context: Context) -> _Wanted | None:
    """None if any of them asks for something other than products."""
    wanted = _Wanted()
    for piece in pieces:
        commands = interpret(route(read_clauses(piece, context), context.memory), context).commands
        if not all(isinstance(command, c.Edit | c.Search | c.Converse) for command in commands):
            return None
        wanted.add(piece, [command for command in commands if isinstance(command, _Edit)])
    return wanted


def _part(kind: str, edits: list[_Edit]) -> Part:
    wanted: list[Constraint] = [
        edit.constraint(hard=isinstance(edit, c.Require)) for edit in edits if not isinstance(edit, c.Avoid)
    ]
    ceiling = next((constraint for constraint in wanted if constraint.ceiling), None)
    others = [constraint for constraint in wanted if constraint is not ceiling]
    return Part(category=kind, max_price=ceiling.ceiling if ceiling else None, also=others)
