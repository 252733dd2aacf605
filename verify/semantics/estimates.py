"""What a transcendental function may give on known numbers: its value, to within rounding."""

from __future__ import annotations

import cmath
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import isfinite, isnan, nan

from attrs import frozen

from verify.ir.elements import Element
from verify.smt.terms.float_encodings import Encoding
from verify.smt.terms.float_grids import Grid
from verify.smt.terms.floats import Float
from verify.smt.terms.pairs import paired
from verify.smt.terms.softfloat import WIDEST, Format
from verify.smt.terms.words import Word

Number = tuple[Word, Element]
Function = Callable[..., float | complex]

ERROR_IN_WORDS = "any result within 4 ulps, or 1 in a format of up to 16 bits"


def _parts(bits: Word, element: Element) -> Sequence[Word]:
    return element.parts_of(bits) if element.is_complex else [bits]


def _format(element: Element) -> Format | Encoding:
    return (element.part if element.is_complex else element).format


def _grid(form: Format | Encoding) -> Grid:
    return form.grid if isinstance(form, Encoding) else Grid.of(form)


def _is_finite(form: Format | Encoding, bits: int) -> bool:
    return not (form.is_nan(bits) or form.is_infinite(bits))


def _ulp(form: Format | Encoding, size: Fraction) -> Fraction:
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    return Fraction(2) ** _grid(form).step(exponent - (Fraction(2) ** exponent > size))


@frozen(eq=False)
class Estimate:
    """The error of each part of a complex number is relative to the larger one. Zero, infinity and NaN have none."""

    element: Element
    parts: tuple[int, ...]
    """The bits of the floats that are nearest to the value."""

    @property
    def nearest(self) -> Word:
        return self._word(self.parts)

    def _word(self, parts: Sequence[int]) -> Word:
        words = [Word.of(self.element.width // len(parts), part) for part in parts]
        return paired(*words) if len(words) == 2 else words[0]

    @property
    def _error(self) -> Fraction:
        form = _format(self.element)
        if not all(_is_finite(form, part) for part in self.parts):
            return Fraction(0)
        size = max(abs(form.value(part)) for part in self.parts)
        return size and (4 if form.width > 16 else 1) * _ulp(form, size)

    def _distance(self, parts: Sequence[int]) -> Fraction | None:
        """None if the function may not give them."""
        form, error = _format(self.element), self._error
        if not error or not all(_is_finite(form, part) for part in parts):
            return Fraction(0) if tuple(parts) == self.parts else None
        pairs = [(form.value(a), form.value(b)) for a, b in zip(self.parts, parts, strict=True)]
        distance = max(abs(a - b) for a, b in pairs)
        return distance if distance <= error and any(a * b > 0 for a, b in pairs) else None

    def closest(self, candidates: Sequence[Word]) -> Word | None:
        """Of those that the function may give."""
        parts = ([part.unsigned.concrete() for part in _parts(each, self.element)] for each in candidates)
        allowed = [(distance, own) for own in parts if (distance := self._distance(own)) is not None]
        return self._word(min(allowed)[1]) if allowed else None

    def nudged(self, shares: Sequence[Fraction]) -> Word:
        """With each part off by a share of the error."""
        form, error = _format(self.element), self._error
        if not error:
            return self.nearest
        moved = [form.round(form.value(part) + share * error) for part, share in zip(self.parts, shares, strict=False)]
        return (
            self.nearest
            if not all(_is_finite(form, part) for part in moved) or self._is_lost(moved)
            else self._word(moved)
        )

    def _is_lost(self, parts: Sequence[int]) -> bool:
        """A real result keeps its sign, and does not vanish."""
        form = _format(self.element)
        return len(parts) == 1 and form.value(parts[0]) * form.value(self.parts[0]) <= 0


def as_python(bits: Word, element: Element) -> float | complex:
    if element.is_complex:
        return complex(*(as_python(part, element.part).real for part in element.parts_of(bits)))
    return element.format.to_python(bits.unsigned.concrete()) if element.is_float else bits.signed.concrete()


def _is_moderate(number: float | complex, form: Format | Encoding) -> bool:
    """Whether the square of its finite parts is a normal number. Beyond that, the complex ops' lowerings disagree."""
    limit = 2.0 ** min(_grid(form).bias // 2 - 1, WIDEST.max_exponent // 2 - 1)
    size = max((abs(part) for part in (number.real, number.imag) if isfinite(part)), default=0)
    return not size or 1 / limit <= size <= limit


def _is_double(bits: Word, element: Element) -> bool:
    form = _format(element)
    patterns = (part.unsigned.concrete() for part in _parts(bits, element))
    return all(form.from_python(form.to_python(part)) == part for part in patterns)


def estimated(function: Function, result: Element, operands: Sequence[Number]) -> Estimate | None:
    """None where the value is not known that well. `function` computes in doubles, and raises where it cannot say."""
    form, numbers = _format(result), [as_python(*operand) for operand in operands]
    try:
        value = function(*numbers)
    except (ArithmeticError, ValueError):
        return None
    wholes = [number for number in numbers if isinstance(number, complex)]
    is_special = not all(map(cmath.isfinite, wholes))
    if wholes and not (
        all(_is_moderate(each, form) for each in (*wholes, value)) and (is_special or cmath.isfinite(value))
    ):
        return None
    # A double says too little of a finite number of a wider format.
    if form.precision > WIDEST.precision and not (is_special and all(_is_double(*each) for each in operands)):
        return None
    part = result.part if result.is_complex else result
    zero, parts = Float.zero(part.float_format, part.width), (value.real, value.imag)[: 1 + bool(result.is_complex)]
    nearest = [zero.nearest_to(nan if isnan(each) else each) for each in parts]
    if any(each.is_lost for each in nearest):
        return None
    return Estimate(result, tuple(each.bits.unsigned.concrete() for each in nearest))


def are_close(a: Word, b: Word, element: Element) -> bool:
    """To half of the digits. A part that is not known may be."""
    if not (element.is_float | element.is_complex_float):
        return a.equals(b).is_possible
    form, pairs = _format(element), zip(_parts(a, element), _parts(b, element), strict=True)
    known = [
        (x.unsigned.concrete(), y.unsigned.concrete()) for x, y in pairs if x.raw.is_constant and y.raw.is_constant
    ]
    if any(form.is_nan(x) != form.is_nan(y) for x, y in known):
        return False
    values = [(form.value(x), form.value(y)) for x, y in known if not form.is_nan(x)]
    size = max((abs(x) for x, _ in values), default=Fraction(0))
    room = max(size / (1 << form.precision // 2), Fraction(2) ** _grid(form).least_normal)
    return all(abs(x - y) <= room for x, y in values)
