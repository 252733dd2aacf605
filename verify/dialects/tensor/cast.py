"""`tensor.cast`."""

from __future__ import annotations

from typing import Self

from verify.ir.execution import Execution
from verify.ir.int64 import is_dynamic, is_static
from verify.ir.operation import Field, Operation, operand
from verify.ir.printer import Printer
from verify.ir.source import Fresh
from verify.ir.tensors import Shape, Tensor
from verify.ir.types import Type
from verify.ir.values import Value
from verify.smt.values import Bool, ite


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


class CastOp(Operation):
    name = "tensor.cast"
    source: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        source = fresh.value("source", fresh.type("source", type_.element))
        fresh.prefer("cast", source.type != type_)
        return cls([type_], source=source)

    @classmethod
    def build(cls, type_: Type, source: Value) -> Self:
        return cls([type_], source=source)

    @property
    def can_fold_into_consumer(self) -> Bool:
        """`canFoldIntoConsumerOp`: the cast only forgets."""
        test = preserves_static_information(self.type, self.source.type)
        return test.shown_as(f"can_fold_into_consumer({self.label})")

    def verify(self) -> None:
        source, result = self.source.type, self.type
        compatible = source.element.equals(result.element) & source.has_compatible_shape(result)
        self.expect(
            source.is_tensor & result.is_tensor & compatible,
            "needs compatible tensor types",
            lambda: f"{source} to {result}",
        )

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        run.undefined_if(~source.shape.fits(self.type), "a tensor.cast does not fit")
        rank = ite(self.type.has_rank, self.type.dims.length, source.shape.rank)
        return [Tensor(Shape(rank, source.shape.size), source.at)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)} : {self.source.type} to {self.type}"
