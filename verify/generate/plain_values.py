"""The values that a person would pick for an element."""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from math import inf, nan

from verify.ir.elements import Element
from verify.smt.terms import dag as t
from verify.smt.terms.softfloat import Format
from verify.smt.terms.values import integer

_FLOATS = (2.0, 3.0, 4.0, 5.0, 1.0, -1.0, -2.0, 0.5, -0.5, 1.5, 2.5, 0.0, -0.0, 0.1, 10.0, 100.0, 1e10, -1e10, 1e30)


_INTEGERS = (2, 3, 4, 5, 1, 0, -1, -2, -3, 6, 7, 8, 10, 16, 33, 100, -100)


@cache
def _plain(family: int, width: int) -> tuple[int, ...]:
    element = Element(integer(family), integer(width))
    if element.is_float:
        form = element.format
        largest = form.infinity - 1 if isinstance(form, Format) else form.largest
        numbers = [*map(form.from_python, (*_FLOATS, inf, -inf, nan)), largest, 1]
    elif element.is_complex_float:
        parts = [part % (1 << width // 2) for part in plain_values(element.part)]
        # Each part beside the next plainest, and then beside the plainest on either side.
        pairs = [*pairwise(parts), *((parts[0], part) for part in parts), *((part, parts[0]) for part in parts)]
        # Only trials can find a fault of an uninterpreted op, and most of them take one of the first eight.
        pairs.insert(7, (element.part.format.from_python(inf), parts[0]))
        numbers = [real | imaginary << width // 2 for real, imaginary in pairs]
    else:
        half = 1 << max(width - 1, 0)
        numbers = [*_INTEGERS, half - 1, -half, 1 - half]
    return tuple(dict.fromkeys(t.swrap(t.const(width), t.const(number)).param for number in numbers))


def plain_values(element: Element) -> tuple[int, ...]:
    """As signed bits, the plainest first."""
    return _plain(element.family.concrete(), element.width.concrete())


def counted(element: Element, number: int) -> int:
    """The bits of a small whole number."""
    if element.is_complex_float:
        return counted(element.part, number) | counted(element.part, number + 1) << element.part.width.concrete()
    return element.format.from_python(number) if element.is_float else number
