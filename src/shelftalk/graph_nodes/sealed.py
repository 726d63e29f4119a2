"""State that only the graph's own nodes can write.

The LangGraph server lets a client write to any channel, by a command or a state update, and hand any input to any
node. All that a client sends is JSON, so it can never be of the class that these channels ask for.
"""

from collections.abc import Sequence
from typing import Any

from langgraph.channels import LastValue


class Sealed(dict[str, Any]):
    """It is stored, and sent, as the plain dictionary that it is."""


class SealedChannel(LastValue[Any]):
    def update(self, values: Sequence[Any]) -> bool:
        return super().update([dict(value) for value in values if isinstance(value, Sealed)])

    def get(self) -> Sealed:
        return Sealed(super().get())
