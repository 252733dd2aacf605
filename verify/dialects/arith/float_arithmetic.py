"""Float arithmetic, minima and maxima."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.releases import MAIN, release_in
from verify.dialects.arith.elementwise import Binary
from verify.dialects.arith.float_base import FloatOp, as_float, float_result_type
from verify.dialects.arith.float_flags import NO_FAST_MATH, FastMathFlags
from verify.ir.operation import Field, attribute, operand
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.floats import Float
from verify.smt.terms.paths import current
from verify.smt.terms.values import Bool, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class NegFOp(FloatOp):
    name = "arith.negf"
    gives_any_nan = False
    input: Field[Value] = operand()
    fast_math: Field[FastMathFlags] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = float_result_type(fresh)
        input = fresh.value("input", fresh.same_type("input", type_))
        return cls([type_], input=input, fast_math=FastMathFlags.unknown(fresh))

    @classmethod
    def build(cls, input: Value, fast_math: FastMathFlags = NO_FAST_MATH) -> Self:
        return cls([input.type], input=input, fast_math=fast_math)

    def verify(self) -> None:
        self.expect(self.type.element.is_float, "needs an element type that it supports", lambda: self.type)
        self.expect(self.input.type == self.type, "needs a result of its operand's type")

    def strictly(self, *operands: Word) -> Lane:
        return Lane((-as_float(operands[0], self.type)).bits)

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.input)}{self.fast_math.suffix()} : {self.type}"


class FloatBinary(FloatOp, Binary):
    fast_math: Field[FastMathFlags] = attribute()

    @staticmethod
    def admits(type_: Type) -> Bool:
        return type_.element.is_float

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = float_result_type(fresh)
        lhs = fresh.value("lhs", fresh.same_type("lhs", type_))
        rhs = fresh.value("rhs", fresh.type("rhs", type_.element, type_.container))
        return cls([type_], lhs=lhs, rhs=rhs, fast_math=FastMathFlags.unknown(fresh))

    @classmethod
    def build(cls, lhs: Value, rhs: Value, fast_math: FastMathFlags = NO_FAST_MATH) -> Self:  # type: ignore[override]
        return super().build(lhs, rhs, fast_math=fast_math)

    def number(self, a: Float, b: Float) -> Float:
        raise NotImplementedError

    def strictly(self, *operands: Word) -> Lane:
        return Lane(self.number(*(as_float(bits, self.type) for bits in operands)).bits)

    def suffix(self) -> str:
        return self.fast_math.suffix()

    def properties(self) -> str:
        return self.fast_math.properties()


class Rounded(FloatBinary):
    ieee: ClassVar[Callable[[Any, Any], Any]]
    may_name_a_mode: ClassVar[bool] = True
    """After release 22. The arithmetic of the other rounding modes has no model."""

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        if cls.may_name_a_mode and current().may_hold(release_in(MAIN).term):
            ir_context().bounds["rounding"] = "to nearest"
        return super().arbitrary(fresh)

    def number(self, a: Float, b: Float) -> Float:
        result: Float = type(self).ieee(a, b)
        return result


class AddFOp(Rounded):
    name = "arith.addf"
    ieee = operator.add


class SubFOp(Rounded):
    name = "arith.subf"
    ieee = operator.sub


class MulFOp(Rounded):
    name = "arith.mulf"
    ieee = operator.mul


class DivFOp(Rounded):
    name = "arith.divf"
    ieee = operator.truediv


class RemFOp(Rounded):
    name = "arith.remf"
    ieee = operator.mod
    may_name_a_mode = False


class Extremum(FloatBinary):
    """A NaN wins."""

    is_maximum: ClassVar[bool]

    def number(self, a: Float, b: Float) -> Float:
        return a.extremum(b, self.is_maximum)


class MaximumFOp(Extremum):
    name = "arith.maximumf"
    is_maximum = True


class MinimumFOp(Extremum):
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
    name = "arith.maxnumf"
    is_maximum = True


class MinNumFOp(NumberExtremum):
    name = "arith.minnumf"
    is_maximum = False
