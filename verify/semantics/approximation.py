"""Transcendental functions. A proof knows only that each is a function, and a refutation leaves room for rounding.

An op may give any result within the error of an `Estimate`. So one of the source may give the constant that the
target has folded it to, or what a formula of exact ops gives.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf, nan

from verify.base.context import ir_context
from verify.base.unknowns import Unknown
from verify.ir.elements import Element
from verify.ir.ssa import Operation
from verify.semantics.estimates import ERROR_IN_WORDS, Estimate, Function, Number, estimated
from verify.semantics.execution import Execution
from verify.semantics.lanes import one_nan
from verify.semantics.tensors import opaque_word
from verify.smt.terms import dag as t
from verify.smt.terms.floats import Float
from verify.smt.terms.pairs import paired
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, any_of, ite, unknown_int
from verify.smt.terms.words import Word

_UNKNOWN = "approximately"
_TELLING = (0.7 + 4j, 30.1 + 2j, -1.5 + 0.5j, complex(inf, 2), complex(nan, 2))
"""A real function takes the real part."""
_SHARES = [Fraction(sign * quarters, 4) for quarters in (4, 1, 2, 3) for sign in (1, -1)]
NUDGES = range(1, len(_SHARES) + 7)
"""The first put all results off alike, by each share of their error. The rest put each off its own way."""


def _nudged(run: Execution, name: str, estimate: Estimate) -> Word:
    nudge = run.mode.nudge
    if nudge <= len(_SHARES):
        return estimate.nudged([_SHARES[nudge - 1]] * 2) if nudge else estimate.nearest
    noise = zlib.crc32(f"{nudge} {run.is_source} {name} {estimate.parts}".encode())
    return estimate.nudged([_SHARES[noise >> place & 1] for place in (8, 16)])


def _note_reading(run: Execution, who: str, reading: str) -> None:
    """Were an element a number at its own position and a formula at an arbitrary one, the op would choose twice."""
    if run.side.readings.setdefault(who, reading) != reading:
        raise TooLarge


def _folded(run: Execution, estimate: Estimate) -> Word:
    """The result that is most likely to be the target's."""
    return estimate.closest(run.matching.target_constants_near(estimate.nearest, estimate.element)) or estimate.nearest


def _is_probe(numbers: Sequence[Int]) -> bool:
    """A body is first run on stand-ins, only to see what it may do. No result comes of that."""
    unknowns = (term for term in t.notable(*(number.term for number in numbers)) if term.op == "apply")
    return any(term.param.key.kind == "probe" for term in unknowns)


def _may_fold(run: Execution, op: Operation | None) -> bool:
    return run.is_source and not (run.matching.is_mirrored(op) if op else run.mode.mirrors_choices)


def approximated(
    run: Execution,
    name: str,
    function: Function,
    result: Element,
    *operands: Number,
    op: Operation | None = None,
    near: Word | None = None,
) -> Word:
    """A float or a complex number that is near the value of `function`.

    Without `op`, all of one name count as one op. `near` is a result within the error, where a formula gives one.
    """
    mode, numbers = run.mode, [one_nan(*operand) for operand in operands]
    is_constant = all(number.is_constant for number in numbers)
    if mode.inputs is not None:
        if is_constant and (estimate := estimated(function, result, operands)):
            run.side.has_approximated = True
            return _nudged(run, name, estimate)
    elif not mode.folds_approximations:
        run.side.has_approximated = True
    elif _may_fold(run, op) and not _is_probe(numbers):
        _note_reading(run, op.label if op else name, "number" if is_constant else "formula" if near else "unknown")
        estimate = estimated(function, result, operands) if is_constant else None
        if folded := _folded(run, estimate) if estimate else near:
            ir_context().note_bound("transcendental functions", ERROR_IN_WORDS)
            return folded
    is_of_open_choice = mode.is_on_inputs and mode.opens_choices and run.is_source and not is_constant
    if is_of_open_choice and len(operands) == 1 and (known := _known_at_nan(name, function, result, operands[0])):
        return known
    bits = unknown_function(name, result, *operands)
    run.side.has_guessed |= mode.inputs is not None and (bits.raw.is_constant or _may_be_lost(result))
    return bits


def _may_be_lost(result: Element) -> bool:
    """In a format without NaN or without a sign, a result that is not known may be poison."""
    if not result.is_float:
        return False
    zero = Float.zero(result.float_format, result.width)
    return any(zero.nearest_to(each).is_lost.is_possible for each in (nan, -1))


def _known_at_nan(name: str, function: Function, result: Element, operand: Number) -> Word | None:
    """An earlier op may have picked any NaN, and each gives a NaN. On any other number the source may give anything."""
    word, element = operand
    if not (element.is_float | element.is_complex_float) or not word.width.is_constant:
        return None
    no_number = _word_of(element, complex(nan, nan))
    estimate = estimated(function, result, [(no_number, element)])
    if estimate is None or not estimate.nearest.equals(_word_of(result, complex(nan, nan))):
        return None
    number, key = one_nan(word, element), Key(Unknown.SOURCE_CHOICE, name, f"{result.width} bits")
    anything = Word(result.width, unknown_int(key, result.width, number, role=Role.BITS))
    return ite(number == one_nan(no_number, element), estimate.nearest, anything)


def unknown_function(name: str, result: Element, *operands: Number) -> Word:
    """All that a proof knows of the op `name`."""
    types = [part for _, element in operands for part in (element.family, element.width)]
    return opaque_word(Key(_UNKNOWN, name), result.width, *types, *(one_nan(*operand) for operand in operands))


def _word_of(element: Element, number: complex) -> Word:
    """A float takes the real part."""
    part = element.part if element.is_complex else element
    real, imaginary = (Float.zero(part.float_format, part.width).nearest_to(x).bits for x in (number.real, number.imag))
    return paired(real, imaginary) if element.is_complex else real


def _is_number(family: Int, bits: Int, number: complex) -> Bool:
    floats = [Element.float_named(form.name) for form in FORMATS]
    elements = (*floats, *map(Element.complex_of, floats))
    return any_of((family == each.family) & (bits == one_nan(_word_of(each, number), each)) for each in elements)


def telling_operands(formula: t.Term) -> Iterator[t.Term]:
    """Conditions that each give an ordinary or a special number to an operand of the unknown functions.

    A solver knows nothing of their values, so it picks 0, where many of them agree.
    """
    calls = (term for term in t.notable(formula) if term.op == "apply" and term.param.key.kind == _UNKNOWN)
    operands = dict[tuple[t.Term, t.Term], None]()
    for call in calls:
        count = len(call.args) // 3
        operands |= dict.fromkeys(zip(call.args[: 2 * count : 2], call.args[2 * count :], strict=True))
    for number in _TELLING:
        conditions = [_is_number(Int(family), Int(bits), number).term for family, bits in operands]
        yield from dict.fromkeys((t.and_(*conditions), t.or_(*conditions)) if conditions else ())
