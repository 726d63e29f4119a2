"""What is asked in a few plain forms, and is taken out of a message before the rest is read."""

import re
from dataclasses import dataclass, field

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match, matches, substances_in, things_in
from shelftalk.interpreters.rules.references import Absent, point_at
from shelftalk.products import CATEGORY, INGREDIENT, SALE
from shelftalk.state import commands as c
from shelftalk.state.memory import Memory
from shelftalk.text.files import bundled
from shelftalk.text.words import terms
from shelftalk.tools.ingredients import AvoidIngredient
from shelftalk.tools.picking import Hide, PickOut

_ASKS_OF_A_PRODUCT = re.compile(r"(?:^|[.?!,;]\s*|and )(?:is|are|does|do|was|which)\s(?!you\b|there\b)[^.?!]*$", re.I)
_CLAUSE = re.compile(r"[^,.;!?]+[,.;!?]*")
_GAP = "\0"
_PLACE = re.compile(r"\b(?:first|second|third|fourth|fifth|last|other)\b|#\d")


@dataclass
class Lifted:
    rest: str
    edits: list[c.Command] = field(default_factory=list)
    others: list[c.Command] = field(default_factory=list)

    def take(self, found: re.Match[str]) -> None:
        self.rest = self.rest.replace(found[0], _GAP, 1)


def is_a_reaction(message: str) -> bool:
    if match("health.urgent", message):
        return True
    is_now = match("health.symptom", message) and not match("health.in_the_past", message)
    return bool(is_now and match("health.after_use", message))


def lift(message: str, context: Context) -> Lifted:
    lifted = Lifted(message.replace(_GAP, " "))
    known = substances_in(message, context.profile)
    _exclusions(lifted, known, context)
    _pickings(lifted)
    _hiding(lifted, context.memory)
    _picture(lifted, context)
    if match("health.medical", message):
        lifted.others.append(c.Remind(topic="no_medical_advice"))
    clauses = _CLAUSE.findall(lifted.rest) if _GAP in lifted.rest else [lifted.rest]
    idle = re.compile(rf"(?:\W|{bundled('goods')['exclusions']['leftovers']}\b)*", re.IGNORECASE)
    kept = (clause.replace(_GAP, " ") for clause in clauses if not (_GAP in clause and idle.fullmatch(clause)))
    lifted.rest = "".join(kept).strip(" ,")
    return lifted


def _exclusions(lifted: Lifted, known: str, context: Context) -> None:
    if known and context.excluded(INGREDIENT):
        _allowed_again(lifted, known, context)
    for kind in ("allergy", "free", "known") if known else ("allergy", "free"):
        for found in list(matches(f"exclusions.{kind}", lifted.rest, known or "(?!)")):
            _exclusion(lifted, kind, found, context)
    _conditions(lifted)


def _allowed_again(lifted: Lifted, known: str, context: Context) -> None:
    for found in list(matches("exclusions.lifting", lifted.rest, known)):
        if values := _in_force(things_in(found), context):
            lifted.edits.append(c.TakeBack(attribute=INGREDIENT, values=values))
            lifted.take(found)


def _exclusion(lifted: Lifted, kind: str, found: re.Match[str], context: Context) -> None:
    before, things = found.string[: found.start()], _only_things(things_in(found), context)
    if kind != "allergy" and _ASKS_OF_A_PRODUCT.search(before):
        return
    if kind == "known" and "free" not in found[0] and _are_plain_materials(things, context):
        return
    if not match("exclusions.undoing", before):
        lifted.edits.append(AvoidIngredient(values=things, is_an_allergy=kind == "allergy"))
    elif values := _in_force(things, context):
        lifted.edits.append(c.TakeBack(attribute=INGREDIENT, values=values))
    lifted.rest = lifted.rest.replace(_as_far_as(things, found), _GAP, 1)


def _are_plain_materials(things: list[str], context: Context) -> bool:
    return all(context.profile.substances.is_a_plain_material(terms(thing)) for thing in things)


def _as_far_as(things: list[str], found: re.Match[str]) -> str:
    """What was matched, less whatever follows the last of these things in its list."""
    if things == things_in(found):
        return found[0]
    return found[0][: found[0].lower().index(things[-1], found.start("things") - found.start()) + len(things[-1])]


def _conditions(lifted: Lifted) -> None:
    for condition, thing in bundled("goods")["exclusions"]["conditions"].items():
        named = re.search(rf"\b{condition}\b", lifted.rest, re.IGNORECASE)
        if named and not match("exclusions.undoing", lifted.rest[: named.start()]):
            lifted.edits.append(AvoidIngredient(values=[thing], is_an_allergy=True))
            lifted.take(named)


def _only_things(things: list[str], context: Context) -> list[str]:
    """A list ends where the request goes on: "allergic to nuts, need soap". A known name ends its own item."""
    kept: list[str] = []
    for text in things:
        name = _known_start(text, context)
        if kept and not name and _is_a_request(text, context):
            break
        kept.append(name or text)
        if name not in ("", text):
            break
    return kept


def _known_start(text: str, context: Context) -> str:
    words = text.split()
    starts = (" ".join(words[:length]) for length in range(len(words), 0, -1))
    return next(filter(context.profile.substances.knows_text, starts), "")


def _is_a_request(text: str, context: Context) -> bool:
    words = text.split()
    return len(words) > 2 or words[0] in ("show", "looking", "any") or bool(context.facet(CATEGORY).matching(words[-1]))


def _in_force(things: list[str], context: Context) -> list[str]:
    meant = {name for thing in things for name in context.profile.substances.thing(thing).own}
    return [value for exclusion in context.excluded(INGREDIENT) for value in exclusion.values if terms(value) in meant]


def _pickings(lifted: Lifted) -> None:
    for kind in ("on_sale", "new", "best_sellers"):
        found = match(f"picking.{kind}", lifted.rest)
        if not found or _ASKS_OF_A_PRODUCT.search(before := found.string[: found.start()]):
            continue
        if not match("picking.not_needed", before):
            lifted.edits.append(PickOut.model_validate({"kind": kind}))
        elif kind == "on_sale":
            lifted.edits.append(c.TakeBack(attribute=SALE))
        lifted.take(found)


def _hiding(lifted: Lifted, memory: Memory) -> None:
    if not memory.listing.variant_ids or memory.basket.in_hand or not (found := match("picking.hiding", lifted.rest)):
        return
    clauses = (clause.strip(" ,.;!").lower().removesuffix(" please") for clause in _CLAUSE.findall(lifted.rest))
    is_corrected = _PLACE.search(lifted.rest.replace(found[0], ""))
    if found[0].lower() in clauses and not is_corrected:
        lifted.edits.append(Hide(which=found["which"]))
        lifted.take(found)


def _picture(lifted: Lifted, context: Context) -> None:
    if not (found := match("picking.picture", lifted.rest)):
        return
    which = (found.groupdict().get("which") or "it").strip(" ?.!")
    is_definite = context.memory.listing.variant_ids or which.startswith("the")
    if is_definite and not isinstance(point_at(which, context), Absent):
        lifted.others.append(c.Describe(which=which, aspect="picture"))
        lifted.rest = ""
