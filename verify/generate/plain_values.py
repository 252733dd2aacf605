"""The values that a person would pick for an element."""

from __future__ import annotations

from functools import cache
from math import inf, nan

from verify.ir.elements import Element, Family
from verify.smt.terms import dag as t
from verify.smt.terms.softfloat import FORMATS

_FLOATS = (2.0, 3.0, 4.0, 5.0, 1.0, -1.0, -2.0, 0.5, -0.5, 1.5, 2.5, 0.0, -0.0, 0.1, 10.0, 100.0, 1e10, -1e10, 1e30)


_INTEGERS = (2, 3, 4, 5, 1, 0, -1, -2, -3, 6, 7, 8, 10, 16, 33, 100, -100)


@cache
def _plain(family: int, width: int) -> tuple[int, ...]:
    if Family.FIRST_FLOAT <= family < Family.FIRST_STORED_FLOAT:
        form = FORMATS[family - Family.FIRST_FLOAT]
        numbers = [*map(form.from_python, (*_FLOATS, inf, -inf, nan)), form.infinity - 1, 1]
    else:
        half = 1 << max(width - 1, 0)
        numbers = [*_INTEGERS, half - 1, -half, 1 - half]
    return tuple(dict.fromkeys(t.swrap(t.const(width), t.const(number)).param for number in numbers))


def plain_values(element: Element) -> tuple[int, ...]:
    """As signed bits, the plainest first."""
    return _plain(element.family.concrete(), element.width.concrete())


def counted(element: Element, number: int) -> int:
    """The bits of a small whole number."""
    return FORMATS[element.float_format.concrete()].from_python(number) if element.is_basic_float else number
