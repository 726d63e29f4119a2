"""A shopping assistant for any merchant's catalog."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from shelftalk.moved import MovedModules

if TYPE_CHECKING:
    from shelftalk.app import Assistant
    from shelftalk.connecting import connect_shop, sync_catalog
    from shelftalk.errors import ShelftalkError
    from shelftalk.evals.conversations import evaluate
    from shelftalk.frames import to_frame
    from shelftalk.harness import Agent
    from shelftalk.merchant.api import Merchant
    from shelftalk.state.turn import Card, Turn
    from shelftalk.store import embed_catalog, export_catalog, import_catalog, inspect_catalog, list_orders

__all__ = [
    "Agent",
    "Assistant",
    "Card",
    "Merchant",
    "ShelftalkError",
    "Turn",
    "connect_shop",
    "embed_catalog",
    "evaluate",
    "export_catalog",
    "import_catalog",
    "inspect_catalog",
    "list_orders",
    "sync_catalog",
    "to_frame",
]

sys.meta_path.insert(0, MovedModules())

_HOMES = {
    "Agent": "harness",
    "Assistant": "app",
    "Card": "state.turn",
    "Merchant": "merchant.api",
    "ShelftalkError": "errors",
    "Turn": "state.turn",
    "connect_shop": "connecting",
    "embed_catalog": "store",
    "evaluate": "evals.conversations",
    "export_catalog": "store",
    "import_catalog": "store",
    "inspect_catalog": "store",
    "list_orders": "store",
    "sync_catalog": "connecting",
    "to_frame": "frames",
}


def __getattr__(name: str) -> Any:
    # LangGraph takes over a second to import, which `shelftalk --help` must not pay.
    if name not in _HOMES:
        raise AttributeError(f"module 'shelftalk' has no attribute {name!r}")
    return getattr(import_module(f"shelftalk.{_HOMES[name]}"), name)
