"""The ops of vector that make vectors and move their elements. `fma` and `vscale` need no recipe."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from attrs import evolve

from verify.generate.programs.builder import Builder, Misfit, Value, listed
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.from_schemas import emit_generic
from verify.generate.programs.plain_types import SCALAR, PlainType, width_of
from verify.generate.programs.recipes.vector_operands import (
    MAX_ELEMENTS,
    SORTS,
    Axis,
    axes_of,
    known_vectors,
    mask_text,
    mostly_known,
    offset_within,
    small,
    some_vector_type,
    vector_of,
    vector_operand,
    vector_or_scalar,
)

never_alone("vector", "print yield flat_transpose matrix_multiply reshape")


@recipe("vector", "create_mask constant_mask")
def new_mask(b: Builder, name: str) -> None:
    type_ = some_vector_type(b).of("i1")
    b.emit(mask_text(b, name, type_), type_)


@recipe("vector", "step")
def step(b: Builder, name: str) -> None:
    type_ = some_vector_type(b, (1,)).of("index")
    b.emit(f"{name} : {type_}", type_)


@recipe("vector", "splat")
def splat(b: Builder, name: str) -> None:
    source = b.operand(SCALAR, SORTS)
    emit_generic(b, name, [source], [some_vector_type(b).of(source.type.element)], {})


@recipe("vector", "broadcast")
def broadcast(b: Builder, name: str) -> None:
    source = b.operand(SCALAR, SORTS) if b.chance(0.3) else vector_operand(b, range(4))
    old, options = axes_of(source.type), []
    for _ in range(4):
        leading = axes_of(some_vector_type(b, range(4 - len(old))))
        others = [axes_of(some_vector_type(b, (1,)))[0] if each == (1, False) else each for each in old]
        stretched = [b.pick(pair) for pair in zip(old, others, strict=True)]
        options.append(vector_of(source.type.element, leading + stretched))
    emit_generic(b, name, [source], [small(b, mostly_known(b, options))], {})


def _reshaped(b: Builder, type_: PlainType) -> PlainType:
    """With as many elements and as many scalable axes."""
    if b.chance(0.4):
        axes = [each for each in axes_of(type_) if each != (1, False) or b.chance(0.4)]
        for _ in range(b.pick((0, 1, 1, 2)) if len(axes) < 4 else 0):
            axes.insert(b.rng.randint(0, len(axes)), (1, False))
        return vector_of(type_.element, axes)
    sizes = [type_.count]
    for _ in range(max(b.pick((1, 1, 2, 2, 3)), len(type_.scalable)) - 1):
        factor = b.pick(each for each in range(1, sizes[-1] + 1) if sizes[-1] % each == 0)
        sizes[-1:] = factor, sizes[-1] // factor
    b.rng.shuffle(sizes)
    return evolve(type_, shape=(*sizes,), scalable=frozenset(b.permutation(len(sizes))[: len(type_.scalable)]))


@recipe("vector", "shape_cast")
def shape_cast(b: Builder, name: str) -> None:
    source = vector_operand(b, range(5))
    old = source.type
    known = [each for each in known_vectors(b) if (each.count, len(each.scalable)) == (old.count, len(old.scalable))]
    new = b.pick(known).of(old.element) if b.chance(0.5 if any(each != old for each in known) else 0.1) else None
    emit_generic(b, name, [source], [new or _reshaped(b, old)], {})


@recipe("vector", "bitcast")
def bitcast(b: Builder, name: str) -> None:
    source = vector_operand(b, range(4))
    old = source.type
    bits = width_of(old.element) * prod(old.sizes[-1:])
    counts = range(1, MAX_ELEMENTS + 1 if old.rank else 2)
    element = b.element(SORTS, lambda new: bits % width_of(new) == 0 and bits // width_of(new) in counts)
    shape = (*old.shape[:-1], bits // width_of(element))[: old.rank]
    emit_generic(b, name, [source], [small(b, evolve(old, element=element, shape=shape))], {})


@recipe("vector", "transpose")
def transpose(b: Builder, name: str) -> None:
    source = vector_operand(b, range(5) if b.chance(0.2) else range(2, 5))
    order, axes = b.permutation(source.type.rank), axes_of(source.type)
    type_ = vector_of(source.type.element, (axes[axis] for axis in order))
    b.emit(f"{name} {source}, {order} : {source.type} to {type_}", type_)


def _place(b: Builder, whole: PlainType, depth: int) -> tuple[str, PlainType]:
    """A position of that length, where -1 is poison, and the type of what lies there."""
    position = [
        b.position(size) if b.chance(0.2) else -1 if b.chance(0.03) else offset_within(b, size - 1)
        for size in whole.sizes[:depth]
    ]
    return f"[{listed(position)}]", vector_or_scalar(whole.element, axes_of(whole)[depth:])


def _depth(b: Builder, rank: int) -> int:
    return b.rng.randint(0 if b.chance(0.15) else min(rank, 1), rank)


@recipe("vector", "extract")
def extract(b: Builder, name: str) -> None:
    source = vector_operand(b, range(5))
    position, part = _place(b, source.type, _depth(b, source.type.rank))
    b.emit(f"{name} {source}{position} : {part} from {source.type}", part)


def _enclosing(b: Builder, part: PlainType, axes: Sequence[Axis]) -> Value:
    """A vector that ends in these axes."""
    leading = axes_of(some_vector_type(b, range(max(4 - len(axes), 1))))
    options = [each.of(part.element) for each in known_vectors(b) if axes_of(each)[each.rank - len(axes) :] == axes]
    return b.value(small(b, b.pick([*options, vector_of(part.element, [*leading, *axes])])))


@recipe("vector", "insert")
def insert(b: Builder, name: str) -> None:
    if b.chance(0.6):
        dest = vector_operand(b, range(5))
        position, type_ = _place(b, dest.type, _depth(b, dest.type.rank))
        part = b.value(type_)
    else:
        part = b.operand(SCALAR, SORTS) if b.chance(0.4) else vector_operand(b, (1, 2, 3))
        dest = _enclosing(b, part.type, axes_of(part.type))
        position, _ = _place(b, dest.type, dest.type.rank - part.type.rank)
    b.emit(f"{name} {part}, {dest}{position} : {part.type} into {dest.type}", dest.type)


@recipe("vector", "extractelement insertelement")
def one_element(b: Builder, name: str) -> None:
    whole = vector_operand(b, (0, 1))
    operands = [whole, *(b.position(size) for size in whole.type.shape)]
    if name == "vector.extractelement":
        emit_generic(b, name, operands, [whole.type.scalar], {})
    else:
        emit_generic(b, name, [b.value(whole.type.scalar), *operands], [whole.type], {})


def _slice_type(b: Builder, whole: PlainType, sliced: range, first: int = 0) -> PlainType:
    """It has the axes from `first` on. A scalable one is taken whole."""

    def option() -> PlainType:
        axes = [
            (size if scales or axis not in sliced or b.chance(0.25) else b.rng.randint(1, size), scales)
            for axis, (size, scales) in enumerate(axes_of(whole))
        ]
        return vector_of(whole.element, axes[first:])

    return mostly_known(b, [option() for _ in range(2)])


@recipe("vector", "extract_strided_slice")
def extract_strided_slice(b: Builder, name: str) -> None:
    source = vector_operand(b)
    sliced = range(b.pick((source.type.rank, b.rng.randint(1, source.type.rank))))
    part = _slice_type(b, source.type, sliced)
    sizes = [part.sizes[axis] for axis in sliced]
    offsets = [offset_within(b, source.type.sizes[axis] - sizes[axis]) for axis in sliced]
    emit_generic(
        b, name, [source], [part], {"offsets": f"{offsets}", "sizes": f"{sizes}", "strides": f"{[1] * len(sizes)}"}
    )


@recipe("vector", "insert_strided_slice")
def insert_strided_slice(b: Builder, name: str) -> None:
    dest = part = vector_operand(b)
    if b.chance(0.6):
        rank = dest.type.rank
        part = b.value(_slice_type(b, dest.type, range(rank), b.pick((0, b.rng.randrange(rank)))))
    else:
        grown = [(size if scales else size + b.pick((0, 1, 2, size)), scales) for size, scales in axes_of(part.type)]
        dest = _enclosing(b, part.type, grown)
    sizes = (1,) * (dest.type.rank - part.type.rank) + part.type.sizes
    offsets = [offset_within(b, whole - size) for whole, size in zip(dest.type.sizes, sizes, strict=True)]
    emit_generic(b, name, [part, dest], [dest.type], {"offsets": f"{offsets}", "strides": f"{[1] * part.type.rank}"})


@recipe("vector", "scalable.extract scalable.insert")
def scalable_part(b: Builder, name: str) -> None:
    whole = b.existing(lambda type_: type_.rank == 1 and bool(type_.scalable)) or b.fresh(
        vector_of(b.element(), [(b.static_size(), True)])
    )
    size = b.rng.randint(1, whole.type.count)
    part = vector_of(whole.type.element, [(size, b.chance(0.3))])
    attributes = {"pos": f"{size * b.rng.randrange(whole.type.count // size + b.chance(0.2))}"}
    if name == "vector.scalable.extract":
        emit_generic(b, name, [whole], [part], attributes)
    else:
        emit_generic(b, name, [b.value(part), whole], [whole.type], attributes)


@recipe("vector", "shuffle")
def shuffle(b: Builder, name: str) -> None:
    first = vector_operand(b, range(4), static=True)
    rest = first.type.sizes[1:]
    is_alike = not first.type.rank or b.chance(0.7)
    pair = [first, b.value(first.type if is_alike else first.type.shaped((b.static_size(), *rest)))]
    b.rng.shuffle(pair)
    left, right = (prod(each.type.sizes[:1]) for each in pair)
    low, high = b.pick(((0, left), (left, left + right), (0, left + right), (0, left + right)))
    picked = [b.rng.randrange(low, high) for _ in range(b.pick((left, high - low, b.static_size())))]
    alternating = [each for lane in range(min(left, right)) for each in (lane, left + lane)]
    mask = b.pick((picked, picked, picked, [*range(low, high)], alternating))
    if b.chance(0.15):
        mask[b.rng.randrange(len(mask))] = -1
    type_ = small(b, first.type.shaped((len(mask), *rest)))
    b.emit(f"{name} {listed(pair)} {mask} : {pair[0].type}, {pair[1].type}", type_)


@recipe("vector", "interleave")
def interleave(b: Builder, name: str) -> None:
    first = vector_operand(b, range(4))
    sizes = first.type.sizes or (1,)
    type_ = small(b, evolve(first.type, shape=(*sizes[:-1], 2 * sizes[-1])))
    pair = [first, b.value(first.type)]
    b.rng.shuffle(pair)
    emit_generic(b, name, pair, [type_], {})


@recipe("vector", "deinterleave")
def deinterleave(b: Builder, name: str) -> None:
    source = vector_operand(b)
    *leading, last = source.type.sizes
    if last % 2:
        raise Misfit
    emit_generic(b, name, [source], [evolve(source.type, shape=(*leading, last // 2))] * 2, {})


@recipe("vector", "to_elements")
def to_elements(b: Builder, name: str) -> None:
    source = vector_operand(b, range(4), static=True)
    emit_generic(b, name, [source], [source.type.scalar] * source.type.count, {})


@recipe("vector", "from_elements")
def from_elements(b: Builder, name: str) -> None:
    type_ = evolve(some_vector_type(b), scalable=frozenset())
    known = [each for each in b.visible if each.type == type_.scalar]
    if len(known) >= type_.count and b.chance(0.6):
        start = offset_within(b, len(known) - type_.count)
        elements = known[start : start + type_.count]
    else:
        pool = [b.value(type_.scalar) for _ in range(b.pick((1, min(type_.count, 8))))]
        elements = [pool[lane % len(pool)] for lane in range(type_.count)]
    emit_generic(b, name, elements, [type_], {})
