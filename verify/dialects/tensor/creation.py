"""Ops that make a tensor from sizes and scalars."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, is_dynamic
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector, count, pick, seq
from verify.dialects.tensor.body import ElementBody
from verify.dialects.tensor.written_body import WrittenBody
from verify.ir.attributes import static_count
from verify.ir.operation import Field, Operation, Takes, operand
from verify.ir.reading import Reading
from verify.ir.types import INDEX, Type, ranked_tensor_type
from verify.ir.values import Mixed, Value, mixed
from verify.semantics.execution import Execution, Freedom
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import TRUE, Int, any_of, integer, ite
from verify.smt.terms.words import Word
from verify.symbolic.operand_range import OperandRange, UnknownRange
from verify.symbolic.source import Fresh

_ANY_BITS = Freedom(TRUE, lambda bits: TRUE)
_MAX_OPERANDS = (1 << 31) - 1


def _dynamic_count(type_: Type) -> Int:
    return SmallVector[Int64](type_.dims).count(is_dynamic).value


class _Sized(Operation):
    """It has an operand for each dynamic size of its result."""

    takes = Takes.ELEMENTS
    lists_hold_scalars = True
    dynamic_sizes: Field[SmallVector[Value]] = operand()

    @staticmethod
    def unknown_sizes(fresh: Fresh, type_: Type) -> SmallVector[Value]:
        return fresh.values("dynamic_sizes", INDEX, size=_dynamic_count(type_))

    def dynamic_size(self, axis: Int64Like) -> Value:
        """`getDynamicSize`."""
        shape = self.type.shape
        require(is_dynamic(shape[axis]), "getDynamicSize needs a dynamic size", lambda: self.type, latent=True)
        return self.dynamic_sizes[shape.take_front(axis).count(is_dynamic)]

    @property
    def mixed_sizes(self) -> SmallVector[Mixed]:
        """`getMixedSizes`."""
        dims, operands = SmallVector[Int64](self.type.dims), self.dynamic_sizes
        if not operands.slots():
            return dims.map(mixed)

        def size(axis: Int64, dim: Int64) -> Mixed:
            return Mixed(~is_dynamic(dim), dim, operands.at(dims.take_front(axis).count(is_dynamic).value))

        return seq(dims.size).map(size, dims)

    def verify(self) -> None:
        self.expect(self.type.is_ranked_tensor, "needs a ranked tensor type", lambda: self.type)
        counted = self.dynamic_sizes.length == _dynamic_count(self.type)
        self.expect(counted, "needs an operand for each dynamic size", lambda: self.type)
        self.expect_indices(self.dynamic_sizes)

    def shape(self, run: Execution) -> Shape:
        operands = run.indices(self.dynamic_sizes)
        run.undefined_if(any_of(size < 0 for size in operands), f"{self.name} is given a negative size")
        dims = SmallVector[Int64](self.type.dims).slots()
        sizes = [
            ite(is_dynamic(dim), pick(operands, count(map(is_dynamic, dims[:axis])), ZERO).max(0), dim.value.max(0))
            for axis, dim in enumerate(dims)
        ]
        return Shape.of(sizes, self.type.dims.length)


class EmptyOp(_Sized):
    name = "tensor.empty"

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        return cls([type_], dynamic_sizes=cls.unknown_sizes(fresh, type_))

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
        values = [size.operand for size in sizes.slots() if size.operand is not None]
        own: Iterable[Value] = (
            sizes.filter(lambda size: ~size.is_literal).map(lambda size: size.operand or values[0]) if values else []
        )
        type_ = ranked_tensor_type(sizes.map(lambda size: size.static), element_type, encoding_of)
        return cls([type_], dynamic_sizes=SmallVector(dynamic_sizes) + own)

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, dynamic_sizes=op.operands)

    def execute(self, run: Execution) -> list[Tensor]:
        shape = self.shape(run)

        def at(position: Position) -> Lane:
            zero = Word(self.type.element.width, integer(0))
            return Lane(run.choose(self, position.offset_in(shape), position, zero, _ANY_BITS))

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return f"{self.name}({printer.names(self.dynamic_sizes)}) : {self.type}"


class SplatOp(_Sized):
    name = "tensor.splat"
    input: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        scalar = fresh.value("input", fresh.same_type("input", type_.element_type))
        return cls([type_], input=scalar, dynamic_sizes=cls.unknown_sizes(fresh, type_))

    @classmethod
    def build(cls, type_: Type, input: Value, dynamic_sizes: Iterable[Value] = ()) -> Self:
        return cls([type_], input=input, dynamic_sizes=SmallVector(dynamic_sizes))

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, input=op.operands[0], dynamic_sizes=op.operands[1:])

    def verify(self) -> None:
        super().verify()
        self.expect(self.input.type == self.type.element_type, "needs a scalar of the element type")
        is_plain = self.type.element.is_number & ~self.type.element.has_sign
        self.expect(release_in(since(21)) | is_plain, "needs a number without a sign")

    def execute(self, run: Execution) -> list[Tensor]:
        scalar = run[self.input]
        return [Tensor(self.shape(run), lambda _: scalar.only)]

    def print(self, printer: Printer) -> str:
        sizes = f"[{printer.names(self.dynamic_sizes)}]" if self.dynamic_sizes else ""
        return f"{self.name} {printer.name(self.input)}{sizes} : {self.type}"


class GenerateOp(_Sized):
    name = "tensor.generate"
    body: Field[ElementBody] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        body = ElementBody.unknown(fresh, type_, may_be_uniform=False)
        return cls([type_], dynamic_sizes=cls.unknown_sizes(fresh, type_), body=body)

    @classmethod
    def build(cls, type_: Type, dynamic_sizes: Iterable[Value], body: ElementBody) -> Self:
        return cls([type_], dynamic_sizes=SmallVector(dynamic_sizes), body=body)

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, dynamic_sizes=op.operands, body=WrittenBody(op.block()))

    def verify(self) -> None:
        super().verify()
        self.expect(self.body.fits(self.type.element_type, self.type.dims.length), "needs a body for its type")

    def execute(self, run: Execution) -> list[Tensor]:
        shape = self.shape(run)
        self.body.run_on(run, shape, lambda _: TRUE)
        return [Tensor(shape, lambda position: self.body.at(run, position.coordinates_in(shape)))]

    def print(self, printer: Printer) -> str:
        sizes = f" {printer.names(self.dynamic_sizes)}" if self.dynamic_sizes else ""
        return f"{self.name}{sizes} {self.body.text(printer)} : {self.type}"


class FromElementsOp(Operation):
    name = "tensor.from_elements"
    takes = Takes.ELEMENTS
    elements: Field[OperandRange] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        length = fresh.length("elements", hint=static_count(type_))
        return cls([type_], elements=UnknownRange(f"{fresh.prefix}elements", type_.element_type, length))

    @classmethod
    def build(cls, type_: Type, elements: Iterable[Value]) -> Self:
        return cls([type_], elements=elements if isinstance(elements, OperandRange) else OperandRange(elements))

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls.build(op.result_types[0], op.operands)

    def verify(self) -> None:
        type_, elements = self.type, self.elements
        self.expect(type_.is_ranked_tensor & type_.has_static_shape, "needs a static shape", lambda: type_)
        self.expect(elements.length == static_count(type_), "needs an operand for each element", lambda: type_)
        self.expect(elements.length <= _MAX_OPERANDS, "needs no more operands than an op can hold")
        self.expect(elements.all(lambda value: value.type == type_.element_type), "needs operands of the element type")

    def execute(self, run: Execution) -> list[Tensor]:
        dims = self.type.dims
        shape = Shape(dims.length, lambda axis: dims.at(axis).value.max(0))
        return [Tensor(shape, lambda position: self.elements.lane(run.__getitem__, position.offset_in(shape)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.elements)} : {self.type}"
