"""The scope of a result: the bounds that the run put on its inputs, cut down to the inputs that the rule has.

A proof for every width is true of a rule that takes only `i8`, but saying so would suggest that it takes others.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from verify.base.context import DEFAULT_MAX_RANK
from verify.frontends.rules.application import Application
from verify.ir.elements import BASIC_FLOATS, Family
from verify.ir.types import Container, Type
from verify.prove.open_types import PathSearch
from verify.prove.trial import Trial
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.width_queries import USUAL_WIDTHS, USUAL_WIDTHS_IN_WORDS
from verify.smt.terms.paths import Path, StepKind, resumed
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import Bool, Int, any_of, integer, ite

_HUGE = 1 << 16
"""A rule that takes a width, rank or size beyond this is said to take any."""
_MAX_LISTED = 6
_NONE = integer(-1)

Measure = Callable[[Type], Int]
"""Negative for a type that has no such thing."""


def _width(type_: Type) -> Int:
    family, width = type_.element.family, type_.element.width
    # The `i1` of a condition is the op's choice, and says nothing of the rule.
    is_integer = (family < Family.FIRST_FLOAT) & (family != Family.INDEX) & (not width.is_constant)
    return ite(is_integer, width, _NONE)


def _rank(type_: Type) -> Int:
    is_unranked = (type_.container == Container.UNRANKED_TENSOR) | (type_.container == Container.UNRANKED_MEMREF)
    return ite(type_.container == Container.SCALAR, _NONE, ite(is_unranked, integer(_HUGE), type_.dims.length))


class _Inputs:
    """Those that take some paths. Where the solver cannot tell, it errs toward more of them."""

    def __init__(self, paths: Sequence[Path[Trial[Application]]], explorer: Explorer) -> None:
        self._paths, self._explorer = paths, explorer

    def include(self, test: Callable[[Type], Bool]) -> bool:
        """Whether one of them has a type that passes `test`."""
        for path in self._paths:
            assert path.result.run is not None
            with resumed(path.result.run):
                found = any_of(map(test, path.result.context.input_types))
            if found.is_possible and self._explorer.feasible(path.steps, found.term):
                return True
        return False

    def reach(self, measure: Measure, low: int, high: int = _HUGE << 48) -> bool:
        return self.include(lambda type_: (measure(type_) >= low) & (measure(type_) <= high))

    def extent(self, measure: Measure, limit: int, whole: str) -> str | None:
        """The values of `measure` up to `limit`, in words. `whole` says all of them, and None that it has none."""
        is_open = self.reach(measure, limit)
        # Many ops have no use for a width or a rank of 0, and no reader expects one.
        if is_open and self.reach(measure, 0, 1):
            return whole
        if not self.reach(measure, 0):
            return None
        highest = limit if is_open else bisect_left(range(limit), True, key=lambda n: not self.reach(measure, n + 1))
        values: list[int] = []
        while len(values) <= _MAX_LISTED and highest not in values:
            start = values[-1] + 1 if values else 0
            values.append(bisect_left(range(highest), True, lo=start, key=partial(self.reach, measure, start)))
            if highest == _HUGE:
                return whole if values[0] == _HUGE else f"{values[0]} and up"
        is_range = len(values) > _MAX_LISTED or (len(values) > 1 and len(values) == highest - values[0] + 1)
        return f"{values[0]} to {highest}" if is_range else ", ".join(map(str, values))


def _largest_size(type_: Type) -> Int:
    """As far as the axes that most proofs have."""
    largest = ite(_rank(type_) > DEFAULT_MAX_RANK, integer(_HUGE), _NONE)
    for axis in map(integer, range(DEFAULT_MAX_RANK)):
        size = type_.dims.at(axis).value
        own = ite((size < 0) | type_.scalable(axis), integer(_HUGE), size)
        largest = largest.max(ite(axis < type_.dims.length, own, _NONE))
    return largest


def _within_usual_widths(extent: str | None) -> str | None:
    if extent is None or not re.search(r"any|and up|to", extent):
        return extent and (
            ", ".join(each for each in extent.split(", ") if int(each) in USUAL_WIDTHS) or USUAL_WIDTHS_IN_WORDS
        )
    low, high = (*map(int, re.findall(r"\d+", extent.replace("any", "1"))), _HUGE)[:2]
    return f"{max(low, 1)} to {min(high, 64)}" + ", 128" * (high >= 128) if low < 64 else USUAL_WIDTHS_IN_WORDS


def scope_of(search: PathSearch[Application, Any], is_proved: bool) -> dict[str, str]:
    """Of the inputs on which the rule fires."""
    bounds, max_rank = search.problem.bounds, search.problem.max_rank
    if is_proved:
        paths = [path for path in search.paths if path.result.fired]
    else:
        # Not every path need have been followed, so only what the ops admit can narrow it.
        paths = [evolve(path, steps=[s for s in path.steps if s.kind is StepKind.GIVEN]) for path in search.paths]
    inputs, scope = _Inputs(paths, search.explorer), dict[str, str | None](bounds)
    if not paths:
        return dict(bounds)
    if "width" in bounds:
        scope["width"] = inputs.extent(_width, _HUGE, "any")
        if search.has_usual_widths or bounds["width"] != "any":
            scope["width"] = _within_usual_widths(scope["width"])
    for dimension, measure in (("rank", _rank), ("size", _largest_size)):
        if dimension in bounds:
            limit = _HUGE if bounds[dimension] == "any" else max_rank
            scope[dimension] = inputs.extent(measure, limit, bounds[dimension])
    if BASIC_FLOATS.dimension in bounds:
        by_width = sorted(enumerate(FORMATS, Family.FIRST_FLOAT), key=lambda pair: pair[1].width)
        taken = [form.name for family, form in by_width if inputs.include(lambda type_: type_.element.family == family)]
        # Where none is left, the bound still says which formats the rule was not followed on.
        scope[BASIC_FLOATS.dimension] = ", ".join(taken) or BASIC_FLOATS.covered
    return {dimension: words for dimension, words in scope.items() if words is not None}
