"""`linalg.transpose` and `linalg.broadcast`, on tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector, are_distinct_below, is_permutation, pick, seq
from verify.definition.draft import Draft
from verify.dialects.linalg.base import Copying
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.ir.types import Container
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Position, Shape
from verify.smt.terms.values import all_of
from verify.symbolic.source import Fresh


class DataMovement(Copying):
    """Each axis of the input becomes one of the result's."""

    has_low_ranks, same_element = True, ("init", "input")
    axes_name: ClassVar[str]

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        note_no_memrefs(draft.fresh)
        type_ = draft.types["init"] = draft.type("result", container=Container.RANKED_TENSOR)
        draft.result_types = [type_]
        draft.type("input", container=Container.RANKED_TENSOR)

    def state_preferences(self, fresh: Fresh) -> None:
        axes, adds_axes = self.fields[self.axes_name], self.input.type.dims.length != self.type.dims.length
        fresh.prefer("axes", adds_axes | (axes.at(0) != 0) & (axes.length > 1))

    @property
    def keeps_positions(self) -> bool:
        return ir_context().has_open_types or bool(self.result_axes() == seq(self.init.type.dims.size))

    def verify_axes(self) -> None:
        raise NotImplementedError

    def result_axes(self) -> SmallVector[Int64]:
        """For each axis of the input."""
        raise NotImplementedError

    def verify(self) -> None:
        source, init = self.input.type, self.init.type
        super().verify()
        self.verify_axes()
        same = self.result_axes().all(lambda axis, dim: init.dims.at(axis.value) == dim, source.dims)
        self.expect(same, "needs an init with the sizes of its input", lambda: f"{source} into {init}")

    def input_position(self, run: Execution, shape: Shape) -> Callable[[Position], Position]:
        source, axes = run[self.input].shape, list(self.result_axes().entries())
        same = all_of(
            present.implies(shape.size(axis.value) == source.size(i)) for i, (present, axis) in enumerate(axes)
        )
        run.undefined_if(~same, f"the operands of {self.name} differ in size")

        def place(position: Position) -> Position:
            coordinates = position.coordinates_in(shape)
            return Position(coordinates=[pick(coordinates, axis.value, ZERO) for _, axis in axes])

        return place

    def print(self, printer: Printer) -> str:
        return f"{self.name}{self.operands_text(printer)} {self.axes_name} = {self.fields[self.axes_name]}"


class TransposeOp(DataMovement):
    """Axis `i` of the result is axis `permutation[i]` of the input."""

    name = "linalg.transpose"
    axes_name = "permutation"

    def verify_axes(self) -> None:
        rank = self.input.type.dims.length
        require(~self.permutation.empty, "getPermutationMap needs a permutation that is not empty")
        self.expect(self.init.type.dims.length == rank, "needs operands of one rank")
        self.expect(self.permutation.length == rank, "needs a position for each axis", lambda: self.permutation)
        self.expect(is_permutation(self.permutation), "needs a permutation", lambda: self.permutation)

    def result_axes(self) -> SmallVector[Int64]:
        return seq(self.permutation.size).map(self.permutation.find)


class BroadcastOp(DataMovement):
    """Repeats the input along the axes that `dimensions` adds."""

    name = "linalg.broadcast"
    axes_name = "dimensions"

    def verify_axes(self) -> None:
        dims = SmallVector[Int64](self.init.type.dims)
        dims.slots()
        added = dims.length - self.input.type.dims.length
        self.expect(self.dimensions.length == added, "needs a dimension for each added axis", lambda: self.dimensions)
        self.expect(are_distinct_below(self.dimensions, dims.length), "needs distinct dimensions of its init")

    def result_axes(self) -> SmallVector[Int64]:
        dimensions = self.dimensions
        return seq(self.init.type.dims.size).filter(lambda axis: ~dimensions.contains(axis))
