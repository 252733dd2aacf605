"""Unary arithmetic."""

from __future__ import annotations

from typing import ClassVar

from verify.asm.printer import Printer, types_of
from verify.base.releases import release_in, since, up_to
from verify.definition.traits import expect_broadcast, expect_one_rank
from verify.dialects.tosa.base import storage_of
from verify.dialects.tosa.elementwise import Elementwise, number, saturated
from verify.dialects.tosa.parameters import ZeroPoint, is_literal, is_nonzero, verify_zero_point
from verify.ir.ssa import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import FALSE, Bool, all_of, ite, only_if
from verify.smt.terms.words import Word


class AbsOp(Elementwise):
    """The magnitude."""

    name = "tosa.abs"

    def compute(self, *operands: Word) -> Lane:
        element, x = self.type.element, self.as_float(operands[0])
        return Lane(ite(element.is_float, x.like(FALSE, x.magnitude).bits, x.bits.like(abs(number(x.bits, element)))))


class NegateOp(Elementwise):
    """Up to release 20 the zero points are an optional attribute, which constant operands stand for."""

    name = "tosa.negate"
    same_element = ("result", "input1")
    input1_zp, output_zp = ZeroPoint("input1_zp", "quantization_info"), ZeroPoint("output_zp")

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

    def verify(self) -> None:
        with only_if(release_in(since(21))):
            expect_one_rank(self, self.types)
            expect_broadcast(self, self.types[:1], self.types[1:])
        for point in self.operands[1:]:
            verify_zero_point(self, point, self.type, may_be_nonzero=release_in(up_to(20)))
        self.expect(~release_in(up_to(20)) | self._fits_attribute, "needs constant zero points")

    def print(self, printer: Printer) -> str:
        if release_in(up_to(20)) & ~self._fits_attribute:
            return f"{self.name} {printer.names(self.operands)} : ({types_of(self.operands)}) -> {self.type}"
        return super().print(printer)

    def compute(self, *operands: Word) -> Lane:
        element = self.type.element
        x, before, after = (number(bits, element) for bits in operands)
        return Lane(ite(element.is_float, (-self.as_float(operands[0])).bits, saturated(after - (x - before), element)))


class OfFloats(Elementwise):
    """An op that has a meaning on floats alone."""

    gives_any_nan = True

    def has_meaning(self) -> Bool:
        return self.type.element.is_float


class ReciprocalOp(OfFloats):
    """`1 / x`."""

    name = "tosa.reciprocal"

    def compute(self, *operands: Word) -> Lane:
        x = self.as_float(operands[0])
        return Lane((x.nearest_to(1.0) / x).bits)


class ToIntegral(OfFloats):
    """Rounds a float to a whole one."""

    mode: ClassVar[Rounding]

    def compute(self, *operands: Word) -> Lane:
        x = self.as_float(operands[0])
        return Lane(x.to_integral(self.mode).bits)


class CeilOp(ToIntegral):
    """Rounds up."""

    name, mode = "tosa.ceil", Rounding.UPWARD


class FloorOp(ToIntegral):
    """Rounds down."""

    name, mode = "tosa.floor", Rounding.DOWNWARD
