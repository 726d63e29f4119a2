"""The import paths that earlier releases had. Each gives the module in its present place."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

MOVED = {  # a module comes before its package
    "shelftalk.understanding.tokens": "shelftalk.text.tokens",
    "shelftalk.understanding.cards": "shelftalk.text.card_numbers",
    "shelftalk.understanding": "shelftalk.interpreters.rules",
    "shelftalk.language_model": "shelftalk.interpreters.model",
    "shelftalk.knowledge": "shelftalk.text",
    "shelftalk.llm": "shelftalk.providers",
    "shelftalk.graph_nodes.shared": "shelftalk.graph_nodes.state",
    "shelftalk.tools.lookups": "shelftalk.interpreters.rules.lookups",
    "shelftalk.tools.toolbox": "shelftalk.tools.registry",
}


def _present_name(name: str) -> str:
    old = next((old for old in MOVED if f"{name}.".startswith(f"{old}.")), None)
    return MOVED[old] + name.removeprefix(old) if old else ""


class MovedModules(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        present = _present_name(fullname)
        return ModuleSpec(fullname, self) if present and find_spec(present) else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_present_name(module.__name__))
