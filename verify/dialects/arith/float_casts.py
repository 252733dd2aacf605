"""Casts to, from and between floats."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from verify.base.int64 import Int64, int64
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts
from verify.dialects.arith.casts import Cast
from verify.dialects.arith.float_base import FloatOp, as_float, as_lane
from verify.ir.elements import Element, Family
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation
from verify.semantics.execution import Takes
from verify.semantics.tensors import Lane
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import Bool, Int, IntLike, boolean, integer, ite
from verify.smt.terms.words import Word


class _RoundingMode(Field):
    """To nearest and even, if the op names none. `has_rounding_mode` tells the two apart."""

    holds = "Rounding"

    def default(self) -> Any:
        return None

    def coerced(self, given: Any) -> Any:
        return int64(Rounding.TO_NEAREST_EVEN if given is None else given)

    def unknown(self, draft: Draft) -> Any:
        named = draft.fields["has_rounding_mode"] = draft.fresh.flag("has_rounding_mode")
        return Int64(ite(named, draft.fresh.option(self.name, len(Rounding)), integer(Rounding.TO_NEAREST_EVEN)))

    def read(self, parts: Parts) -> Any:
        return parts.attributes.get(self.covers[0])

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return op.rounding_mode if op.has_rounding_mode else None


class _HasRoundingMode(Field):
    holds = "Bool"

    def default(self) -> Any:
        return None

    def coerced(self, given: Any) -> Any:
        return given if given is None else boolean(given)

    def read(self, parts: Parts) -> Any:
        return "roundingmode" in parts.attributes


class BetweenFloats(FloatOp, Cast):
    """From one format to another."""

    def _converted(self, bits: Word, mode: IntLike) -> Lane:
        element = self.type.element
        return as_lane(as_float(bits, self.input.type).converted(element.float_format, element.width, mode))


class ExtFOp(BetweenFloats):
    """Converts to a wider float."""

    name = "arith.extf"

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return source.width < result.width

    def strictly(self, *operands: Word) -> Lane:
        return self._converted(operands[0], Rounding.TO_NEAREST_EVEN)


class TruncFOp(BetweenFloats):
    """Rounds to a narrower float."""

    name = "arith.truncf"
    parameter_order: ClassVar[tuple[str, ...]] = ("input", "fast_math", "rounding_mode")
    rounding_mode = _RoundingMode("roundingmode")
    has_rounding_mode = _HasRoundingMode()

    @classmethod
    def coerced_fields(cls, fields: Mapping[str, Any]) -> dict[str, Any]:
        is_named = (
            fields["rounding_mode"] is not None if fields["has_rounding_mode"] is None else fields["has_rounding_mode"]
        )
        return super().coerced_fields({**fields, "has_rounding_mode": is_named})

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return source.width > result.width

    @property
    def _mode(self) -> Int:
        """`updated` may drop the attribute and leave its value behind."""
        mode: Int = ite(self.has_rounding_mode, self.rounding_mode.value, integer(Rounding.TO_NEAREST_EVEN))
        return mode

    def verify(self) -> None:
        super().verify()
        self.expect(self._mode.indexes(len(Rounding)), "needs a rounding mode")

    def suffix(self) -> str:
        return (f" {self.keyword('roundingmode')}" if self.has_rounding_mode else "") + super().suffix()

    def strictly(self, *operands: Word) -> Lane:
        return self._converted(operands[0], self._mode)


class FromInteger(FloatOp, Cast):
    """Rounds an integer to the nearest float."""

    takes_floats = False
    signed: ClassVar[bool]

    def strictly(self, *operands: Word) -> Lane:
        element, number = self.type.element, operands[0].signed if self.signed else operands[0].unsigned
        return as_lane(Float.of_integer(element.float_format, element.width, number))


class SIToFPOp(FromInteger):
    """The float that is nearest to a signed integer."""

    name = "arith.sitofp"
    signed = True


class UIToFPOp(FromInteger):
    """The float that is nearest to an unsigned integer."""

    name = "arith.uitofp"
    signed = False

    def strictly(self, *operands: Word) -> Lane:
        return Lane((lane := super().strictly(*operands)).bits, lane.poison | self.breaks_flag(operands[0]))


class ToInteger(FloatOp, Cast):
    """Drops the fraction of a float. It is poison if the rest does not fit."""

    gives_float = False
    signed: ClassVar[bool]

    def strictly(self, *operands: Word) -> Lane:
        number = as_float(operands[0], self.input.type)
        bits = Word(self.type.element.width, number.integer_part)
        fits = bits.fits_signed(bits.raw) if self.signed else bits.fits_unsigned(bits.raw)
        return Lane(bits, number.is_nan | number.is_infinite | ~fits)


class FPToSIOp(ToInteger):
    """The whole part of a float, as a signed integer."""

    name = "arith.fptosi"
    signed = True


class FPToUIOp(ToInteger):
    """The whole part of a float, as an unsigned integer."""

    name = "arith.fptoui"
    signed = False


class BitcastOp(FloatOp, Cast):
    """The same bits, as another type of their width."""

    name = "arith.bitcast"
    takes = Takes.ELEMENTS
    gives_float = False

    @staticmethod
    def admits(source: Element, result: Element) -> Bool:
        return ~source.has_family(Family.INDEX) & ~result.has_family(Family.INDEX) & (source.width == result.width)

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    def strictly(self, *operands: Word) -> Lane:
        return Lane(Word(self.type.element.width, operands[0].raw))
