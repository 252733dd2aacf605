"""The ops on floats. Those that IEEE 754 rounds correctly are exact, and the others are only approximated."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import copysign
from typing import Self

from verify.base.small_vector import SmallVector
from verify.dialects.arith.float_base import FloatOp
from verify.dialects.arith.float_flags import FastMathFlags
from verify.ir.function import in_function
from verify.ir.operation import Field, attribute, operand
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import FALSE, Bool
from verify.smt.terms.words import Word

_ON_BITS: Mapping[str, Callable[..., Float]] = {
    "math.absf": lambda x: x.like(FALSE, x.magnitude),
    "math.copysign": lambda x, y: x.like(y.is_negative, x.magnitude),
}
_ROUNDED: Mapping[str, Callable[..., Float]] = {
    "math.ceil": lambda x: x.to_integral(Rounding.UPWARD),
    "math.floor": lambda x: x.to_integral(Rounding.DOWNWARD),
    "math.trunc": lambda x: x.to_integral(Rounding.TOWARD_ZERO),
    "math.round": lambda x: x.to_integral(Rounding.TO_NEAREST_AWAY),
    "math.roundeven": lambda x: x.to_integral(Rounding.TO_NEAREST_EVEN),
    "math.sqrt": Float.square_root,
    "math.fma": Float.multiply_add,
    # As its description and its expansion have it, though they call the first bound the minimum.
    "math.clampf": lambda x, first, second: x.extremum(first, is_maximum=False).extremum(second, is_maximum=True),
}
_TESTS: Mapping[str, Callable[[Float], Bool]] = {
    "math.isnan": lambda x: x.is_nan,
    "math.isinf": lambda x: x.is_infinite,
    "math.isfinite": lambda x: ~x.is_nan & ~x.is_infinite,
    "math.isnormal": lambda x: x.is_normal,
}


def _from_libm(name: str, *numbers: float) -> float:
    """Python's own functions raise where C's give a NaN or an infinity."""
    function = ctypes.CFUNCTYPE(*[ctypes.c_double] * (len(numbers) + 1))((name, ctypes.CDLL(None)))
    return float(function(*numbers))


_IN_LIBM = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 sin sinh"
_APPROXIMATED: Mapping[str, Callable[..., float]] = {
    **{f"math.{name}": partial(_from_libm, name) for name in (*_IN_LIBM.split(), "tan", "tanh")},
    "math.powf": partial(_from_libm, "pow"),
    "math.fpowi": lambda x, n: _from_libm("pow", abs(x), n) * (copysign(1, x) if n % 2 else 1),
    "math.rsqrt": lambda x: _from_libm("pow", _from_libm("sqrt", x), -1),
}


class MathOp(FloatOp):
    inputs: Field[SmallVector[Value]] = operand()
    function: Field[str] = attribute()
    fast_math: Field[FastMathFlags] = attribute()

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, inputs=op.operands, function=op.name, fast_math=FastMathFlags.read(op))

    @property
    def operands(self) -> list[Value]:
        return list(self.inputs)

    def floats(self, operands: Sequence[Word]) -> list[Float]:
        pairs = zip(super().floats(operands), self.operands, strict=True)
        return [number for number, value in pairs if value.type.element.is_float]


class SignOp(MathOp):
    name, is_only_read, read_as = "math.absf", True, tuple(_ON_BITS)
    gives_any_nan = False

    @property
    def reveals_nan_bits(self) -> bool:
        return self.function == "math.copysign"

    def strictly(self, *operands: Word) -> Lane:
        return Lane(_ON_BITS[self.function](*self.floats(operands)).bits)


class RoundedOp(MathOp):
    name, is_only_read, read_as = "math.sqrt", True, tuple(_ROUNDED)

    def strictly(self, *operands: Word) -> Lane:
        return Lane(_ROUNDED[self.function](*self.floats(operands)).bits)


class TestOp(MathOp):
    name, is_only_read, read_as = "math.isnan", True, tuple(_TESTS)
    gives_float = False

    def strictly(self, *operands: Word) -> Lane:
        return Lane(Word.of_bool(_TESTS[self.function](*self.floats(operands))))


class ApproximatedOp(MathOp):
    name, is_only_read, read_as = "math.exp", True, tuple(_APPROXIMATED)

    def computed(self, run: Execution, lanes: Sequence[Lane]) -> Lane:
        numbers = [(lane.bits, value.type.element) for lane, value in zip(lanes, self.operands, strict=True)]
        bits = in_function(run).approximated(self.function, _APPROXIMATED[self.function], self.type.element, *numbers)
        return self.with_flags(lanes, Lane(bits))


class SinCosOp(MathOp):
    name, is_only_read = "math.sincos", True

    def execute(self, run: Execution) -> list[Tensor]:
        results = []
        for function, result in zip(("math.sin", "math.cos"), self.results, strict=True):
            half = ApproximatedOp([result.type], **(self.fields | {"function": function}))
            half.label, half.origin = f"{self.label}.{function}", self
            results += half.execute(run)
        return results
