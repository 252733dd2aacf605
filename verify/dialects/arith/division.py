"""Integer division and remainder."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from verify.dialects.arith.elementwise import Elementwise
from verify.semantics.tensors import Lane
from verify.smt.terms.quotients import Quotient
from verify.smt.terms.values import FALSE, Bool, Int


def is_undefined_division(*lanes: Lane, signed: bool) -> Bool:
    a, b = lanes
    overflows = b.bits.equals(-1) & (a.poison | ~a.bits.fits_signed(-a.bits.signed))
    return b.poison | b.bits.equals(0) | (overflows & signed)


class Division(Elementwise):
    """With `exact`, the result is poison if anything is rounded away."""

    hazard = "a divisor is zero or poison, or the quotient may overflow"
    signed: ClassVar[bool]
    divide: ClassVar[Callable[[Quotient], Int]]

    def is_undefined(self, *lanes: Lane) -> Bool:
        return is_undefined_division(*lanes, signed=self.signed)

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        quotient = Quotient(*(lane.bits.signed if self.signed else lane.bits.unsigned for lane in lanes))
        inexact = self.fields.get("exact", FALSE) & ~quotient.is_exact
        return [Lane(lanes[0].bits.like(type(self).divide(quotient)), lanes[0].poison | inexact)]


class DivUIOp(Division):
    """The unsigned quotient, rounded down."""

    name, signed, divide = "arith.divui", False, Quotient.toward_zero


class DivSIOp(Division):
    """The signed quotient, rounded toward zero."""

    name, signed, divide = "arith.divsi", True, Quotient.toward_zero


class CeilDivUIOp(Division):
    """The unsigned quotient, rounded up."""

    name, signed, divide = "arith.ceildivui", False, Quotient.ceiling


class CeilDivSIOp(Division):
    """The signed quotient, rounded up."""

    name, signed, divide = "arith.ceildivsi", True, Quotient.ceiling


class FloorDivSIOp(Division):
    """The signed quotient, rounded down."""

    name, signed, divide = "arith.floordivsi", True, Quotient.floor


class RemUIOp(Division):
    """The unsigned remainder."""

    name, signed, divide = "arith.remui", False, Quotient.remainder


class RemSIOp(Division):
    """The signed remainder, which has the dividend's sign."""

    name, signed, divide = "arith.remsi", True, Quotient.remainder
