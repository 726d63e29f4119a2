"""Calls that need no catalog."""

from dataclasses import dataclass

from shelftalk.state.commands import Converse
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Outcome, Remark, Step


@dataclass(frozen=True)
class Tell:
    """An outcome that was settled before any tool ran, such as a name that no product has."""

    outcome: Outcome


def tell(call: Tell, context: ToolContext) -> Step:
    return context.memory, [call.outcome]


def converse(command: Converse, context: ToolContext) -> Step:
    return context.memory, [Remark(command.topic, context.contact if command.topic == "person" else "")]
