"""Reads affine maps."""

from __future__ import annotations

import re
from functools import cache

from verify.asm.syntax import items
from verify.base.errors import Unsupported
from verify.ir.expressions import Compound, Expression, Leaf, Map

_MAP = re.compile(r"affine_map<\((.*?)\)(?:\[(.*?)\])? -> \((.*)\)>")
_TOKEN = re.compile(r"\w+|\S")


def _negated(expression: Expression) -> Expression:
    """As MLIR holds it: a negative factor, or else a product with -1."""
    if isinstance(expression, Leaf) and expression.is_constant:
        return Leaf(-expression.number, is_constant=True)
    if isinstance(expression, Compound) and expression.operator == "*":
        factor = expression.rhs
        if isinstance(factor, Leaf) and factor.is_constant:
            return Compound("*", expression.lhs, _negated(factor))
    return Compound("*", expression, Leaf(-1, is_constant=True))


class _Parser:
    def __init__(self, text: str, names: list[str]) -> None:
        self._tokens, self._names = ["", *reversed(_TOKEN.findall(text))], names

    def sum(self) -> Expression:
        total = self._product()
        while self._tokens[-1] in ("+", "-"):
            sign, term = self._tokens.pop(), self._product()
            total = Compound("+", total, term if sign == "+" else _negated(term))
        return total

    def _product(self) -> Expression:
        total = self._atom()
        while self._tokens[-1] in ("*", "floordiv", "ceildiv", "mod"):
            total = Compound(self._tokens.pop(), total, self._atom())
        return total

    def _atom(self) -> Expression:
        token = self._tokens.pop()
        if token == "-":
            return _negated(self._atom())
        if token == "(":
            inner = self.sum()
            self._tokens.pop()
            return inner
        return Leaf(int(token), is_constant=True) if token.isdigit() else Leaf(self._names.index(token))


@cache
def read_map(text: str) -> Map:
    found = _MAP.fullmatch(text)
    if found is None:
        raise Unsupported(f"the map {text}")
    dimensions = items(found[1])
    names = dimensions + items(found[2] or "")
    return Map(len(dimensions), tuple(_Parser(result, names).sum() for result in items(found[3])))
