"""Affine maps without symbols, as linalg's indexing maps are."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from attrs import frozen

from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector, are_distinct_below, pick, seq
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, all_of, given, integer, is_concrete, ite, unknown_int
from verify.symbolic.source import Fresh


class Kind(IntEnum):
    DIM = 0
    CONSTANT = 1
    OTHER = 2
    """Any function of the dimensions. In a counterexample it is twice one of them."""


@frozen(eq=False)
class AffineExpr(Symbolic):
    kind: Int
    dim: Int
    number: Int
    """A constant's value. For another expression, which function it is."""

    @property
    def is_dim(self) -> Bool:
        return self.kind == Kind.DIM

    @property
    def is_constant(self) -> Bool:
        return self.kind == Kind.CONSTANT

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

    def evaluate(self, dims: Sequence[Int]) -> Int:
        return ite(self.is_dim, pick(dims, self.dim, integer(0)), self.evaluate_if_not_dim(dims))

    def evaluate_if_not_dim(self, dims: Sequence[Int]) -> Int:
        if is_concrete():
            other = 2 * pick(dims, self.dim, integer(0))
        else:
            other = unknown_int("expression", self.number, *dims, role=Role.INTERNAL)
        return ite(self.is_constant, self.number, other)

    def __eq__(self, other: AffineExpr) -> Bool:  # type: ignore[override]
        same = ite(self.is_dim, self.dim == other.dim, self.number == other.number)
        if is_concrete() and self.kind == Kind.OTHER:
            same = self.dim == other.dim
        return (self.kind == other.kind) & same

    __hash__ = None  # type: ignore[assignment]

    def merge(self, condition: Bool, other: AffineExpr) -> AffineExpr:
        pairs = ((self.kind, other.kind), (self.dim, other.dim), (self.number, other.number))
        return AffineExpr(*(ite(condition, a, b) for a, b in pairs))

    def __str__(self) -> str:
        return f"d{self.dim}" if self.is_dim else str(self.number) if self.is_constant else f"d{self.dim} * 2"


@frozen(eq=False)
class AffineMap(Symbolic):
    num_dims: Int64
    _results: SmallVector[AffineExpr]
    name: str = ""

    @staticmethod
    def unknown(fresh: Fresh, name: str, num_dims: Int) -> AffineMap:
        """A map with at most as many results as the bound on rank."""
        limit = ir_context().max_rank
        size = fresh.length(name, limit)
        results = []
        for index in map(integer, range(limit)):
            dim = fresh.option(f"{name}.dim", limit, index)
            results.append(
                AffineExpr(
                    fresh.option(f"{name}.kind", len(Kind), index), dim, fresh.number(f"{name}.number", index).value
                )
            )
        vector = SmallVector.prefix(size, results)
        given(all_of(present.implies(e.is_constant | (e.dim < num_dims)) for present, e in vector.entries()))
        return AffineMap(Int64(num_dims), vector, fresh.prefix + name)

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
        return self._named(self == identity_map(self.num_dims), "is_identity")

    def __eq__(self, other: AffineMap) -> Bool:  # type: ignore[override]
        return (self.num_dims == other.num_dims) & (self.results == other.results)

    def __ne__(self, other: AffineMap) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def merge(self, condition: Bool, other: AffineMap) -> AffineMap:
        return AffineMap(ite(condition, self.num_dims, other.num_dims), ite(condition, self.results, other.results))

    def __str__(self) -> str:
        dims = ", ".join(f"d{index}" for index in range(self.num_dims))
        return f"affine_map<({dims}) -> ({', '.join(map(str, self.results))})>"


def projection_map(num_dims: Int64Like, dims: SmallVector[Int64]) -> AffineMap:
    """`AffineMap::getMultiDimMapWithTargets`: each result is one of the dimensions."""
    dims, count = SmallVector(dims), int64(num_dims)
    claim = "an affine map must have the dimensions that it uses"
    require(dims.all(lambda dim: dim.value.indexes(count.value)), claim, lambda: dims, latent=True)
    return AffineMap(count, dims.map(lambda dim: AffineExpr(integer(Kind.DIM), dim.value, integer(0))))


def identity_map(num_dims: Int64Like) -> AffineMap:
    """`getMultiDimIdentityMap`."""
    return projection_map(num_dims, seq(num_dims))
