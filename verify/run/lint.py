"""Rejects or repairs Python that would leave paths of a rule unexplored."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from typing import Any

from verify.ir.errors import RuleError, Unsupported
from verify.smt.paths import ExplorationError, PathEnds

_BANNED_CALLS = {"isinstance": "use `isa`, or `defining_op`", "type": "use `isa`, or `defining_op`", "id": "use `==`"}


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _called(node: ast.AST) -> str | None:
    """The last name of the function, if `node` is a call."""
    return getattr(node.func, "id", getattr(node.func, "attr", None)) if isinstance(node, ast.Call) else None


def objections(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare | ast.Attribute | ast.Subscript) and any(
            _called(child) in ("str", "repr") for child in ast.iter_child_nodes(node)
        ):
            yield node.lineno, "a test of text bypasses forking; compare the types or the numbers"
        elif isinstance(node, ast.With) and any(_called(item.context_expr) == "suppress" for item in node.items):
            yield node.lineno, "`suppress` would hide the paths that the engine cannot follow; use `try`"
        if isinstance(node, ast.Compare):
            for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False):
                if isinstance(operator, ast.Is | ast.IsNot) and not (_is_none(left) or _is_none(right)):
                    yield node.lineno, "`is` bypasses forking, except with None; use `==`"
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _BANNED_CALLS:
            yield node.lineno, f"`{node.func.id}` bypasses forking; {_BANNED_CALLS[node.func.id]}"
        elif isinstance(node, ast.MatchClass | ast.MatchSingleton):
            yield node.lineno, "this `case` bypasses forking; use `if`"


def _invert(operand: Any) -> Any:
    """`~`, except that of a Python `bool` it is the negation. Python's own gives -1 or -2, which are both true."""
    return not operand if isinstance(operand, bool) else ~operand


def _reraise_limits() -> None:
    """A handler that caught these would go on as if the inputs that the engine cannot follow did not exist."""
    error = sys.exception()
    if isinstance(error, ExplorationError | Unsupported | RuleError | PathEnds):
        raise error


_INVERT, _RERAISE = "__invert_checked__", "__reraise_limits__"

REPAIRS = {_INVERT: _invert, _RERAISE: _reraise_limits}
"""The globals that repaired code needs."""


def _call(name: str, place: ast.AST, *args: ast.expr) -> ast.Call:
    return ast.fix_missing_locations(ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(args), []), place))


class _Repairing(ast.NodeTransformer):
    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return _call(_INVERT, node, node.operand) if isinstance(node.op, ast.Invert) else node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_call(_RERAISE, node)), node))
        return node


def repaired(*statements: ast.stmt) -> ast.Module:
    return ast.Module([_Repairing().visit(statement) for statement in statements], [])
