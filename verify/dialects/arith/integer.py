"""Integer arithmetic and bitwise ops."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

from verify.base.releases import release_in, since
from verify.dialects.arith.elementwise import Binary
from verify.dialects.arith.flags import NO_OVERFLOW_FLAGS, OverflowFlags
from verify.ir.operation import Field, attribute
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, BoolLike, Int, boolean
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class MaybeWrapping(Binary):
    overflow_flags: Field[OverflowFlags] = attribute()

    @classmethod
    def unknown_attributes(cls, fresh: Fresh) -> dict[str, Any]:
        return {"overflow_flags": OverflowFlags.unknown(fresh)}

    @classmethod
    def build(cls, lhs: Value, rhs: Value, overflow_flags: OverflowFlags = NO_OVERFLOW_FLAGS) -> Self:  # type: ignore[override]
        return super().build(lhs, rhs, overflow_flags=overflow_flags)

    def suffix(self) -> str:
        return self.overflow_flags.suffix()

    def properties(self) -> str:
        return self.overflow_flags.properties()

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"overflow_flags": OverflowFlags.read(op)}


class Wrapping(MaybeWrapping):
    exact: ClassVar[Callable[[Any, Any], Any]]
    """The operation, on words and on mathematical integers alike."""

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        (a, b), exact = (lane.bits for lane in lanes), type(self).exact
        overflow = self.overflow_flags.broken_by(a, exact(a.signed, b.signed), exact(a.unsigned, b.unsigned))
        return [Lane(exact(a, b), lanes[0].poison | lanes[1].poison | overflow)]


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


class MaybeExact(Binary):
    """With `exact`, the result is poison if anything is rounded away."""

    stored = (Stored("exact", "isExact", "UnitAttr"),)
    exact: Field[Bool] = attribute()

    @classmethod
    def unknown_attributes(cls, fresh: Fresh) -> dict[str, Any]:
        return {"exact": fresh.flag("exact") & release_in(since(22))}

    @classmethod
    def build(cls, lhs: Value, rhs: Value, exact: BoolLike = False) -> Self:  # type: ignore[override]
        return super().build(lhs, rhs, exact=boolean(exact))

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"exact": boolean(op.flag("isExact"))}

    def verify(self) -> None:
        super().verify()
        self.expect(self.exact.implies(release_in(since(22))), "needs release 22 for the exact flag")

    def suffix(self) -> str:
        return " exact" if self.exact else ""

    def properties(self) -> str:
        return "isExact" if self.exact else ""
