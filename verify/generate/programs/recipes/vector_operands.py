"""The types, operands and masks that the recipes of vector share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.generate.programs.builder import Builder, Misfit, Value, listed
from verify.generate.programs.plain_types import INDEX, VECTOR, PlainType

SORTS = ("i", "float", "index")
Axis = tuple[int, bool]
"""A size, and whether it is scalable."""
MAX_ELEMENTS = 32


def axes_of(type_: PlainType) -> list[Axis]:
    return [(size, axis in type_.scalable) for axis, size in enumerate(type_.sizes)]


def vector_of(element: str, axes: Iterable[Axis]) -> PlainType:
    own = list(axes)
    scalable = frozenset(axis for axis, (_, scales) in enumerate(own) if scales)
    return PlainType(element, VECTOR, tuple(size for size, _ in own), scalable)


def vector_or_scalar(element: str, axes: Sequence[Axis]) -> PlainType:
    return vector_of(element, axes) if axes else PlainType(element)


def small(b: Builder, type_: PlainType) -> PlainType:
    if type_.count > MAX_ELEMENTS * (4 if b.chance(0.1) else 1):
        raise Misfit
    return type_


def is_vector(type_: PlainType) -> bool:
    return type_.container == VECTOR


def known_vectors(b: Builder) -> list[PlainType]:
    return [each.type for each in b.visible if is_vector(each.type)]


def some_vector_type(b: Builder, ranks: Sequence[int] = range(4)) -> PlainType:
    known = [each for each in known_vectors(b) if each.rank in ranks]
    return b.pick(known) if known and b.chance(0.6) else small(b, b.new_type(VECTOR, SORTS, ranks))


def mostly_known(b: Builder, options: Sequence[PlainType]) -> PlainType:
    """Prefers a shape that the function already has, so that round trips come up."""
    shapes = [axes_of(each) for each in known_vectors(b)]
    known = [each for each in options if axes_of(each) in shapes]
    return b.pick(known if known and b.chance(0.6) else options)


def vector_operand(b: Builder, ranks: Sequence[int] = range(1, 5), static: bool = False) -> Value:
    value = b.operand(VECTOR, SORTS, ranks, static)
    small(b, value.type)
    return value


def offset_within(b: Builder, room: int) -> int:
    return b.pick((0, room, b.rng.randint(0, room)))


def _mask_bound(b: Builder, size: int, scales: bool) -> Value:
    if b.chance(0.4):
        return b.run_time_index()
    bound = b.index(b.pick((size, size, b.rng.randint(1, size), b.rng.randint(-1, size + 2))))
    if scales and b.chance(0.6):
        return b.one(f"arith.muli {b.one('vector.vscale', INDEX)}, {bound} : index", INDEX)
    return bound


def mask_text(b: Builder, name: str, type_: PlainType) -> str:
    axes = axes_of(type_) or [(1, False)]
    if name == "vector.create_mask":
        return f"{name} {listed([_mask_bound(b, *axis) for axis in axes])} : {type_}"
    # A scalable axis is all set or all clear, and one bound of 0 asks that all be 0.
    is_empty = b.chance(0.12)
    bounds = [0 if is_empty else size if scales or b.chance(0.3) else b.rng.randint(1, size) for size, scales in axes]
    return f"{name} [{listed(bounds)}] : {type_}"


def mask_for(b: Builder, like: PlainType) -> Value:
    type_ = like.of("i1")
    if found := b.existing(type_.__eq__):
        return found
    name = b.pick(("vector.create_mask", "vector.constant_mask", None))
    return b.one(mask_text(b, name, type_), type_) if name else b.fresh(type_)


def emit_maskable(
    b: Builder, name: str, text: str, lanes: PlainType | None, result: PlainType | None, takes_passthru: bool = False
) -> None:
    """Inside a `vector.mask` if `name` is that, and else now and then. `lanes` has the shape of the mask."""
    if name == "vector.mask" and not (lanes and lanes.rank):
        raise Misfit
    if lanes and lanes.rank and (name == "vector.mask" or b.chance(0.1)):
        operands = [mask_for(b, lanes)]
        if result and takes_passthru and b.chance(0.3):
            operands.append(b.value(result))
        text = f"vector.mask {listed(operands)} {{ {text} }} : {operands[0].type}{f' -> {result}' if result else ''}"
    b.emit(text, *([result] if result else []))


def affine_map(rank: int, axes: Sequence[int | None]) -> str:
    """None is the constant 0."""
    results = listed("0" if axis is None else f"d{axis}" for axis in axes)
    return f"affine_map<({listed(f'd{axis}' for axis in range(rank))}) -> ({results})>"


def nested(items: Sequence[object], sizes: Sequence[int]) -> str:
    """As a dense constant lists them."""
    if not sizes:
        return str(items[0])
    step = len(items) // sizes[0]
    return f"[{listed(nested(items[row * step : (row + 1) * step], sizes[1:]) for row in range(sizes[0]))}]"
