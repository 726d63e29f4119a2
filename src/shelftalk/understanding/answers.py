"""A message that only answers the assistant's last question, and so finishes what that was asked for."""

from shelftalk.state.commands import COMMANDS, Command
from shelftalk.understanding.context import Context
from shelftalk.understanding.names import is_an_option
from shelftalk.understanding.references import Pointed, point_at

LONGEST_ANSWER = 30  # words
_SCHEMAS = {schema.tool: schema for schema in COMMANDS}


def which_answered(message: str, context: Context) -> list[Command]:
    """After "which one?": the command that waited, with its product."""
    choosing, which = context.memory.choosing, message.strip(" .!")
    if not choosing or len(which.split()) > LONGEST_ANSWER or which.endswith("?"):
        return []
    which = f"#{which}" if which.isdecimal() else which
    reference = point_at(which, context)
    if not isinstance(reference, Pointed) or not all(is_an_option(word, context.profile) for word in reference.rest):
        return []
    if not {item.product.id for item in reference.items} <= {own for own, _ in choosing.candidates}:
        return []
    completed = choosing.arguments | {"which": f"{which} {choosing.arguments.get('which', '')}".strip()}
    calls = ((choosing.tool, completed), *choosing.then)
    return [_SCHEMAS[tool].model_validate(arguments) for tool, arguments in calls]
