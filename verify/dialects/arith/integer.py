"""Integer arithmetic and bitwise ops."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

from verify.dialects.arith.elementwise import Binary
from verify.dialects.arith.flags import NO_OVERFLOW_FLAGS, OverflowFlags
from verify.ir.operation import Field, attribute
from verify.ir.source import Fresh
from verify.ir.tensors import Lane
from verify.ir.values import Value
from verify.smt.values import Bool
from verify.smt.words import Word


class Wrapping(Binary):
    overflow_flags: Field[OverflowFlags] = attribute()
    exact: ClassVar[Callable[[Any, Any], Any]]
    """The operation, on words and on mathematical integers alike."""

    @classmethod
    def unknown_attributes(cls, fresh: Fresh) -> dict[str, Any]:
        return {"overflow_flags": OverflowFlags.unknown(fresh)}

    @classmethod
    def build(cls, lhs: Value, rhs: Value, overflow_flags: OverflowFlags = NO_OVERFLOW_FLAGS) -> Self:  # type: ignore[override]
        return super().build(lhs, rhs, overflow_flags=overflow_flags)

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        (a, b), exact, flags = (lane.bits for lane in lanes), type(self).exact, self.overflow_flags
        signed_overflow = flags.nsw & ~a.fits_signed(exact(a.signed, b.signed))
        unsigned_overflow = flags.nuw & ~a.fits_unsigned(exact(a.unsigned, b.unsigned))
        return [Lane(exact(a, b), lanes[0].poison | lanes[1].poison | signed_overflow | unsigned_overflow)]

    def suffix(self) -> str:
        return self.overflow_flags.suffix()

    def properties(self) -> str:
        return self.overflow_flags.properties()


class AddIOp(Wrapping):
    name = "arith.addi"
    exact = operator.add


class SubIOp(Wrapping):
    name = "arith.subi"
    exact = operator.sub


class MulIOp(Wrapping):
    name = "arith.muli"
    exact = operator.mul


class Strict(Binary):
    """Poison only where an operand is."""

    def bits(self, a: Word, b: Word) -> Word:
        raise NotImplementedError

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        return [Lane(self.bits(a.bits, b.bits), a.poison | b.poison)]


class AndIOp(Strict):
    name = "arith.andi"

    def bits(self, a: Word, b: Word) -> Word:
        return a & b


class OrIOp(Strict):
    name = "arith.ori"

    def bits(self, a: Word, b: Word) -> Word:
        return a | b


class XOrIOp(Strict):
    name = "arith.xori"

    def bits(self, a: Word, b: Word) -> Word:
        return a ^ b


class DivUIOp(Strict):
    name = "arith.divui"
    hazard = "a divisor is zero or poison"

    def is_undefined(self, *lanes: Lane) -> Bool:
        return lanes[1].poison | lanes[1].bits.equals(0)

    def bits(self, a: Word, b: Word) -> Word:
        return a.like(a.unsigned // b.unsigned)
