"""What the verifiers and the patterns of the slices ask of static sizes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from verify.base.int64 import Int64, Int64Like, is_dynamic, is_static, overflows, when
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector, count, pick
from verify.ir.mixed import mixed_list
from verify.semantics.tensors import ZERO
from verify.smt.terms.values import TRUE, Bool, all_of, any_of


def rank_reduction(
    original: SmallVector[Int64], reduced: SmallVector[Int64], match_dynamic: bool = False
) -> tuple[Bool, SmallVector[Bool]]:
    """Whether `reduced` is `original` without some sizes of 1, and which are left out: the last that can be."""
    cursor, legal, dropped = ZERO, TRUE, []
    targets = reduced.slots()
    for axis, (present, size) in enumerate(original.entries()):
        target = pick(targets[: axis + 1], cursor, Int64(0))
        loose = (size != 1) & (is_dynamic(size) | is_dynamic(target)) if match_dynamic else False
        kept = present & (cursor < reduced.length) & ((size == target) | loose)
        legal &= ~present | kept | (size == 1)
        cursor += count([kept])
        dropped.append(~kept)
    return legal & (cursor == reduced.length), SmallVector.prefix(original.length, dropped)


def rank_reduction_mask(
    original: Iterable[Int64Like], reduced: Iterable[Int64Like], match_dynamic: bool = False
) -> SmallVector[Bool] | None:
    """`computeRankReductionMask`: for each axis of `original`, whether `reduced` leaves it out."""
    legal, dropped = rank_reduction(SmallVector(original), SmallVector(reduced), match_dynamic)
    return dropped if legal else None


def slice_end_overflows(offset: Int64, size: Int64, stride: Int64) -> Bool:
    """Whether `offset + (size - 1) * stride` does, at any step."""
    steps = size.value - 1
    parts = steps, steps * stride.value, offset.value + steps * stride.value
    return any_of(map(overflows, parts))


def statics_of(entries: Iterable[Any]) -> SmallVector[Int64]:
    return mixed_list(entries).map(lambda entry: entry.static)


def _has_known_end(dim: Int64, offset: Int64, size: Int64, stride: Int64) -> Bool:
    return all_of(map(is_static, (dim, offset, size, stride))) & (offset < dim)


def is_in_bounds_slice(shape: Iterable[Int64Like], *lists: Iterable[Any]) -> Bool:
    """`verifyInBoundsSlice` of offsets, sizes and strides. It reads only the literals."""

    def on_axis(dim: Int64, offset: Int64, size: Int64, stride: Int64) -> Any:
        ends_inside = when(_has_known_end(dim, offset, size, stride), lambda: offset + (size - 1) * stride < dim, True)
        return (is_dynamic(dim) | is_dynamic(offset) | (offset < dim)) & ends_inside

    return SmallVector[Int64](shape).all(on_axis, *map(statics_of, lists))


def slice_overflows(shape: Iterable[Int64Like], *lists: Iterable[Any]) -> Bool:
    """Whether `is_in_bounds_slice` may overflow."""

    def on_axis(dim: Int64, *entries: Int64) -> Bool:
        return _has_known_end(dim, *entries) & slice_end_overflows(*entries)

    return SmallVector[Int64](shape).any(on_axis, *map(statics_of, lists))


def stays_in_bounds(shape: Iterable[Int64Like], *lists: Iterable[Any]) -> Bool:
    """Whether the verifier's test of bounds, which it has had since 21, passes without overflow."""
    inside: Bool = when(slice_overflows(shape, *lists), False, lambda: is_in_bounds_slice(shape, *lists))
    return ~release_in(since(21)) | inside
