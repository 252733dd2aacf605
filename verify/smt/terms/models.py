"""Assignments of values to unknowns."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Self

from attrs import evolve, field, frozen

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key, Role, Symbol, first_favourite

Point = tuple[Key, tuple[int, ...]]
"""An unknown and its arguments. The first argument of some bits is their width."""


def _constant(symbol: Symbol, args: tuple[Term, ...], value: int) -> Term:
    if symbol.is_bool:
        return t.TRUE if value else t.FALSE
    if symbol.role is Role.BITS:
        return t.swrap(args[0], t.const(value))
    return t.const(int(value if symbol.low <= value <= symbol.high else min(max(value, symbol.low), symbol.high)))


@frozen
class Model:
    """A value for every unknown: the listed ones, and a default for the rest."""

    values: Mapping[Point, int] = field(factory=dict)
    variety: int = 0
    """Above 0, data differs from lane to lane and stand-ins for opaque code read more of their inputs."""
    usual: Mapping[Key, int] = field(factory=dict)
    """For the arguments of an unknown that are not listed."""

    def value(self, symbol: Symbol, args: tuple[int, ...]) -> int:
        listed = self.values.get((symbol.key, args), self.usual.get(symbol.key))
        if listed is not None:
            return listed
        if symbol.role is Role.BITS and self.variety:
            return zlib.crc32(str(symbol.key).encode()) % 7 + 2 + args[-1]
        return first_favourite(symbol)

    def term(self, symbol: Symbol, *args: Term) -> Term:
        """Its value. Where an argument is not constant, that is a choice among the listed ones."""
        point = tuple([arg.param for arg in args if arg.op == "const"])
        if len(point) == len(args):
            return _constant(symbol, args, self.value(symbol, point))
        if self.variety:
            return t.apply(symbol, *args)
        term = _constant(symbol, args, self.usual.get(symbol.key, first_favourite(symbol)))
        for (key, point), value in self.values.items():
            if key == symbol.key and len(point) == len(args):
                term = t.ite(t.and_(*map(t.eq, args, map(t.const, point))), _constant(symbol, args, value), term)
        return term

    def with_value(self, point: Point, value: int) -> Self:
        return evolve(self, values={**self.values, point: value})

    def gives(self, key: Key) -> bool:
        return key in self.usual or any(own == key for own, _ in self.values)
