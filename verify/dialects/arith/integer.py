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
    name = "arith.addi"
    apply = operator.add


class SubIOp(Wrapping):
    name = "arith.subi"
    apply = operator.sub


class MulIOp(Wrapping):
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


class Extremum(Strict):
    signed: ClassVar[bool]
    pick: ClassVar[Callable[[Int, Int], Int]]

    def bits(self, a: Word, b: Word) -> Word:
        return a.like(type(self).pick(*((a.signed, b.signed) if self.signed else (a.unsigned, b.unsigned))))


class MaxSIOp(Extremum):
    name, signed, pick = "arith.maxsi", True, Int.max


class MinSIOp(Extremum):
    name, signed, pick = "arith.minsi", True, Int.min


class MaxUIOp(Extremum):
    name, signed, pick = "arith.maxui", False, Int.max


class MinUIOp(Extremum):
    name, signed, pick = "arith.minui", False, Int.min
