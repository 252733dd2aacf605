"""Slices and reshapes, which tensors and memrefs spell alike."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, pairwise
from math import prod

from attrs import frozen

from verify.generate.programs.builder import Builder, Value, listed
from verify.generate.programs.plain_types import Size

Shape = tuple[Size, ...]
Mixed = int | Value
"""An entry of a list such as `[0, %i]`."""

MAX_RANK = 5


def mixed(b: Builder, number: int, by_value: float) -> Mixed:
    """Mostly the number itself. With the probability `by_value` it is a constant, or is left to run time."""
    if not b.chance(by_value):
        return number
    return b.index(number) if b.chance(0.5) else b.run_time_index()


def static_part(entries: Sequence[Mixed]) -> Shape:
    return tuple(each if isinstance(each, int) else None for each in entries)


def product(sizes: Sequence[Size]) -> Size:
    return None if None in sizes else prod(size or 0 for size in sizes)


def shapes_in_use(b: Builder) -> list[Shape]:
    return [each.type.shape for each in b.visible if each.type.container in ("tensor", "memref")]


@frozen
class Slice:
    """Its offsets, sizes and strides are None where a value gives them."""

    text: str
    offsets: Shape
    sizes: Shape
    strides: Shape
    shape: Shape
    """Of the result, which may lack axes of size 1."""
    kept: tuple[int, ...]
    """The axes that remain."""


_Range = tuple[Mixed, Mixed, Mixed]
"""The offset, size and stride along one axis."""


class _Earlier(list[tuple[Shape, list[_Range]]]):
    """The slices of a function so far. No type tells where one lies, and fresh choices would seldom hit it again."""


def _range(b: Builder, extent: Size, size: Mixed | None, by_value: float) -> _Range:
    room = b.static_size() if extent is None else extent
    count = size if isinstance(size, int) else b.pick((room, room, min(room, 1), b.rng.randint(min(room, 1), room)))
    if size is None and b.chance(0.02):
        count = 0
    room = max(room, count)
    stride = b.pick(
        [each for each in (1,) * 12 + (2, 2, 2, 3, 3, -1) if 0 <= (count - 1) * abs(each) < room or each == 1]
    )
    reach = max(count - 1, 0) * abs(stride)
    offset = b.pick((0, b.rng.randrange(max(room - reach, 1)))) + reach * (stride < 0)
    if size is None:
        size = mixed(b, count, max(by_value, 0.5 * (extent is None)))
    # No static offset lies within an empty axis.
    return b.index(0) if extent == 0 else mixed(b, offset, by_value), size, mixed(b, stride, by_value / 2)


def _placements(shape: Shape, part: Shape) -> list[tuple[int, ...]]:
    """The ways to lay the axes of `part` along those of `shape`."""

    def fits(extent: Size, size: Size) -> bool:
        return extent is None or size is None or size <= extent

    return [
        kept
        for kept in combinations(range(len(shape)), len(part))
        if all(fits(extent, part[kept.index(axis)] if axis in kept else 1) for axis, extent in enumerate(shape))
    ]


def can_hold(shape: Shape, part: Shape) -> bool:
    return bool(_placements(shape, part))


def _ways_to_keep(sizes: Shape, part: Shape) -> list[tuple[int, ...]]:
    return [
        kept
        for kept in combinations(range(len(sizes)), len(part))
        if all(size == (part[kept.index(axis)] if axis in kept else 1) for axis, size in enumerate(sizes))
    ]


def _ranges(b: Builder, shape: Shape, part: Shape | None) -> list[_Range]:
    by_value, visible = b.pick((0, 0, 0.2, 0.5)), b.visible
    earlier = [
        ranges
        for whole, ranges in b.notes(_Earlier)
        if whole == shape
        and all(isinstance(each, int) or each in visible for own in ranges for each in own)
        and (part is None or _ways_to_keep(static_part([size for _, size, _ in ranges]), part))
    ]
    if earlier and b.chance(0.7):
        # The same place, or one that differs along some axis.
        return [
            _range(b, n, own[1], by_value) if b.chance(0.15) else own
            for n, own in zip(shape, b.pick(earlier), strict=True)
        ]
    if part is None and b.chance(0.3):
        part = b.pick([shape, *(each for each in shapes_in_use(b) if can_hold(shape, each))])
    if part is None:
        return [_range(b, extent, None, by_value) for extent in shape]
    sizes: dict[int, Mixed] = {
        axis: b.size_value(None) if size is None else size
        for axis, size in zip(b.pick(_placements(shape, part)), part, strict=True)
    }
    return [_range(b, extent, sizes.get(axis, 1), by_value) for axis, extent in enumerate(shape)]


def slice_of(b: Builder, shape: Sequence[Size], part: Shape | None = None) -> Slice:
    """Its static entries are in bounds. `part` is the shape that it must have, if any."""
    ranges = _ranges(b, tuple(shape), part)
    b.notes(_Earlier).append((tuple(shape), ranges))
    columns = [[own[column] for own in ranges] for column in range(3)]
    offsets, sizes, strides = map(static_part, columns)
    if part is None:
        dropped = b.pick((0, 0, 0.5, 1))
        kept = tuple(axis for axis, size in enumerate(sizes) if size != 1 or not b.chance(dropped))
    else:
        kept = b.pick(_ways_to_keep(sizes, part))
    text = " ".join(f"[{listed(column)}]" for column in columns)
    return Slice(text, offsets, sizes, strides, tuple(sizes[axis] for axis in kept), kept)


@frozen
class Reshape:
    """An expansion or a collapse."""

    groups: list[list[int]]
    """For each axis of the shorter shape, those of the longer."""
    shape: Shape
    """Of the result."""
    text: str


def _groupings(shape: Shape) -> list[list[list[int]]]:
    rank = len(shape)
    cuts = [own for count in range(rank) for own in combinations(range(1, rank), count)]
    groupings = [[list(range(*ends)) for ends in pairwise((0, *own, rank))] for own in cuts]
    return [*groupings, []] if all(size == 1 for size in shape) else groupings


def _collapsed(shape: Shape, groups: list[list[int]]) -> Shape:
    return tuple(product([shape[axis] for axis in group]) for group in groups)


def collapse_of(b: Builder, shape: Sequence[Size]) -> Reshape:
    """Now and then it keeps the rank."""
    old, in_use = tuple(shape), shapes_in_use(b)
    options = [groups for groups in _groupings(old) if len(groups) < len(old)]
    known = [groups for groups in options if _collapsed(old, groups) in in_use]
    groups = b.pick(known if known and b.chance(0.6) else options if options and b.chance(0.95) else _groupings(old))
    return Reshape(groups, _collapsed(old, groups), str(groups))


def factors_of(b: Builder, size: Size, count: int) -> list[Size]:
    """`count` sizes whose product is `size`."""
    factors = [size]
    for _ in range(count - 1):
        if rest := factors[0]:
            factors.append(factor := b.pick([1, *(each for each in range(2, rest) if rest % each == 0 for _ in "ab")]))
            factors[0] = rest // factor
        else:
            factors.append(b.pick((1, 2, b.static_size(), rest)))
    b.rng.shuffle(factors)
    return factors


def expansion_of(b: Builder, shape: Sequence[Size]) -> Reshape:
    """Now and then it keeps the rank."""
    old = tuple(shape)
    longer = [each for each in shapes_in_use(b) if len(each) > len(old)]
    known = [(groups, new) for new in longer for groups in _groupings(new) if _collapsed(new, groups) == old]
    if known and b.chance(0.6):
        groups, new = b.pick(known)
    else:
        added = min(b.pick((0, *(1,) * 12, *(2,) * 6, 3)), max(MAX_RANK - len(old), 1))
        split = b.rng.choices(range(len(old)), k=added) if old else []
        groups, new = [], () if old else (1,) * added
        for axis, size in enumerate(old):
            groups.append(list(range(len(new), len(new) + 1 + split.count(axis))))
            new += tuple(factors_of(b, size, len(groups[-1])))
    sizes = listed(b.size_value(None) if size is None else size for size in new)
    return Reshape(groups, new, f"{groups} output_shape [{sizes}]")
