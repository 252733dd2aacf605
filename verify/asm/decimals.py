"""Numbers as a person would write them, for messages. `literals.py` spells them so that MLIR reads them back."""

from __future__ import annotations

from decimal import Context, Decimal
from fractions import Fraction
from itertools import count

from verify.asm.literals import element_text
from verify.ir.elements import Element
from verify.smt.terms.words import Word

_DIGITS_OF_SMALL = 6
"""The fewest that tell two small floats apart would show 448 as 450."""


def _shortest(bits: int, element: Element) -> str:
    """Of a finite float that is not zero."""
    form = element.format
    value = form.value(bits)
    for digits in count(_DIGITS_OF_SMALL if form.width <= 8 else 1):
        decimal = Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator))
        if form.value(form.round(Fraction(decimal))) == value:
            break
    return repr(float(decimal)) if form.width <= 64 or Decimal(repr(float(decimal))) == decimal else f"{decimal:g}"


def readable(bits: Word, element: Element) -> str:
    if not bits.raw.is_constant:
        return "?"
    if element.is_complex:
        return f"({','.join(readable(part, element.part) for part in element.parts_of(bits))})"
    if not element.is_float:
        return element_text(bits, element)
    form, pattern = element.format, bits.unsigned.concrete()
    if form.is_nan(pattern):
        return "NaN" if pattern == form.from_python(float("nan")) else f"NaN ({element_text(bits, element)})"
    is_special = form.is_infinite(pattern) or not form.value(pattern)
    return repr(form.to_python(pattern)) if is_special else _shortest(pattern, element)
