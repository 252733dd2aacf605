"""Valid instances of the views of memref, each with the layout that its verifier works out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from verify.generate.programs.builder import Builder, Misfit, Value, listed
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import INDEX, MEMREF, PlainType, Size, width_of
from verify.generate.programs.recipes.accesses import DATA, store_to, subscripted
from verify.generate.programs.recipes.views import (
    Shape,
    collapse_of,
    expansion_of,
    factors_of,
    mixed,
    product,
    slice_of,
    static_part,
)


def _times(left: Size, right: Size) -> Size:
    return 0 if 0 in (left, right) else product((left, right))


def _row_major(shape: Shape) -> Shape:
    """MLIR takes the strides beyond a size of 0 as unknown."""
    return tuple(product(shape[axis + 1 :]) or None for axis in range(len(shape)))


def _strides(type_: PlainType) -> Shape:
    return _row_major(type_.shape) if type_.strides is None else type_.strides


def _is_identity(type_: PlainType) -> bool:
    return type_.strides is None or (type_.strides, type_.offset) == ((1,), 0)


def _strided(like: PlainType, shape: Sequence[Size], strides: Sequence[Size], offset: Size) -> PlainType:
    if 0 in strides:
        raise Misfit
    return evolve(like, shape=tuple(shape), strides=tuple(strides), offset=offset)


def _view(b: Builder, text: str, type_: PlainType) -> None:
    """A view says most when something goes through it."""
    [view] = b.emit(text, type_)
    if 0 not in type_.shape and b.chance(0.35):
        if b.chance(0.5):
            store_to(b, view, b.value(type_.scalar))
        else:
            b.emit(f"memref.load {subscripted(b, view)} : {type_}", type_.scalar)


@recipe("memref", "subview")
def subview(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA, range(1, 5))
    old, part = _strides(source.type), slice_of(b, source.type.shape)
    terms = [source.type.offset, *map(_times, part.offsets, old)]
    offset = None if None in terms else sum(term or 0 for term in terms)
    result = _strided(source.type, part.shape, [_times(old[axis], part.strides[axis]) for axis in part.kept], offset)
    if (result.strides, offset) == (_row_major(part.shape), 0) and b.chance(0.5):
        result = result.shaped(part.shape)
    _view(b, f"{name} {source}{part.text} : {source.type} to {result}", result)


@recipe("memref", "expand_shape")
def expand_shape(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA)
    new = expansion_of(b, source.type.shape)
    result = source.type.shaped(new.shape)
    if not _is_identity(source.type):
        strides = [
            _times(stride, product(new.shape[axis + 1 : group[-1] + 1]))
            for group, stride in zip(new.groups, _strides(source.type), strict=True)
            for axis in group
        ]
        result = _strided(result, new.shape, strides or [1] * result.rank, source.type.offset)
    _view(b, f"{name} {source} {new.text} : {source.type} into {result}", result)


def _collapsed_stride(type_: PlainType, group: list[int]) -> Size:
    shape, strides = type_.shape, _strides(type_)
    last = max((axis for axis in group if shape[axis] != 1), default=group[0])
    stride = expected = strides[last] if shape[last] is not None or last == group[0] else None
    for inner, outer in pairwise(reversed(group)):
        expected = _times(expected, shape[inner])
        if shape[outer] != 1 and None not in (expected, strides[outer]) and expected != strides[outer]:
            raise Misfit
    return stride


@recipe("memref", "collapse_shape")
def collapse_shape(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA, range(1 if b.chance(0.15) else 2, 6))
    new = collapse_of(b, source.type.shape)
    result = source.type.shaped(new.shape)
    if not _is_identity(source.type):
        strides = [_collapsed_stride(source.type, group) for group in new.groups]
        result = _strided(result, new.shape, strides, source.type.offset)
    _view(b, f"{name} {source} {new.text} : {source.type} into {result}", result)


@recipe("memref", "transpose")
def transpose(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA, range(1, 5))
    old, order = source.type, b.permutation(source.type.rank)
    result = _strided(old, [old.shape[axis] for axis in order], [_strides(old)[axis] for axis in order], old.offset)
    permutation = f"({listed(f'd{n}' for n in range(old.rank))}) -> ({listed(f'd{n}' for n in order)})"
    _view(b, f"{name} {source} {permutation} : {old} to {result}", result)


def _recast(b: Builder, old: PlainType) -> PlainType:
    """A type that knows less than `old`, or more."""

    def entries(type_: PlainType) -> Shape:
        return (*type_.shape, *_strides(type_), type_.offset)

    def is_compatible(new: PlainType) -> bool:
        if (new.container, new.element, new.rank) != (MEMREF, old.element, old.rank):
            return False
        return all(None in pair or pair[0] == pair[1] for pair in zip(entries(old), entries(new), strict=True))

    if (known := [v.type for v in b.visible if v.type != old and is_compatible(v.type)]) and b.chance(0.5):
        return b.pick(known)
    shape = tuple(size if b.chance(0.5) else b.static_size() if size is None else None for size in old.shape)
    if is_compatible(plain := old.shaped(shape)) and b.chance(0.65):
        return plain
    layout = zip((*_strides(old), old.offset), (*_row_major(shape), 0), strict=True)
    *strides, offset = (own if b.chance(0.6) else usual if own is None else None for own, usual in layout)
    return _strided(old, shape, strides, offset)


def _detour(b: Builder, name: str, source: Value, middle: str, result: PlainType) -> None:
    """There and back, through a type that no other op here can take."""
    passing = f"%t{len(b.ops)}"
    b.emit(f"{passing} = {name} {source} : {source.type} to {middle}")
    _view(b, f"{name} {passing} : {middle} to {result}", result)


@recipe("memref", "cast")
def cast(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA)
    result = _recast(b, source.type)
    if b.chance(0.1):
        _detour(b, name, source, f"memref<*x{result.element}>", result)
    else:
        _view(b, f"{name} {source} : {source.type} to {result}", result)


@recipe("memref", "memory_space_cast")
def memory_space_cast(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA)
    _detour(b, name, source, f"{str(source.type)[:-1]}, {b.pick((0, 1, 3))}>", source.type)


def _shape_within(b: Builder, count: int) -> list[int]:
    """It has at most `count` elements, and often just so many."""
    total = b.pick((count, b.rng.randint(min(count, 1), count)))
    return [size or 0 for size in factors_of(b, total, b.pick((1, 1, 2, 2, 3)))]


@recipe("memref", "reinterpret_cast")
def reinterpret_cast(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA)
    old, by_value = source.type, b.pick((0, 0, 0.3, 0.7))
    room = old.count if old.is_static else b.static_size()
    if b.chance(0.3):
        start, shape = old.offset or 0, [b.static_size() if size is None else size for size in old.shape]
        steps = [stride or 1 for stride in _strides(old)]
    else:
        start, gap = b.pick((0, 0, b.rng.randrange(max(room, 1)))), b.pick((1, 1, 1, 2))
        shape = _shape_within(b, (room - start + gap - 1) // gap)
        steps = [gap * (stride or 1) for stride in _row_major(tuple(shape))]
        if b.chance(0.2):
            shape, steps = shape[::-1], steps[::-1]
    offset, sizes, strides = ([mixed(b, n, by_value) for n in each] for each in ([start], shape, steps))
    result = _strided(old, static_part(sizes), static_part(strides), static_part(offset)[0])
    if (result.strides, result.offset) == (_row_major(result.shape), 0) and b.chance(0.6):
        result = result.shaped(result.shape)
    layout = f"offset: [{listed(offset)}], sizes: [{listed(sizes)}], strides: [{listed(strides)}]"
    _view(b, f"{name} {source} to {layout} : {old} to {result}", result)


@recipe("memref", "extract_strided_metadata")
def extract_strided_metadata(b: Builder, name: str) -> None:
    """Often the parts are put together again."""
    source = b.operand(MEMREF, DATA)
    old = source.type
    types = [old.shaped(()), *[INDEX] * (1 + 2 * old.rank)]
    base, offset, *rest = b.emit(f"{name} {source} : {old} -> {listed(types)}", *types)
    if b.chance(0.3):
        unknown = [None] * old.rank
        result = _strided(old, unknown, unknown, None)
        layout = f"offset: [{offset}], sizes: [{listed(rest[: old.rank])}], strides: [{listed(rest[old.rank :])}]"
        _view(b, f"memref.reinterpret_cast {base} to {layout} : {base.type} to {result}", result)


@recipe("memref", "reshape")
def reshape(b: Builder, name: str) -> None:
    source = b.operand(MEMREF, DATA, static=b.chance(0.7))
    if not _is_identity(source.type):
        raise Misfit
    sizes = factors_of(b, product(source.type.shape), b.pick((1, 2, 2, 3)))
    result = source.type.shaped([None if b.chance(0.3) else size for size in sizes])
    table = PlainType(b.pick(("index", "index", "i32", "i64")), MEMREF, (len(sizes),))
    if b.chance(0.25):
        shape = b.argument(table)
    else:
        shape = b.one(f"memref.alloca() : {table}", table)
        for axis, size in enumerate(sizes):
            value = b.value(table.scalar) if size is None else b.constant(table.scalar, size)
            b.emit(f"memref.store {value}, {shape}[{b.index(axis)}] : {table}")
    _view(b, f"{name} {source}({shape}) : ({source.type}, {table}) -> {result}", result)


@recipe("memref", "view")
def view(b: Builder, name: str) -> None:
    def holds_bytes(type_: PlainType) -> bool:
        return (type_.container, type_.element, type_.rank) == (MEMREF, "i8", 1) and _is_identity(type_)

    source = b.existing(holds_bytes) or b.argument(PlainType("i8", MEMREF, (b.pick((8, 16, 16, 32, None)),)))
    room = source.type.shape[0] or 16
    element = b.element(where=lambda each: width_of(each) in (8, 16, 32, 64) and width_of(each) <= 8 * room)
    width = width_of(element) // 8
    skipped = b.pick((0, b.rng.randrange(room // width)))
    shape = _shape_within(b, room // width - skipped) if b.chance(0.9) else []
    result = PlainType(element, MEMREF, tuple(None if b.chance(0.25) else size for size in shape))
    sizes = [mixed(b, size, 1) for size, static in zip(shape, result.shape, strict=True) if static is None]
    shift = b.run_time_index() if b.chance(0.2) else b.index(skipped * width)
    _view(b, f"{name} {source}[{shift}][{listed(sizes)}] : {source.type} to {result}", result)
