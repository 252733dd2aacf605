"""`tensor.extract_slice` and `tensor.insert_slice`. Either may leave out axes whose size is the literal 1."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from attrs import frozen

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import is_dynamic
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector, count, pick
from verify.dialects.tensor.slice_checks import is_in_bounds_slice, rank_reduction, statics_of
from verify.ir.operation import Field, Operation, Takes, operand
from verify.ir.reading import Reading
from verify.ir.types import RankedTensorType, Type, cast, ranked_tensor_type
from verify.ir.values import Mixed, Value, mixed_list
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


class _Slice(Operation):
    takes = Takes.ELEMENTS
    lists_hold_scalars = True
    source: Field[Value] = operand()
    offsets: Field[SmallVector[Mixed]] = operand()
    sizes: Field[SmallVector[Mixed]] = operand()
    strides: Field[SmallVector[Mixed]] = operand()
    whole_name: ClassVar[str]

    @staticmethod
    def unknown_lists(fresh: Fresh, whole: Type) -> dict[str, SmallVector[Mixed]]:
        rank = whole.dims.length
        sizes = fresh.mixed_list("sizes", rank)
        statics = statics_of(sizes)
        fresh.prefer("sizes", ~statics.contains(0) & ~(whole.has_static_shape & (statics == whole.dims)))
        return {
            "offsets": fresh.mixed_list("offsets", rank),
            "sizes": sizes,
            "strides": fresh.mixed_list("strides", rank, usual=1),
        }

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

    @classmethod
    def read(cls, op: Reading) -> Self:
        *tensors, offsets, sizes, strides = op.segments()
        fields: dict[str, Any] = {name: value for name, [value] in zip(("source", "dest"), tensors, strict=False)}
        for name, values in (("offsets", offsets), ("sizes", sizes), ("strides", strides)):
            fields[name] = op.mixed(f"static_{name}", values)
        return cls(op.result_types, **fields)

    def verify(self) -> None:
        whole, part = self.whole.type, self.slice_type
        self.expect(whole.is_ranked_tensor & part.is_ranked_tensor, "needs ranked tensors")
        counted = all_of(entries.length == whole.dims.length for entries in self.lists)
        self.expect(counted, "needs an offset, a size and a stride for each axis")
        self.expect_indices(*self.lists)
        for name, entries in (("offsets", self.offsets), ("sizes", self.sizes)):
            legal = entries.all(lambda entry: is_dynamic(entry.static) | (entry.static >= 0))
            self.expect(legal, f"needs {name} that are not negative")
        self.expect(part.element.equals(whole.element), "needs one element type", lambda: f"{part} and {whole}")
        self.expect(self._reduction()[0], "needs a type that has its sizes", lambda: part)
        with only_if(release_in(since(21))):
            self.expect(is_in_bounds_slice(whole.dims, *self.lists), "needs to stay in bounds", lambda: whole)

    def window(self, run: Execution) -> _Window:
        named = ir_context().named
        offsets, sizes = named("offsets", run.indices(self.offsets)), named("sizes", run.indices(self.sizes, 1))
        strides = named("strides", run.indices(self.strides, 1), usual=1)
        whole = run[self.whole].shape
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


def _lists(offsets: Iterable[Any], sizes: Iterable[Any], strides: Iterable[Any]) -> dict[str, SmallVector[Mixed]]:
    return {"offsets": mixed_list(offsets), "sizes": mixed_list(sizes), "strides": mixed_list(strides)}


class ExtractSliceOp(_Slice):
    name = "tensor.extract_slice"
    whole_name = "source"

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        source = fresh.tensor("source", type_.element)
        return cls([type_], source=source, **cls.unknown_lists(fresh, source.type))

    @classmethod
    def build(
        cls, type_: Type | None, source: Value, offsets: Iterable[Any], sizes: Iterable[Any], strides: Iterable[Any]
    ) -> Self:
        """Without `type_`, it is inferred: every axis is kept, and so is the encoding."""
        lists = _lists(offsets, sizes, strides)
        if type_ is None:
            whole = cast(RankedTensorType, source.type)
            require(
                lists["sizes"].length == whole.dims.length, "inferResultType needs a size for each axis", latent=True
            )
            type_ = ranked_tensor_type(statics_of(lists["sizes"]), whole.element_type, whole)
        return cls([type_], source=source, **lists)

    @property
    def slice_type(self) -> Type:
        return self.type

    def execute(self, run: Execution) -> list[Tensor]:
        source, window = run[self.source], self.window(run)
        shape = Shape.of(window.reduced(window.sizes), self.type.dims.length)
        return [Tensor(shape, lambda at: source.at(Position(coordinates=window.in_whole(at.coordinates_in(shape)))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)}{self.lists_text(printer)} : {self.source.type} to {self.type}"


class InsertSliceOp(_Slice):
    name = "tensor.insert_slice"
    whole_name = "dest"
    init_names = ("dest",)
    dest: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        source, dest = fresh.tensor("source", type_.element), fresh.value("dest", type_)
        return cls([type_], source=source, dest=dest, **cls.unknown_lists(fresh, type_))

    @classmethod
    def build(
        cls, source: Value, dest: Value, offsets: Iterable[Any], sizes: Iterable[Any], strides: Iterable[Any]
    ) -> Self:
        return cls([dest.type], source=source, dest=dest, **_lists(offsets, sizes, strides))

    @property
    def slice_type(self) -> Type:
        return self.source.type

    def verify(self) -> None:
        self.expect(self.type == self.dest.type, "needs a result of its destination's type")
        super().verify()

    def execute(self, run: Execution) -> list[Tensor]:
        source, dest, window = run[self.source], run[self.dest], self.window(run)
        expected = Shape.of(window.reduced(window.sizes), source.shape.rank)
        run.undefined_if(~source.shape.equals(expected), "the source of tensor.insert_slice has other sizes")
        overlaps = any_of(
            (size > ONE) & (stride == 0) for size, stride in zip(window.sizes, window.strides, strict=True)
        )
        run.undefined_if(overlaps, "tensor.insert_slice writes an element twice")

        def at(position: Position) -> Lane:
            inside, place = window.in_slice(position.coordinates_in(dest.shape), dest.shape.rank)
            return ite(inside, source.at(Position(coordinates=place)), dest.at(position))

        return [Tensor(dest.shape, at)]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)} into {printer.name(self.dest)}{self.lists_text(printer)}"
            f" : {self.source.type} into {self.type}"
        )
