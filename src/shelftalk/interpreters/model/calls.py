"""From a model's tool calls to commands that make sense in this catalog."""

from collections.abc import Mapping
from typing import Any

from langchain_core.messages import AIMessage
from pydantic import ValidationError

from shelftalk.catalog_db.facets import Facet
from shelftalk.errors import first_fault
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.likelihood import bare_op
from shelftalk.interpreters.rules.senses import Name, Value
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.commands import Avoid, Command, Describe, Refine, Require, TakeBack, Wish
from shelftalk.state.constraints import LEANINGS, NO, SORTS, YES, Op
from shelftalk.text.currencies import currencies_named
from shelftalk.text.units import unit_named
from shelftalk.text.words import terms
from shelftalk.tools.toolbox import OFFERED

MOST_TOOL_CALLS = 12
LONGEST_VALUE = 60
_UNUSED: tuple[object, ...] = (None, "", 0, [], "null", "none", "None")
_FREE_TEXT = (FEATURE, USE_CASE, MODEL, BRAND, CATEGORY)  # the store may lack what is named, and then says so


class InvalidCall(Exception):
    """What the model is told, for its one repair."""


def read_calls(answer: AIMessage, context: Context) -> tuple[list[Command], list[str]]:
    """The valid commands, and the fault in each call that is not."""
    commands, faults = [], ["The arguments must be a JSON object."] * len(answer.invalid_tool_calls[:MOST_TOOL_CALLS])
    if answer.response_metadata.get("finish_reason") == "MALFORMED_FUNCTION_CALL":  # Gemini withholds the call itself
        faults.append("The call was malformed. Its arguments must be a JSON object.")
    for call in answer.tool_calls[:MOST_TOOL_CALLS]:
        try:
            commands.append(_command(call["name"], call["args"], context))
        except InvalidCall as fault:
            faults.append(str(fault))
    return commands, faults


def _command(name: str, arguments: Mapping[str, Any], context: Context) -> Command:
    if name not in OFFERED:
        raise InvalidCall(f"There is no such tool. Use one of: {', '.join(OFFERED)}.")
    given = {key: value for key, value in arguments.items() if value not in _UNUSED}  # models fill the rest with zeros
    if isinstance(given.get("values"), str):
        given["values"] = [given["values"]]
    try:
        given = _with_its_attribute(given, context)
        command = OFFERED[name].model_validate(given)
        command.model_dump_json()  # JSON can spell half a character, which no checkpoint can hold
        return _in_catalog(command, context)
    except ValidationError as error:
        raise InvalidCall(f"{name}: {first_fault(error)}.") from error
    except ValueError as error:
        raise InvalidCall(f"{name}: the arguments are not valid text.") from error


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


def _facet(command: Command, attribute: str, context: Context) -> Facet:
    profile = context.profile
    if profile.knows(attribute):
        return profile.facet(attribute)
    named = (s.attribute for s in vocabulary_of(profile).senses.get(terms(attribute), ()) if isinstance(s, Name))
    if found := next(named, None):
        return profile.facet(found)
    raise InvalidCall(f"{command.tool}: that attribute is not in the list. Use one that is, or feature.")


def _in_catalog(command: Command, context: Context) -> Command:
    listed = len(context.memory.listing.variant_ids)
    places = command.positions if isinstance(command, Describe) else [getattr(command, "position", None) or 0]
    if isinstance(command, Describe) and not (
        (places or command.names) and all(1 <= place <= listed for place in places)
    ):
        raise InvalidCall(
            f"describe: positions must be from 1 to {listed}." if listed else "describe: nothing is listed."
        )
    if isinstance(command, Describe):
        return command.model_copy(update={"attributes": [_facet(command, a, context).name for a in command.attributes]})
    if not hasattr(command, "attribute"):
        return command
    facet = _facet(command, command.attribute, context)
    command = command.model_copy(update={"attribute": facet.name})
    if isinstance(command, Refine) and not (facet.is_ordered and 0 <= places[0] <= listed):
        raise InvalidCall("refine: it needs a numeric attribute, and a position in the last list or none.")
    if isinstance(command, Require | Wish):
        command = _measured(command, facet)
        command.constraint(hard=True)
    if isinstance(command, Require | Wish | Avoid | TakeBack) and command.values:
        return command.model_copy(update={"values": [_value(command, text, facet) for text in command.values[:8]]})
    return command


def _measured(command: Require | Wish, facet: Facet) -> Require | Wish:
    where = f"{command.tool}({facet.role or 'attribute'})"
    if command.op in (*LEANINGS, *SORTS):
        if not facet.is_ordered:
            raise InvalidCall(f"{where}: {command.op} needs a numeric attribute.")
        return Wish(attribute=facet.name, op=command.op, quote=command.quote)
    if facet.kind is not Kind.NUMBER:
        if facet.kind is Kind.BOOLEAN and not command.values:
            return command.model_copy(update={"values": [YES], "op": Op.IS, "amount": None, "unit": ""})
        if not command.values:
            raise InvalidCall(f"{where}: give values.")
        op = command.op if facet.concept.ranks or command.op is Op.IS_NOT else Op.IS
        return command.model_copy(update={"op": op, "amount": None, "unit": ""})
    if command.amount is None or command.op is Op.IS_NOT:
        raise InvalidCall(f"{where}: give an amount, with at_most, at_least or around.")
    unit = unit_named(command.unit) if command.unit and facet.name != PRICE else None
    if facet.name != PRICE and command.unit and facet.dimension and not (unit and unit.dimension == facet.dimension):
        raise InvalidCall(f"{where}: that unit does not measure it.")
    op = bare_op(facet) if command.op is Op.IS else command.op
    return command.model_copy(update={"values": [], "op": op, "unit": unit.symbol if unit and facet.dimension else ""})


def _value(command: Command, text: str, facet: Facet) -> str:
    if facet.kind is Kind.BOOLEAN:
        return NO if text.lower() in (NO, "false") else YES
    if len(text) > LONGEST_VALUE or not terms(text):
        raise InvalidCall(f"{command.tool}: a value must be a few words.")
    if facet.name not in _FREE_TEXT and facet.values and not (facet.matching(text) or facet.rank_of(text)):
        raise InvalidCall(f"{command.tool}({facet.role or 'attribute'}): no product has that value.")
    return facet.canonical(text)
