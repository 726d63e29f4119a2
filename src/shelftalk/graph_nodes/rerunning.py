"""A run that starts in the middle of a turn, as a client's Regenerate does.

No checkpoint holds a turn's work. So such a run passes through to `respond`, which hands the message back to `rewrite`.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from shelftalk.graph_nodes.state import State, Update


def needing_work(node: Callable[..., Update]) -> Callable[..., Update]:
    """The node, which is skipped where there is no work. Reading a yes again is not the shopper saying it again."""

    @wraps(node)
    def unless_rerun(state: State, **given: Any) -> Update:
        return node(state, **given) if "work" in state else {"may_order": False}

    return unless_rerun
