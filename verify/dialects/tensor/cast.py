"""`tensor.cast` and `tensor.bitcast`."""

from __future__ import annotations

from typing import Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import is_dynamic, is_static, when
from verify.base.releases import release_in
from verify.ir.elements import Family
from verify.ir.operation import Field, Operation, Takes, create, operand
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Shape, Tensor
from verify.smt.terms.values import Bool, all_of, ite
from verify.symbolic.source import Fresh


def preserves_static_information(source: Type, target: Type) -> Bool:
    """Whether `target` is static wherever `source` is. Like upstream, it does not compare the sizes."""
    bounded = min(source, target, key=lambda type_: type_.dims.length.term.high)
    no_loss = bounded.every_axis(lambda i: ~(is_static(source.dims.at(i)) & is_dynamic(target.dims.at(i))))
    return (
        source.is_ranked_tensor
        & target.is_ranked_tensor
        & source.element.equals(target.element)
        & (source.dims.length == target.dims.length)
        & (source.encoding == target.encoding)
        & no_loss
    )


class _Conversion(Operation):
    takes = Takes.ELEMENTS
    source: Field[Value] = operand()

    @classmethod
    def build(cls, type_: Type, source: Value) -> Self:
        return cls([type_], source=source)

    def verify_types(self, same_elements: Bool) -> None:
        source, result = self.source.type, self.type
        compatible = source.is_tensor & result.is_tensor & same_elements & source.has_compatible_shape(result)
        self.expect(compatible, "needs compatible tensor types", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        run.undefined_if(~source.shape.fits(self.type), f"a {self.name} does not fit")
        rank = ite(self.type.has_rank, self.type.dims.length, source.shape.rank)
        return [Tensor(Shape(rank, source.shape.size), source.at)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)} : {self.source.type} to {self.type}"


class BitcastOp(_Conversion):
    name = "tensor.bitcast"

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        return cls([fresh.result_type()], source=fresh.value("source"))

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    def verify(self) -> None:
        a, b = self.source.type.element, self.type.element
        has_bits = all_of(each.is_number & ~each.has_family(Family.INDEX) for each in (a, b))
        require(has_bits | ~release_in(19), "getElementTypeBitWidth needs an integer or float type", latent=True)
        self.verify_types(has_bits & (a.width == b.width))


class CastOp(_Conversion):
    name = "tensor.cast"

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        source = fresh.value("source", fresh.type("source", type_.element))
        fresh.prefer("cast", source.type != type_)
        return cls([type_], source=source)

    @property
    def can_fold_into_consumer(self) -> Bool:
        """`canFoldIntoConsumerOp`: the cast only forgets."""
        test = preserves_static_information(self.type, self.source.type)
        return test.shown_as(f"can_fold_into_consumer({self.label})")

    @property
    def can_fold_into_producer(self) -> Bool:
        """`canFoldIntoProducerOp`: the cast only adds static sizes."""
        test = preserves_static_information(self.source.type, self.type)
        return test.shown_as(f"can_fold_into_producer({self.label})")

    def verify(self) -> None:
        self.verify_types(self.source.type.element.equals(self.type.element))


def erasing_cast(value: Value) -> CastOp | None:
    """The cast that `value` comes from, if `canFoldIntoConsumerOp` holds of it."""
    cast = value.defining_op(CastOp.name)
    return cast if isinstance(cast, CastOp) and cast.can_fold_into_consumer else None


def before_cast(value: Value) -> Value:
    """What `foldTensorCast` puts in the place of an operand."""
    cast = erasing_cast(value)
    return value if cast is None else cast.source


def cast_to(type_: Type, value: Value) -> Value:
    """`createOrFold<tensor::CastOp>`: `value`, through a new cast if it has another type."""
    result: Value = when(value.type == type_, value, lambda: create(CastOp.name, type_, value).result)
    return result
