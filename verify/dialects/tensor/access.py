"""Ops that read one size or one element of a tensor."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from verify.ir.execution import Execution
from verify.ir.operation import Field, Operation, operand
from verify.ir.printer import Printer
from verify.ir.small_vector import SmallVector
from verify.ir.source import Fresh
from verify.ir.tensors import Lane, Position, Tensor
from verify.ir.types import INDEX, Container, TensorType, cast
from verify.ir.values import Value
from verify.smt.values import only_if
from verify.smt.words import Word


class DimOp(Operation):
    name = "tensor.dim"
    source: Field[Value] = operand()
    index: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        return cls([INDEX], source=fresh.value("source"), index=fresh.value("index", INDEX))

    @classmethod
    def build(cls, source: Value, index: Value) -> Self:
        return cls([INDEX], source=source, index=index)

    def verify(self) -> None:
        source = self.source.type
        has_axes = source.is_unranked_tensor | (source.is_ranked_tensor & ~source.dims.empty)
        self.expect(has_axes, "needs a tensor whose rank is not 0", lambda: source)
        self.expect(self.index.type.is_index, "needs an index", lambda: self.index.type)

    def execute(self, run: Execution) -> list[Tensor]:
        shape, axis = run[self.source].shape, run.index(self.index)
        run.undefined_if(~axis.indexes(shape.rank), "tensor.dim is asked for an axis that is not there")
        return [Tensor.scalar(Lane(Word.of(64, shape.size(axis))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names([self.source, self.index])} : {self.source.type}"


class ExtractOp(Operation):
    name = "tensor.extract"
    tensor: Field[Value] = operand()
    indices: Field[SmallVector[Value]] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        tensor = fresh.value("tensor", fresh.type("tensor", type_.element, Container.RANKED_TENSOR))
        indices = [fresh.value(f"indices[{axis}]", INDEX) for axis in range(len(tensor.type.dims))]
        return cls([type_], tensor=tensor, indices=indices)

    @classmethod
    def build(cls, tensor: Value, indices: Iterable[Value]) -> Self:
        return cls([cast(TensorType, tensor.type).element_type], tensor=tensor, indices=SmallVector(indices))

    def verify(self) -> None:
        tensor = self.tensor.type
        self.expect(tensor.is_ranked_tensor, "needs a ranked tensor", lambda: tensor)
        self.expect(self.type == tensor.element_type, "needs a result of the element type", lambda: self.type)
        self.expect(self.indices.length == tensor.dims.length, "needs an index for each axis")
        self.expect(self.indices.all(lambda index: index.type.is_index), "needs indices of type index")

    def execute(self, run: Execution) -> list[Tensor]:
        tensor, coordinates = run[self.tensor], []
        for axis, (present, index) in enumerate(self.indices.entries()):
            with only_if(present):
                coordinates.append(run.index(index))
                run.undefined_if(~coordinates[-1].indexes(tensor.shape.size(axis)), "tensor.extract is out of bounds")
        return [Tensor.scalar(tensor.at(Position(coordinates=coordinates)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.tensor)}[{printer.names(self.indices)}] : {self.tensor.type}"
