"""Integer division and remainder."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from verify.dialects.arith.elementwise import Binary
from verify.dialects.arith.integer import MaybeExact
from verify.ir.tensors import Lane
from verify.smt.values import FALSE, Bool, Int


def is_undefined_division(*lanes: Lane, signed: bool) -> Bool:
    a, b = lanes
    overflows = b.bits.equals(-1) & (a.poison | ~a.bits.fits_signed(-a.bits.signed))
    return b.poison | b.bits.equals(0) | (overflows & signed)


class Division(Binary):
    hazard = "a divisor is zero or poison, or the quotient may overflow"
    signed: ClassVar[bool]
    divide: ClassVar[Callable[[Int, Int], Int]]

    def must_be_exact(self) -> Bool:
        return FALSE

    def is_undefined(self, *lanes: Lane) -> Bool:
        return is_undefined_division(*lanes, signed=self.signed)

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = (lane.bits.signed if self.signed else lane.bits.unsigned for lane in lanes)
        inexact = self.must_be_exact() & (a % b != 0)
        return [Lane(lanes[0].bits.like(type(self).divide(a, b)), lanes[0].poison | inexact)]


class ExactDivision(Division, MaybeExact):
    def must_be_exact(self) -> Bool:
        return self.exact


class DivUIOp(ExactDivision):
    name, signed, divide = "arith.divui", False, Int.__floordiv__


class DivSIOp(ExactDivision):
    name, signed, divide = "arith.divsi", True, Int.truncated_quotient


class CeilDivUIOp(Division):
    name, signed, divide = "arith.ceildivui", False, Int.ceil_quotient


class CeilDivSIOp(Division):
    name, signed, divide = "arith.ceildivsi", True, Int.ceil_quotient


class FloorDivSIOp(Division):
    name, signed, divide = "arith.floordivsi", True, Int.floor_quotient


class RemUIOp(Division):
    name, signed, divide = "arith.remui", False, Int.__mod__


class RemSIOp(Division):
    name, signed, divide = "arith.remsi", True, Int.truncated_remainder
