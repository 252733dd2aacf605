"""The fast-math flags."""

from __future__ import annotations

from attrs import astuple, field, fields, frozen

from verify.ir.reading import Reading
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, Bool, all_of, any_of, boolean, ite
from verify.symbolic.source import Fresh

INEXACT = ("reassoc", "arcp", "contract", "afn")


@frozen(eq=False)
class FastMathFlags(Symbolic):
    reassoc: Bool = field(default=FALSE, converter=boolean)
    nnan: Bool = field(default=FALSE, converter=boolean)
    ninf: Bool = field(default=FALSE, converter=boolean)
    nsz: Bool = field(default=FALSE, converter=boolean)
    arcp: Bool = field(default=FALSE, converter=boolean)
    contract: Bool = field(default=FALSE, converter=boolean)
    afn: Bool = field(default=FALSE, converter=boolean)

    @staticmethod
    def unknown(fresh: Fresh) -> FastMathFlags:
        return FastMathFlags(*(fresh.flag(each.name) for each in fields(FastMathFlags)))

    @staticmethod
    def read(op: Reading) -> FastMathFlags:
        known = [each.name for each in fields(FastMathFlags)]
        names = op.keywords("fastmath", (*known, "none", "fast"))
        return FastMathFlags(*(name in names or "fast" in names for name in known))

    def _pairs(self, other: FastMathFlags) -> list[tuple[Bool, Bool]]:
        return list(zip(astuple(self), astuple(other), strict=True))

    def relaxes_more_than(self, other: FastMathFlags) -> Bool:
        """Whether it allows some kind of inexact result that `other` does not."""
        return any_of(getattr(self, name) & ~getattr(other, name) for name in INEXACT)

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
        return ",".join(each.name for each in fields(FastMathFlags) if getattr(self, each.name))

    def suffix(self) -> str:
        return f" fastmath<{self}>" if str(self) else ""

    def properties(self) -> str:
        return f"fastmath = #arith.fastmath<{self}>" if str(self) else ""


NO_FAST_MATH = FastMathFlags()
