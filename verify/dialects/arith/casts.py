"""Ops that change the element type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.base.releases import MAIN, release_in, since
from verify.dialects.arith.elementwise import Elementwise, is_fixed_width_like
from verify.dialects.arith.flags import NO_OVERFLOW_FLAGS, OverflowFlags
from verify.ir.elements import Family
from verify.ir.operation import Field, attribute, operand
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import Bool, BoolLike, boolean
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class Cast(Elementwise):
    input: Field[Value] = operand()

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        raise NotImplementedError

    @staticmethod
    def unknown_result_type(fresh: Fresh) -> Type:
        return fresh.result_type()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = cls.unknown_result_type(fresh)
        return cls([type_], input=fresh.value("input", fresh.type("input", container=type_.container)))

    @classmethod
    def build(cls, type_: Type, input: Value) -> Self:
        return cls([type_], input=input)

    def verify(self) -> None:
        source, result = self.input.type, self.type
        self.expect(self.admits(source, result), "needs types that it can cast", lambda: f"{source} to {result}")
        same_encoding = source.is_memref | (source.encoding == result.encoding)
        self.expect(same_encoding, "needs the same encoding", lambda: f"{source} to {result}")
        fits = source.has_same_shape(result) & ~source.is_unranked
        if self.admits_memrefs:
            fits |= source.is_ranked_memref & result.is_ranked_memref & source.has_compatible_shape(result)
        self.expect(fits, "needs the same known shape", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        [result] = super().execute(run)
        if self.admits_memrefs:
            run.undefined_if(self.type.is_memref & ~result.shape.fits(self.type), f"an {self.name} does not fit")
        return [result]

    def suffix(self) -> str:
        """The flags."""
        return ""

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.input)}{self.suffix()} : {self.input.type} to {self.type}"


class MaybeNonNegative(Cast):
    """Reads its operand without a sign. With `non_neg`, the result is poison if the sign bit is set."""

    stored: ClassVar[tuple[Stored, ...]] = (Stored("non_neg", "nonNeg", "UnitAttr"),)
    non_neg: Field[Bool] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = cls.unknown_result_type(fresh)
        source = fresh.value("input", fresh.type("input", container=type_.container))
        return cls([type_], input=source, non_neg=fresh.flag("nneg") & release_in(MAIN))

    @classmethod
    def build(cls, type_: Type, input: Value, non_neg: BoolLike = False) -> Self:
        return cls([type_], input=input, non_neg=boolean(non_neg))

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"non_neg": boolean(op.flag("nonNeg"))}

    def verify(self) -> None:
        super().verify()
        self.expect(boolean(self.non_neg).implies(release_in(MAIN)), "needs a release after 22 for the nneg flag")

    def breaks_flag(self, bits: Word) -> Bool:
        return self.non_neg & (bits.signed < 0)

    def suffix(self) -> str:
        return " nneg" if self.non_neg else ""


class ZeroExtending(MaybeNonNegative):
    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        [lane] = lanes
        return [Lane(lane.bits.zero_extended(self.type.element.width), lane.poison | self.breaks_flag(lane.bits))]


class IndexCastOp(Cast):
    name = "arith.index_cast"
    admits_memrefs = True

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        def one_way(a: Type, b: Type) -> Bool:
            return a.element.has_family(Family.INDEX) & is_fixed_width_like(b)

        return one_way(source, result) | one_way(result, source)

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        return [Lane(lanes[0].bits.sign_extended(self.type.element.width), lanes[0].poison)]


class IndexCastUIOp(ZeroExtending, IndexCastOp):
    name = "arith.index_castui"


class Extension(Cast):
    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        return is_fixed_width_like(source) & is_fixed_width_like(result) & (source.element.width < result.element.width)


class ExtSIOp(Extension):
    name = "arith.extsi"

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        return [Lane(lanes[0].bits.sign_extended(self.type.element.width), lanes[0].poison)]


class ExtUIOp(ZeroExtending, Extension):
    name = "arith.extui"


class TruncIOp(Cast):
    name = "arith.trunci"
    overflow_flags: Field[OverflowFlags] = attribute()

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        return Extension.admits(result, source)

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_, flagged = fresh.result_type(), release_in(since(21))
        source = fresh.value("input", fresh.type("input", container=type_.container))
        return cls([type_], input=source, overflow_flags=OverflowFlags.unknown(fresh) & OverflowFlags(flagged, flagged))

    @classmethod
    def build(cls, type_: Type, input: Value, overflow_flags: OverflowFlags = NO_OVERFLOW_FLAGS) -> Self:
        return cls([type_], input=input, overflow_flags=overflow_flags)

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"overflow_flags": OverflowFlags.read(op)}

    def verify(self) -> None:
        super().verify()
        self.expect(release_in(since(21)) | (self.overflow_flags == NO_OVERFLOW_FLAGS), "needs release 21 for flags")

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        wide = lanes[0].bits
        narrow = Word(self.type.element.width, wide.raw)
        return [Lane(narrow, lanes[0].poison | self.overflow_flags.broken_by(narrow, wide.signed, wide.unsigned))]

    def suffix(self) -> str:
        return self.overflow_flags.suffix()
