"""The values of terms under one assignment, as Python integers. It is far quicker than building the constant terms."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import prod

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Point
from verify.smt.terms.symbols import Role, first_favourite

_MAX_POINTS, _MAX_EXPONENT = 64, 1024


class TooLargeToEvaluate(Exception):
    """A binder ranges over very many points, or a power of two is huge."""


def _power(exponent: int) -> int:
    if exponent > _MAX_EXPONENT:
        raise TooLargeToEvaluate
    return 1 << exponent if exponent > 0 else 1


def _signed(width: int, value: int) -> int:
    half = _power(width) >> 1
    return (value + half) % _power(width) - half


_STRICT: Mapping[str, Callable[[int, int], int]] = {
    "min": min,
    "max": max,
    "div": lambda a, b: (a - a % abs(b)) // b if b else 0,
    "mod": lambda a, b: a % abs(b) if b else a,
    "wrap": lambda width, a: a % _power(width),
    "swrap": _signed,
    "bit_and": lambda a, b: a & b,
    "bit_or": lambda a, b: a | b,
    "bit_xor": lambda a, b: a ^ b,
    "shl": lambda a, amount: a * _power(amount),
    "shr": lambda a, amount: a >> max(amount, 0),
}


def instance(binder: Term, point: int) -> Term:
    return t.at(binder.args[0], binder.args[2], t.const(point))


class Valuation:
    """An assignment that never changes, and remembers each value that it has worked out. True is 1 and false 0.

    An unknown that is not listed has its first favourite value, and a name has the value of its definition.
    """

    def __init__(
        self, values: Mapping[Point, int], definitions: Mapping[Term, Term], known: dict[Term, int] | None = None
    ) -> None:
        self.values, self.definitions, self._known = values, definitions, known or {}

    def _forgetting(self, symbols: int, definitions: Mapping[Term, Term]) -> dict[Term, int]:
        """A definition comes after those of the names in it."""
        for name, value in definitions.items():
            if value.support & symbols:
                symbols |= name.support
        return {term: value for term, value in self._known.items() if not term.support & symbols}

    def assigning(self, unknown: Term, value: int) -> Valuation:
        values = {**self.values, self.point(unknown): value}
        return Valuation(values, self.definitions, self._forgetting(unknown.support, self.definitions))

    def defining(self, definitions: Mapping[Term, Term]) -> Valuation:
        changed = 0
        for name, _ in definitions.items() ^ self.definitions.items():
            changed |= name.support
        return Valuation(self.values, definitions, self._forgetting(changed, definitions)) if changed else self

    def point(self, unknown: Term) -> Point:
        return unknown.param.key, tuple([self.of(arg) for arg in unknown.args])

    def points(self, binder: Term) -> range:
        if (count := self.of(binder.args[1])) > _MAX_POINTS:
            raise TooLargeToEvaluate
        return range(count)

    def of(self, term: Term) -> int:
        value = self._known.get(term)
        if value is not None:
            return value
        op, args, of = term.op, term.args, self.of
        # The commonest operators come first. Operands that cannot matter are skipped, as a path has many such.
        if op == "not":
            value = not of(args[0])
        elif op == "and":
            value = all(map(of, args))
        elif op == "or":
            value = any(map(of, args))
        elif op == "eq":
            value = of(args[0]) == of(args[1])
        elif op == "le":
            value = of(args[0]) <= of(args[1])
        elif op == "ite":
            value = of(args[1] if of(args[0]) else args[2])
        elif op == "apply":
            value = self._of_unknown(term)
        elif op == "const":
            value = term.param
        elif op == "add":
            value = of(args[0]) + of(args[1])
        elif op == "mul":
            value = of(args[0]) * of(args[1])
        elif op in _STRICT:
            value = _STRICT[op](of(args[0]), of(args[1]))
        elif op == "pow2":
            value = _power(of(args[0]))
        elif op == "congruent":
            value = not (of(args[1]) - of(args[2])) % _power(of(args[0]))
        elif op in t.BINDERS:
            bodies = (of(instance(term, point)) for point in self.points(term))
            value = all(bodies) if op == "forall" else prod(bodies)
        else:
            value = t.rebuild(term, tuple([t.const(of(arg)) for arg in args])).param
        self._known[term] = value
        return value

    def _of_unknown(self, term: Term) -> int:
        if (definition := self.definitions.get(term)) is not None:
            return self.of(definition)
        symbol, point = term.param, self.point(term)
        value = self.values.get(point)
        if value is None:
            value = first_favourite(symbol)
        if symbol.role is Role.BITS:
            return _signed(point[1][0], value)
        return value if term.low <= value <= term.high else int(min(max(value, term.low), term.high))
