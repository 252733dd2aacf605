"""Ops that change the element type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from verify.asm.printer import Printer
from verify.dialects.arith.elementwise import Elementwise
from verify.ir.elements import Element, Family
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import FALSE, TRUE, Bool
from verify.smt.terms.words import Word


class Cast(Elementwise):
    """`areCastCompatible` is `admits`, and one shape."""

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return TRUE

    @staticmethod
    def keeps_shape(source: Type, result: Type) -> Bool:
        return source.has_same_shape(result)

    def verify(self) -> None:
        super().verify()
        source, result = self.input.type, self.type
        self.expect(
            self.admits(source.element, result.element), "needs types that it can cast", lambda: f"{source} to {result}"
        )
        same_encoding = source.is_memref | (source.encoding == result.encoding)
        self.expect(same_encoding, "needs the same encoding", lambda: f"{source} to {result}")
        fits = self.keeps_shape(source, result) & ~source.is_unranked
        fits |= source.is_ranked_memref & result.is_ranked_memref & self._takes_memrefs
        self.expect(fits, "needs the same known shape", lambda: f"{source} to {result}")

    @property
    def _takes_memrefs(self) -> bool:
        return "memref" in self.ods.typing.types["input"].containers

    def breaks_flag(self, bits: Word) -> Bool:
        """With `non_neg`, the result is poison if the operand's sign bit is set."""
        non_neg: Bool = self.fields.get("non_neg", FALSE)
        return non_neg & (bits.signed < 0)

    def execute(self, run: Execution) -> list[Tensor]:
        [result] = super().execute(run)
        if self._takes_memrefs:
            run.undefined_if(self.type.is_memref & ~result.shape.fits(self.type), f"an {self.name} does not fit")
        return [result]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.input)}{self.suffix()} : {self.input.type} to {self.type}"


class IntegerCast(Cast):
    """Extends its operand, or cuts it short."""

    signed: ClassVar[bool]

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        [lane], width = lanes, self.type.element.width
        bits = lane.bits.sign_extended(width) if self.signed else lane.bits.zero_extended(width)
        return [Lane(bits, lane.poison | self.breaks_flag(lane.bits))]


class IndexCastOp(IntegerCast):
    """To or from `index`, by truncating or by extending the sign."""

    name, signed = "arith.index_cast", True

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return source.has_family(Family.INDEX) != result.has_family(Family.INDEX)


class IndexCastUIOp(IndexCastOp):
    """To or from `index`, by truncating or by extending with zeros."""

    name, signed = "arith.index_castui", False


class ExtSIOp(IntegerCast):
    """Widens, keeping the signed value."""

    name, signed = "arith.extsi", True

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return source.width < result.width


class ExtUIOp(ExtSIOp):
    """Widens, keeping the unsigned value."""

    name, signed = "arith.extui", False


class TruncIOp(Cast):
    """Keeps the low bits. It is poison if that breaks an overflow flag."""

    name = "arith.trunci"

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return source.width > result.width

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        wide = lanes[0].bits
        narrow = Word(self.type.element.width, wide.raw)
        return [Lane(narrow, lanes[0].poison | self.overflow_flags.broken_by(narrow, wide.signed, wide.unsigned))]
