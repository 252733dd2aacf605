"""Concrete inputs of a function, and the values that a person would pick for them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from math import inf, nan

from attrs import evolve, field, frozen

from verify.ir.elements import Element, Family
from verify.semantics.pairing import SOURCE
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Role, Symbol, favourites

Key = tuple[str, tuple[int, ...]]
"""A symbol's name and arguments. The first argument of some bits is their width."""

_FLOATS = (2.0, 3.0, 4.0, 5.0, 1.0, -1.0, -2.0, 0.5, -0.5, 1.5, 2.5, 0.0, -0.0, 0.1, 10.0, 100.0, 1e10, -1e10, 1e30)
_INTEGERS = (2, 3, 4, 5, 1, 0, -1, -2, -3, 6, 7, 8, 10, 16, 33, 100, -100)


@cache
def _plain(family: int, width: int) -> tuple[int, ...]:
    if Family.FIRST_FLOAT <= family < Family.FIRST_STORED_FLOAT:
        form = FORMATS[family - Family.FIRST_FLOAT]
        numbers = [*map(form.from_python, (*_FLOATS, inf, -inf, nan)), form.infinity - 1, 1]
    else:
        half = 1 << max(width - 1, 0)
        numbers = [*_INTEGERS, half - 1, -half, 1 - half]
    return tuple(dict.fromkeys(t.swrap(t.const(width), t.const(number)).param for number in numbers))


def plain_values(element: Element) -> tuple[int, ...]:
    """As signed bits, the plainest first."""
    return _plain(element.family.concrete(), element.width.concrete())


def counted(element: Element, number: int) -> int:
    """The bits of a small whole number."""
    return FORMATS[element.float_format.concrete()].from_python(number) if element.is_basic_float else number


def is_source_choice(symbol: Symbol) -> bool:
    return f"({SOURCE}" in symbol.name


@frozen
class Inputs:
    """A value for every unknown that is not internal."""

    listed: Mapping[Key, int] = field(factory=dict)
    usual: Mapping[str, int] = field(factory=dict)
    """For the arguments of a symbol that are not listed."""

    def but(self, key: Key, value: int | None) -> Inputs:
        """None takes it off the list."""
        others = {each: own for each, own in self.listed.items() if each != key}
        return evolve(self, listed=others if value is None else {**self.listed, key: value})

    def gives(self, name: str) -> bool:
        return name in self.usual or any(own == name for own, _ in self.listed)

    def term(self, symbol: Symbol, *args: Term) -> Term:
        def constant(value: int) -> Term:
            if symbol.role is Role.BITS:
                return t.swrap(args[0], t.const(value))
            return t.truth(value) if symbol.is_bool else t.const(int(min(max(value, symbol.low), symbol.high)))

        usual = self.usual.get(symbol.name, favourites(symbol)[0])
        if all(arg.op == "const" for arg in args):
            return constant(self.listed.get((symbol.name, tuple(arg.param for arg in args)), usual))
        term = constant(usual)
        for (name, point), value in self.listed.items():
            if name == symbol.name and len(point) == len(args):
                term = t.ite(t.and_(*map(t.eq, args, map(t.const, point))), constant(value), term)
        return term
