"""Numbers and lists as MLIR spells them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from verify.ir.elements import Element, Family
from verify.semantics.tensors import Lane
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.words import Word


def element_text(bits: Word, element: Element) -> str:
    if element.is_complex:
        return f"({','.join(element_text(part, element.part) for part in element.parts_of(bits))})"
    if element.is_opaque:
        return f'"v{bits.unsigned}"'
    if element.is_float & ~element.is_basic_float:
        return f"0x{bits.unsigned.concrete():0{(element.width.concrete() + 3) // 4}X}"
    if element.is_float:
        form, pattern = FORMATS[element.float_format.concrete()], bits.unsigned.term.param
        value = None if form.is_nan(pattern) or form.is_infinite(pattern) else float(form.value(pattern))
        if value is None or "e" in repr(value) or len(repr(value)) > 12:
            return f"0x{pattern:0{form.width // 4}X}"
        return "-0.0" if pattern == form.sign_bit else repr(value)
    if element.has_family(Family.SIGNLESS) & (element.width == 1):
        return "true" if bits.unsigned else "false"
    return str(bits.unsigned if element.has_family(Family.UNSIGNED) else bits.signed)


def dense_text(bits: Word, element: Element) -> str:
    """One element of a dense or sparse constant. There `si1` and `ui1` are printed as `i1` is."""
    if ~element.is_opaque & (element.width == 1):
        return "true" if bits.unsigned else "false"
    return element_text(bits, element)


def typed_text(bits: Word, element: Element) -> str:
    """An `IntegerAttr` or a `FloatAttr`."""
    text = element_text(bits, element)
    return text if text in ("true", "false") else f"{text} : {element}"


def lane_text(lane: Lane, element: Element) -> str:
    return "poison" if lane.poison else element_text(lane.bits, element)


def nested(items: Sequence[str], shape: Sequence[int]) -> str:
    if not shape:
        return items[0]
    step = prod(shape[1:])
    return f"[{', '.join(nested(items[i * step : (i + 1) * step], shape[1:]) for i in range(shape[0]))}]"


def joined(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
