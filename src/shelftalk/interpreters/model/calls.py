"""From a model's tool calls to commands that make sense in this catalog."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast, get_origin

from langchain_core.messages import AIMessage
from pydantic import BaseModel, ValidationError
from rapidfuzz import process

from shelftalk.catalog_db.facets import Facet
from shelftalk.errors import first_fault
from shelftalk.interpreters.model.backing import has_the_amount
from shelftalk.interpreters.model.pointers import (
    InvalidCall,
    pointed_change,
    pointed_hiding,
    pointed_inquiry,
    pointed_relation,
)
from shelftalk.interpreters.model.schemas import DISMISS, Dismiss, offered
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Name, Value
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.products import (
    BRAND,
    CATEGORY,
    FEATURE,
    FITS,
    INGREDIENT,
    MODEL,
    PRICE,
    PRODUCT,
    SALE,
    SIMILAR,
    TAG,
    USE_CASE,
    Kind,
)
from shelftalk.prompts import clipped
from shelftalk.replies.reply_schema import REPLY
from shelftalk.search.conditions import bare_op
from shelftalk.state import commands as c
from shelftalk.state.basket import Ids
from shelftalk.state.commands import Avoid, Command, Refine, Require, TakeBack, Wish
from shelftalk.state.constraints import LEANINGS, NO, SORTS, YES, Op
from shelftalk.text.currencies import currencies_named
from shelftalk.text.quotations import is_quoted
from shelftalk.text.units import unit_named
from shelftalk.text.words import terms
from shelftalk.tools.choices import ListChoices
from shelftalk.tools.ingredients import AvoidIngredient
from shelftalk.tools.picking import Hide
from shelftalk.tools.sets import Part, PlanSet

MOST_TOOL_CALLS, MOST_VALUES = 16, 12
LONGEST_VALUE = 60
_UNUSED: tuple[object, ...] = (None, "", 0, [], "null", "none", "None")
_MUST_HAVE = re.compile(r"(.{1,60}?) ?(<=|>=|=|:) ?(.+)")
_SIGNS = {"<=": Op.AT_MOST, ">=": Op.AT_LEAST, "=": Op.IS, ":": Op.IS}
_FREE_TEXT = (FEATURE, USE_CASE, MODEL, BRAND, CATEGORY)  # the store may lack what is named, and then says so


@dataclass(eq=False)
class Attempt:
    """One of a model's calls, or with no name, one that code adds."""

    command: Command = Command()  # noqa: RUF009  # it is frozen
    call_id: str = ""
    name: str = ""
    fault: str = ""  # why it does not run
    is_held: bool = False  # it waits for the shopper's yes
    cart_effect: frozenset[tuple[Ids, bool]] = frozenset()  # each line that it changes, and whether that grows
    dismissed: tuple[str, ...] = ()

    @property
    def is_the_models(self) -> bool:
        return bool(self.name)

    @property
    def is_a_reply(self) -> bool:
        return self.name == REPLY

    @property
    def runs(self) -> bool:
        return not (self.fault or self.is_held or self.is_a_reply or self.dismissed)


def calls_in(answer: AIMessage) -> list[tuple[str, str, Mapping[str, Any] | None]]:
    """Each one's id, name and arguments. A provider wants a result for each, even one that it could not read."""
    unread = [(call["id"] or "", call["name"] or "call", None) for call in answer.invalid_tool_calls]
    return [*((call["id"] or "", call["name"] or "call", call["args"]) for call in answer.tool_calls), *unread]


def read_calls(answer: AIMessage, context: Context, message: str) -> list[Attempt]:
    attempts = []
    for number, (call_id, name, arguments) in enumerate(calls_in(answer)):
        attempts.append(attempt := Attempt(call_id=call_id, name=name))
        try:
            if arguments is None or number >= MOST_TOOL_CALLS:
                raise InvalidCall("The arguments must be a JSON object." if arguments is None else "Too many calls.")
            if name == DISMISS:
                attempt.dismissed = tuple(Dismiss.model_validate(given_arguments(arguments, Dismiss)).hints)
            elif name != REPLY:
                attempt.command = command_in(name, arguments, context, message)
        except InvalidCall as fault:
            attempt.fault = str(fault)
        except ValidationError as error:
            attempt.fault = f"{first_fault(error)}."
        except ValueError:
            attempt.fault = "The arguments are not valid text."
    if answer.response_metadata.get("finish_reason") == "MALFORMED_FUNCTION_CALL":  # Gemini withholds the call itself
        attempts.append(Attempt(name="call", fault="The call was malformed. Its arguments must be a JSON object."))
    return attempts


