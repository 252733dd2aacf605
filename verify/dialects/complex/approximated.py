"""The complex ops whose lowerings round in many ways. Each is known only approximately."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from verify.dialects.complex.base import ComplexOp, floats_of
from verify.dialects.core import define_each
from verify.ir.elements import Element
from verify.semantics.approximation import approximated
from verify.semantics.estimates import Function
from verify.semantics.execution import Execution
from verify.semantics.nondeterminism import Freedom
from verify.semantics.tensors import FIRST, ZERO, Lane
from verify.smt.terms.floats import Float
from verify.smt.terms.values import Bool, all_of, any_of
from verify.smt.terms.words import Word


def _expm1(z: complex) -> complex:
    real = math.expm1(z.real) * math.cos(z.imag) - 2 * math.sin(z.imag / 2) ** 2
    return complex(real, math.exp(z.real) * math.sin(z.imag))


def _log1p(z: complex) -> complex:
    if abs(z) > 0.5:
        return cmath.log(complex(1 + z.real, z.imag))
    return complex(math.log1p(z.real * (2 + z.real) + z.imag**2) / 2, math.atan2(z.imag, 1 + z.real))


def _power(z: complex, exponent: complex) -> complex:
    """It raises for a base of zero, whose powers the lowerings disagree on."""
    return cmath.exp(exponent * cmath.log(z))


def _of_finite(function: Function, *numbers: complex) -> float | complex:
    if not all(map(cmath.isfinite, numbers)):
        raise ValueError("the lowerings disagree on infinities and NaNs")
    return function(*numbers)


def _spreading_nan(function: Function, is_lost: Callable[[Iterable[bool]], bool], z: complex) -> float | complex:
    """Where `is_lost` says so of its NaN parts, every lowering gives two NaNs."""
    if not cmath.isinf(z) and is_lost(map(math.isnan, (z.real, z.imag))):
        return complex(math.nan, math.nan)
    return _of_finite(function, z)


def _product(a: complex, b: complex) -> complex:
    product = complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)
    if math.isnan(product.real) and math.isnan(product.imag):
        raise ValueError("some lowerings recover an infinity")
    return product


def _quotient(a: complex, b: complex) -> complex:
    product, square = _product(a, b.conjugate()), _of_finite(abs, b).real ** 2
    return complex(product.real / square, product.imag / square)


_TRANSCENDENTAL: Mapping[str, Function] = {
    **{name: getattr(cmath, name) for name in ("cos", "sin", "sqrt", "tan", "tanh")},
    "expm1": _expm1,
    "log1p": _log1p,
    "pow": _power,
    "powi": _power,
    "rsqrt": lambda z: 1 / cmath.sqrt(z),
    "sign": lambda z: z and z / abs(z),
    "atan2": lambda y, x: -1j * cmath.log((x + 1j * y) / cmath.sqrt(x * x + y * y)),
}
_TO_COMPLEX: Mapping[str, Function] = {
    **{name: partial(_of_finite, function) for name, function in _TRANSCENDENTAL.items()},
    "log": partial(_spreading_nan, cmath.log, any),
    "exp": partial(_spreading_nan, cmath.exp, all),
    "mul": _product,
    "div": _quotient,
}
_TO_REAL: Mapping[str, Function] = {"abs": partial(_of_finite, abs), "angle": partial(_of_finite, cmath.phase)}


class Approximated(ComplexOp):
    """`function` has its value."""

    function: ClassVar[Function]
    gives_complex: ClassVar[bool] = True
    is_exact = False

    def _freedom(self, run: Execution, own: Element, usual: Word, operands: Sequence[Float]) -> Freedom:
        """As in arith, a part may be any NaN for a NaN, and under `nsz` either zero."""
        parts, may_signal = floats_of(usual, own), any_of(each.is_signaling for each in operands)
        free = [(part.is_nan & run.may_pick_nan(self), part.is_zero & self.flags.nsz) for part in parts]

        def allows(bits: Word) -> Bool:
            return all_of(
                new.bits.equals(old.bits)
                | (any_nan & new.is_nan & (may_signal | ~new.is_signaling))
                | (either_zero & new.is_zero)
                for old, new, (any_nan, either_zero) in zip(parts, floats_of(bits, own), free, strict=True)
            )

        return Freedom(any_of(any_nan | either_zero for any_nan, either_zero in free), allows)

    def computed(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        numbers = [
            (Word(element.width, lane.bits.raw), element)
            if value.type.element.is_complex
            else (lane.bits, value.type.element)
            for lane, value in zip(lanes, self.operands, strict=True)
        ]
        own = element if self.gives_complex else element.part
        usual = approximated(run, self.name, type(self).function, own, *numbers, op=self)
        operands = [part for bits, each in numbers if each is element for part in floats_of(bits, element)]
        bits = run.choose(self, ZERO, FIRST, usual, self._freedom(run, own, usual, operands))
        return Lane(run.relaxed(self, bits), self.breaks_flags([*operands, *floats_of(usual, own)]))


class _ToReal(Approximated):
    gives_complex = False


define_each(Approximated, "complex", "function", _TO_COMPLEX)
define_each(_ToReal, "complex", "function", _TO_REAL)
