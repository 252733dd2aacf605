"""`tensor.extract_slice` and `tensor.insert_slice`. Either may leave out axes whose size is the literal 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from attrs import frozen

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import is_dynamic
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector, count, pick
from verify.definition.draft import Draft
from verify.dialects.core import CoreOp
from verify.dialects.tensor.base import TensorOp
from verify.dialects.tensor.slice_checks import is_in_bounds_slice, rank_reduction, statics_of
from verify.ir.mixed import Mixed
from verify.ir.ssa import Value
from verify.ir.types import RankedTensorType, Type, cast, ranked_tensor_type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, ite, only_if
from verify.symbolic.source import Fresh


@frozen(eq=False)
class _Window:
    """A slice at run time. Each list has an entry for each axis that the whole tensor may have."""

    offsets: Sequence[Int]
    sizes: Sequence[Int]
    strides: Sequence[Int]
    kept: Sequence[Bool]

    @property
    def repeats(self) -> Bool:
        """Whether it has some element of the whole twice."""
        return any_of((size > ONE) & (stride == 0) for size, stride in zip(self.sizes, self.strides, strict=True))

    def _place(self, axis: int) -> Int:
        return count(self.kept[:axis])

    def reduced(self, per_axis: Sequence[Int]) -> list[Int]:
        """The entries of the axes that are kept."""
        entries = list(per_axis)
        for place in range(len(entries)):
            for axis in range(place + 1, len(entries)):
                entries[place] = ite(self.kept[axis] & (self._place(axis) == place), per_axis[axis], entries[place])
        return entries

    def in_whole(self, coordinates: Sequence[Int]) -> list[Int]:
        return [
            offset + ite(kept, pick(coordinates[: axis + 1], self._place(axis), ZERO), ZERO) * stride
            for axis, (offset, stride, kept) in enumerate(zip(self.offsets, self.strides, self.kept, strict=True))
        ]

    def in_slice(self, coordinates: Sequence[Int], rank: Int) -> tuple[Bool, list[Int]]:
        """Whether a position of the whole is in the slice, and where."""
        steps, inside = [ZERO] * len(self.kept), TRUE
        for axis, coordinate in enumerate(coordinates[: len(steps)]):
            distance, stride = coordinate - self.offsets[axis], self.strides[axis]
            steps[axis] = distance // stride
            inside &= (rank > axis).implies((distance % stride == 0) & steps[axis].indexes(self.sizes[axis]))
        return inside, self.reduced(steps)


class Slice(CoreOp):
    """Its lists say which window of a whole it takes. `memref.subview` is one too."""

    whole_name: ClassVar[str]

    same_element: ClassVar[tuple[str, ...]] = ("result", "source")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.results()
        rank = draft.type(cls.whole_name).dims.length
        draft.lengths = {"offsets": rank, "sizes": rank}
        draft.fields["strides"] = draft.fresh.mixed_list("strides", rank, usual=1)

    def state_preferences(self, fresh: Fresh) -> None:
        statics, whole = statics_of(self.sizes), self.whole.type
        fresh.prefer("sizes", ~statics.contains(0) & ~(whole.has_static_shape & (statics == whole.dims)))

    @property
    def whole(self) -> Value:
        value: Value = self.fields[self.whole_name]
        return value

    @property
    def slice_type(self) -> Type:
        raise NotImplementedError

    @property
    def lists(self) -> tuple[SmallVector[Mixed], ...]:
        return self.offsets, self.sizes, self.strides

    def _reduction(self) -> tuple[Bool, SmallVector[Bool]]:
        return rank_reduction(statics_of(self.sizes), SmallVector(self.slice_type.dims))

    @property
    def dropped_axes(self) -> SmallVector[Bool]:
        """For each axis of the whole, whether `computeRankReductionMask` says that the slice leaves it out."""
        return self._reduction()[1]

    def verify(self) -> None:
        whole, part = self.whole.type, self.slice_type
        counted = all_of(entries.length == whole.dims.length for entries in self.lists)
        self.expect(counted, "needs an offset, a size and a stride for each axis")
        for name, entries in (("offsets", self.offsets), ("sizes", self.sizes)):
            legal = entries.all(lambda entry: is_dynamic(entry.static) | (entry.static >= 0))
            self.expect(legal, f"needs {name} that are not negative")
        self.expect(self._reduction()[0], "needs a type that has its sizes", lambda: part)
        with only_if(release_in(since(21))):
            self.expect(is_in_bounds_slice(whole.dims, *self.lists), "needs to stay in bounds", lambda: whole)

    def window(self, run: Execution, whole: Shape) -> _Window:
        named = ir_context().named
        offsets, sizes = named("offsets", run.indices(self.offsets)), named("sizes", run.indices(self.sizes, 1))
        strides = named("strides", run.indices(self.strides, 1), usual=1)
        run.undefined_if(any_of(size < 0 for size in sizes), f"{self.name} is given a negative size")
        outside = any_of(
            (whole.rank > axis)
            & (size > 0)
            & ~(offset.indexes(whole.size(axis)) & (offset + (size - 1) * stride).indexes(whole.size(axis)))
            for axis, (offset, size, stride) in enumerate(zip(offsets, sizes, strides, strict=False))
        )
        run.undefined_if(outside, f"{self.name} is out of bounds")
        dropped = [count([present & is_dropped]) for present, is_dropped in self.dropped_axes.entries()]
        kept = [flag == 0 for flag in named("dropped", dropped, usual=0)]
        slots = min(map(len, (offsets, sizes, strides)))
        return _Window(offsets[:slots], [size.max(0) for size in sizes[:slots]], strides[:slots], kept[:slots])

    def lists_text(self, printer: Printer) -> str:
        return " ".join(f"[{printer.names(entries)}]" for entries in self.lists)


class ExtractSliceOp(Slice, TensorOp):
    """The elements in a window of offsets, sizes and strides."""

    name, aliases_tensors = "tensor.extract_slice", True
    whole_name = "source"

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        """Every axis is kept, and so is the encoding."""
        whole, sizes = cast(RankedTensorType, fields["source"].type), fields["sizes"]
        require(sizes.length == whole.dims.length, "inferResultType needs a size for each axis", latent=True)
        return [ranked_tensor_type(statics_of(sizes), whole.element_type, whole)]

    @property
    def slice_type(self) -> Type:
        return self.type

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        window = self.window(run, source.shape)
        shape = Shape.of(window.reduced(window.sizes), self.type.dims.length)
        return [Tensor(shape, lambda at: source.at(Position(coordinates=window.in_whole(at.coordinates_in(shape)))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)}{self.lists_text(printer)} : {self.source.type} to {self.type}"


class InsertSliceOp(Slice, TensorOp):
    """A copy of the destination, with the source in a window of it."""

    name = "tensor.insert_slice"
    whole_name = "dest"
    init_names: ClassVar[tuple[str, ...]] = ("dest",)

    @property
    def slice_type(self) -> Type:
        type_: Type = self.source.type
        return type_

    def execute(self, run: Execution) -> list[Tensor]:
        source, dest = run[self.source], run[self.dest]
        window = self.window(run, dest.shape)
        expected = Shape.of(window.reduced(window.sizes), source.shape.rank)
        run.undefined_if(~source.shape.equals(expected), "the source of tensor.insert_slice has other sizes")
        run.undefined_if(window.repeats, "tensor.insert_slice writes an element twice")

        def at(position: Position) -> Lane:
            inside, place = window.in_slice(position.coordinates_in(dest.shape), dest.shape.rank)
            if inside.is_constant:
                return source.at(Position(coordinates=place)) if inside else dest.at(position)
            return ite(inside, source.at(Position(coordinates=place)), dest.at(position))

        return [Tensor(dest.shape, at)]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)} into {printer.name(self.dest)}{self.lists_text(printer)}"
            f" : {self.source.type} into {self.dest.type}"
        )