def given_arguments(arguments: Mapping[str, Any], schema: type[BaseModel]) -> dict[str, Any]:
    """Models fill what they do not use with zeros, and give a list of one as its item."""
    lists = {name for name, own in schema.model_fields.items() if get_origin(own.annotation) is list}
    is_zero = arguments.get("action") == "set_quantity" and arguments.get("quantity") == 0
    given = {key: own for key, own in arguments.items() if own not in _UNUSED or (is_zero and key == "quantity")}
    return {key: [own] if key in lists and not isinstance(own, list) else own for key, own in given.items()}


def command_in(name: str, arguments: Mapping[str, Any], context: Context, message: str) -> Command:
    if not (schema := offered().get(name)):
        raise InvalidCall("There is no such tool.")
    command = schema.model_validate(_with_its_attribute(given_arguments(arguments, schema), context))
    command.model_dump_json()  # JSON can spell half a character, which no checkpoint can hold
    match command:
        case c.Describe():
            known = [context.facet(own).name for own in command.attributes if context.profile.knows(own)]
            return pointed_inquiry(command.model_copy(update={"attributes": known}), context, message)
        case c.ChangeCart():
            return pointed_change(command, context, message)
        case c.Relate():
            return pointed_relation(command, context, message)
        case Hide():
            return pointed_hiding(command, context)
        case PlanSet():
            return command.model_copy(update={"needs": [_part(own, context, message) for own in command.needs]})
    return _checked(command, context, message)


def _checked(command: Command, context: Context, message: str) -> Command:
    """For a command that points at no product."""
    match command:
        case AvoidIngredient():
            names = {"values": command.values[:MOST_VALUES], "label_names": command.label_names}
            if not all(
                terms(own) and len(own) <= LONGEST_VALUE and own.isprintable() for key in names for own in names[key]
            ):
                raise InvalidCall("A value must be a few words.")
            return command.model_copy(update=names | {"attribute": INGREDIENT})
        case c.Search(query=query):
            return command.model_copy(update={"query": query or ""})
        case c.LookUpPolicy(question=question):
            return c.LookUpPolicy(question=question[:400])
        case c.LookUpOrders(number=number, cancel=cancel):  # only code reads the yes
            return c.LookUpOrders(
                number="".join(filter(str.isdecimal, number))[:20], cancel="no" if cancel == "no" else "ask"
            )
        case ListChoices(category=category) if category and not context.facet(CATEGORY).matching(category):
            raise InvalidCall("The store has no such category.")
    return _in_catalog(command, context, message)


def _part(part: Part, context: Context, message: str) -> Part:
    """Its must-haves are checked as any other is, and its ceiling rises only to an amount that the shopper gives."""
    kind, also = _value(part.category, context.facet(CATEGORY), context, message), []
    for text in part.must_have[:MOST_VALUES]:
        if not (found := _MUST_HAVE.fullmatch(text.strip())) or (facet := _facet(found[1], context)).name == PRICE:
            raise InvalidCall('A must-have is an attribute other than price, a sign and a value, as in "size = 9".')
        amount = re.fullmatch(r"(\d{1,9}(?:\.\d{1,4})?) ?(\D*)", found[3]) if facet.kind is Kind.NUMBER else None
        given = {"amount": amount[1], "unit": amount[2]} if amount else {"values": found[3].split("|")}
        wanted = Require.model_validate({"attribute": facet.name, "op": _SIGNS[found[2]], **given})
        also.append(cast(Require, _in_catalog(wanted, context, message)).constraint(hard=True))
    earlier = (own for need in context.memory.needs if terms(need.kind) == terms(kind) for own in need.constraints)
    old = next((own for own in earlier if own.ceiling), None)
    if old and (part.max_price or 0) > (old.ceiling or 0) and not has_the_amount(message, part.max_price, old):
        raise InvalidCall("That would raise a limit of the shopper's. Ask them for an amount.")
    return Part(category=kind, query=part.query, max_price=part.max_price, also=also)


def _with_its_attribute(given: dict[str, Any], context: Context) -> dict[str, Any]:
    """Small models put a value or the kind of product where the attribute goes. A currency or the value settles it."""
    attribute, unit = given.get("attribute"), given.get("unit")
    if not isinstance(attribute, str) or context.profile.knows(attribute):
        return given
    if isinstance(unit, str) and context.profile.currency in currencies_named(unit):
        return given | {"attribute": PRICE}
    senses = vocabulary_of(context.profile).senses.get(terms(attribute), ())
    value = next((sense for sense in senses[:1] if isinstance(sense, Value)), None)
    return given | {"attribute": value.attribute, "values": list(value.values)} if value else given


