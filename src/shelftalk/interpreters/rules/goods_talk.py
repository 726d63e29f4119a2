"""What is asked in a few plain forms, and is taken out of a message before the rest is read."""

import re
from dataclasses import dataclass, field

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match, matches, substances_in, things_in
from shelftalk.interpreters.rules.references import Absent, point_at
from shelftalk.products import INGREDIENT, SALE
from shelftalk.state import commands as c
from shelftalk.text.files import bundled
from shelftalk.text.words import terms
from shelftalk.tools.ingredients import AvoidIngredient
from shelftalk.tools.picking import Hide, PickOut

_ASKS_OF_A_PRODUCT = re.compile(r"(?:^|[.?!,;]\s*|and )(?:is|are|does|do|was|which)\s(?!you\b|there\b)[^.?!]*$", re.I)
_CLAUSE = re.compile(r"[^,.;!?]+[,.;!?]*")
_GAP = "\0"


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
    _pickings(lifted, context)
    if match("health.medical", message):
        lifted.others.append(c.Remind(topic="no_medical_advice"))
    clauses = _CLAUSE.findall(lifted.rest) if _GAP in lifted.rest else [lifted.rest]
    idle = re.compile(rf"(?:\W|{bundled('goods')['exclusions']['leftovers']}\b)*", re.IGNORECASE)
    kept = (own.replace(_GAP, " ") for own in clauses if not (_GAP in own and idle.fullmatch(own)))
    lifted.rest = "".join(kept).strip(" ,")
    return lifted


def _exclusions(lifted: Lifted, known: str, context: Context) -> None:
    substances, in_force = context.profile.substances, context.excluded(INGREDIENT)
    for found in list(matches("exclusions.lifting", lifted.rest, known)) if known and in_force else ():
        if values := _in_force(things_in(found), context):
            lifted.edits.append(c.TakeBack(attribute=INGREDIENT, values=values))
            lifted.take(found)
    for kind in ("allergy", "free", "known") if known else ("allergy", "free"):
        for found in list(matches(f"exclusions.{kind}", lifted.rest, known or "(?!)")):
            before, things = found.string[: found.start()], _only_things(things_in(found), context)
            is_a_material = kind == "known" and all(substances.is_a_plain_material(terms(own)) for own in things)
            if (kind != "allergy" and _ASKS_OF_A_PRODUCT.search(before)) or (is_a_material and "free" not in found[0]):
                continue
            if not match("exclusions.undoing", before):
                lifted.edits.append(AvoidIngredient(values=things, is_an_allergy=kind == "allergy"))
            elif values := _in_force(things, context):
                lifted.edits.append(c.TakeBack(attribute=INGREDIENT, values=values))
            end = found[0].lower().index(things[-1], found.start("things") - found.start()) + len(things[-1])
            is_cut = things != things_in(found)
            lifted.rest = lifted.rest.replace(found[0][:end] if is_cut else found[0], _GAP, 1)
    for condition, thing in bundled("goods")["exclusions"]["conditions"].items():
        named = re.search(rf"\b{condition}\b", lifted.rest, re.IGNORECASE)
        if named and not match("exclusions.undoing", lifted.rest[: named.start()]):
            lifted.edits.append(AvoidIngredient(values=[thing], is_an_allergy=True))
            lifted.take(named)


def _only_things(things: list[str], context: Context) -> list[str]:
    """A list ends where the request goes on: "allergic to nuts, need soap". A known name ends its own item."""
    substances, kept = context.profile.substances, list[str]()
    for text in things:
        words = text.split()
        starts = (" ".join(words[:n]) for n in range(len(words), 0, -1))
        name = next((own for own in starts if substances.knows_text(own)), "")
        is_a_kind = bool(context.facet("category").matching(words[-1])) or words[0] in ("show", "looking", "any")
        if kept and not name and (is_a_kind or len(words) > 2):
            break
        kept.append(name or text)
        if name not in ("", text):
            break
    return kept


def _in_force(things: list[str], context: Context) -> list[str]:
    meant = {name for own in things for name in context.profile.substances.thing(own).own}
    return [value for own in context.excluded(INGREDIENT) for value in own.values if terms(value) in meant]


def _pickings(lifted: Lifted, context: Context) -> None:
    for kind in ("on_sale", "new", "best_sellers"):
        found = match(f"picking.{kind}", lifted.rest)
        if not found or _ASKS_OF_A_PRODUCT.search(before := found.string[: found.start()]):
            continue
        if not match("picking.not_needed", before):
            lifted.edits.append(PickOut.model_validate({"kind": kind}))
        elif kind == "on_sale":
            lifted.edits.append(c.TakeBack(attribute=SALE))
        lifted.take(found)
    memory = context.memory
    if (found := match("picking.hiding", lifted.rest)) and memory.listing.variant_ids and not memory.basket.in_hand:
        is_alone = any(
            own.strip(" ,.;!").lower().removesuffix(" please") == found[0].lower()
            for own in _CLAUSE.findall(lifted.rest)
        )
        is_corrected = re.search(
            r"\b(?:first|second|third|fourth|fifth|last|other)\b|#\d", lifted.rest.replace(found[0], "")
        )
        if is_alone and not is_corrected:
            lifted.edits.append(Hide(which=found["which"]))
            lifted.take(found)
    if found := match("picking.picture", lifted.rest):
        which = (found.groupdict().get("which") or "it").strip(" ?.!")
        if not isinstance(point_at(which, context), Absent) and (memory.listing.variant_ids or which.startswith("the")):
            lifted.others.append(c.Describe(which=which, aspect="picture"))
            lifted.rest = ""
