"""Compiles rule code so that whatever Python could use to bypass forking goes through a check.

Objects cannot answer for `is`, `~` of a `bool`, `except` or `case`, and an alias hides a function from any reading of
the text. So each of these becomes a call to a method of `Checks`, which looks at the values.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import CodeType
from typing import Any

from verify.frontends.python.stand_ins import may_be_internal

CHECKS = "__checks__"
"""The global that holds the module's `Checks`."""

_ANNOTATIONS = ("annotation", "returns")


def _check(method: str, place: ast.AST, *args: ast.expr | str | int) -> ast.Call:
    def placed(node: Any) -> Any:
        return ast.copy_location(node, place)

    function = placed(ast.Attribute(placed(ast.Name(CHECKS, ast.Load())), method, ast.Load()))
    values = [each if isinstance(each, ast.expr) else placed(ast.Constant(each)) for each in args]
    call: ast.Call = placed(ast.Call(function, values, []))
    return call


def _statement(method: str, place: ast.AST) -> ast.stmt:
    return ast.copy_location(ast.Expr(_check(method, place)), place)


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _argument(node: ast.expr) -> ast.expr:
    return _check("argument", node, node) if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) else node


def _show_fields(node: ast.expr) -> None:
    """In an f-string whose text goes straight to the user."""
    for field in node.values if isinstance(node, ast.JoinedStr) else ():
        if isinstance(field, ast.FormattedValue):
            field.value = _check("shown", field.value, field.value)


def _sequence_depth(pattern: ast.AST) -> int:
    return isinstance(pattern, ast.MatchSequence) + max(map(_sequence_depth, ast.iter_child_nodes(pattern)), default=0)


def _tests_class(pattern: ast.AST) -> bool:
    return isinstance(pattern, ast.MatchClass) or (
        isinstance(pattern, ast.MatchSingleton) and pattern.value is not None
    )


def _tested(node: ast.expr, texts: Iterator[str]) -> ast.expr:
    """With each operand of its `and`, `or` and `not` noted. `texts` has them as they were written."""
    if isinstance(node, ast.BoolOp):
        node.values = [_tested(each, texts) for each in node.values]
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        node.operand = _tested(node.operand, texts)
    else:
        return _check("tested", node, node, next(texts))
    return node


def _operand_texts(node: ast.expr) -> list[str]:
    if isinstance(node, ast.BoolOp):
        return [text for each in node.values for text in _operand_texts(each)]
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return _operand_texts(node.operand) if isinstance(node, ast.UnaryOp) and is_negation else [ast.unparse(node)]


class _Instrumenter(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Annotations stay as they are, since libraries read their text."""
        kept = {name: getattr(node, name) for name in _ANNOTATIONS if name in node._fields}
        vars(node).update(dict.fromkeys(kept))
        super().generic_visit(node)
        vars(node).update(kept)
        if decorators := getattr(node, "decorator_list", None):
            decorators[:] = [_check("callee", each, each) for each in decorators]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", None) or f".{getattr(node.func, 'attr', '')}"
        self.generic_visit(node)
        node.func = _check("callee", node.func, node.func)
        if name == "print" and all(
            ast.unparse(each.value) == "sys.stderr" for each in node.keywords if each.arg == "file"
        ):
            for each in node.args:
                _show_fields(each)
            node.args = [each if isinstance(each, ast.Starred) else _check("shown", each, each) for each in node.args]
        elif name == ".expect":
            for each in node.args[1:]:
                _show_fields(each)
        elif name not in ("isinstance", "issubclass"):
            node.args = list(map(_argument, node.args))
            for keyword in node.keywords:
                keyword.value = _argument(keyword.value)
        return node

    def visit_If(self, node: ast.If | ast.IfExp) -> ast.AST:
        texts = iter(_operand_texts(node.test))
        self.generic_visit(node)
        node.test = _tested(node.test, texts)
        return node

    visit_IfExp = visit_If

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if node.value is not None:
            node.value = _check("returned", node, node.value, isinstance(node.value, ast.Call))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _check("written", node.value, node.value, node.attr)
        elif may_be_internal(node.attr):
            node.value = _check("read", node.value, node.value, node.attr)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return _check("invert", node, node.operand) if isinstance(node.op, ast.Invert) else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        for number, operator in enumerate(node.ops):
            pair = operands[number : number + 2]
            if isinstance(operator, ast.Is | ast.IsNot) and not any(map(_is_none, pair)):
                if len(operands) == 2:
                    return _check("is_" if isinstance(operator, ast.Is) else "is_not", node, *pair)
                operands[number : number + 2] = [_check("identified", each, each) for each in pair]
        node.left, *node.comparators = operands
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        self.generic_visit(node)
        patterns = [case.pattern for case in node.cases]
        by_class = any(_tests_class(each) for pattern in patterns for each in ast.walk(pattern))
        node.subject = _check("matched", node.subject, node.subject, by_class, max(map(_sequence_depth, patterns)))
        return node

    def _keep(self, node: ast.AST) -> ast.AST:
        return node

    # A pattern admits no call.
    visit_MatchValue = visit_MatchClass = visit_MatchMapping = _keep

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, _statement("catching", node))
        return node

    def visit_Try(self, node: ast.Try | ast.TryStar) -> ast.AST:
        self.generic_visit(node)
        if node.finalbody:
            node.finalbody.insert(0, _statement("unwinding", node.finalbody[0]))
        return node

    visit_TryStar = visit_Try

    def visit_With(self, node: ast.With) -> ast.AST:
        """A context manager may swallow what its body raises, and what a later one in the same statement does."""
        if node.items[1:]:
            node.items, node.body = node.items[:1], [ast.copy_location(ast.With(node.items[1:], node.body), node)]
        self.generic_visit(node)
        node.body = [ast.copy_location(ast.Try(node.body, [], [], [_statement("unwinding", node)]), node)]
        return node

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        if getattr(node, "module", None) == "__future__":
            return node
        return [_statement("importing", node), node, _statement("imported", node)]

    visit_ImportFrom = visit_Import


def instrumented(tree: ast.AST, filename: str, mode: str = "exec", flags: int = 0) -> CodeType:
    """It changes `tree`. An `assert` stays even under `python -O`, so that a rule means one thing."""
    code: CodeType = compile(_Instrumenter().visit(tree), filename, mode, flags, dont_inherit=True, optimize=0)
    return code
