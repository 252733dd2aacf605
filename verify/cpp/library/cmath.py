"""`<cmath>`. A transcendental function is the same unknown function as the op of math, at f32 or f64."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import nan
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.cpp.api.conversions import converted
from verify.cpp.api.host_floats import is_single, number_of
from verify.cpp.api.overloads import declare
from verify.cpp.values.cpp_types import DOUBLE, FLOAT
from verify.cpp.values.objects import Double, Single
from verify.ir.elements import Element, Family
from verify.model.apfloat import APFloat
from verify.semantics.approximation import unknown_function
from verify.semantics.estimates import as_python
from verify.semantics.libm import ROUNDED, TRANSCENDENTAL, from_libm
from verify.semantics.tensors import opaque_word
from verify.smt.terms.floats import Float
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import FALSE, is_concrete, ite

_OPS = {**{name: f"math.{name}" for name in TRANSCENDENTAL}, "pow": "math.powf"}
_ON_BITS: dict[str, Callable[..., Float]] = {
    "fabs": lambda x: x.with_sign(FALSE),
    "copysign": lambda x, y: x.with_sign(y.is_negative),
}
_ARITIES = {"atan2": 2, "pow": 2, "copysign": 2, "fma": 3}


def _element(number: Float) -> Element:
    return Element(number.format + Family.FIRST_FLOAT, number.bits.width)


def _transcendental(name: str, *numbers: Float) -> Float:
    first = numbers[0]
    if is_concrete() and all(each.bits.raw.is_constant for each in numbers):
        given = (as_python(each.bits, _element(each)).real for each in numbers)
        return first.nearest_to(from_libm(name, *given, width=first.bits.width.concrete()))
    ir_context().note_bound("the host's libm", "computes what the ops of math do")
    operands = ((each.bits, _element(each)) for each in numbers)
    return Float(first.format, unknown_function(_OPS[name], _element(first), *operands))


def _with_some_nan(name: str, result: Float, *numbers: Float) -> Float:
    """Which NaN it gives depends on the host."""
    if is_concrete():
        return ite(result.is_nan, result.nearest_to(nan), result)
    own = opaque_word(Key("NaN of", name), result.bits.width, result.format, *(each.bits.signed for each in numbers))
    other = Float(result.format, own)
    return ite(result.is_nan & other.is_nan, other, result)


def _called(name: str, single: bool, *arguments: Any) -> Double:
    numbers = [number_of(converted(each, FLOAT if single else DOUBLE)).number for each in arguments]
    if name in _ON_BITS:
        result = _ON_BITS[name](*numbers)
    else:
        exact = ROUNDED[name](*numbers) if name in ROUNDED else _transcendental(name, *numbers)
        result = _with_some_nan(name, exact, *numbers)
    return (Single if single else Double)(APFloat(result))


def _of_std(name: str, *arguments: Any) -> Double:
    return _called(name, all(map(is_single, arguments)), *arguments)


def _of_c(name: str, *arguments: Any) -> Double:
    if all(map(is_single, arguments)):
        raise Unsupported(f"whether {name} of a `float` gives a `double` depends on the headers; write std::{name}")
    return _called(name, False, *arguments)


for _name in (*_OPS, *ROUNDED, *_ON_BITS):
    declare(*[object] * _ARITIES.get(_name, 1))(
        {
            _name: partial(_of_c, _name),
            f"{_name}f": partial(_called, _name, True),
            **({} if _name == "roundeven" else {f"std::{_name}": partial(_of_std, _name)}),
        }
    )
