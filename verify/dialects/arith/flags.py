"""The flags and keywords of arith ops."""

from __future__ import annotations

from enum import IntEnum

from attrs import field, frozen

from verify.ir.reading import Reading
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, Bool, Int, boolean, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def keyword(cases: type[IntEnum], code: int) -> str:
    """The number itself if no case has it, as in the IR of a rule that builds an invalid op."""
    return next((case.name.lower() for case in cases if case == code), str(code))


@frozen(eq=False)
class OverflowFlags(Symbolic):
    nsw: Bool = field(default=FALSE, converter=boolean)
    nuw: Bool = field(default=FALSE, converter=boolean)

    @staticmethod
    def unknown(fresh: Fresh) -> OverflowFlags:
        return OverflowFlags(fresh.flag("nsw"), fresh.flag("nuw"))

    @staticmethod
    def read(op: Reading) -> OverflowFlags:
        names = op.keywords("overflowFlags", ("none", "nsw", "nuw"))
        return OverflowFlags("nsw" in names, "nuw" in names)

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

    def properties(self) -> str:
        return f"overflowFlags = #arith.overflow<{self}>" if str(self) else ""


NO_OVERFLOW_FLAGS = OverflowFlags()
