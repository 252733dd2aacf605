"""Ops that read or replace a block of neighbouring lanes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from verify.dialects.vector.axes import UNIT, Axis, axes_of, lengths_of, same_axes
from verify.dialects.vector.base import Point, VectorOp, either, lane_at, vector_of
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.values import Int, all_of, integer


class _Slicing(VectorOp):
    def corner(self) -> list[Int]:
        """Where the block starts along each axis of the whole, at run time."""
        raise NotImplementedError

    def placed(self, run: Execution, part: Type, whole: Type) -> tuple[list[Int], list[Int]]:
        """The block's corner and its lengths. Leading axes that it lacks have length 1."""
        corner, outer, inner = self.corner(), lengths_of(whole), lengths_of(part)
        inner = [UNIT.size] * (len(outer) - len(inner)) + inner
        fits = all_of(start + own <= length for start, own, length in zip(corner, inner, outer, strict=True))
        run.undefined_if(~fits, f"{self.name} is out of bounds")
        return corner, inner


class _Extracting(_Slicing):
    renamed: ClassVar[Mapping[str, str]] = {"vector": "source", "source": "source"}

    def execute(self, run: Execution) -> list[Tensor]:
        source, (corner, _) = run[self.source], self.placed(run, self.type, self.source.type)
        return [
            vector_of(self.type, lambda point: lane_at(source, [a + b for a, b in zip(corner, point, strict=True)]))
        ]


class _Inserting(_Slicing):
    renamed: ClassVar[Mapping[str, str]] = {"source": "value_to_store"}

    def execute(self, run: Execution) -> list[Tensor]:
        part, dest, rank = run[self.value_to_store], run[self.dest], len(self.value_to_store.type.dims)
        corner, lengths = self.placed(run, self.value_to_store.type, self.type)

        def lane(point: Point) -> Lane:
            own = [index - start for index, start in zip(point, corner, strict=True)]
            inside = all_of(map(Int.indexes, own, lengths))
            return either(inside, lambda: lane_at(part, own[len(own) - rank :]), lambda: lane_at(dest, point))

        return [vector_of(self.type, lane)]


class _Strided(_Slicing):
    def verify_block(self, block: list[Axis], whole: list[Axis]) -> None:
        self.expect(self.strides.all(lambda stride: stride == 1), "needs strides of 1", lambda: self.strides)
        for offset, own, axis in zip(self.offsets, block, whole, strict=False):
            inside = (offset >= 0) & (own.size > 0) & (offset.value + own.size <= axis.size)
            self.expect(inside, "needs a slice inside its vector")
            self.expect(own.is_scalable.implies(own.size == axis.size), "needs the whole of a scalable axis")


class ExtractStridedSliceOp(_Strided, _Extracting):
    """A block of a vector. It has the whole of each axis that it gives no offset for."""

    name = "vector.extract_strided_slice"
    same_element = ("result", "source")

    def verify(self) -> None:
        whole, count = axes_of(self.source.type), self.offsets.length
        self.expect(count <= len(whole), "needs no more offsets than its source has axes")
        self.expect((self.sizes.length == count) & (self.strides.length == count), "needs lists of one length")
        block = [Axis(size.value, axis.is_scalable) for size, axis in zip(self.sizes, whole, strict=False)]
        self.verify_block(block, whole)
        fits = same_axes(axes_of(self.type), block + whole[len(block) :])
        self.expect(fits, "needs a result of the slice's sizes", lambda: self.type)

    def corner(self) -> list[Int]:
        offsets = [offset.value for offset in self.offsets]
        return offsets + [ZERO] * (len(self.type.dims) - len(offsets))


class InsertStridedSliceOp(_Strided, _Inserting):
    """A copy of a vector, with a block along its last axes replaced."""

    name = "vector.insert_strided_slice"
    same_element = ("result", "value_to_store")

    def verify(self) -> None:
        block, whole = axes_of(self.value_to_store.type), axes_of(self.type)
        self.expect(len(block) <= len(whole), "needs a value of at most its result's rank")
        self.expect(self.offsets.length == len(whole), "needs an offset for each axis of its result")
        self.expect(self.strides.length == len(block), "needs a stride for each axis of its value")
        pairs = zip(reversed(block), reversed(whole), strict=False)
        self.expect(all_of(a.is_scalable == b.is_scalable for a, b in pairs), "needs the same axes to be scalable")
        self.verify_block([UNIT] * (len(whole) - len(block)) + block, whole)

    def corner(self) -> list[Int]:
        return [offset.value for offset in self.offsets]


class _InScalable(_Slicing):
    """The position of a scalable part is scaled too."""

    @property
    def part_and_whole(self) -> tuple[Type, Type]:
        raise NotImplementedError

    def verify(self) -> None:
        part, whole = self.part_and_whole
        self.expect(whole.is_vector & whole.scalable(integer(0)), "needs a scalable vector", lambda: whole)
        self.expect(self._position % axes_of(part)[0].size == 0, "needs a position that is a multiple of its length")

    @property
    def _position(self) -> Int:
        """It has no sign."""
        position: Int = self.pos.value % (1 << 64)
        return position

    def corner(self) -> list[Int]:
        return [Axis(self._position, self.part_and_whole[0].scalable(integer(0))).length]


class ScalableExtractOp(_InScalable, _Extracting):
    """Some neighbouring lanes of a scalable vector."""

    name = "vector.scalable.extract"

    @property
    def part_and_whole(self) -> tuple[Type, Type]:
        return self.type, self.source.type


class ScalableInsertOp(_InScalable, _Inserting):
    """A copy of a scalable vector, with some neighbouring lanes replaced."""

    name = "vector.scalable.insert"

    @property
    def part_and_whole(self) -> tuple[Type, Type]:
        return self.value_to_store.type, self.type
