"""The scope of a result: the bounds that the run put on its inputs, cut down to the inputs that the rule has.

A proof for every width is true of a rule that takes only `i8`, but saying so would suggest that it takes others.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from verify.ir.elements import BASIC_FLOATS, Family
from verify.ir.types import Container, Type
from verify.prove.trial import Trial
from verify.smt.paths import Explorer, Path, resumed
from verify.smt.softfloat import FORMATS
from verify.smt.values import Bool, Int, any_of, integer, ite

_HUGE = 1 << 16
"""A rule that takes a width or rank beyond this is said to take any."""
_MAX_LISTED = 4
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

    def __init__(self, paths: Sequence[Path[Trial]], explorer: Explorer) -> None:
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

    def extent(self, measure: Measure, limit: int) -> str | None:
        """In words, the values of `measure`, which stay below `limit`. None if it has none."""
        if not self.reach(measure, 0):
            return None
        highest = bisect_left(range(limit), True, key=lambda low: not self.reach(measure, low + 1))
        values: list[int] = []
        while len(values) <= _MAX_LISTED and highest not in values:
            start = values[-1] + 1 if values else 0
            values.append(bisect_left(range(highest), True, lo=start, key=partial(self.reach, measure, start)))
        is_range = len(values) > _MAX_LISTED or (len(values) > 1 and len(values) == highest - values[0] + 1)
        return f"{values[0]} to {highest}" if is_range else ", ".join(map(str, values))


def scope_of(
    bounds: Mapping[str, str], paths: Sequence[Path[Trial]], explorer: Explorer, max_rank: int
) -> dict[str, str]:
    """Of the inputs that take `paths`."""
    inputs, scope = _Inputs(paths, explorer), dict[str, str | None](bounds)
    if "width" in bounds and not inputs.reach(_width, _HUGE):
        scope["width"] = inputs.extent(_width, _HUGE)
    if "rank" in bounds and not inputs.reach(_rank, highest := _HUGE if bounds["rank"] == "any" else max_rank):
        scope["rank"] = inputs.extent(_rank, highest)
    elif bounds.get("rank", "any") != "any" and not inputs.reach(_rank, 0, max_rank - 1):
        scope["rank"] = str(max_rank)
    if "size" in bounds and not inputs.reach(_rank, 1):
        scope["size"] = None
    if BASIC_FLOATS.dimension in bounds:
        by_width = sorted(enumerate(FORMATS, Family.FIRST_FLOAT), key=lambda pair: pair[1].width)
        taken = [form.name for family, form in by_width if inputs.include(lambda type_: type_.element.family == family)]
        # Where none is left, the bound still says which formats the rule was not followed on.
        scope[BASIC_FLOATS.dimension] = ", ".join(taken) or BASIC_FLOATS.covered
    return {dimension: words for dimension, words in scope.items() if words is not None}
