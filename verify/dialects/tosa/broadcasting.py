"""Broadcasting at run time. Shapes are aligned at their last axes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, compress

from verify.base.releases import release_in
from verify.base.small_vector import pick
from verify.dialects.tosa.base import bounded
from verify.ir.types import Type
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import Int, all_of, is_provable, ite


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
        rank = reduce(Int.max, [result.dims.length, *(shape.rank for shape in shapes)])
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
