"""When some floats have one sum or product, however they are grouped and whichever steps are fused."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from verify.smt.terms.float_encodings import Encoding
from verify.smt.terms.softfloat import Format


def _is_exact(form: Format | Encoding, number: Fraction) -> bool:
    bits = form.round(number)
    return not form.is_infinite(bits) and form.value(bits) == number


def _lowest_bit(number: Fraction) -> Fraction:
    return Fraction(number.numerator & -number.numerator, number.denominator)


def _reaches(form: Format | Encoding, size: Fraction) -> bool:
    """A format without infinities overflows to a NaN, or stops at its largest number."""
    bits = form.round(size)
    return not (form.is_infinite(bits) or form.is_nan(bits)) and (isinstance(form, Format) or size <= form.value(bits))


def never_rounds(form: Format | Encoding, terms: Sequence[Fraction], multiplies: bool) -> bool:
    """Whether `form` holds each partial result of finite `terms`. It may say no where that is so."""
    sizes = [abs(term) for term in terms if term]
    if not sizes:
        return True
    # Each partial result is a multiple of `unit` of at most `digits` units, and none is above `greatest`.
    if multiplies:
        unit = prod((min(_lowest_bit(size), Fraction(1)) for size in sizes), start=Fraction(1))
        digits = prod((size / _lowest_bit(size) for size in sizes), start=Fraction(1))
        greatest = prod((max(size, Fraction(1)) for size in sizes), start=Fraction(1))
    else:
        unit, greatest = min(map(_lowest_bit, sizes)), sum(sizes, Fraction(0))
        digits = greatest / unit
    return digits <= 1 << form.precision and _is_exact(form, unit) and _reaches(form, greatest)
