"""What the regions of loops and branches hold. Each has a result or an effect that can be seen."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from verify.generate.programs.builder import Block, Builder, Misfit, Value, listed, types_of
from verify.generate.programs.plain_types import I1, INDEX, MEMREF, SCALAR, TENSOR, VECTOR, PlainType, is_of, width_of
from verify.generate.programs.recipes.accesses import DATA, buffer, counters, load_from, notes, store_to

Loop = Callable[[Builder, list[Value]], list[Value]]
"""Builds a loop that carries these values, and gives its results."""

_WRITES = re.compile(r"store|copy|atomic|write|alloc|scatter|materialize|outs\([^)]*memref")


def arrow(values: Sequence[Value]) -> str:
    return f" -> ({types_of(values)})" if values else ""


def assigned(arguments: Sequence[Value], inits: Sequence[Value]) -> str:
    return listed(f"{argument} = {init}" for argument, init in zip(arguments, inits, strict=True))


def mentions(block: Block, value: Value) -> int:
    return len(re.findall(rf"{value}\b", block.text))


def any_value(b: Builder) -> Value:
    container = b.pick((SCALAR,) * 9 + (VECTOR, TENSOR, TENSOR, MEMREF))
    return b.existing(lambda type_: type_.container != MEMREF, 0.6) or b.operand(container, DATA, range(3))


def initial_values(b: Builder, counts: Sequence[int] = (0, 0, 1, 1, 1, 2, 2, 3)) -> list[Value]:
    values: list[Value] = []
    for _ in range(b.pick(counts)):
        values.append(b.value(values[-1].type) if values and b.chance(0.6) else any_value(b))
    return values


def condition(b: Builder) -> Value:
    if b.chance(0.3 if counters(b) else 0.65):
        return b.value(I1)
    left = b.operand(SCALAR, ("i", "index"))
    predicate = b.pick(("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"))
    return b.one(f"arith.cmpi {predicate}, {left}, {b.value(left.type)} : {left.type}", I1)


def add_ops(b: Builder, counts: Sequence[int] = (0, 1, 1, 2)) -> None:
    """Deep regions get fewer, which keeps a function small."""
    for _ in range(b.pick(counts) if b.depth < 2 or b.chance(0.6 if b.depth == 2 else 0.25) else 0):
        b.add_op()


def ingredient(b: Builder, type_: PlainType, affine: bool = False) -> Value:
    """A value of that type, which often differs from one trip to the next."""
    if type_.container == SCALAR and (around := counters(b)):
        if b.chance(0.3):
            return load_from(b, buffer(b, (type_.element,)), affine)
        if type_.family in ("i", "index") and b.chance(0.35):
            counter = b.pick(around)
            return counter if type_ == INDEX else b.one(f"arith.index_cast {counter} : index to {type_}", type_)
    return b.value(type_)


def _unused(block: Block) -> list[Value]:
    return [each for each in block.results if mentions(block, each) == 1]


def next_value(b: Builder, block: Block, carried: Value, affine: bool = False) -> Value:
    """What a trip yields in place of `carried`."""
    type_ = carried.type
    made = [each for each in _unused(block) if each.type == type_]
    if made and b.chance(0.4):
        return made[-1]
    if b.chance(0.25):
        return b.pick([carried, b.value(type_), *(each for each in block.arguments if each.type == type_)])
    if type_.container == TENSOR and b.chance(0.5):
        element, indices = ingredient(b, type_.scalar, affine), listed(map(b.position, type_.shape))
        return b.one(f"tensor.insert {element} into {carried}[{indices}] : {type_}", type_)
    pair = [carried, made[-1] if made else ingredient(b, type_, affine)]
    return b.combined(*(pair if b.chance(0.75) else pair[::-1]))


def _element_of(b: Builder, value: Value) -> Value:
    type_ = value.type
    if type_.container == SCALAR:
        return value
    if type_.container == MEMREF:
        return load_from(b, value)
    if type_.container == TENSOR:
        return b.one(f"tensor.extract {value}[{listed(map(b.position, type_.shape))}] : {type_}", type_.scalar)
    position = listed(map(b.rng.randrange, type_.sizes))
    return b.one(f"vector.extract {value}[{position}] : {type_.element} from {type_}", type_.scalar)


def add_effect(b: Builder, block: Block, yielded: Sequence[Value], affine: bool = False) -> None:
    """Stores a value that would otherwise be dead, or any value if the region has nothing to show."""
    dead = [each for each in _unused(block) if 0 not in each.type.shape and each not in yielded]
    if dead and b.chance(0.85):
        store_to(b, buffer(b, (dead[-1].type.element,)), _element_of(b, dead[-1]), affine)
    elif b.chance(0.1) or not (yielded or "store" in block.text):
        target = buffer(b)
        value = ingredient(b, target.type.scalar, affine)
        if b.chance(0.5):
            value = b.combined(
                load_from(b, target if b.chance(0.5) else buffer(b, (value.type.element,)), affine), value
            )
        store_to(b, target, value, affine)


def loop_body(b: Builder, block: Block, carried: list[Value], inner: Loop, affine: bool = False) -> list[Value]:
    """Gives what to yield. `inner` makes it a nest, which is mostly perfect."""
    if b.depth < 3 and b.chance(0.3 / b.depth):
        if b.chance(0.65):
            return inner(b, carried)
        add_ops(b, (0, 1))
        carried = inner(b, carried)
    add_ops(b)
    yielded = [next_value(b, block, each, affine) for each in carried]
    add_effect(b, block, yielded, affine)
    return yielded


def branch_body(b: Builder, block: Block, like: list[Value] | None, affine: bool = False) -> list[Value]:
    """Gives what to yield: values with the types of `like`, or any in the first branch of an op."""
    add_ops(b, (0, 0, 1, 1, 2))
    yielded = initial_values(b) if like is None else [b.value(each.type) for each in like]
    visible = b.visible
    for position, other in enumerate(like or ()):
        if other in visible and b.chance(0.15):
            yielded[position] = other
    yielded = [b.combined(each, b.value(each.type)) if b.chance(0.25) else each for each in yielded]
    if like is None or b.chance(0.85):
        add_effect(b, block, yielded, affine)
    return yielded


def add_reading_ops(b: Builder, block: Block) -> None:
    """For trips that run at once, where a write to just any place would be a race."""

    def reading_op(b: Builder, name: str) -> None:
        b.add_op()
        if _WRITES.search(block.text):
            raise Misfit

    if b.depth < 3 and b.chance(0.6):
        count = len(b.ops)
        if b.attempt(b.ops[-1], reading_op, must_chain=False):
            del b.ops[count]  # The attempt only serves to take a write back, and is no op itself.


def store_at_counters(b: Builder, block: Block, own: list[Value], affine: bool = False) -> None:
    """Each trip of a parallel nest writes an element of its own, in a buffer that no other trip reads."""
    dialect, own = "affine" if affine else "memref", own if b.chance(0.85) else own[::-1]
    shape = tuple(max(notes(b).spans[each][1] + 1, 1) for each in own)
    made = [each for each in _unused(block) if each.type.container == SCALAR and is_of(each.type.element, DATA)]

    def covers(type_: PlainType) -> bool:
        has_room = all(size is None or size >= least for size, least in zip(type_.shape, shape, strict=False))
        return type_.container == MEMREF and type_.rank == len(shape) and has_room

    def covering(element: str | None) -> Value:
        known = [each for each in b.visible if covers(each.type) and element in (None, each.type.element)]
        if (known := [each for each in known if not mentions(block, each)]) and b.chance(0.75):
            return b.pick(known)
        return b.argument(PlainType(element or b.element(DATA), MEMREF, shape))

    source = covering(made[-1].type.element if made else None)
    target, type_ = covering(source.type.element), source.type.scalar
    value = made[-1] if made else b.value(type_)
    if b.chance(0.7):
        value = b.combined(b.one(f"{dialect}.load {source}[{listed(own)}] : {source.type}", type_), value)
    b.emit(f"{dialect}.store {value}, {target}[{listed(own)}] : {target.type}")


def constant_range(b: Builder, natural: bool = False) -> tuple[int, int, int]:
    """The bounds and step of a few trips, or of none. A `natural` one is short and has no negative counter."""
    lower = b.pick((0, 0, 0, 0, 0, 1, 1, 2) + (() if natural else (0, 3, -1, -3)))
    step = b.pick((1, 1, 1, 1, 1, 2, 2, 3) + (() if natural else (1, 4)))
    trips = b.pick((0, -1, 1)) if b.chance(0.15) else min(b.static_size(), 3 if natural else 6)
    return lower, lower + trips * step - b.pick((0, b.rng.randrange(step))), step


def span_of(lower: int | None, upper: int | None, step: int | None) -> tuple[int, int]:
    """The first and last counter, with a guess for what only the run decides."""
    first = lower or 0
    trips = range(first, first + 3 if upper is None else upper, max(step or 1, 1))
    return first, trips[-1] if trips else first


def wrapped(b: Builder, type_: PlainType, number: int) -> Value:
    half = 1 << width_of(type_.element) - 1
    return b.constant(type_, (number + half) % (2 * half) - half)
