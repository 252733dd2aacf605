"""Integer arithmetic and bitwise ops."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from verify.dialects.arith.elementwise import Elementwise
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Int
from verify.smt.terms.words import Word


class Wrapping(Elementwise):
    """Poison where its flags forbid the overflow that it has."""

    apply: ClassVar[Callable[[Any, Any], Any]]
    """The operation, on words and on mathematical integers alike."""

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        (a, b), exact = (lane.bits for lane in lanes), type(self).apply
        overflow = self.overflow_flags.broken_by(a, exact(a.signed, b.signed), exact(a.unsigned, b.unsigned))
        return [Lane(exact(a, b), lanes[0].poison | lanes[1].poison | overflow)]


class AddIOp(Wrapping):
    """The sum. It wraps, or is poison under an overflow flag."""

    name = "arith.addi"
    apply = operator.add


class SubIOp(Wrapping):
    """The difference. It wraps, or is poison under an overflow flag."""

    name = "arith.subi"
    apply = operator.sub


class MulIOp(Wrapping):
    """The product. It wraps, or is poison under an overflow flag."""

    name = "arith.muli"
    apply = operator.mul


class Strict(Elementwise):
    """Poison only where an operand is."""

    def bits(self, a: Word, b: Word) -> Word:
        raise NotImplementedError

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        return [Lane(self.bits(a.bits, b.bits), a.poison | b.poison)]


class AndIOp(Strict):
    """The bits that are set in both operands."""

    name = "arith.andi"

    def bits(self, a: Word, b: Word) -> Word:
        return a & b


class OrIOp(Strict):
    """The bits that are set in either operand."""

    name = "arith.ori"

    def bits(self, a: Word, b: Word) -> Word:
        return a | b


class XOrIOp(Strict):
    """The bits in which the operands differ."""

    name = "arith.xori"

    def bits(self, a: Word, b: Word) -> Word:
        return a ^ b


class Extremum(Strict):
    """The greater or the lesser of two integers."""

    signed: ClassVar[bool]
    pick: ClassVar[Callable[[Int, Int], Int]]

    def bits(self, a: Word, b: Word) -> Word:
        return a.like(type(self).pick(*((a.signed, b.signed) if self.signed else (a.unsigned, b.unsigned))))


class MaxSIOp(Extremum):
    """The greater operand, as signed."""

    name, signed, pick = "arith.maxsi", True, Int.max


class MinSIOp(Extremum):
    """The lesser operand, as signed."""

    name, signed, pick = "arith.minsi", True, Int.min


class MaxUIOp(Extremum):
    """The greater operand, as unsigned."""

    name, signed, pick = "arith.maxui", False, Int.max


class MinUIOp(Extremum):
    """The lesser operand, as unsigned."""

    name, signed, pick = "arith.minui", False, Int.min
