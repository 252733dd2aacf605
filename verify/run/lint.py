"""Rejects Python that would look at IR without forking, and so leave paths unexplored."""

from __future__ import annotations

import ast
from collections.abc import Iterator

_BANNED_CALLS = {"isinstance": "use `isa`, or `defining_op`", "type": "use `isa`, or `defining_op`", "id": "use `==`"}


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def objections(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False):
                if isinstance(operator, ast.Is | ast.IsNot) and not (_is_none(left) or _is_none(right)):
                    yield node.lineno, "`is` bypasses forking, except with None; use `==`"
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _BANNED_CALLS:
            yield node.lineno, f"`{node.func.id}` bypasses forking; {_BANNED_CALLS[node.func.id]}"
        elif isinstance(node, ast.MatchClass | ast.MatchSingleton):
            yield node.lineno, "this `case` bypasses forking; use `if`"
