"""Broadcasting, of types and at run time. Shapes are aligned at their last axes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, compress

from verify.base.int64 import DYNAMIC, Int64, is_dynamic, is_static
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector, pick
from verify.dialects.tosa.base import bounded
from verify.ir.types import Type
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import Bool, Int, all_of, is_provable, ite

Dims = SmallVector[Int64]


def _from_end(dims: Dims, distance: int) -> Int64:
    """1 where there is no such axis."""
    return ite(dims.length > distance, pick(dims.slots(), dims.length - 1 - distance, Int64(1)), Int64(1))


def _columns(shapes: Sequence[Dims]) -> list[list[Int64]]:
    """The dims that meet, from the last axis to the first."""
    axes = max(len(dims.slots()) for dims in shapes)
    return [[_from_end(dims, distance) for dims in shapes] for distance in range(axes)]


def _highest(ranks: Sequence[Int]) -> Int:
    return reduce(Int.max, ranks)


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
    return _highest([type_.dims.length for type_ in types])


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


def _stretched_size(sizes: Sequence[Int], axis: Int) -> Int:
    return ite(axis >= 0, pick(sizes, axis, ONE), ONE)


class Broadcast:
    """Tensors read side by side at run time, where any size of 1 stretches, even one that its type leaves dynamic."""

    def __init__(self, tensors: Sequence[Tensor], result: Type) -> None:
        self._tensors = tensors
        shapes = self._shapes = [bounded(tensor.shape) for tensor in tensors]
        sizes = [shape.sizes() for shape in shapes]
        result.dims.slots()
        # The result's type may have leading axes that no operand has.
        rank = _highest([result.dims.length, *(shape.rank for shape in shapes)])
        columns = [
            [_stretched_size(own, axis - (rank - shape.rank)) for shape, own in zip(shapes, sizes, strict=True)]
            for axis in range(int(rank.term.high))
        ]
        met = Shape.of([reduce(lambda a, b: ite(a == 1, b, a), column) for column in columns], rank)
        agree = all_of(
            (rank > axis).implies((a == b) | ((a == 1) & (b != 0)) | ((b == 1) & (a != 0)))
            for axis, column in enumerate(columns)
            for a, b in combinations(column, 2)
        )
        self.is_legal = agree & met.fits(result) & (release_in(19) | all_of(shape.rank == rank for shape in shapes))
        self.shape = met
        self._is_whole = [False] * len(shapes)

    def find_whole_operands(self) -> None:
        """Those that provably do not stretch are then read as they are, with no division to find coordinates."""
        self._is_whole = [is_provable(self.is_legal.implies(shape.equals(self.shape))) for shape in self._shapes]
        self.shape = next(compress(self._shapes, self._is_whole), self.shape)

    def lanes(self, position: Position) -> list[Lane]:
        return [
            tensor.at(position if is_whole else self._position_in(shape, position))
            for tensor, shape, is_whole in zip(self._tensors, self._shapes, self._is_whole, strict=True)
        ]

    def _position_in(self, shape: Shape, position: Position) -> Position:
        coordinates, added = position.coordinates_in(self.shape), self.shape.rank - shape.rank
        own = [ite(size == 1, ZERO, pick(coordinates, added + axis, ZERO)) for axis, size in enumerate(shape.sizes())]
        return Position(coordinates=own)
