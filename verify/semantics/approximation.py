"""Transcendental functions. A proof knows only that each is a function, and a refutation leaves room for rounding.

An op may give any result within the error of an `Estimate`. So on constants, one of the source may give what the
target has folded it to.
"""

from __future__ import annotations

import zlib
from fractions import Fraction

from verify.base.context import ir_context
from verify.ir.elements import Element
from verify.ir.ssa import Operation
from verify.semantics.estimates import ERROR_IN_WORDS, Estimate, Function, Number, estimated
from verify.semantics.execution import Execution
from verify.semantics.lanes import one_nan
from verify.semantics.tensors import opaque_word
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Key
from verify.smt.terms.words import Word

_SHARES = [Fraction(sign * quarters, 4) for quarters in (4, 1, 2, 3) for sign in (1, -1)]
NUDGES = range(1, len(_SHARES) + 7)
"""The first put all results off alike, by each share of their error. The rest put each off its own way."""


def _nudged(run: Execution, name: str, estimate: Estimate) -> Word:
    nudge = run.mode.nudge
    if nudge <= len(_SHARES):
        return estimate.nudged([_SHARES[nudge - 1]] * 2) if nudge else estimate.nearest
    noise = zlib.crc32(f"{nudge} {run.is_source} {name} {estimate.parts}".encode())
    return estimate.nudged([_SHARES[noise >> place & 1] for place in (8, 16)])


def _folded(run: Execution, who: str, estimate: Estimate | None, is_constant: bool) -> Word | None:
    """The result that is most likely to be the target's."""
    # At an arbitrary position, an element that has been given a number would be the unknown function again.
    if run.side.reads_constants.setdefault(who, is_constant) != is_constant:
        raise TooLarge
    if estimate is None:
        return None
    ir_context().note_bound("transcendental functions", ERROR_IN_WORDS)
    nearby = run.matching.target_constants_near(estimate.nearest, estimate.element)
    return estimate.closest(nearby) or estimate.nearest


def approximated(
    run: Execution, name: str, function: Function, result: Element, *operands: Number, op: Operation | None = None
) -> Word:
    """A float or a complex number that is near the value of `function`. Without `op`, all of one name count as one."""
    mode, numbers = run.mode, [one_nan(*operand) for operand in operands]
    is_constant = all(number.is_constant for number in numbers)
    if mode.inputs is not None:
        if is_constant and (estimate := estimated(function, result, operands)):
            run.side.has_approximated = True
            return _nudged(run, name, estimate)
    elif not mode.folds_approximations:
        run.side.has_approximated = True
    elif run.is_source and not (run.matching.is_mirrored(op) if op else mode.mirrors_choices):
        estimate = estimated(function, result, operands) if is_constant else None
        if folded := _folded(run, op.label if op else name, estimate, is_constant):
            return folded
    types = [part for _, element in operands for part in (element.family, element.width)]
    return opaque_word(Key(name), result.width, *types, *numbers)
