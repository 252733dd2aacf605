"""Unary arithmetic."""

from __future__ import annotations

from typing import ClassVar, Self

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.releases import release_in, up_to
from verify.dialects.tosa.base import has_width, low_rank_value, result_type, storage_of
from verify.dialects.tosa.elementwise import Unary, number, saturated
from verify.dialects.tosa.parameters import is_literal, is_nonzero, is_single, literal, single_value
from verify.ir.elements import BASIC_FLOATS
from verify.ir.operation import Field, operand
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import FALSE, Bool, all_of, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class AbsOp(Unary):
    name = "tosa.abs"

    def compute(self, *operands: Word) -> Lane:
        element, x = self.type.element, self.as_float(operands[0])
        return Lane(ite(element.is_float, x.like(FALSE, x.magnitude).bits, x.bits.like(abs(number(x.bits, element)))))


class NegateOp(Unary):
    """Up to release 20 the zero points are an optional attribute, which constant operands stand for."""

    name = "tosa.negate"
    input1_zp: Field[Value] = operand()
    output_zp: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        ir_context().bounds["zero points"] = "of the element type"
        type_ = result_type(fresh)
        zero_points = {
            name: single_value(fresh, name, storage_of(type_.element)) for name in ("input1_zp", "output_zp")
        }
        return cls([type_], input1=low_rank_value(fresh, "input1", type_.element), **zero_points)

    @classmethod
    def build(cls, type_: Type, input1: Value, input1_zp: Value, output_zp: Value) -> Self:  # type: ignore[override]
        return cls([type_], input1=input1, input1_zp=input1_zp, output_zp=output_zp)

    @property
    def inputs(self) -> list[Value]:
        return [self.input1]

    @property
    def _fits_attribute(self) -> Bool:
        element = storage_of(self.type.element)
        return all_of(
            is_literal(point)
            & point.type.element.equals(element)
            & (~is_nonzero(point) | (~element.is_float & (element.width <= 64)))
            for point in self.operands[1:]
        )

    @classmethod
    def read(cls, op: Reading) -> Self:
        if len(op.operands) == 1:
            op.operands = [*op.operands, *[literal(op.result_types[0].element_type, 0)] * 2]
        return super().read(op)

    def verify(self) -> None:
        super().verify()
        for point in self.operands[1:]:
            stored = storage_of(self.type.element)
            self.expect(storage_of(point.type.element).equals(stored), "needs zero points of its element type")
            # Of the other floats, the model knows only that all-zero bits are a zero.
            BASIC_FLOATS.impose(stored.has_arithmetic | ~point.attribute.has_elements | point.attribute.first.equals(0))
            self.expect(is_single(point.type) | point.type.is_unranked_tensor, "needs zero points of one element")
            legal = release_in(up_to(20)) | has_width(stored, 8) | ~is_nonzero(point)
            self.expect(legal, "needs zero points of 0 unless it has 8 bits")
        self.expect(~release_in(up_to(20)) | self._fits_attribute, "needs constant zero points")

    def compute(self, *operands: Word) -> Lane:
        element = self.type.element
        x, before, after = (number(bits, element) for bits in operands)
        return Lane(ite(element.is_float, (-self.as_float(operands[0])).bits, saturated(after - (x - before), element)))

    def print(self, printer: Printer) -> str:
        if not release_in(up_to(20)) & self._fits_attribute:
            return super().print(printer)
        if not any(map(is_nonzero, self.operands[1:])):
            return self.text(printer, self.inputs)
        before, after = (number(point.attribute.first, self.type.element) for point in self.operands[1:])
        points = f"#tosa.unary_quant<input_zp = {before}, output_zp = {after}>"
        return self.text(printer, self.inputs, {"quantization_info": points})


class OfFloats(Unary):
    gives_any_nan = True

    def has_meaning(self) -> Bool:
        return self.type.element.is_float


class ReciprocalOp(OfFloats):
    name = "tosa.reciprocal"

    def compute(self, *operands: Word) -> Lane:
        x = self.as_float(operands[0])
        return Lane((x.nearest_to(1.0) / x).bits)


class ToIntegral(OfFloats):
    mode: ClassVar[Rounding]

    def compute(self, *operands: Word) -> Lane:
        x = self.as_float(operands[0])
        return Lane(x.to_integral(self.mode).bits)


class CeilOp(ToIntegral):
    name, mode = "tosa.ceil", Rounding.UPWARD


class FloorOp(ToIntegral):
    name, mode = "tosa.floor", Rounding.DOWNWARD
