"""Affine maps that are read from a file. They may have symbols, and be semi-affine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from verify.smt.terms.values import Int, integer


@frozen
class Leaf:
    """A dimension or symbol by its place among the operands, or else a constant."""

    number: int
    is_constant: bool = False


@frozen
class Compound:
    operator: str
    """`+`, `*`, `floordiv`, `ceildiv` or `mod`."""
    lhs: Expression
    rhs: Expression


Expression = Leaf | Compound


@frozen
class Map:
    dimensions: int
    results: tuple[Expression, ...]

    @staticmethod
    def projection(dimensions: int, kept: Sequence[int]) -> Map:
        return Map(dimensions, tuple(map(Leaf, kept)))


def applied(operator: str, a: Int, b: Int) -> Int:
    """Exactly. A divisor is positive."""
    if operator in "+*":
        return a + b if operator == "+" else a * b
    return a % b if operator == "mod" else a // b if operator == "floordiv" else -(-a // b)


def evaluate(expression: Expression, operands: Sequence[Int]) -> Int:
    if isinstance(expression, Leaf):
        return integer(expression.number) if expression.is_constant else operands[expression.number]
    return applied(expression.operator, evaluate(expression.lhs, operands), evaluate(expression.rhs, operands))


def parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Compound):
        yield from parts(expression.lhs)
        yield from parts(expression.rhs)


def dimension_of(expression: Expression) -> int | None:
    return expression.number if isinstance(expression, Leaf) and not expression.is_constant else None
