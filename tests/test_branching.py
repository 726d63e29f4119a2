"""Ruff's C901 counts only statements. The rules are also held to a count of the branches within an expression."""

import ast
from pathlib import Path

from shelftalk.interpreters import rules

MOST_PATHS = 10


def branches(node):
    match node:
        case ast.If() | ast.IfExp() | ast.For() | ast.While() | ast.ExceptHandler():
            return 1
        case ast.BoolOp(values=operands):
            return len(operands) - 1
        case ast.comprehension(ifs=conditions):
            return 1 + len(conditions)
        case ast.match_case(pattern=ast.MatchAs(pattern=None), guard=None):
            return 0
    return int(isinstance(node, ast.match_case))


def test_no_function_of_the_rules_has_more_than_ten_paths():
    paths = {
        f"{file.name}:{node.lineno} {node.name}": 1 + sum(map(branches, ast.walk(node)))
        for file in Path(rules.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.FunctionDef)
    }

    assert paths
    assert {name: count for name, count in paths.items() if count > MOST_PATHS} == {}
