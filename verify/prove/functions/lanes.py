"""When one element refines another."""

from __future__ import annotations

from verify.ir.tensors import Lane
from verify.ir.types import Element
from verify.smt.floats import Float
from verify.smt.values import TRUE, Bool
from verify.smt.words import Word


def same_value(a: Word, b: Word, element: Element, exactly: bool = False) -> Bool:
    """NaNs are equal, unless `exactly`."""
    if a.raw.term is b.raw.term:
        return TRUE
    if exactly or not element.is_float:
        return a.equals(b)
    return a.equals(b) | (Float(element.float_format, a).is_nan & Float(element.float_format, b).is_nan)


def refines(old: Lane, new: Lane, element: Element, exactly: bool) -> Bool:
    return old.poison | (~new.poison & same_value(old.bits, new.bits, element, exactly))
