"""Ops that read the rank or a size of a tensor, or read or write one element."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from verify.asm.printer import Printer
from verify.base.int64 import Int64Like, is_dynamic, when
from verify.base.small_vector import SmallVector, seq
from verify.dialects.arith.constant import constant_index
from verify.ir.operation import Field, Operation, Takes, create, operand
from verify.ir.reading import Reading
from verify.ir.types import INDEX, RankedTensorType, TensorType, Type, cast
from verify.ir.values import Mixed, Value, mixed
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import Int, all_of, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class RankOp(Operation):
    name = "tensor.rank"
    takes = Takes.ELEMENTS
    tensor: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        return cls([INDEX], tensor=fresh.value("tensor"))

    @classmethod
    def build(cls, tensor: Value) -> Self:
        return cls([INDEX], tensor=tensor)

    def verify(self) -> None:
        self.expect(self.tensor.type.is_tensor, "needs a tensor", lambda: self.tensor.type)
        self.expect(self.type.is_index, "needs a result of type index", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(Lane(Word.of(64, run[self.tensor].shape.rank)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.typed([self.tensor])}"


class DimOp(Operation):
    name = "tensor.dim"
    takes = Takes.ELEMENTS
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
        self.expect(self.type.is_index, "needs a result of type index", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        shape, axis = run[self.source].shape, run.index(self.index)
        run.undefined_if(~axis.indexes(shape.rank), "tensor.dim is asked for an axis that is not there")
        return [Tensor.scalar(Lane(Word.of(64, shape.size(axis))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names([self.source, self.index])} : {self.source.type}"


def mixed_size(tensor: Value, axis: Int64Like) -> Mixed:
    """`tensor::getMixedSize`: the static size, or a new `tensor.dim`."""
    dim = cast(RankedTensorType, tensor.type).shape[axis]
    size: Mixed = when(
        is_dynamic(dim), lambda: mixed(create(DimOp.name, tensor, constant_index(axis)).result), mixed(dim)
    )
    return size


def mixed_sizes(tensor: Value) -> SmallVector[Mixed]:
    """`tensor::getMixedSizes`."""
    shape = cast(RankedTensorType, tensor.type).shape
    shape.slots()
    return seq(shape.size).map(lambda axis: mixed_size(tensor, axis))


class _ElementAccess(Operation):
    takes = Takes.ELEMENTS
    lists_hold_scalars = True
    indices: Field[SmallVector[Value]] = operand()

    def verify_access(self, tensor: Type, scalar: Type) -> None:
        self.expect(tensor.is_ranked_tensor, "needs a ranked tensor", lambda: tensor)
        self.expect(scalar == tensor.element_type, "needs a scalar of the element type", lambda: scalar)
        self.expect(self.indices.length == tensor.dims.length, "needs an index for each axis")
        self.expect_indices(self.indices)

    def coordinates(self, run: Execution, shape: Shape) -> list[Int]:
        coordinates = run.indices(self.indices)
        inside = all_of(
            (shape.rank > axis).implies(index.indexes(shape.size(axis))) for axis, index in enumerate(coordinates)
        )
        run.undefined_if(~inside, f"{self.name} is out of bounds")
        return coordinates


class ExtractOp(_ElementAccess):
    name = "tensor.extract"
    tensor: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        if fresh.prefix:
            fresh.result_type().restrict_to_no_whole_vector()
        scalar = Type.of_element(fresh.result_type().element, f"element({fresh.result_type().name})")
        tensor = fresh.tensor("tensor", scalar.element)
        return cls([scalar], tensor=tensor, indices=fresh.values("indices", INDEX, size=tensor.type.dims.length))

    @classmethod
    def build(cls, tensor: Value, indices: Iterable[Value]) -> Self:
        return cls([cast(TensorType, tensor.type).element_type], tensor=tensor, indices=SmallVector(indices))

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, tensor=op.operands[0], indices=op.operands[1:])

    def verify(self) -> None:
        self.verify_access(self.tensor.type, self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        tensor = run[self.tensor]
        return [Tensor.scalar(tensor.at(Position(coordinates=self.coordinates(run, tensor.shape))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.tensor)}[{printer.names(self.indices)}] : {self.tensor.type}"


class InsertOp(_ElementAccess):
    name = "tensor.insert"
    init_names = ("dest",)
    scalar: Field[Value] = operand()
    dest: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        return cls(
            [type_],
            scalar=fresh.value("scalar", fresh.same_type("scalar", type_.element_type)),
            dest=fresh.value("dest", type_),
            indices=fresh.values("indices", INDEX, size=type_.dims.length),
        )

    @classmethod
    def build(cls, scalar: Value, dest: Value, indices: Iterable[Value]) -> Self:
        return cls([dest.type], scalar=scalar, dest=dest, indices=SmallVector(indices))

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, scalar=op.operands[0], dest=op.operands[1], indices=op.operands[2:])

    def verify(self) -> None:
        self.expect(self.type == self.dest.type, "needs a result of its destination's type")
        self.verify_access(self.dest.type, self.scalar.type)

    def execute(self, run: Execution) -> list[Tensor]:
        scalar, dest = run[self.scalar], run[self.dest]
        place = self.coordinates(run, dest.shape)

        def at(position: Position) -> Lane:
            pairs = zip(position.coordinates_in(dest.shape), place, strict=False)
            here = all_of((dest.shape.rank > axis).implies(a == b) for axis, (a, b) in enumerate(pairs))
            return ite(here, scalar.only, dest.at(position))

        return [Tensor(dest.shape, at)]

    def print(self, printer: Printer) -> str:
        scalar, dest = printer.name(self.scalar), printer.name(self.dest)
        return f"{self.name} {scalar} into {dest}[{printer.names(self.indices)}] : {self.type}"
