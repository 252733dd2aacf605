"""The ops of tosa that move elements."""

from __future__ import annotations

from math import prod

from verify.generate.programs.builder import Builder, Value
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import Size
from verify.generate.programs.recipes.tosa_operands import (
    ANY,
    NUMBERS,
    emit,
    known_shapes,
    numbers,
    tensor_of,
    tensor_operand,
)
from verify.generate.programs.recipes.vector_operands import nested, offset_within

_RANKS = range(1, 5)


@recipe("tosa", "reverse")
def reverse(b: Builder, name: str) -> None:
    source = tensor_operand(b, ANY, _RANKS)
    emit(b, name, [source], source.type, axis=f"{b.rng.randrange(source.type.rank)} : i32")


@recipe("tosa", "transpose")
def transpose(b: Builder, name: str) -> None:
    source = tensor_operand(b, ANY, _RANKS if b.chance(0.2) else _RANKS[1:])
    order = b.permutation(source.type.rank)
    result = source.type.shaped([source.type.shape[axis] for axis in order])
    emit(b, name, [source], result, perms=order if "perms" in b.schemas[name].attributes else numbers(b, "i32", order))


def _factors(b: Builder, count: int) -> list[int]:
    sizes = [count]
    for _ in range(b.pick((0, 1, 1, 2, 3))):
        factor = b.pick(each for each in range(1, sizes[-1] + 1) if sizes[-1] % each == 0)
        sizes[-1:] = factor, sizes[-1] // factor
    b.rng.shuffle(sizes)
    return [] if count == 1 and b.chance(0.3) else sizes


@recipe("tosa", "reshape")
def reshape(b: Builder, name: str) -> None:
    """One size may be -1, which stands for what the others leave."""
    source = tensor_operand(b, ANY)
    count = prod(size or 1 for size in source.type.shape)
    known = [[size or 1 for size in shape] for shape in known_shapes(b)]
    sizes = b.pick(each for each in known if prod(each) == count) if b.chance(0.4) else _factors(b, count)
    shape = list[Size](sizes)
    if sizes and b.chance(0.15 if source.type.is_static else 0.8):
        sizes[axis := b.rng.randrange(len(sizes))] = -1
        if not source.type.is_static:
            shape[axis] = None
    emit(b, name, [source], source.type.shaped(shape), shape=sizes, new_shape=sizes)


@recipe("tosa", "concat")
def concat(b: Builder, name: str) -> None:
    first = tensor_operand(b, ANY, _RANKS)
    shape, axis, values = list(first.type.shape), b.rng.randrange(first.type.rank), [first]
    for _ in range(b.pick((0, 1, 1, 1, 2, 2))):
        if b.chance(0.5):
            shape[axis] = b.size() or None
        values.insert(b.rng.randint(0, len(values)), b.value(tensor_of(first.type.element, shape)))
    lengths = [each.type.shape[axis] for each in values]
    shape[axis] = None if None in lengths else sum(filter(None, lengths))
    emit(b, name, values, tensor_of(first.type.element, shape), axis=f"{axis} : i32")


@recipe("tosa", "slice")
def slice_(b: Builder, name: str) -> None:
    source = tensor_operand(b, ANY, _RANKS)
    whole = [size or b.static_size() for size in source.type.shape]
    sizes = [b.pick((size, b.rng.randint(1, size))) for size in whole]
    known = [each for each in known_shapes(b) if len(each) == len(whole) and each != source.type.shape]
    if known and b.chance(0.4):
        sizes = [min(size or room, room) for size, room in zip(b.pick(known), whole, strict=True)]
    starts = [offset_within(b, room - size) for room, size in zip(whole, sizes, strict=True)]
    emit(b, name, [source], source.type.shaped(sizes), start=starts, size=sizes)


@recipe("tosa", "tile")
def tile(b: Builder, name: str) -> None:
    source = tensor_operand(b, ANY, _RANKS)
    multiples = [b.pick((1, 1, 2, 2, 3)) for _ in source.type.shape]
    shape = [size and size * times for size, times in zip(source.type.shape, multiples, strict=True)]
    emit(b, name, [source], tensor_of(source.type.element, shape), multiples=multiples)


@recipe("tosa", "pad")
def pad(b: Builder, name: str) -> None:
    source = tensor_operand(b, ANY, _RANKS)
    # In rank 4 it is mostly the height and the width that are padded.
    plain = (0, 3) if source.type.rank == 4 and b.chance(0.6) else ()
    pairs = [[0 if axis in plain else b.pick((0, 0, 1, 1, 2)) for _ in range(2)] for axis in range(source.type.rank)]
    shape = [size and size + sum(pair) for size, pair in zip(source.type.shape, pairs, strict=True)]
    one = source.type.shaped((1,))
    zero = "0.0" if one.family == "float" else 0
    filler = b.value(one) if b.chance(0.3) else b.constant(one, b.pick((zero, None)))
    padding = [each for pair in pairs for each in pair]
    emit(b, name, [source], tensor_of(one.element, shape), padding=padding, pad_const=filler)


def _indices(b: Builder, batch: Size, rows: Size, count: int, distinct: bool) -> Value:
    type_ = tensor_of("i32", (batch, count))
    if batch is None or b.chance(0.4):
        return b.value(type_)
    options = range(rows or count)
    picked = [b.rng.sample(options, count) if distinct else b.rng.choices(options, k=count) for _ in range(batch)]
    return b.constant(type_, nested([each for row in picked for each in row], type_.sizes))


@recipe("tosa", "gather scatter")
def gather_or_scatter(b: Builder, name: str) -> None:
    values = tensor_operand(b, NUMBERS, (3,))
    batch, rows, channels = values.type.shape
    is_write, count = name == "tosa.scatter", b.static_size()
    count = min(count, rows or count) if is_write else count
    part = tensor_of(values.type.element, (batch, count, channels))
    operands = [values, _indices(b, batch, rows, count, distinct=is_write)]
    if is_write:
        emit(b, name, [*operands, b.value(part)], values.type)
    else:
        emit(b, name, operands, part)
