"""Terms as sums, so that addresses and trip counts can be compared without a solver."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.values import Bool, Int, boolean


class Sum(NamedTuple):
    """A constant, plus a multiple of each of some terms that are no sums."""

    factors: Mapping[Term, int]
    constant: int

    def plus(self, other: Sum, times: int = 1) -> Sum:
        factors = dict(self.factors)
        for term, factor in other.factors.items():
            factors[term] = factors.get(term, 0) + times * factor
        return Sum({term: each for term, each in factors.items() if each}, self.constant + times * other.constant)

    @property
    def key(self) -> object:
        return frozenset(self.factors.items()), self.constant

    @property
    def term(self) -> Term:
        total = t.ZERO
        for term, factor in self.factors.items():
            total = t.add(total, t.mul(t.const(factor), term))
        return t.add(total, t.const(self.constant))


NOTHING = Sum({}, 0)


@cache
def as_sum(term: Term) -> Sum:
    if term.op == "const":
        return Sum({}, term.param)
    if term.op == "add":
        return as_sum(term.args[0]).plus(as_sum(term.args[1]))
    if term.op == "mul" and term.args[0].op == "const":
        return NOTHING.plus(as_sum(term.args[1]), term.args[0].param)
    return Sum({term: 1}, 0)


def collected(number: Int) -> Int:
    """With like terms gathered."""
    return number if number.is_constant else Int(as_sum(number.term).term)


def equal(a: Int, b: Int) -> Bool:
    """`a == b`, which is a constant if they differ by one."""
    first, second = as_sum(a.term), as_sum(b.term)
    return boolean(first.constant == second.constant) if first.factors == second.factors else a == b
