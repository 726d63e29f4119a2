"""The tools' schemas, cut down to the small, flat dialect that every provider keeps whole."""

from functools import cache
from typing import Any

from pydantic import BaseModel, Field

from shelftalk.interpreters.rules.lookups import Lookup
from shelftalk.replies.reply_schema import REPLY, Reply
from shelftalk.state.commands import Command
from shelftalk.tools.registry import TOOLS

Schema = dict[str, Any]
DISMISS = "dismiss"
_KEPT = ("type", "enum", "description")


class Dismiss(BaseModel):
    """Reject hints that misread the message. Any other hint is applied, unless your own calls set that limit."""

    hints: list[str] = Field(min_length=1, description="Their names, such as h1.")


def offered() -> dict[str, type[Command]]:
    return {own.tool: own for own in (*(tool.command for tool in TOOLS), *Lookup.__subclasses__())}


def tool_schemas() -> tuple[Schema, ...]:
    own: dict[str, type[BaseModel]] = {**offered(), DISMISS: Dismiss, REPLY: Reply}
    return tuple(schema_of(name, arguments) for name, arguments in own.items())


@cache
def schema_of(name: str, arguments: type[BaseModel]) -> Schema:
    whole = arguments.model_json_schema()
    parameters = _flat(whole | {"description": ""}, whole.get("$defs", {}))
    description = " ".join(whole.get("description", "").split())
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _flat(field: Schema, definitions: dict[str, Schema]) -> Schema:
    """An optional argument is simply not required. Bounds and defaults are applied when the call comes back."""
    field = next((option for option in field.get("anyOf", ()) if option.get("type") != "null"), {}) | field
    field = definitions.get(field.get("$ref", "").rpartition("/")[2], {}) | field
    flat = {key: field[key] for key in _KEPT if field.get(key)}
    if "items" in field:
        flat["items"] = _flat(field["items"], definitions)
    if "properties" in field:
        names = sorted(field["properties"], key=lambda name: name == "quote")
        flat["properties"] = {name: _flat(field["properties"][name], definitions) for name in names}
        if required := [name for name in names if name in (*field.get("required", ()), "quote", "language")]:
            flat["required"] = required
    return flat
