"""The flags and predicates of arith. Other dialects use them too."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from attrs import astuple, field, fields_dict, frozen

from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, Bool, Int, all_of, any_of, boolean, ite
from verify.smt.terms.words import Word


@frozen(eq=False)
class OverflowFlags(Symbolic):
    """`IntegerOverflowFlags`: the kinds of overflow that make a result poison."""

    nsw: Bool = field(default=FALSE, converter=boolean)
    nuw: Bool = field(default=FALSE, converter=boolean)

    def __and__(self, other: OverflowFlags) -> OverflowFlags:
        return OverflowFlags(self.nsw & other.nsw, self.nuw & other.nuw)

    def __or__(self, other: OverflowFlags) -> OverflowFlags:
        return OverflowFlags(self.nsw | other.nsw, self.nuw | other.nuw)

    def __eq__(self, other: OverflowFlags) -> Bool:  # type: ignore[override]
        return (self.nsw == other.nsw) & (self.nuw == other.nuw)

    def __ne__(self, other: OverflowFlags) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def __bool__(self) -> bool:
        return bool(self.nsw | self.nuw)

    def broken_by(self, result: Word, signed: Int, unsigned: Int) -> Bool:
        """Given the exact result of the operands as signed numbers, and as unsigned ones."""
        return (self.nsw & ~result.fits_signed(signed)) | (self.nuw & ~result.fits_unsigned(unsigned))

    def merge(self, condition: Bool, other: OverflowFlags) -> OverflowFlags:
        return OverflowFlags(ite(condition, self.nsw, other.nsw), ite(condition, self.nuw, other.nuw))

    def __str__(self) -> str:
        return ", ".join(name for name, is_set in (("nsw", self.nsw), ("nuw", self.nuw)) if is_set)

    def suffix(self) -> str:
        return f" overflow<{self}>" if str(self) else ""


INEXACT = ("reassoc", "arcp", "contract", "afn")


@frozen(eq=False)
class FastMathFlags(Symbolic):
    """What an op on floats may assume of its operands, and how far its result may be off."""

    reassoc: Bool = field(default=FALSE, converter=boolean)
    nnan: Bool = field(default=FALSE, converter=boolean)
    ninf: Bool = field(default=FALSE, converter=boolean)
    nsz: Bool = field(default=FALSE, converter=boolean)
    arcp: Bool = field(default=FALSE, converter=boolean)
    contract: Bool = field(default=FALSE, converter=boolean)
    afn: Bool = field(default=FALSE, converter=boolean)

    def _pairs(self, other: FastMathFlags) -> list[tuple[Bool, Bool]]:
        return list(zip(astuple(self), astuple(other), strict=True))

    def __and__(self, other: FastMathFlags) -> FastMathFlags:
        return FastMathFlags(*(a & b for a, b in self._pairs(other)))

    def __or__(self, other: FastMathFlags) -> FastMathFlags:
        return FastMathFlags(*(a | b for a, b in self._pairs(other)))

    def __eq__(self, other: FastMathFlags) -> Bool:  # type: ignore[override]
        return all_of(a == b for a, b in self._pairs(other))

    def __ne__(self, other: FastMathFlags) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def __bool__(self) -> bool:
        return bool(any_of(astuple(self)))

    def merge(self, condition: Bool, other: FastMathFlags) -> FastMathFlags:
        return FastMathFlags(*(ite(condition, a, b) for a, b in self._pairs(other)))

    def __str__(self) -> str:
        return ",".join(each.name for each in fields_dict(FastMathFlags).values() if getattr(self, each.name))

    def suffix(self) -> str:
        return f" fastmath<{self}>" if str(self) else ""


NO_FAST_MATH = FastMathFlags()


class Predicate(IntEnum):
    """Of `arith.cmpi` and of `index.cmp`."""

    eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge = range(10)

    @classmethod
    def _table(cls, names: str) -> SmallVector[Int64]:
        return SmallVector(int64(cls[name]) for name in names.split())

    @classmethod
    def inverse(cls, predicate: Int64Like) -> Int64:
        """`invertPredicate`."""
        return cls._table("ne eq sge sgt sle slt uge ugt ule ult")[predicate]

    @classmethod
    def swapped(cls, predicate: Int64Like) -> Int64:
        """The one that says the same of the operands in the other order."""
        return cls._table("eq ne sgt sge slt sle ugt uge ult ule")[predicate]

    @classmethod
    def is_reflexive(cls, predicate: Int64Like) -> Bool:
        """`applyCmpPredicateToEqualOperands`."""
        return cls._table("eq sle sge ule uge").contains(predicate)


class CmpFPredicate(IntEnum):
    """Of `arith.cmpf`."""

    FALSE = 0
    OEQ = 1
    OGT = 2
    OGE = 3
    OLT = 4
    OLE = 5
    ONE = 6
    ORD = 7
    UEQ = 8
    UGT = 9
    UGE = 10
    ULT = 11
    ULE = 12
    UNE = 13
    UNO = 14
    TRUE = 15


FLAG_CLASSES: dict[str, Any] = {"IntegerOverflowFlags": OverflowFlags, "FastMathFlags": FastMathFlags}
"""By the names of their enums in ODS. The fields of each are in the order of their bits."""
