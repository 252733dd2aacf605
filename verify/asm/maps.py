"""Reads affine maps."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache

from verify.asm.syntax import items
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.ir.affine import AffineExpr, AffineKind, AffineMap, IntegerSet
from verify.smt.terms.values import Bool, boolean

_MAP = re.compile(r"affine_map<\((.*?)\)(?:\[(.*?)\])? -> \((.*)\)>")
_SET = re.compile(r"affine_set<(.*?) : \((.*)\)>")
_TOKEN = re.compile(r"\w+|\S")


def _negated(expression: AffineExpr) -> AffineExpr:
    """As MLIR holds it: a negative factor, or else a product with -1."""
    if expression.is_constant:
        return AffineExpr.of_constant(-expression.number.concrete())
    if expression.operator == "*" and expression.operands[1].is_constant:
        return expression.operands[0].combined("*", _negated(expression.operands[1]))
    return expression.combined("*", AffineExpr.of_constant(-1))


class _Parser:
    def __init__(self, text: str, names: Mapping[str, AffineExpr]) -> None:
        self._tokens, self._names = ["", *reversed(_TOKEN.findall(text))], names

    def sum(self) -> AffineExpr:
        total = self._product()
        while self._tokens[-1] in ("+", "-"):
            sign, term = self._tokens.pop(), self._product()
            total = total.combined("+", term if sign == "+" else _negated(term))
        return total

    def _product(self) -> AffineExpr:
        total = self._atom()
        while self._tokens[-1] in ("*", "floordiv", "ceildiv", "mod"):
            total = total.combined(self._tokens.pop(), self._atom())
        return total

    def _atom(self) -> AffineExpr:
        token = self._tokens.pop()
        if token == "-":
            return _negated(self._atom())
        if token == "(":
            inner = self.sum()
            self._tokens.pop()
            return inner
        return AffineExpr.of_constant(int(token)) if token.isdigit() else self._names[token]


@cache
def read_map(text: str) -> AffineMap:
    found = _MAP.fullmatch(text)
    if found is None:
        raise Unsupported(f"the map {text}")
    dims, symbols = items(found[1]), items(found[2] or "")
    names = {name: AffineExpr.of_dim(number) for number, name in enumerate(dims)}
    names |= {name: AffineExpr.of_dim(number, AffineKind.SYMBOL) for number, name in enumerate(symbols)}
    results = SmallVector[AffineExpr](_Parser(result, names).sum() for result in items(found[3]))
    return AffineMap(Int64(len(dims)), results, num_symbols=len(symbols))


def read_set(text: str) -> IntegerSet:
    """MLIR prints each constraint with 0 on the right."""
    found = _SET.fullmatch(text)
    if found is None:
        raise Unsupported(f"the set {text}")
    constraints = [each.strip() for each in found[2].split(",") if each.strip()]
    sides = ", ".join(each.removesuffix(" == 0").removesuffix(" >= 0") for each in constraints)
    equations = SmallVector[Bool](boolean(each.endswith(" == 0")) for each in constraints)
    return IntegerSet(read_map(f"affine_map<{found[1]} -> ({sides})>"), equations)
