"""Valid instances of the ops of tensor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from verify.generate.programs.builder import Builder, Value, listed, types_of
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.plain_types import INDEX, SCALAR, TENSOR, PlainType, Size, is_of, width_of
from verify.generate.programs.recipes.views import (
    factors_of,
    mixed,
    product,
    shapes_in_use,
    static_part,
)

never_alone("tensor", "yield")

ANY = ("i", "index", "float", "complex")
MAX_COUNT = 32


def small_type(b: Builder, container: str, sorts: Sequence[str] = ANY, ranks: Sequence[int] = range(5)) -> PlainType:
    """A solver reads each element, so there are few of them."""
    type_ = b.new_type(container, sorts, ranks)
    shape = list(type_.shape)
    while prod(size or 1 for size in shape) > MAX_COUNT:
        axis = b.rng.randrange(len(shape))
        shape[axis] = (size := shape[axis]) and (size + 1) // 2
    return type_ if tuple(shape) == type_.shape else type_.shaped(shape)


def small_operand(
    b: Builder,
    sorts: Sequence[str] = ANY,
    ranks: Sequence[int] = range(7),
    container: str = TENSOR,
    where: Callable[[PlainType], bool] = lambda _: True,
) -> Value:
    """As `Builder.operand`, but a new one is small at any rank."""

    def fits(type_: PlainType) -> bool:
        return type_.container == container and is_of(type_.element, sorts) and type_.rank in ranks and where(type_)

    return b.existing(fits) or b.fresh(b.pick(filter(where, (small_type(b, container, sorts, ranks) for _ in "ab"))))


def dim_of(b: Builder, source: Value, axis: int) -> Value:
    return b.one(f"{source.type.container}.dim {source}, {b.index(axis)} : {source.type}", INDEX)


def dynamic_sizes(b: Builder, type_: PlainType) -> str:
    return listed(b.size_value(None) for size in type_.shape if size is None)


def blurred(b: Builder, shape: Sequence[Size], probability: float) -> list[Size]:
    """Each size may become `?`, and each `?` a number."""
    return [size if not b.chance(probability) else b.static_size() if size is None else None for size in shape]


def result_type(b: Builder, element: str | None = None) -> PlainType:
    """For an op that makes a tensor of nothing. It is often one that the function has, so that they can meet."""
    known = [each.type for each in b.visible if each.type.container == TENSOR]
    type_ = b.pick(known) if known and b.chance(0.5) else small_type(b, TENSOR, (element,) if element else ANY)
    return type_.of(element or type_.element)


def _positions(b: Builder, type_: PlainType) -> str:
    return listed(b.position(size) for size in type_.shape)


@recipe("tensor", "empty")
def empty(b: Builder, name: str) -> None:
    type_ = result_type(b)
    b.emit(f"{name}({dynamic_sizes(b, type_)}) : {type_}", type_)


@recipe("tensor", "splat")
def splat(b: Builder, name: str) -> None:
    value = b.operand(SCALAR, ("i", "index", "float"))
    type_ = result_type(b, value.type.element)
    sizes = dynamic_sizes(b, type_)
    b.emit(f"{name} {value}{sizes and f'[{sizes}]'} : {type_}", type_)


@recipe("tensor", "from_elements")
def from_elements(b: Builder, name: str) -> None:
    first = b.operand(SCALAR, ANY)
    known = [shape for shape in shapes_in_use(b) if 0 < (product(shape) or 0) <= 8]
    fresh = b.pick(([], *(factors_of(b, b.static_size(), rank) for rank in (1, 1, 1, 2, 2, 3))))
    type_ = first.type.shaped(b.pick(known) if known and b.chance(0.5) else fresh, TENSOR)
    elements = [first, *(b.value(first.type) for _ in range(type_.count - 1))]
    b.rng.shuffle(elements)
    b.emit(f"{name} {listed(elements)} : {type_}", type_)


def _element_at(b: Builder, type_: PlainType, varies: bool) -> str:
    """A region that is given a position, and yields an element."""
    with b.block(*[INDEX] * type_.rank) as body:
        element = b.value(type_.scalar)
        if varies and b.chance(0.3):
            b.add_op()
            element = b.value(type_.scalar)
        elif varies and body.arguments and type_.family != "complex":
            position = b.pick(body.arguments)
            position = b.combined(position, b.pick(body.arguments)) if b.chance(0.3) else position
            position = converted(b, position, type_.element)
            element = b.combined(position, element) if b.chance(0.4) else position
        b.emit(f"tensor.yield {element} : {element.type}")
    return body.labelled_text


def converted(b: Builder, value: Value, element: str) -> Value:
    """A scalar as one of another type. Where no cast leads there, it is any value of that type."""
    old, new = value.type, PlainType(element)
    wider, sign = width_of(element) > width_of(old.element), b.pick("ssu")
    match old.family, new.family:
        case _ if old == new:
            return value
        case ("index", "i") | ("i", "index"):
            cast = "index_cast" if sign == "s" else "index_castui"
        case ("index", "float") | ("float", "index"):
            return converted(b, converted(b, value, "i32"), element)
        case "i", "i":
            cast = f"ext{sign}i" if wider else "trunci"
        case "i", "float":
            cast = f"{sign}itofp"
        case "float", "i":
            cast = f"fpto{sign}i"
        case "float", "float" if width_of(element) == width_of(old.element):
            return converted(b, converted(b, value, "f32"), element)
        case "float", "float":
            cast = "extf" if wider else "truncf"
        case _:
            return b.value(new)
    return b.one(f"arith.{cast} {value} : {old} to {new}", new)


@recipe("tensor", "generate")
def generate(b: Builder, name: str) -> None:
    type_ = result_type(b)
    b.emit(f"{name} {dynamic_sizes(b, type_)} {_element_at(b, type_, b.chance(0.8))} : {type_}", type_)


@recipe("tensor", "pad")
def pad(b: Builder, name: str) -> None:
    source = small_operand(b, ranks=range(1, 5))
    by_value, amounts = b.pick((0, 0, 0.3, 0.7)), b.pick(((0,), *[(0, 0, 1, 1, 2), (0, 0, 0, 1, 3)] * 4))
    low, high = ([mixed(b, b.pick(amounts), by_value) for _ in source.type.shape] for _ in "lh")
    shape: list[Size] = []
    for parts in zip(source.type.shape, low, high, strict=True):
        # The type may say what only constants, or nothing, would tell.
        size = _sum(static_part([each for each in parts if each is not None])) if parts[0] is not None else None
        likely = _sum([each.number if isinstance(each, Value) else each for each in parts])
        shape.append((likely or b.static_size() + (parts[0] or 0)) if size is None and b.chance(0.15) else size)
    type_, body = source.type.shaped(shape), _element_at(b, source.type, b.chance(0.15))
    text = f"{source}{' nofold' * b.chance(0.15)} low[{listed(low)}] high[{listed(high)}]"
    b.emit(f"{name} {text} {body} : {source.type} to {type_}", type_)


def _sum(sizes: Sequence[Size]) -> Size:
    return None if None in sizes else sum(size or 0 for size in sizes)


@recipe("tensor", "cast")
def cast(b: Builder, name: str) -> None:
    source = small_operand(b)
    old = source.type.shape
    known = [
        new
        for new in shapes_in_use(b)
        if new != old
        and len(new) == len(old)
        and all(None in own or len({*own}) == 1 for own in zip(old, new, strict=True))
    ]
    type_ = source.type.shaped(b.pick(known) if known and b.chance(0.5) else blurred(b, old, b.pick((0.5, 0.5, 1))))
    b.emit(f"{name} {source} : {source.type} to {type_}", type_)


@recipe("tensor", "bitcast")
def bitcast(b: Builder, name: str) -> None:
    sorts = ("i", "si", "ui", "float")
    source = small_operand(b, sorts)
    element = b.element(
        sorts,
        lambda new: width_of(new) == width_of(source.type.element) and (new != source.type.element or b.chance(0.3)),
    )
    type_ = source.type.shaped(blurred(b, source.type.shape, 0.05)).of(element)
    b.emit(f"{name} {source} : {source.type} to {type_}", type_)


@recipe("tensor", "dim")
def dim(b: Builder, name: str) -> None:
    source = small_operand(b, ranks=range(1, 7))
    axis = b.run_time_index() if b.chance(0.1) else b.index(b.rng.randrange(source.type.rank))
    b.emit(f"{name} {source}, {axis} : {source.type}", INDEX)


@recipe("tensor", "rank")
def rank(b: Builder, name: str) -> None:
    source = small_operand(b)
    b.emit(f"{name} {source} : {source.type}", INDEX)


@recipe("tensor", "extract")
def extract(b: Builder, name: str) -> None:
    source = small_operand(b)
    b.emit(f"{name} {source}[{_positions(b, source.type)}] : {source.type}", source.type.scalar)


@recipe("tensor", "insert")
def insert(b: Builder, name: str) -> None:
    dest = small_operand(b)
    b.emit(f"{name} {b.value(dest.type.scalar)} into {dest}[{_positions(b, dest.type)}] : {dest.type}", dest.type)


@recipe("tensor", "concat")
def concat(b: Builder, name: str) -> None:
    first = small_operand(b, ranks=range(1, 5))
    axis, shape = b.rng.randrange(first.type.rank), list(first.type.shape)
    inputs = [first]
    for _ in range(b.pick((0, 1, 1, 1, 1, 2, 2))):
        shape[axis] = b.pick((first.type.shape[axis], first.type.shape[axis], 1, b.size(), 0 if b.chance(0.3) else 2))
        inputs.append(b.value(first.type.shaped([None if b.chance(0.05) else size for size in shape])))
    b.rng.shuffle(inputs)
    shape[axis] = _sum([each.type.shape[axis] for each in inputs])
    type_ = first.type.shaped(blurred(b, shape, 0.1))
    b.emit(f"{name} dim({axis}) {listed(inputs)} : ({types_of(inputs)}) -> {type_}", type_)