def _facet(attribute: str, context: Context) -> Facet:
    profile = context.profile
    if profile.knows(attribute) or context.memory.ledger.about(attribute) or attribute == INGREDIENT:
        return profile.facet(attribute)
    named = (s.attribute for s in vocabulary_of(profile).senses.get(terms(attribute), ()) if isinstance(s, Name))
    if found := next(named, None):
        return profile.facet(found)
    raise InvalidCall("That attribute is not in the list. Use one that is, or feature.")


def _in_catalog(command: Command, context: Context, message: str) -> Command:
    if not hasattr(command, "attribute"):
        return command
    facet, listed = _facet(command.attribute, context), len(context.memory.listing.variant_ids)
    command = command.model_copy(update={"attribute": facet.name})
    if isinstance(command, Refine) and not (facet.is_ordered and 0 <= (command.position or 0) <= listed):
        raise InvalidCall("It needs a numeric attribute, and a position in the last list or none.")
    if isinstance(command, Require | Wish | Avoid) and facet.name in (SIMILAR, FITS, PRODUCT, SALE, TAG):
        raise InvalidCall("Use relate, hide or pick_out for that.")
    if isinstance(command, Avoid) and facet.kind is Kind.NUMBER:
        raise InvalidCall("To limit a number, use require.")
    if isinstance(command, Require | Wish):
        command = _measured(command, facet, context)
        command.constraint(hard=True)
    if isinstance(command, Require | Wish | Avoid):
        return command.model_copy(update={"values": _values(command.values[:MOST_VALUES], facet, context, message)})
    if isinstance(command, TakeBack):
        return command.model_copy(
            update={"values": [facet.canonical(text) for text in command.values] + command.values}
        )
    return command


def _measured(command: Require | Wish, facet: Facet, context: Context) -> Require | Wish:
    if facet.name == PRICE and (named := currencies_named(command.unit)) and context.profile.currency not in named:
        raise InvalidCall(f"Prices are in {context.profile.currency}, and nothing is converted. Ask the shopper.")
    if command.op in (*LEANINGS, *SORTS):
        if not facet.is_ordered:
            raise InvalidCall(f"{command.op} needs a numeric attribute.")
        return Wish(attribute=facet.name, op=command.op, quote=command.quote)
    if facet.kind is not Kind.NUMBER:
        if facet.kind is Kind.BOOLEAN and not command.values:
            return command.model_copy(update={"values": [YES], "op": Op.IS, "amount": None, "unit": ""})
        if not command.values:
            raise InvalidCall("Give values.")
        op = command.op if facet.concept.ranks or command.op is Op.IS_NOT else Op.IS
        return command.model_copy(update={"op": op, "amount": None, "unit": ""})
    if command.amount is None or command.op is Op.IS_NOT:
        raise InvalidCall("Give an amount, with at_most, at_least or around.")
    unit = unit_named(command.unit) if command.unit and facet.name != PRICE else None
    if facet.name != PRICE and command.unit and facet.dimension and not (unit and unit.dimension == facet.dimension):
        raise InvalidCall("That unit does not measure it.")
    op = bare_op(facet) if command.op is Op.IS else command.op
    return command.model_copy(update={"values": [], "op": op, "unit": unit.symbol if unit and facet.dimension else ""})


def _values(texts: list[str], facet: Facet, context: Context, message: str) -> list[str]:
    """Those that mean something here. One that no listing has would change nothing."""
    values, faults = [], []
    for text in texts:
        try:
            values.append(_value(text, facet, context, message))
        except InvalidCall as fault:
            faults.append(fault)
    if faults and not values:
        raise faults[0]
    return values


def _value(text: str, facet: Facet, context: Context, message: str) -> str:
    """The shopper sees it as a preference, so it must be in the catalog's words or their own."""
    if facet.kind is Kind.BOOLEAN:
        return NO if text.lower() in (NO, "false") else YES
    if len(text) > LONGEST_VALUE or not terms(text) or not text.isprintable():
        raise InvalidCall("A value must be a few words.")
    profile = context.profile
    if facet.matching(text) or facet.rank_of(text) or (facet.name == USE_CASE and text in profile.purposes):
        return facet.canonical(text)
    is_known = is_quoted(text, message) or all(word in profile.words for word in terms(text))
    if is_known and (facet.name in _FREE_TEXT or not facet.values or is_quoted(text, message)):
        return facet.canonical(text)
    near = (clipped(own, 10) for own, _, _ in process.extract(text, {value.leaf for value in facet.values}, limit=6))
    hint = f" The nearest values are: {'|'.join(near)}." if facet.values else ""
    raise InvalidCall(f"No listing has “{text}”, so nothing was set.{hint}")
