"""Casts to, from and between floats."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.dialects.arith.casts import Cast, MaybeNonNegative
from verify.dialects.arith.elementwise import is_fixed_width_like
from verify.dialects.arith.flags import keyword
from verify.dialects.arith.float_base import FloatOp, as_float, float_result_type, float_type
from verify.dialects.arith.float_flags import NO_FAST_MATH, FastMathFlags
from verify.ir.operation import Field, Takes, attribute
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import Bool, Int, IntLike, boolean, integer, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def _float_input(fresh: Fresh, result: Type) -> Value:
    return fresh.value("input", float_type(fresh, "input", result.container))


class FloatCast(FloatOp, Cast):
    pass


class BetweenFloats(FloatCast):
    stored: ClassVar[tuple[Stored, ...]] = (Stored("fast_math", "fastmath", "FastMathFlagsAttr", is_optional=True),)
    fast_math: Field[FastMathFlags] = attribute()

    def _converted(self, bits: Word, mode: IntLike) -> Lane:
        element = self.type.element
        return Lane(as_float(bits, self.input.type).converted(element.float_format, element.width, mode).bits)

    def _text(self, printer: Printer, mode: str) -> str:
        attributes = mode + self.fast_math.suffix()
        return f"{self.name} {printer.name(self.input)}{attributes} : {self.input.type} to {self.type}"


class ExtFOp(BetweenFloats):
    name = "arith.extf"

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        return source.element.is_float & result.element.is_float & (source.element.width < result.element.width)

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = float_result_type(fresh)
        return cls([type_], input=_float_input(fresh, type_), fast_math=FastMathFlags.unknown(fresh))

    @classmethod
    def build(cls, type_: Type, input: Value, fast_math: FastMathFlags = NO_FAST_MATH) -> Self:
        return cls([type_], input=input, fast_math=fast_math)

    def strictly(self, *operands: Word) -> Lane:
        return self._converted(operands[0], Rounding.TO_NEAREST_EVEN)

    def print(self, printer: Printer) -> str:
        return self._text(printer, "")


class TruncFOp(BetweenFloats):
    name = "arith.truncf"
    stored = (
        *BetweenFloats.stored,
        Stored("rounding_mode", "roundingmode", "RoundingModeAttr", presence="has_rounding_mode"),
    )
    has_rounding_mode: Field[Bool] = attribute()
    rounding_mode: Field[Int] = attribute()
    """To nearest and even, if the op names none."""

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        return ExtFOp.admits(result, source)

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_, named = float_result_type(fresh), fresh.flag("has_rounding_mode")
        return cls(
            [type_],
            input=_float_input(fresh, type_),
            fast_math=FastMathFlags.unknown(fresh),
            has_rounding_mode=named,
            rounding_mode=ite(named, fresh.option("rounding_mode", len(Rounding)), integer(Rounding.TO_NEAREST_EVEN)),
        )

    @classmethod
    def build(
        cls, type_: Type, input: Value, fast_math: FastMathFlags = NO_FAST_MATH, rounding_mode: IntLike | None = None
    ) -> Self:
        named = boolean(rounding_mode is not None)
        mode = integer(Rounding.TO_NEAREST_EVEN if rounding_mode is None else rounding_mode)
        return cls([type_], input=input, fast_math=fast_math, has_rounding_mode=named, rounding_mode=mode)

    @property
    def _mode(self) -> Int:
        """`updated` may drop the attribute and leave its value behind."""
        return ite(boolean(self.has_rounding_mode), integer(self.rounding_mode), integer(Rounding.TO_NEAREST_EVEN))

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        named = op.has("roundingmode")
        mode = op.number("roundingmode") if named else Rounding.TO_NEAREST_EVEN
        return super().read_attributes(op) | {"has_rounding_mode": boolean(named), "rounding_mode": integer(mode)}

    def verify(self) -> None:
        super().verify()
        self.expect(self._mode.indexes(len(Rounding)), "needs a rounding mode")

    def strictly(self, *operands: Word) -> Lane:
        return self._converted(operands[0], self._mode)

    def print(self, printer: Printer) -> str:
        mode = keyword(Rounding, self._mode.concrete())
        return self._text(printer, f" {mode}" if self.has_rounding_mode else "")


class FromInteger(FloatCast):
    takes_floats = False
    signed: ClassVar[bool]

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        return is_fixed_width_like(source) & result.element.is_float

    @staticmethod
    def unknown_result_type(fresh: Fresh) -> Type:
        return float_result_type(fresh)

    def strictly(self, *operands: Word) -> Lane:
        element, number = self.type.element, operands[0].signed if self.signed else operands[0].unsigned
        return Lane(Float.of_integer(element.float_format, element.width, number).bits)


class SIToFPOp(FromInteger):
    name = "arith.sitofp"
    signed = True


class UIToFPOp(MaybeNonNegative, FromInteger):
    name = "arith.uitofp"
    signed = False

    def strictly(self, *operands: Word) -> Lane:
        return Lane(super().strictly(*operands).bits, self.breaks_flag(operands[0]))


class ToInteger(FloatCast):
    gives_float = False
    signed: ClassVar[bool]

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        return FromInteger.admits(result, source)

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        return cls([type_], input=_float_input(fresh, type_))

    def strictly(self, *operands: Word) -> Lane:
        number = as_float(operands[0], self.input.type)
        bits = Word(self.type.element.width, number.integer_part)
        fits = bits.fits_signed(bits.raw) if self.signed else bits.fits_unsigned(bits.raw)
        return Lane(bits, number.is_nan | number.is_infinite | ~fits)


class FPToSIOp(ToInteger):
    name = "arith.fptosi"
    signed = True


class FPToUIOp(ToInteger):
    name = "arith.fptoui"
    signed = False


class BitcastOp(FloatCast):
    name = "arith.bitcast"
    takes = Takes.ELEMENTS
    admits_memrefs = True
    gives_float = False

    @staticmethod
    def admits(source: Type, result: Type) -> Bool:
        a, b = (is_fixed_width_like(type_) | type_.element.is_float for type_ in (source, result))
        return a & b & (source.element.width == result.element.width)

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    def strictly(self, *operands: Word) -> Lane:
        return Lane(Word(self.type.element.width, operands[0].raw))
