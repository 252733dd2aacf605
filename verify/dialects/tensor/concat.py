"""`tensor.concat`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, Int64Like, int64, is_dynamic, is_static, when
from verify.base.small_vector import SmallVector, pick, seq
from verify.definition.draft import Draft
from verify.dialects.tensor.base import TensorOp
from verify.ir.types import RankedTensorType, Type, cast, ranked_tensor_type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import Bool, Int, all_of, ite

_INPUT_COUNTS = (2, 1, 3)


def _merged(a: Int64, b: Int64) -> Int64:
    return ite(is_dynamic(a), b, a)


def _added(a: Int64, b: Int64) -> Int64:
    total: Int64 = when(is_static(a) & is_static(b), lambda: a + b, DYNAMIC)
    return total


def _agree(types: Sequence[Type], dim: Int64) -> Bool:
    def on_axis(axis: Int) -> Bool:
        dims = [type_.dims.at(axis) for type_ in types]
        return (axis == dim.value) | all_of(is_dynamic(each) | (each == reduce(_merged, dims)) for each in dims)

    return types[0].every_axis(on_axis)


def _inferred_shape(types: Sequence[Type], dim: Int64) -> SmallVector[Int64]:
    total = reduce(_added, (type_.dims.at(dim.value) for type_ in types))
    first = SmallVector[Int64](types[0].dims)
    first.slots()
    return seq(first.size).map(
        lambda axis: ite(axis == dim, total, reduce(_merged, (type_.dims.at(axis.value) for type_ in types)))
    )


def concat_type(dim: Int64Like, types: Iterable[Type]) -> Type:
    """`ConcatOp::inferResultType`. It has no encoding."""
    tensors, axis = [cast(RankedTensorType, type_) for type_ in types], int64(dim)
    require(bool(tensors), "inferResultType needs an input")
    rank = tensors[0].dims.length
    # It reads only the axes of the first.
    has_axes = all_of(type_.dims.length >= rank for type_ in tensors)
    require(has_axes & axis.value.indexes(rank), "inferResultType needs inputs that have the axis", latent=True)
    require(_agree(tensors, axis), "inferResultType needs sizes that agree", latent=True)
    return ranked_tensor_type(_inferred_shape(tensors, axis), tensors[0].element_type)


class ConcatOp(TensorOp):
    """Its inputs, one after another along one axis."""

    name = "tensor.concat"
    same_element, lists_hold_scalars = ("result", "inputs"), False

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        ir_context().note_bound("inputs", f"up to {max(_INPUT_COUNTS)}")
        draft.results()
        draft.fields["inputs"] = draft.values("inputs", _INPUT_COUNTS)

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        return [concat_type(fields["dim"], (value.type for value in fields["inputs"]))]

    def verify(self) -> None:
        result, types = self.type, [value.type for value in self.inputs]
        self.expect(bool(types), "needs an input")
        self.expect(all_of(type_.dims.length == result.dims.length for type_ in types), "needs one rank")
        self.expect(self.dim.value < result.dims.length, "needs an axis that its inputs have", lambda: self.dim)
        require(self.dim >= 0, "a list index must be below the size", latent=True)
        self.expect(_agree(types, self.dim), "needs inputs that agree on the other axes", lambda: types_of(self.inputs))
        expected = _inferred_shape(types, self.dim)
        agree = expected.all(lambda size, dim: is_dynamic(size) | is_dynamic(dim) | (size == dim), result.dims)
        self.expect(agree, "needs a result of the joined sizes", lambda: result)

    def execute(self, run: Execution) -> list[Tensor]:
        inputs, dim = [run[value] for value in self.inputs], self.dim.value
        first, starts = inputs[0].shape, [ZERO]
        for tensor in inputs:
            starts.append(starts[-1] + tensor.shape.size(dim))
        sizes = [ite(dim == axis, starts[-1], size) for axis, size in enumerate(first.sizes())]
        shape = Shape.of(sizes, first.rank)
        agree = all_of(
            (dim == axis) | (first.rank <= axis) | (tensor.shape.size(axis) == first.size(axis))
            for tensor in inputs[1:]
            for axis in range(len(sizes))
        )
        run.undefined_if(~(agree & shape.fits(self.type) & (starts[-1] <= INT64_MAX)), "a tensor.concat does not fit")

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            along = pick(coordinates, dim, ZERO)

            def read(tensor: Tensor, start: Int) -> Lane:
                return tensor.at(Position(coordinates=[ite(dim == i, c - start, c) for i, c in enumerate(coordinates)]))

            lane = read(inputs[0], ZERO)
            for tensor, start in zip(inputs[1:], starts[1:], strict=False):
                lane = ite(along >= start, read(tensor, start), lane)
            return lane

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} dim({self.dim}) {printer.names(self.inputs)} : ({types_of(self.inputs)}) -> {self.type}"
