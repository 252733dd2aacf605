"""Affine expressions and maps. Each may be known, as in a file, or unknown, as in the source of a rule."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from enum import IntEnum

from attrs import frozen

from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector, are_distinct_below, pick, seq
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, IntLike, all_of, any_of, integer, ite, unknown_bool, unknown_int


class AffineKind(IntEnum):
    """What an affine expression is at its top."""

    DIM = 0
    CONSTANT = 1
    OTHER = 2
    """A known compound expression, or else any function of the dimensions."""
    SYMBOL = 3


def applied(operator: str, a: Int, b: Int) -> Int:
    """`+`, `*`, `floordiv`, `ceildiv` or `mod`, exactly. A divisor is positive."""
    if operator in "+*":
        return a + b if operator == "+" else a * b
    return a % b if operator == "mod" else a // b if operator == "floordiv" else -(-a // b)


@frozen(eq=False)
class AffineExpr(Symbolic):
    """A dimension, a symbol, a constant, or a function of those."""

    kind: Int
    dim: Int
    """The position of a dimension or a symbol."""
    number: Int
    """A constant's value. For another expression, which function it is."""
    operator: str = ""
    operands: tuple[AffineExpr, ...] = ()
    """With `operator`, the parts of a known compound expression."""

    @staticmethod
    def of_dim(position: IntLike, kind: AffineKind = AffineKind.DIM) -> AffineExpr:
        return AffineExpr(integer(kind), integer(position), integer(0))

    @staticmethod
    def of_constant(number: IntLike) -> AffineExpr:
        return AffineExpr(integer(AffineKind.CONSTANT), integer(0), integer(number))

    def combined(self, operator: str, other: AffineExpr) -> AffineExpr:
        return AffineExpr(integer(AffineKind.OTHER), integer(0), integer(0), operator, (self, other))

    @property
    def is_dim(self) -> Bool:
        return self.kind == AffineKind.DIM

    @property
    def is_constant(self) -> Bool:
        return self.kind == AffineKind.CONSTANT

    @property
    def is_symbol(self) -> Bool:
        return self.kind == AffineKind.SYMBOL

    @property
    def is_compound(self) -> Bool:
        return self.kind == AffineKind.OTHER

    def uses(self, kind: AffineKind, position: Int) -> Bool:
        """Whether that dimension or symbol stands anywhere in it."""
        if self.operator:
            return any_of(operand.uses(kind, position) for operand in self.operands)
        is_it = (self.kind == kind) & (self.dim == position)
        if not self.is_compound.is_possible:
            return is_it
        is_inside = unknown_bool(Key("used by", "expression"), self.number, integer(kind), position, role=Role.INTERNAL)
        return is_it | (self.is_compound & is_inside)

    def fits(self, dims: Int, symbols: Int) -> Bool:
        """Whether a map with so many inputs has all that it uses."""
        if self.operator:
            return all_of(operand.fits(dims, symbols) for operand in self.operands)
        fits = self.is_dim.implies(self.dim < dims) & self.is_symbol.implies(self.dim < symbols)
        if not self.is_compound.is_possible:
            return fits
        last_dim, last_symbol = (
            unknown_int(Key(f"last {name} of", "expression"), self.number, role=Role.INTERNAL, low=-1)
            for name in ("dimension", "symbol")
        )
        return fits & self.is_compound.implies((last_dim < dims) & (last_symbol < symbols))

    @property
    def position(self) -> Int64:
        """`cast<AffineDimExpr>(expr).getPosition()`."""
        require(self.is_dim, "cast<AffineDimExpr> needs a dimension", lambda: self, latent=True)
        return Int64(self.dim)

    @property
    def value(self) -> Int64:
        """`cast<AffineConstantExpr>(expr).getValue()`."""
        require(self.is_constant, "cast<AffineConstantExpr> needs a constant", lambda: self, latent=True)
        return Int64(self.number)

    @property
    def is_known(self) -> bool:
        parts = (self.kind, self.dim, self.number)
        return all(part.is_constant for part in parts) and (bool(self.operator) or bool(self.kind != AffineKind.OTHER))

    def parts(self) -> Iterator[AffineExpr]:
        yield self
        for operand in self.operands:
            yield from operand.parts()

    def evaluate(self, dims: Sequence[Int]) -> Int:
        if self.kind.is_constant and self.is_dim:
            value: Int = pick(dims, self.dim, integer(0))
            return value
        return ite(self.is_dim, pick(dims, self.dim, integer(0)), self.evaluate_if_not_dim(dims))

    def evaluate_if_not_dim(self, dims: Sequence[Int], symbols: Sequence[Int] = ()) -> Int:
        """`symbols` are for an unknown expression."""
        if self.operator:
            return applied(self.operator, self.operands[0].evaluate(dims), self.operands[1].evaluate(dims))
        if self.is_known:
            return self.number
        # The same inputs mean something else where more of them are symbols.
        key = Key("expression", f"of {len(symbols)} symbols") if symbols else Key("expression")
        return ite(self.is_constant, self.number, unknown_int(key, self.number, *dims, *symbols, role=Role.INTERNAL))

    def __eq__(self, other: AffineExpr) -> Bool:  # type: ignore[override]
        if self.operator or other.operator:
            return all_of(map(operator.eq, self.operands, other.operands)) & (self.operator == other.operator)
        is_named = self.is_dim | self.is_symbol
        return (self.kind == other.kind) & ite(is_named, self.dim == other.dim, self.number == other.number)

    def merge(self, condition: Bool, other: AffineExpr) -> AffineExpr:
        if self.operator or other.operator:
            return self if condition else other
        pairs = ((self.kind, other.kind), (self.dim, other.dim), (self.number, other.number))
        kind, dim, number = (ite(condition, a, b) for a, b in pairs)
        return AffineExpr(kind, dim, number)

    def __str__(self) -> str:
        if self.operator:
            return f" {self.operator} ".join(f"({each})" if each.operator else str(each) for each in self.operands)
        return str(self.number) if self.is_constant else f"{'d' if self.is_dim else 's'}{self.dim}"

    __hash__ = None  # type: ignore[assignment]


