"""Shifts. One by the width or more is poison."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from verify.dialects.arith.elementwise import Elementwise
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, pow2


def _is_poison(value: Lane, amount: Lane) -> Bool:
    return value.poison | amount.poison | (amount.bits.unsigned >= value.bits.width)


class ShLIOp(Elementwise):
    """Shifts left. It is poison too if that breaks an overflow flag."""

    name = "arith.shli"

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = (lane.bits for lane in lanes)
        factor = pow2(b.unsigned.min(a.width))
        overflow = self.overflow_flags.broken_by(a, a.signed * factor, a.unsigned * factor)
        return [Lane(a.shifted_left(b), _is_poison(*lanes) | overflow)]


class RightShift(Elementwise):
    """With `exact`, it is poison too if a set bit is shifted out."""

    signed: ClassVar[bool]

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = (lane.bits for lane in lanes)
        inexact = self.exact & ~a.sign_extended(b.unsigned.min(a.width)).equals(0)
        return [Lane(a.shifted_right(b, self.signed), _is_poison(*lanes) | inexact)]


class ShRUIOp(RightShift):
    """Shifts right, filling with zeros."""

    name, signed = "arith.shrui", False


class ShRSIOp(RightShift):
    """Shifts right, filling with the sign."""

    name, signed = "arith.shrsi", True
