"""Broadcasting of types, as MLIR's traits have it. Shapes are aligned at their last axes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from verify.base.int64 import DYNAMIC, Int64, is_dynamic, is_static
from verify.base.small_vector import SmallVector, pick
from verify.ir.types import Type
from verify.smt.terms.values import Bool, Int, all_of, ite

Dims = SmallVector[Int64]


def _from_end(dims: Dims, distance: int) -> Int64:
    """1 where there is no such axis."""
    return ite(dims.length > distance, pick(dims.slots(), dims.length - 1 - distance, Int64(1)), Int64(1))


def _columns(shapes: Sequence[Dims]) -> list[list[Int64]]:
    """The dims that meet, from the last axis to the first."""
    axes = max(len(dims.slots()) for dims in shapes)
    return [[_from_end(dims, distance) for dims in shapes] for distance in range(axes)]


def _meet(a: Int64, b: Int64) -> Int64:
    """As `getBroadcastedShape`, for dims that are compatible."""
    return ite(a == 1, b, ite((b == 1) | (a > 1), a, ite((b > 1) | (a == b), b, Int64(DYNAMIC))))


def broadcast_dims(types: Sequence[Type]) -> tuple[Bool, list[Int64]]:
    """Whether the ranked ones among `types` may broadcast, and the dims that they give, last axis first."""
    compatible, met = [], []
    for dim, *others in _columns([type_.dims for type_ in types]):
        for other in others:
            compatible.append(is_dynamic(dim) | is_dynamic(other) | (dim == other) | (dim == 1) | (other == 1))
            dim = _meet(dim, other)
        met.append(dim)
    return all_of(compatible), met


def highest_rank(types: Sequence[Type]) -> Int:
    return reduce(Int.max, [type_.dims.length for type_ in types])


def admits_broadcast(result: Type, operands: Sequence[Type]) -> Bool:
    """Only the trailing dims of the result are compared, so it may have more."""
    rank = highest_rank(operands)
    pairs = ((rank > i, _from_end(result.dims, i), dim) for i, dim in enumerate(broadcast_dims(operands)[1]))
    agree = all_of(present.implies(is_dynamic(own) | is_dynamic(dim) | (own == dim)) for present, own, dim in pairs)
    return result.is_unranked_tensor | agree


def are_equal_or_unit(first: Dims, second: Dims) -> Bool:
    return all_of((a == b) | (a == 1) | (b == 1) for a, b in _columns([first, second]))


def statically_broadcastable(*shapes: Dims) -> Bool:
    """`staticallyKnownBroadcastable`: on each axis, the sizes other than 1 are one static size or one dynamic size."""
    return all_of(
        (a == 1) | (b == 1) | (is_static(a) & (a == b))
        for column in _columns(shapes)
        for a, b in combinations(column, 2)
    )
