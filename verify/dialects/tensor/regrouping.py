"""Finding the groups of a reshape from its two shapes alone, as upstream does since 21.

Each scan keeps its place as a symbolic position, so only the groups that it ends with fork. Static sizes are
multiplied exactly.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from attrs import frozen

from verify.base.int64 import Int64, Int64Like, is_dynamic, is_static
from verify.base.small_vector import SmallVector
from verify.semantics.tensors import ZERO, product_of
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, any_of, integer, ite


@frozen(eq=False)
class _Run:
    """Some neighbouring axes, if they were `found`."""

    found: Bool
    first: Int
    end: Int

    def merge(self, condition: Bool, other: _Run) -> _Run:
        found = ite(condition, self.found, other.found)
        return _Run(found, ite(condition, self.first, other.first), ite(condition, self.end, other.end))


def _run_with_a_dynamic_size(dims: Sequence[Int64], start: Int, is_last: bool) -> _Run:
    found, end = FALSE, integer(len(dims))
    for axis, dim in enumerate(dims):
        here = ~found & (start <= axis) & is_dynamic(dim)
        found, end = found | here, end if is_last else ite(here, integer(axis + 1), end)
    return _Run(found, start, end)


def _run_with_the_product(dims: Sequence[Int64], start: Int, wanted: Int64, is_last: bool) -> _Run:
    """A window slides along: it starts again after a dynamic size, and shrinks while its product is too large."""
    found, first, end, left = FALSE, ZERO, ZERO, start
    for right, dim in enumerate(dims):
        reached = start <= right
        products = [product_of([each.value.max(0) for each in dims[axis : right + 1]]) for axis in range(right + 1)]
        for axis in range(right):
            left = ite((left == axis) & (products[axis] > wanted.value), integer(axis + 1), left)
        matches = any_of((left == axis) & (product == wanted.value) for axis, product in enumerate(products))
        here = ~found & reached & is_static(dim) & matches
        takes_unit = found & (end == right) & (dim == 1) & is_last
        first, end = ite(here, left, first), ite(here | takes_unit, integer(right + 1), end)
        found, left = found | here, ite(reached & is_dynamic(dim), integer(right + 1), left)
    return _Run(found, first, end)


def _scan(source: Sequence[Int64], target: Sequence[Int64]) -> tuple[Bool, list[Int]]:
    """Whether it succeeds, and where each group starts. A dynamic size takes the axes that the next one skips."""
    succeeds, starts, end, after_dynamic = TRUE, [], ZERO, FALSE
    for number, size in enumerate(target):
        is_last = number == len(target) - 1
        dynamic = _run_with_a_dynamic_size(source, end, is_last)
        run = ite(is_dynamic(size), dynamic, _run_with_the_product(source, end, size, is_last))
        succeeds &= run.found & (after_dynamic | (run.first == end))
        starts.append(run.first)
        end, after_dynamic = run.end, is_dynamic(size)
    return succeeds & (after_dynamic | (end == len(source))), starts


def reassociation_for_collapse(source: Iterable[Int64Like], target: Iterable[Int64Like]) -> list[list[int]] | None:
    """`getReassociationIndicesForCollapse`. A scan from each end must agree, but for where sizes of 1 go."""
    long, short = list(SmallVector[Int64](source)), list(SmallVector[Int64](target))
    if len(long) <= len(short):
        return None
    if not short:
        return [] if all_of(is_dynamic(dim) | (dim == 1) for dim in long) else None
    forward, starts = _scan(long, short)
    backward, mirrored = _scan(long[::-1], short[::-1])
    others = [len(long) - start for start in reversed(mirrored[1:])]
    agree = all_of(
        ((axis < a) == (axis < b)) | (dim == 1)
        for a, b in zip(starts[1:], others, strict=True)
        for axis, dim in zip(map(integer, range(len(long))), long, strict=True)
    )
    if not forward & backward & agree:
        return None
    cuts = [start.concrete() for start in starts[1:]]
    return [list(range(*ends)) for ends in pairwise((0, *cuts, len(long)))]
