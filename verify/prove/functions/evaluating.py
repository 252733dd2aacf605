"""Runs a pair on concrete inputs. Only what such a run shows is reported."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from attrs import evolve, frozen

from verify.ir.elements import Element
from verify.prove.functions.comparison import Comparison, Fault, Kind
from verify.prove.functions.inputs import Inputs
from verify.prove.functions.mode import Mode, TooLarge
from verify.prove.functions.subject import Subject
from verify.semantics.tensors import Lane
from verify.smt.solvers.portfolio import PATIENT, Goal
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import Bool, any_of

T = TypeVar("T")

_MAX_UNROLLED = 1 << 15
_ENUMERATED, _MAX_ENUMERATED = 64, 1 << 16
_NUDGES = range(1, 9)


def _is_false(condition: Bool) -> bool:
    """A constant needs no solver. A statement about each element of a large tensor does."""
    return Goal(condition.term).is_impossible(PATIENT)


def _is_defined(comparison: Comparison) -> bool:
    return _is_false(~comparison.is_legal | comparison.undefined)


def _are_close(a: Lane, b: Lane, element: Element) -> bool:
    """To half of the digits."""
    x, y = (lane.bits.unsigned.concrete() for lane in (a, b))
    if not element.is_basic_float:
        return x == y
    form = FORMATS[element.float_format.concrete()]
    if form.is_nan(x) or form.is_nan(y):
        return form.is_nan(x) and form.is_nan(y)
    smallest = form.value(1 << (form.precision - 1))
    return abs(form.value(x) - form.value(y)) <= max(abs(form.value(x)) / (1 << form.precision // 2), smallest)


def _counts(fault: Fault) -> bool:
    """Flags that allow inexact results have no formal meaning, so no refutation rests on such a value."""
    return fault.kind is not Kind.VALUE or not (fault.output and fault.output.inexact_flags[0])


def _is_rounding(comparison: Comparison, fault: Fault) -> bool:
    if fault.kind is not Kind.VALUE or not (comparison.source.has_approximated or comparison.target.has_approximated):
        return False
    assert fault.element is not None
    return _are_close(fault.element.old, fault.element.new, fault.element.output.type.element)


def first_fault(comparison: Comparison) -> Fault | None:
    if not _is_defined(comparison):
        return None
    happening = (fault for fault in comparison.faults() if fault.happens.is_constant and fault.happens)
    fault = next((fault for fault in happening if _counts(fault) and not _is_rounding(comparison, fault)), None)
    return fault if fault and _is_false(~comparison.is_legal) else None


def _no_choice_escapes(comparison: Comparison) -> bool:
    faults = any_of(fault.happens for fault in comparison.faults() if _counts(fault))
    return _is_false(comparison.undefined | ~faults)


@frozen
class _Seen:
    fault: Fault | None
    has_chosen: bool
    has_approximated: bool


def _stays(seen: Fault, comparison: Comparison) -> bool:
    fault = first_fault(comparison)
    if fault is None or (fault.kind, fault.text) != (seen.kind, seen.text):
        return False
    if seen.kind is not Kind.VALUE or seen.element is None or fault.element is None:
        return True
    pairs = ((seen.element.old, fault.element.old), (seen.element.new, fault.element.new))
    return all(_are_close(*pair, seen.element.output.type.element) for pair in pairs)


class Evaluator:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.steps = 0
        """How many elements it has worked out."""

    def run(self, inputs: Inputs, examine: Callable[[Comparison], T], **options: Any) -> T | None:
        def counted(comparison: Comparison) -> T:
            try:
                return examine(comparison)
            finally:
                self.steps += comparison.source.steps + comparison.target.steps + 1

        enumerates = min(max(self._subject.longest_constant, _ENUMERATED), _MAX_ENUMERATED)
        mode = evolve(Mode(unrolls=_MAX_UNROLLED, enumerates=enumerates, inputs=inputs), **options)
        try:
            paths = list(self._subject.paths(mode, counted))
        except TooLarge:
            return None
        return paths[0].result if len(paths) == 1 else None

    def is_defined(self, inputs: Inputs) -> bool:
        """That seldom depends on what a long reduction gives."""
        return bool(self.run(inputs, _is_defined, unrolls=1) or self.run(inputs, _is_defined))

    def refutes(self, inputs: Inputs) -> Kind | None:
        """The kind of a fault that no choice of the source's avoids, and that rounding does not explain."""

        def see(comparison: Comparison) -> _Seen:
            fault, sides = first_fault(comparison), (comparison.source, comparison.target)
            # The sizes of a poison tensor are a choice too.
            has_chosen = comparison.source.has_chosen or self._subject.has_shaped_poison
            return _Seen(fault, has_chosen, any(side.has_approximated for side in sides))

        seen = self.run(inputs, see)
        if seen is None or seen.fault is None:
            return None
        stays = partial(_stays, seen.fault)
        if seen.has_approximated and not all(self.run(inputs, stays, nudge=nudge) for nudge in _NUDGES):
            return None
        if seen.has_chosen and not self.run(inputs, _no_choice_escapes, opens_choices=True):
            return None
        return seen.fault.kind
