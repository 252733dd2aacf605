"""Transcendental functions. A proof knows only that each is a function, and a refutation leaves room for rounding."""

from __future__ import annotations

import zlib
from collections.abc import Callable

from verify.ir.elements import Element
from verify.semantics.execution import Execution
from verify.semantics.lanes import one_nan
from verify.semantics.tensors import opaque_word
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Key
from verify.smt.terms.words import Word

Number = tuple[Word, Element]


def _as_python(bits: Word, element: Element) -> float:
    if not element.is_basic_float:
        return bits.signed.concrete()
    return FORMATS[element.float_format.concrete()].to_python(bits.unsigned.concrete())


def approximated(run: Execution, name: str, function: Callable[..., float], result: Element, *operands: Number) -> Word:
    """A float that is near the value of `function`."""
    mode, numbers = run.mode, [one_nan(*operand) for operand in operands]
    if mode.inputs is None or not all(number.is_constant for number in numbers):
        types = [part for _, element in operands for part in (element.family, element.width)]
        return opaque_word(Key(name), result.width, *types, *numbers)
    run.side.has_approximated = True
    form = FORMATS[result.float_format.concrete()]
    bits = form.from_python(function(*(_as_python(*operand) for operand in operands)))
    error = 4 if form.width > 16 else 1
    if mode.nudge and error < bits % form.sign_bit < form.infinity - error:
        key = f"{mode.nudge} {run.is_source} {name} {bits}".encode()
        is_up = mode.nudge == 1 if mode.nudge <= 2 else zlib.crc32(key) >> 8 & 1
        bits += error if is_up else -error
    return Word.of(result.width, bits)
