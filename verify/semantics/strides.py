"""The arithmetic of strided layouts: from coordinates to a distance in memory, and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import prod

from verify.base.int64 import INT64_MAX
from verify.semantics.tensors import ONE, ZERO
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import (
    FALSE,
    MAX_CONCRETE_POINTS,
    TRUE,
    Bool,
    Int,
    all_of,
    any_of,
    integer,
    ite,
    unknown_int,
)

Coordinates = Sequence[Int]


def dense_strides(sizes: Sequence[Int]) -> list[Int]:
    """Those of the identity layout."""
    strides = [ONE]
    for size in reversed(sizes[1:]):
        strides.insert(0, size * strides[0])
    return strides[: len(sizes)]


def distance_of(coordinates: Coordinates, strides: Sequence[Int]) -> Int:
    return sum((index * stride for index, stride in zip(coordinates, strides, strict=False)), ZERO)


def extent_of(sizes: Sequence[Int], offset: Int, strides: Sequence[Int]) -> Int:
    """How many elements an allocation needs to hold such a view."""
    reach = sum((((size - 1) * stride).max(0) for size, stride in zip(sizes, strides, strict=True)), offset + 1)
    return ite(any_of(size == 0 for size in sizes), ZERO, reach)


def lowest_distance(sizes: Sequence[Int], strides: Sequence[Int]) -> Int:
    """How far before its first element a view reaches, as a number that is not positive."""
    return sum((((size - 1) * stride).min(0) for size, stride in zip(sizes, strides, strict=True)), ZERO)


def is_addressable(sizes: Sequence[Int], offset: Int, strides: Sequence[Int]) -> Bool:
    """Whether each element of such a view lies at an offset that an allocation can have."""
    lowest = offset + lowest_distance(sizes, strides)
    return any_of(size == 0 for size in sizes) | ((lowest >= 0) & (extent_of(sizes, offset, strides) <= INT64_MAX))


def contains(sizes: Sequence[Int], coordinates: Coordinates) -> Bool:
    return all_of(index.indexes(size) for index, size in zip(coordinates, sizes, strict=False))


def are_same_terms(a: Sequence[Int], b: Sequence[Int]) -> bool:
    return len(a) == len(b) and all(x.term is y.term for x, y in zip(a, b, strict=True))


def nested_axes(sizes: Sequence[Int], strides: Sequence[Int]) -> list[int] | None:
    """The axes, the outermost first, if each plainly steps over all that those within it reach."""
    if are_same_terms(strides, dense_strides(sizes)):
        return list(range(len(sizes)))
    axes = [axis for axis, size in enumerate(sizes) if size.term.high > 1]
    if not all(strides[axis].is_constant for axis in axes):
        return None
    axes.sort(key=lambda axis: strides[axis].term.param)
    reach: float = 0
    for axis in axes:
        if strides[axis].term.param <= reach:
            return None
        reach += strides[axis].term.param * (sizes[axis].term.high - 1)
    return axes[::-1]


@cache
def _by_distance(sizes: tuple[int, ...], strides: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
    if prod(sizes) > MAX_CONCRETE_POINTS:
        raise TooLarge
    points = product(*map(range, sizes))
    return {sum(index * stride for index, stride in zip(point, strides, strict=True)): point for point in points}


def coordinates_at(distance: Int, sizes: Sequence[Int], strides: Sequence[Int]) -> tuple[Bool, Coordinates]:
    """Whether some element lies that far from the first, and which. No two may share an address."""
    coordinates = [ZERO] * len(sizes)
    if (axes := nested_axes(sizes, strides)) is not None:
        rest = distance
        for axis in axes:
            coordinates[axis], rest = rest // strides[axis], rest % strides[axis]
        return (rest == 0) & contains(sizes, coordinates), coordinates
    if all(each.is_constant for each in (distance, *sizes, *strides)):
        table = _by_distance(tuple(map(Int.concrete, sizes)), tuple(map(Int.concrete, strides)))
        found = table.get(distance.concrete())
        return (FALSE, coordinates) if found is None else (TRUE, list(map(integer, found)))
    # The true inverse is one of the functions that these may be.
    keys = (Key("coordinate", str(axis), str(len(sizes))) for axis in range(len(sizes)))
    coordinates = [unknown_int(key, distance, *sizes, *strides, role=Role.INTERNAL) for key in keys]
    return (distance_of(coordinates, strides) == distance) & contains(sizes, coordinates), coordinates


def has_no_internal_aliasing(sizes: Sequence[Int], strides: Sequence[Int]) -> bool:
    """Of constants."""
    if nested_axes(sizes, strides) is not None:
        return True
    numbers = tuple(map(Int.concrete, sizes))
    return len(_by_distance(numbers, tuple(map(Int.concrete, strides)))) == prod(numbers)
