"""Ops that make a tensor from sizes and scalars."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, is_dynamic
from verify.base.small_vector import SmallVector, count, pick
from verify.definition.draft import Draft
from verify.definition.fields import Field, OperandList, Parts
from verify.dialects.tensor.base import TensorOp
from verify.dialects.tensor.body import arbitrary_element_body, elements_of, verify_element_body
from verify.ir.attributes import static_count
from verify.ir.mixed import Mixed, dynamic_entries, interleaved, mixed
from verify.ir.ssa import Operation, Part, Value
from verify.ir.types import Type, ranked_tensor_type
from verify.semantics.execution import Execution
from verify.semantics.nondeterminism import ANY_BITS
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import TRUE, Int, any_of, integer, ite
from verify.smt.terms.words import Word
from verify.symbolic.operand_range import OperandRange, UnknownRange

_MAX_OPERANDS = (1 << 31) - 1


def dynamic_count(type_: Type) -> Int:
    return SmallVector[Int64](type_.dims).count(is_dynamic).value


def stated_shape(run: Execution, op: Operation, dynamic_sizes: SmallVector[Value]) -> Shape:
    """Of the result of an op that has an operand for each dynamic size."""
    operands = run.indices(dynamic_sizes)
    run.undefined_if(any_of(size < 0 for size in operands), f"{op.name} is given a negative size")
    dims = SmallVector[Int64](op.type.dims).slots()
    sizes = [
        ite(is_dynamic(dim), pick(operands, count(map(is_dynamic, dims[:axis])), ZERO).max(0), dim.value.max(0))
        for axis, dim in enumerate(dims)
    ]
    shape = Shape.of(sizes, op.type.dims.length)
    # A proof covers such sizes too, which is cheaper than to rule them out.
    if run.is_source and run.mode.is_on_inputs:
        run.undefined_if(shape.count >= 1 << 63, f"{op.name} has more elements than an index can count")
    return shape


def arbitrary_contents(run: Execution, op: Operation, shape: Shape) -> Tensor:
    """Each element is a choice of `op`."""

    def at(position: Position) -> Lane:
        zero = Word(op.type.element.width, integer(0))
        return Lane(run.choose(op, position.offset_in(shape), position, zero, ANY_BITS))

    return Tensor(shape, at)


class _Sized(TensorOp):
    """It has an operand for each dynamic size of its result."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.lengths["dynamic_sizes"] = dynamic_count(draft.result)

    def dynamic_size(self, axis: Int64Like) -> Value:
        """`getDynamicSize`."""
        shape = self.type.shape
        require(is_dynamic(shape[axis]), "getDynamicSize needs a dynamic size", lambda: self.type, latent=True)
        value: Value = self.dynamic_sizes[shape.take_front(axis).count(is_dynamic)]
        return value

    @property
    def mixed_sizes(self) -> SmallVector[Mixed]:
        """`getMixedSizes`."""
        return interleaved(SmallVector(self.type.dims), self.dynamic_sizes)

    def verify(self) -> None:
        counted = self.dynamic_sizes.length == dynamic_count(self.type)
        self.expect(counted, "needs an operand for each dynamic size", lambda: self.type)

    def shape(self, run: Execution) -> Shape:
        return stated_shape(run, self, self.dynamic_sizes)


class EmptyOp(_Sized):
    """A tensor of some shape, whose contents are unspecified."""

    name = "tensor.empty"

    @classmethod
    def build(
        cls,
        shape: Iterable[Any],
        element_type: Type,
        dynamic_sizes: Iterable[Value] = (),
        encoding_of: Type | None = None,
    ) -> Self:
        """A `Mixed` in `shape` brings its own operand."""
        sizes = SmallVector[Any](shape).map(mixed)
        type_ = ranked_tensor_type(sizes.map(lambda size: size.static), element_type, encoding_of)
        return cls([type_], dynamic_sizes=SmallVector(dynamic_sizes) + dynamic_entries(sizes))

    def execute(self, run: Execution) -> list[Tensor]:
        return [arbitrary_contents(run, self, self.shape(run))]

    def print(self, printer: Printer) -> str:
        return f"{self.name}({printer.names(self.dynamic_sizes)}) : {self.type}"


class SplatOp(_Sized):
    """One scalar at each position."""

    name = "tensor.splat"

    def execute(self, run: Execution) -> list[Tensor]:
        scalar = run[self.input]
        return [Tensor(self.shape(run), lambda _: scalar.only)]

    def print(self, printer: Printer) -> str:
        sizes = f"[{printer.names(self.dynamic_sizes)}]" if self.dynamic_sizes else ""
        return f"{self.name} {printer.name(self.input)}{sizes} : {self.type}"


class GenerateOp(_Sized):
    """Each element is what the body gives for its coordinates."""

    name, has_late_body = "tensor.generate", True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        draft.fields["body"] = arbitrary_element_body(draft.fresh, draft.result, may_be_uniform=False)

    def verify(self) -> None:
        super().verify()
        verify_element_body(self, self.body)

    def execute(self, run: Execution) -> list[Tensor]:
        shape = self.shape(run)
        return [Tensor(shape, elements_of(run, self.body, shape, lambda _: TRUE))]

    def print(self, printer: Printer) -> str:
        sizes = f" {printer.names(self.dynamic_sizes)}" if self.dynamic_sizes else ""
        return f"{self.name}{sizes} {printer.block(self.body, 'tensor.yield')} : {self.type}"


class Elements(Field):
    """Any number of scalars, which a proof takes by a symbolic position."""

    holds = "list of Value, of any length"

    part = Part.OPERAND

    def coerced(self, given: Any) -> Any:
        return given if isinstance(given, OperandRange) else OperandRange(OperandList().coerced(given))

    def unknown(self, draft: Draft) -> Any:
        length = draft.fresh.length(self.name, hint=static_count(draft.result))
        return UnknownRange(draft.fresh.prefix + self.name, draft.result.element_type, length)

    def read(self, parts: Parts) -> Any:
        return parts.operands[self.name]


class FromElementsOp(TensorOp):
    """Its operands, in row-major order."""

    name, lists_hold_scalars = "tensor.from_elements", False
    elements = Elements("elements")

    def verify(self) -> None:
        type_, elements = self.type, self.elements
        self.expect(elements.length == static_count(type_), "needs an operand for each element", lambda: type_)
        self.expect(elements.length <= _MAX_OPERANDS, "needs no more operands than an op can hold")
        self.expect(elements.all(lambda value: value.type == type_.element_type), "needs operands of the element type")

    def execute(self, run: Execution) -> list[Tensor]:
        dims = self.type.dims
        shape = Shape(dims.length, lambda axis: dims.at(axis).value.max(0))
        return [Tensor(shape, lambda position: self.elements.lane(run.__getitem__, position.offset_in(shape)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.elements)} : {self.type}"
