"""`linalg.pack` and `linalg.unpack`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from verify.asm.printer import Printer
from verify.base.int64 import is_static, when
from verify.base.small_vector import SmallVector
from verify.dialects.linalg.relayout import Relayout, TiledAxis
from verify.ir.operation import Field, operand
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import TRUE, Bool, ite
from verify.symbolic.source import Fresh


class PackOp(Relayout):
    name, read_as = "linalg.pack", ("tensor.pack",)
    packs = True
    padding: Field[SmallVector[Value]] = operand()
    """The padding value, in a list of at most one."""

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        fields = cls.unknown_layout(fresh)
        element_type = fresh.same_type("padding", fields["source"].type.element_type)
        return cls([fresh.result_type()], padding=fresh.values("padding", element_type, at_most=1), **fields)

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        inner_dims_pos: Iterable[Any],
        tiles: Iterable[Any],
        padding: Iterable[Value] = (),
        outer_dims_perm: Iterable[Any] = (),
    ) -> Self:
        layout = cls.layout(inner_dims_pos, tiles, outer_dims_perm)
        return cls([dest.type], source=source, dest=dest, padding=SmallVector(padding), **layout)

    @property
    def has_padding_value(self) -> Bool:
        return ~self.padding.empty

    @classmethod
    def read(cls, op: Reading) -> Self:
        _, _, padding, tiles = op.segments()
        return cls(op.result_types, padding=padding, **cls.read_layout(op, tiles))

    def verify(self) -> None:
        self.verify_layout()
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
    name, read_as = "linalg.unpack", ("tensor.unpack",)
    packs = False

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        return cls([fresh.result_type()], **cls.unknown_layout(fresh))

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        inner_dims_pos: Iterable[Any],
        tiles: Iterable[Any],
        outer_dims_perm: Iterable[Any] = (),
    ) -> Self:
        return cls([dest.type], source=source, dest=dest, **cls.layout(inner_dims_pos, tiles, outer_dims_perm))

    @classmethod
    def read(cls, op: Reading) -> Self:
        op.ignore("operandSegmentSizes")
        return cls(op.result_types, **cls.read_layout(op, op.operands[2:]))

    def verify(self) -> None:
        self.verify_layout()

    def execute(self, run: Execution) -> list[Tensor]:
        source, shape, tiling = run[self.source], run[self.dest].shape, self.tiling(run, may_pad=TRUE)
        return [Tensor(shape, lambda at: source.at(Position(coordinates=tiling.packed(at.coordinates_in(shape)))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)}{self.layout_text(printer)}"
