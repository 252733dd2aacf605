"""The functions of the C library that the ops of math are named after."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping

from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding

ROUNDED: Mapping[str, Callable[..., Float]] = {
    "ceil": lambda x: x.to_integral(Rounding.UPWARD),
    "floor": lambda x: x.to_integral(Rounding.DOWNWARD),
    "trunc": lambda x: x.to_integral(Rounding.TOWARD_ZERO),
    "round": lambda x: x.to_integral(Rounding.TO_NEAREST_AWAY),
    "roundeven": lambda x: x.to_integral(Rounding.TO_NEAREST_EVEN),
    "sqrt": Float.square_root,
    "fma": Float.multiply_add,
}
"""IEEE 754 fixes their results, but for the bits of a NaN."""

TRANSCENDENTAL = (
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf", "erfc"),
    *("exp", "exp2", "expm1", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh"),
)

_TYPES = {32: (ctypes.c_float, "f"), 64: (ctypes.c_double, "")}


def from_libm(name: str, *numbers: float, width: int = 64) -> float:
    """Python's own functions raise where C's give a NaN or an infinity."""
    type_, suffix = _TYPES[width]
    function = ctypes.CFUNCTYPE(*[type_] * (len(numbers) + 1))((name + suffix, ctypes.CDLL(None)))
    return float(function(*numbers))
