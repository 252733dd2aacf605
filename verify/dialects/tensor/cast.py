"""`tensor.cast` and `tensor.bitcast`."""

from __future__ import annotations

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import is_dynamic, is_static, when
from verify.base.releases import release_in
from verify.dialects.tensor.base import TensorOp
from verify.ir.elements import Family
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.model.rewriter import create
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


class _Conversion(TensorOp):
    has_low_ranks = False

    def verify(self) -> None:
        source, result = self.source.type, self.type
        self.expect(
            source.has_compatible_shape(result), "needs compatible tensor types", lambda: f"{source} to {result}"
        )

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        run.undefined_if(~source.shape.fits(self.type), f"a {self.name} does not fit")
        rank = ite(self.type.has_rank, self.type.dims.length, source.shape.rank)
        return [Tensor(Shape(rank, source.shape.size), source.at)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)} : {self.source.type} to {self.type}"


class BitcastOp(_Conversion):
    """The same bits, as elements of another type of their width."""

    name, aliases_tensors = "tensor.bitcast", True

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    def verify(self) -> None:
        a, b = self.source.type.element, self.type.element
        has_bits = all_of(each.is_number & ~each.has_family(Family.INDEX) for each in (a, b))
        require(has_bits | ~release_in(19), "getElementTypeBitWidth needs an integer or float type", latent=True)
        self.expect(has_bits & (a.width == b.width), "needs numbers of one width", lambda: f"{a} to {b}")
        super().verify()


class CastOp(_Conversion):
    """The same tensor, under a type that knows more or less of its shape."""

    name, aliases_tensors = "tensor.cast", True
    same_element = ("result", "source")

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("cast", self.source.type != self.type)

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
