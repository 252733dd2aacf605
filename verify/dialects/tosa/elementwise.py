"""Elementwise ops, which broadcast."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from verify.ir.execution import Execution, Freedom
from verify.ir.int64 import DYNAMIC, Int64, is_dynamic, when
from verify.ir.operation import Field, Operation, operand
from verify.ir.printer import Printer, types_of
from verify.ir.source import Fresh
from verify.ir.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.ir.types import Family, Type
from verify.ir.values import Value
from verify.smt.floats import Float
from verify.smt.values import Int, all_of, ite


def _broadcast_dim(a: Int64, b: Int64) -> Int64:
    """As `getBroadcastedShape`, for dims that are compatible."""
    dim: Int64 = when(a == 1, b, when(b == 1, a, when(a > 1, a, when((b > 1) | (a == b), b, DYNAMIC))))
    return dim


def _broadcast_read(tensor: Tensor, coordinates: Sequence[Int], rank: int) -> Lane:
    own = coordinates[len(coordinates) - rank :]
    return tensor.at(Position(coordinates=[ite(tensor.shape.size(axis) == 1, ZERO, c) for axis, c in enumerate(own)]))


class AddOp(Operation):
    name = "tosa.add"
    releases = ("19",)
    input1: Field[Value] = operand()
    input2: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        a, b = (fresh.value(name, fresh.type(name, type_.element)) for name in ("input1", "input2"))
        return cls([type_], input1=a, input2=b)

    @classmethod
    def build(cls, type_: Type, input1: Value, input2: Value) -> Self:
        return cls([type_], input1=input1, input2=input2)

    def verify(self) -> None:
        result, operands = self.type, [self.input1.type, self.input2.type]
        element = result.element
        is_number = ~element.has_family(Family.INDEX) & ~element.has_family(Family.SIGNED)
        self.expect(is_number & all_of(t.is_tensor for t in (result, *operands)), "needs tensors of numbers")
        self.expect(all_of(t.element.equals(element) for t in operands), "needs one element type")
        # An unranked operand has no dims, so it broadcasts to anything.
        rank = max(len(t.dims) for t in operands)
        a, b = ([Int64(1)] * (rank - len(t.dims)) + list(t.dims) for t in operands)
        compatible = (is_dynamic(x) | is_dynamic(y) | (x == y) | (x == 1) | (y == 1) for x, y in zip(a, b, strict=True))
        self.expect(all_of(compatible), "needs operands that broadcast", lambda: types_of([self.input1, self.input2]))
        shown = list(result.dims)[-rank:] if rank else []
        agree = all_of(
            is_dynamic(dim) | is_dynamic(inferred) | (dim == inferred)
            for dim, inferred in zip(shown, map(_broadcast_dim, a, b), strict=False)
        )
        holds = result.is_unranked_tensor | (agree & (len(shown) == rank))
        self.expect(holds, "needs a result of the broadcast shape", lambda: result)

    def execute(self, run: Execution) -> list[Tensor]:
        inputs = [run[self.input1], run[self.input2]]
        shapes = [tensor.shape.exact_sizes() for tensor in inputs]
        rank = max(len(self.type.dims), *map(len, shapes))
        a, b = ([ONE] * (rank - len(sizes)) + sizes for sizes in shapes)
        shape = Shape.of([ite(x == 1, y, x) for x, y in zip(a, b, strict=True)])
        broadcasts = all_of((x == y) | (x == 1) | (y == 1) for x, y in zip(a, b, strict=True))
        run.undefined_if(~(broadcasts & shape.fits(self.type)), f"the shapes of {self.name} do not broadcast")
        element = self.type.element

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            x, y = (_broadcast_read(t, coordinates, len(sizes)) for t, sizes in zip(inputs, shapes, strict=True))
            total = Float(element.float_format, x.bits) + Float(element.float_format, y.bits)
            any_nan = Freedom(element.is_float & total.is_nan, lambda bits: Float(total.format, bits).is_nan)
            bits = ite(element.is_float, total.bits, x.bits + y.bits)
            return Lane(run.choose(self, position.offset_in(shape), position, bits, any_nan), x.poison | y.poison)

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        operands = [self.input1, self.input2]
        return f"{self.name} {printer.names(operands)} : ({types_of(operands)}) -> {self.type}"
