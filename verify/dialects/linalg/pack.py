"""`linalg.pack` and `linalg.unpack`, which were in the tensor dialect up to release 20."""

from __future__ import annotations

from typing import Any

from verify.asm.printer import Printer
from verify.base.int64 import is_static, when
from verify.definition.draft import Draft
from verify.definition.fields import OperandList
from verify.dialects.linalg.relayout import Relayout, TiledAxis
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import TRUE, Bool, ite


class PackOp(Relayout):
    """Cuts a tensor into tiles, which become its innermost axes. It may pad the last tiles."""

    name = "linalg.pack"
    packs = True
    padding = OperandList("padding_value")
    """The padding value, in a list of at most one."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        element_type = draft.fresh.same_type("padding", draft.type("source").element_type)
        draft.fields["padding"] = draft.fresh.values("padding", element_type, at_most=1)

    @property
    def has_padding_value(self) -> Bool:
        holds: Bool = ~self.padding.empty
        return holds

    def verify(self) -> None:
        self.verify_padding()

    def verify_padding(self) -> None:
        """The rest of `PackOp::verify`."""
        element_type = self.source.type.element_type
        self.expect(self.padding.length <= 1, "needs at most one padding value")
        self.expect(self.padding.all(lambda value: value.type == element_type), "needs padding of the element type")
        full = when(self.has_padding_value, True, lambda: ~self.require_padding_value())
        self.expect(full, "needs full tiles, or a padding value", lambda: f"{self.source.type} into {self.type}")

    def require_padding_value(self) -> Bool:
        """`PackOp::requirePaddingValue`. For a tile that is not constant it divides by the outer size."""

        def has_partial_tile(axis: TiledAxis) -> Any:
            divisor = ite(axis.tile.is_constant, axis.tile.constant_or_junk, axis.outer)
            known = is_static(axis.size) & (axis.tile.is_constant | is_static(axis.outer))
            return when(known, lambda: axis.size % divisor != 0, False)

        return self.tiled_axes.any(has_partial_tile)

    def padding_is_not_needed(self) -> Bool:
        """What `PackOp::canonicalize` asks of a pack that has a padding value."""
        static = self.tiled_axes.all(lambda axis: is_static(axis.size) & axis.tile.is_literal)
        not_needed: Bool = when(static, lambda: ~self.require_padding_value(), False)
        return not_needed

    def execute(self, run: Execution) -> list[Tensor]:
        source, shape, tiling = run[self.source], run[self.dest].shape, self.tiling(run, self.has_padding_value)
        padding = [run[value].only for value in self.padding.slots()]

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            lane = source.at(Position(coordinates=tiling.unpacked(coordinates)))
            outside = tiling.is_padding(coordinates, source.shape)
            return ite(self.has_padding_value & outside, padding[0], lane) if padding else lane

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        padding = f" padding_value({printer.typed(self.padding)})" if self.padding else ""
        return f"{self.name} {printer.name(self.source)}{padding}{self.layout_text(printer)}"


class UnPackOp(Relayout):
    """Joins tiles again, and drops their padding."""

    name = "linalg.unpack"
    packs = False

    def execute(self, run: Execution) -> list[Tensor]:
        source, shape, tiling = run[self.source], run[self.dest].shape, self.tiling(run, may_pad=TRUE)
        return [Tensor(shape, lambda at: source.at(Position(coordinates=tiling.packed(at.coordinates_in(shape)))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)}{self.layout_text(printer)}"


class TensorPackOp(PackOp):
    """`linalg.pack`, under its name up to release 20."""

    name, is_special_case = "tensor.pack", True


class TensorUnPackOp(UnPackOp):
    """`linalg.unpack`, under its name up to release 20."""

    name, is_special_case = "tensor.unpack", True
