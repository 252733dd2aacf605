"""`linalg.transpose` and `linalg.broadcast`, on tensors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector, are_distinct_below, is_permutation, pick, seq
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.ir.operation import Field, Operation, Takes, attribute, operand
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Position, Tensor
from verify.smt.terms.values import all_of
from verify.symbolic.source import Fresh


class DataMovement(Operation):
    """Each axis of the input becomes one of the result's."""

    takes = Takes.ELEMENTS
    init_names = ("init",)
    input: Field[Value] = operand()
    init: Field[Value] = operand()
    axes_name: ClassVar[str]

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        note_no_memrefs(fresh)
        type_ = fresh.ranked_result_type()
        source = fresh.tensor("input", type_.element)
        init = fresh.value("init", fresh.same_type("init", type_))
        axes = fresh.numbers(cls.axes_name)
        adds_axes = source.type.dims.length != type_.dims.length
        fresh.prefer("axes", adds_axes | (axes.at(0) != 0) & (axes.length > 1))
        return cls([type_], input=source, init=init, **{cls.axes_name: axes})

    @classmethod
    def build(cls, input: Value, init: Value, axes: Iterable[Any]) -> Self:
        return cls([init.type], input=input, init=init, **{cls.axes_name: SmallVector(axes)})

    def verify_axes(self) -> None:
        raise NotImplementedError

    def result_axes(self) -> SmallVector[Int64]:
        """For each axis of the input."""
        raise NotImplementedError

    def verify(self) -> None:
        source, init = self.input.type, self.init.type
        self.expect(source.is_ranked_tensor & init.is_ranked_tensor, "needs ranked tensors", lambda: source)
        self.expect(source.element.equals(init.element), "needs one element type", lambda: f"{source} into {init}")
        self.expect(self.type == init, "needs a result of its init's type")
        self.verify_axes()
        same = self.result_axes().all(lambda axis, dim: init.dims.at(axis.value) == dim, source.dims)
        self.expect(same, "needs an init with the sizes of its input", lambda: f"{source} into {init}")

    def execute(self, run: Execution) -> list[Tensor]:
        source, shape = run[self.input], run[self.init].shape
        axes = list(self.result_axes().entries())
        same = all_of(
            present.implies(shape.size(axis.value) == source.shape.size(i)) for i, (present, axis) in enumerate(axes)
        )
        run.undefined_if(~same, f"the operands of {self.name} differ in size")

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            return source.at(Position(coordinates=[pick(coordinates, axis.value, ZERO) for _, axis in axes]))

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} ins({printer.typed([self.input])}) outs({printer.typed([self.init])})"
            f" {self.axes_name} = {self.fields[self.axes_name]}"
        )


class TransposeOp(DataMovement):
    name = "linalg.transpose"
    axes_name = "permutation"
    permutation: Field[SmallVector[Int64]] = attribute()

    def verify_axes(self) -> None:
        rank = self.input.type.dims.length
        require(~self.permutation.empty, "getPermutationMap needs a permutation that is not empty")
        self.expect(self.init.type.dims.length == rank, "needs operands of one rank")
        self.expect(self.permutation.length == rank, "needs a position for each axis", lambda: self.permutation)
        self.expect(is_permutation(self.permutation), "needs a permutation", lambda: self.permutation)

    def result_axes(self) -> SmallVector[Int64]:
        return seq(self.permutation.size).map(self.permutation.find)


class BroadcastOp(DataMovement):
    name = "linalg.broadcast"
    axes_name = "dimensions"
    dimensions: Field[SmallVector[Int64]] = attribute()

    def verify_axes(self) -> None:
        dims = SmallVector[Int64](self.init.type.dims)
        dims.slots()
        added = dims.length - self.input.type.dims.length
        self.expect(self.dimensions.length == added, "needs a dimension for each added axis", lambda: self.dimensions)
        self.expect(are_distinct_below(self.dimensions, dims.length), "needs distinct dimensions of its init")

    def result_axes(self) -> SmallVector[Int64]:
        dimensions = self.dimensions
        return seq(self.init.type.dims.size).filter(lambda axis: ~dimensions.contains(axis))
