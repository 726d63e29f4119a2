"""The tools' schemas, cut down to the small, flat dialect that every provider keeps whole."""

from functools import cache
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool

from shelftalk.tools.toolbox import TOOLS

_KEPT = ("type", "enum", "description")


@cache
def tool_schemas() -> tuple[dict[str, Any], ...]:
    schemas = []
    for tool in TOOLS.values():
        function = convert_to_openai_tool(tool)["function"]
        declared = function["parameters"]["properties"]
        fields = {name: _flat(declared[name]) for name in sorted(declared, key=lambda name: name == "quote")}
        required = function["parameters"].get("required")
        parameters = {"type": "object", "properties": fields} | ({"required": required} if required else {})
        schemas.append({"type": "function", "function": function | {"parameters": parameters}})
    return tuple(schemas)


def _flat(field: dict[str, Any]) -> dict[str, Any]:
    """An optional argument is simply not required. Bounds and defaults are applied when the call comes back."""
    field = next((option for option in field.get("anyOf", ()) if option.get("type") != "null"), {}) | field
    items = {"items": _flat(field["items"])} if "items" in field else {}
    return {key: field[key] for key in _KEPT if key in field} | items
