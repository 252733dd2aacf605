"""Float arithmetic, minima and maxima."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from verify.base.context import ir_context
from verify.base.releases import MAIN, release_in
from verify.definition.draft import Draft
from verify.dialects.arith.float_base import FloatOp, as_float, as_lane
from verify.semantics.tensors import Lane
from verify.smt.terms.floats import Float
from verify.smt.terms.paths import current
from verify.smt.terms.values import Bool, ite
from verify.smt.terms.words import Word


class NegFOp(FloatOp):
    """Flips the sign bit, that of a NaN too."""

    name = "arith.negf"
    gives_any_nan = False
    renamed: ClassVar[Mapping[str, str]] = {**FloatOp.renamed, "operand": "input"}

    def strictly(self, *operands: Word) -> Lane:
        return as_lane(-as_float(operands[0], self.type))


class FloatBinary(FloatOp):
    """Two floats give one of their format."""

    def number(self, a: Float, b: Float) -> Float:
        raise NotImplementedError

    def strictly(self, *operands: Word) -> Lane:
        return as_lane(self.number(*(as_float(bits, self.type) for bits in operands)))


class Rounded(FloatBinary):
    """The exact result, rounded to nearest."""

    ieee: ClassVar[Callable[[Any, Any], Any]]
    may_name_a_mode: ClassVar[bool] = True
    """After release 22. The arithmetic of the other rounding modes has no model."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        if cls.may_name_a_mode and current().may_hold(release_in(MAIN).term):
            ir_context().note_bound("rounding", "to nearest")

    def number(self, a: Float, b: Float) -> Float:
        result: Float = type(self).ieee(a, b)
        return result


class AddFOp(Rounded):
    """The sum of IEEE 754."""

    name = "arith.addf"
    ieee = operator.add


class SubFOp(Rounded):
    """The difference of IEEE 754."""

    name = "arith.subf"
    ieee = operator.sub


class MulFOp(Rounded):
    """The product of IEEE 754."""

    name = "arith.mulf"
    ieee = operator.mul


class DivFOp(Rounded):
    """The quotient of IEEE 754."""

    name = "arith.divf"
    ieee = operator.truediv


class RemFOp(Rounded):
    """C's `fmod`, which has the dividend's sign."""

    name = "arith.remf"
    ieee = operator.mod
    may_name_a_mode = False


class Extremum(FloatBinary):
    """A NaN wins."""

    is_maximum: ClassVar[bool]

    def number(self, a: Float, b: Float) -> Float:
        return a.extremum(b, self.is_maximum)


class MaximumFOp(Extremum):
    """The greater operand, or a NaN if either is one."""

    name = "arith.maximumf"
    is_maximum = True


class MinimumFOp(Extremum):
    """The lesser operand, or a NaN if either is one."""

    name = "arith.minimumf"
    is_maximum = False


class NumberExtremum(Extremum):
    """A NaN loses. A signaling one may also win."""

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    def may_give_nan(self, *operands: Word) -> Bool:
        a, b = (as_float(bits, self.type) for bits in operands)
        return (a.is_signaling & ~b.is_nan) | (b.is_signaling & ~a.is_nan)

    def number(self, a: Float, b: Float) -> Float:
        return ite(a.is_nan, b, ite(b.is_nan, a, super().number(a, b)))

    def gives_either_zero(self, *operands: Word) -> Bool:
        a, b = (as_float(bits, self.type) for bits in operands)
        return a.is_zero & b.is_zero & (a.is_negative != b.is_negative)


class MaxNumFOp(NumberExtremum):
    """The greater operand, passing over a quiet NaN."""

    name = "arith.maxnumf"
    is_maximum = True


class MinNumFOp(NumberExtremum):
    """The lesser operand, passing over a quiet NaN."""

    name = "arith.minnumf"
    is_maximum = False
