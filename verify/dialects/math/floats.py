"""The ops on floats. Those that IEEE 754 rounds correctly are exact, and the others are only approximated."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import copysign
from typing import Any, ClassVar

from verify.asm.printer import Printer, types_of
from verify.definition.op import Op
from verify.dialects.arith.float_base import FloatOp, as_float, as_lane
from verify.dialects.core import DEFINED, define_each
from verify.ir.types import I1
from verify.semantics.approximation import approximated
from verify.semantics.estimates import as_python
from verify.semantics.execution import Execution
from verify.semantics.libm import ROUNDED, TRANSCENDENTAL, from_libm
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, Bool
from verify.smt.terms.words import Word

_ON_BITS: Mapping[str, Callable[..., Float]] = {
    "absf": lambda x: x.with_sign(FALSE),
    "copysign": lambda x, y: x.with_sign(y.is_negative),
}
_TESTS: Mapping[str, Callable[[Float], Bool]] = {
    "isnan": lambda x: x.is_nan,
    "isinf": lambda x: x.is_infinite,
    "isfinite": lambda x: ~x.is_nan & ~x.is_infinite,
    "isnormal": lambda x: x.is_normal,
}
_APPROXIMATED: Mapping[str, Callable[..., float]] = {name: partial(from_libm, name) for name in TRANSCENDENTAL}


class MathOp(FloatOp):
    """`function` has its meaning."""

    function: ClassVar[Callable[..., Any]]
    admits_i0 = True

    def floats(self, operands: Sequence[Word]) -> list[Float]:
        return [
            as_float(bits, value.type)
            for bits, value in zip(operands, self.operands, strict=True)
            if value.type.element.is_float
        ]


class _Rounded(MathOp):
    def strictly(self, *operands: Word) -> Lane:
        return as_lane(type(self).function(*self.floats(operands)))


class _OnBits(_Rounded):
    gives_any_nan = False

    @property
    def reveals_nan_bits(self) -> bool:
        return len(self.operands) > 1


class _Test(MathOp):
    gives_float = False

    def print(self, printer: Printer) -> str:
        """Its custom syntax has no place for flags."""
        if self.suffix() or self.type != self.operand.type.with_element_type(I1):
            return Op.print(self, printer)
        return f"{self.name} {printer.name(self.operand)} : {self.operand.type}"

    def strictly(self, *operands: Word) -> Lane:
        return Lane(Word.of_bool(type(self).function(*self.floats(operands))))


class _Approximated(MathOp):
    is_exact = False

    def formula(self, *operands: Word) -> Float | None:
        """A result within the error, where exact ops give one."""
        return None

    def computed(self, run: Execution, lanes: Sequence[Lane]) -> Lane:
        numbers = [(lane.bits, value.type.element) for lane, value in zip(lanes, self.operands, strict=True)]
        formula = self.formula(*(lane.bits for lane in lanes)) if run.mode.folds_approximations else None
        near = formula.bits if formula and not formula.is_lost.is_possible else None
        bits = approximated(run, self.name, type(self).function, self.type.element, *numbers, op=self, near=near)
        return self.with_flags(lanes, Lane(bits))


for _base, _table in ((_OnBits, _ON_BITS), (_Rounded, ROUNDED), (_Test, _TESTS), (_Approximated, _APPROXIMATED)):
    define_each(_base, "math", "function", _table)


class RsqrtOp(_Approximated):
    """The reciprocal of the square root."""

    name = "math.rsqrt"

    @staticmethod
    def function(x: float) -> float:
        return from_libm("pow", from_libm("sqrt", x), -1)

    def formula(self, *operands: Word) -> Float | None:
        """Its two roundings leave it at most an ulp from the nearest float."""
        x = as_float(operands[0], self.type)
        return x.nearest_to(1) / x.square_root() if self.type.element.is_basic_float else None


_PLAIN_POWERS: Mapping[float, Callable[[Float], Float]] = {
    0: lambda x: x.nearest_to(1),
    1: lambda x: x,
    2: lambda x: x * x,
    -1: lambda x: x.nearest_to(1) / x,
}


class _Power(_Approximated):
    def formula(self, *operands: Word) -> Float | None:
        base, exponent = operands
        # An exponent of a wider format may be no whole number, though the nearest double is.
        if not exponent.raw.is_constant or exponent.width > 64:
            return None
        power = _PLAIN_POWERS.get(as_python(exponent, self.rhs.type.element).real)
        return power(as_float(base, self.type)) if power else None


class PowFOp(_Power):
    """A float to the power of another."""

    name = "math.powf"
    function = staticmethod(partial(from_libm, "pow"))


class FPowIOp(_Power):
    """A float to the power of a signed integer."""

    name = "math.fpowi"

    @staticmethod
    def function(x: float, n: int) -> float:
        return from_libm("pow", abs(x), n) * (copysign(1, x) if n % 2 else 1)

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.operands)}{self.suffix()} : {types_of(self.operands)}"


class ClampFOp(MathOp):
    """Holds a float between two bounds."""

    name = "math.clampf"

    def strictly(self, *operands: Word) -> Lane:
        """As its description and its expansion have it, though they call the first bound the minimum."""
        x, first, second = self.floats(operands)
        return Lane(x.extremum(first, is_maximum=False).extremum(second, is_maximum=True).bits)

    def print(self, printer: Printer) -> str:
        return Op.print(self, printer)


class SinCosOp(MathOp):
    """`math.sin` and `math.cos` of one operand."""

    name, is_exact = "math.sincos", False

    def execute(self, run: Execution) -> list[Tensor]:
        results = []
        for name in ("math.sin", "math.cos"):
            half = DEFINED[name].build(self.operand, self.fast_math)
            half.label, half.origin = f"{self.label}.{name}", self
            results += half.execute(run)
        return results