@frozen(eq=False)
class AffineMap(Symbolic):
    """Some expressions of the same dimensions and symbols."""

    num_dims: Int64
    _results: SmallVector[AffineExpr]
    name: str = ""
    num_symbols: int = 0

    @property
    def is_known(self) -> bool:
        counts = (self.num_dims.value.simplified(), self._results.length)
        return all(each.is_constant for each in counts) and all(result.is_known for result in self._results)

    @property
    def results(self) -> SmallVector[AffineExpr]:
        return SmallVector(self._results)

    def _named(self, condition: Bool, test: str) -> Bool:
        return condition.shown_as(f"{test}({self.name})") if self.name else condition

    @property
    def is_constant(self) -> Bool:
        """True of a map without results."""
        return self._named(self.results.all(lambda result: result.is_constant), "is_constant")

    @property
    def is_projected_permutation(self) -> Bool:
        """Without constant zeros."""
        distinct = are_distinct_below(self.results.map(lambda result: Int64(result.dim)), self.num_dims.value)
        return self._named(self.results.all(lambda result: result.is_dim) & distinct, "is_projected_permutation")

    @property
    def is_identity(self) -> Bool:
        return self._named(self.results == identity_map(self.num_dims).results, "is_identity")

    def __eq__(self, other: AffineMap) -> Bool:  # type: ignore[override]
        return (
            (self.num_dims == other.num_dims)
            & (self.num_symbols == other.num_symbols)
            & (self.results == other.results)
        )

    def __ne__(self, other: AffineMap) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def merge(self, condition: Bool, other: AffineMap) -> AffineMap:
        if self.num_symbols != other.num_symbols:
            return self if condition else other
        dims, results = ite(condition, self.num_dims, other.num_dims), ite(condition, self.results, other.results)
        return AffineMap(dims, results, num_symbols=self.num_symbols)

    def __str__(self) -> str:
        dims = ", ".join(f"d{index}" for index in range(self.num_dims))
        symbols = ", ".join(f"s{index}" for index in range(self.num_symbols))
        return f"affine_map<({dims}){symbols and f'[{symbols}]'} -> ({', '.join(map(str, self.results))})>"


@frozen(eq=False)
class IntegerSet(Symbolic):
    """The points at which no result of `map` is negative, and those that are equations are zero."""

    map: AffineMap
    _equations: SmallVector[Bool]

    @property
    def equations(self) -> SmallVector[Bool]:
        return SmallVector(self._equations)

    def __eq__(self, other: IntegerSet) -> Bool:  # type: ignore[override]
        return (self.map == other.map) & (self.equations == other.equations)

    def __ne__(self, other: IntegerSet) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def __str__(self) -> str:
        pairs = zip(self.map.results, self.equations, strict=True)
        constraints = ", ".join(f"{side} {'==' if is_equation else '>='} 0" for side, is_equation in pairs)
        return f"{str(self.map).partition(' -> ')[0].replace('affine_map', 'affine_set')} : ({constraints})>"


def projection_map(num_dims: Int64Like, dims: SmallVector[Int64]) -> AffineMap:
    """`AffineMap::getMultiDimMapWithTargets`: each result is one of the dimensions."""
    dims, count = SmallVector(dims), int64(num_dims)
    claim = "an affine map must have the dimensions that it uses"
    require(dims.all(lambda dim: dim.value.indexes(count.value)), claim, lambda: dims, latent=True)
    return AffineMap(count, dims.map(lambda dim: AffineExpr.of_dim(dim.value)))


def identity_map(num_dims: Int64Like) -> AffineMap:
    """`getMultiDimIdentityMap`."""
    return projection_map(num_dims, seq(num_dims))
