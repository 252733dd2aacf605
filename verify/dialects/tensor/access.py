"""Ops that read the rank or a size of a tensor, or read or write one element."""

from __future__ import annotations

from typing import ClassVar

from verify.asm.printer import Printer
from verify.base.int64 import Int64Like, is_dynamic, when
from verify.base.small_vector import SmallVector, seq
from verify.definition.draft import Draft
from verify.dialects.arith.constant import constant_index
from verify.dialects.tensor.base import TensorOp
from verify.ir.mixed import Mixed, mixed
from verify.ir.ssa import Value
from verify.ir.types import RankedTensorType, cast
from verify.model.rewriter import create
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import Int, all_of, ite
from verify.smt.terms.words import Word


class RankOp(TensorOp):
    """The rank at run time."""

    name, has_low_ranks = "tensor.rank", False

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(Lane(Word.of(64, run[self.tensor].shape.rank)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.typed([self.tensor])}"


class DimOp(TensorOp):
    """The size of one axis at run time. It is undefined past the rank."""

    name, has_low_ranks = "tensor.dim", False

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


class _ElementAccess(TensorOp):
    tensor_name: ClassVar[str]

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.results()
        draft.lengths["indices"] = draft.type(cls.tensor_name).dims.length

    def verify(self) -> None:
        self.expect(
            self.indices.length == self.fields[self.tensor_name].type.dims.length, "needs an index for each axis"
        )

    def coordinates(self, run: Execution, shape: Shape) -> list[Int]:
        coordinates = run.indices(self.indices)
        inside = all_of(
            (shape.rank > axis).implies(index.indexes(shape.size(axis))) for axis, index in enumerate(coordinates)
        )
        run.undefined_if(~inside, f"{self.name} is out of bounds")
        return coordinates


class ExtractOp(_ElementAccess):
    """Reads one element."""

    name, tensor_name = "tensor.extract", "tensor"

    def execute(self, run: Execution) -> list[Tensor]:
        tensor = run[self.tensor]
        return [Tensor.scalar(tensor.at(Position(coordinates=self.coordinates(run, tensor.shape))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.tensor)}[{printer.names(self.indices)}] : {self.tensor.type}"


class InsertOp(_ElementAccess):
    """A copy of a tensor, with one element replaced."""

    name, tensor_name = "tensor.insert", "dest"
    init_names = ("dest",)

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
