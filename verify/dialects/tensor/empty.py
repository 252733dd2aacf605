"""`tensor.empty`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from verify.ir.execution import Execution, Freedom
from verify.ir.int64 import Int64, Int64Like, is_dynamic
from verify.ir.operation import Field, Operation, operand
from verify.ir.printer import Printer
from verify.ir.small_vector import SmallVector, count, pick
from verify.ir.source import Fresh
from verify.ir.tensors import Lane, Position, Shape, Tensor
from verify.ir.types import INDEX, Type, ranked_tensor_type
from verify.ir.values import Value
from verify.smt.values import TRUE, integer, ite, only_if
from verify.smt.words import Word

_ANY_BITS = Freedom(TRUE, lambda bits: TRUE)


class EmptyOp(Operation):
    name = "tensor.empty"
    dynamic_sizes: Field[SmallVector[Value]] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        return cls([type_], dynamic_sizes=fresh.values("dynamic_sizes", INDEX))

    @classmethod
    def build(cls, shape: Iterable[Int64Like], element_type: Type, dynamic_sizes: Iterable[Value] = ()) -> Self:
        return cls([ranked_tensor_type(shape, element_type)], dynamic_sizes=SmallVector(dynamic_sizes))

    def verify(self) -> None:
        self.expect(self.type.is_ranked_tensor, "needs a ranked tensor type", lambda: self.type)
        dynamic = count(present & is_dynamic(dim) for present, dim in SmallVector[Int64](self.type.dims).entries())
        self.expect(self.dynamic_sizes.length == dynamic, "needs an operand for each dynamic size", lambda: self.type)
        self.expect(self.dynamic_sizes.all(lambda size: size.type.is_index), "needs sizes of type index")

    def execute(self, run: Execution) -> list[Tensor]:
        operands = []
        for present, size in self.dynamic_sizes.entries():
            with only_if(present):
                operands.append(run.index(size))
                run.undefined_if(operands[-1] < 0, "tensor.empty is given a negative size")
        dims = SmallVector[Int64](self.type.dims).slots()
        sizes = [
            ite(
                is_dynamic(dim),
                pick(operands, count(map(is_dynamic, dims[:axis])), integer(0)).max(0),
                dim.value.max(0),
            )
            for axis, dim in enumerate(dims)
        ]
        shape = Shape.of(sizes, self.type.dims.length)

        def at(position: Position) -> Lane:
            zero = Word(self.type.element.width, integer(0))
            return Lane(run.choose(self, position.offset_in(shape), position, zero, _ANY_BITS))

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return f"{self.name}({printer.names(self.dynamic_sizes)}) : {self.type}"
