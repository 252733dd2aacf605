"""Rejects or repairs Python that would leave paths of a rule unexplored."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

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


INVERT = "__invert_checked__"


def checked_invert(operand: Any) -> Any:
    """`~`, except that of a Python `bool` it is the negation. Python's own gives -1 or -2, which are both true."""
    return not operand if isinstance(operand, bool) else ~operand


class _Inverting(ast.NodeTransformer):
    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Invert):
            return node
        return ast.fix_missing_locations(
            ast.copy_location(ast.Call(ast.Name(INVERT, ast.Load()), [node.operand], []), node)
        )


def with_checked_invert(*statements: ast.stmt) -> ast.Module:
    return ast.Module([_Inverting().visit(statement) for statement in statements], [])
