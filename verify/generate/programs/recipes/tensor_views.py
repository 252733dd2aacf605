"""The ops of tensor that slice, reshape, gather and scatter."""

from __future__ import annotations

from verify.generate.programs.builder import Builder, Value, listed
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import INDEX, TENSOR, PlainType, Size
from verify.generate.programs.recipes.tensor import dim_of, small_operand
from verify.generate.programs.recipes.views import (
    can_hold,
    collapse_of,
    expansion_of,
    factors_of,
    product,
    shapes_in_use,
    slice_of,
)


@recipe("tensor", "extract_slice")
def extract_slice(b: Builder, name: str) -> None:
    source = small_operand(b, ranks=range(b.chance(0.95), 7))
    place = slice_of(b, source.type.shape)
    type_ = source.type.shaped(place.shape)
    b.emit(f"{name} {source}{place.text} : {source.type} to {type_}", type_)


def _destination_for(b: Builder, part: PlainType) -> Value:
    known = [
        shape for shape in shapes_in_use(b) if can_hold(shape, part.shape) and (shape != part.shape or b.chance(0.3))
    ]
    shape = [size and size + b.pick((0, 0, 1, 2, size)) for size in part.shape]
    if b.chance(0.3):
        shape.insert(b.rng.randint(0, part.rank), b.pick((1, 2, 3, None)))
    return b.value(part.shaped(b.pick(known) if known and b.chance(0.7) else shape))


@recipe("tensor", "insert_slice")
def insert_slice(b: Builder, name: str) -> None:
    """A chain may run through the source or through the destination."""
    first = small_operand(b, ranks=range(b.chance(0.9), 7))
    if b.chance(0.5):
        source, dest = first, _destination_for(b, first.type)
        place = slice_of(b, dest.type.shape, source.type.shape)
    else:
        place = slice_of(b, first.type.shape)
        source, dest = b.value(first.type.shaped(place.shape)), first
    b.emit(f"{name} {source} into {dest}{place.text} : {source.type} into {dest.type}", dest.type)


@recipe("tensor", "parallel_insert_slice")
def parallel_insert_slice(b: Builder, name: str) -> None:
    """Each thread writes within a row of its own, so that none race."""
    dest = small_operand(b, ranks=range(1, 5))
    threads, place = b.rng.randint(1, min(dest.type.shape[0] or 2, 4)), slice_of(b, dest.type.shape[1:])
    source = b.value(dest.type.shaped((1,) * b.chance(0.5) + place.shape))
    with b.block(INDEX, dest.type) as body:
        row, shared = body.arguments
        lists = zip((row, 1, 1), place.text[1:-1].split("] ["), strict=True)
        text = " ".join(f"[{first}{rest and ', '}{rest}]" for first, rest in lists)
        b.emit(f"scf.forall.in_parallel {{\n{name} {source} into {shared}{text} : {source.type} into {dest.type}\n}}")
    b.emit(f"scf.forall ({row}) in ({threads}) shared_outs({shared} = {dest}) -> ({dest.type}) {body.text}", dest.type)


@recipe("tensor", "expand_shape collapse_shape")
def reassociate(b: Builder, name: str) -> None:
    expands = name == "tensor.expand_shape"
    source = small_operand(b, ranks=range(5) if expands else range(1 + b.chance(0.8), 7))
    reshape = (expansion_of if expands else collapse_of)(b, source.type.shape)
    type_ = source.type.shaped(reshape.shape)
    b.emit(f"{name} {source} {reshape.text} : {source.type} into {type_}", type_)


def _integers(b: Builder, type_: PlainType, numbers: list[Size]) -> Value:
    """A tensor of these numbers, where None is one that run time decides."""
    if b.chance(0.15):
        return b.value(type_)
    if None not in numbers and b.chance(0.6):
        nested: list[object] = [*numbers]
        for size in reversed(type_.sizes):
            nested = [nested[start : start + size] for start in range(0, len(nested), size)]
        return b.one(f"arith.constant dense<{nested[0]}> : {type_}", type_)
    elements = [b.value(type_.scalar) if each is None else b.constant(type_.scalar, each) for each in numbers]
    return b.one(f"tensor.from_elements {listed(elements)} : {type_}", type_)


@recipe("tensor", "reshape")
def reshape(b: Builder, name: str) -> None:
    source = small_operand(b)
    count = product(source.type.shape)
    known = [shape for shape in shapes_in_use(b) if shape and product(shape) == count]
    shape = list(b.pick(known) if known and b.chance(0.5) else factors_of(b, count, b.pick((1, 2, 2, 3))))
    sizes_type = PlainType(b.pick(("index", "index", "i32", "i64")), TENSOR, (len(shape),))
    if len(shape) == source.type.rank and b.chance(0.3):
        order = b.permutation(len(shape)) if b.chance(0.5) else range(len(shape))
        shape, sizes_type = [source.type.shape[axis] for axis in order], sizes_type.of("index")
        elements = listed(dim_of(b, source, axis) for axis in order)
        sizes = b.one(f"tensor.from_elements {elements} : {sizes_type}", sizes_type)
    else:
        sizes = _integers(b, sizes_type, shape)
    type_ = source.type.shaped([None if b.chance(0.2) else size for size in shape])
    b.emit(f"{name} {source}({sizes}) : ({source.type}, {sizes.type}) -> {type_}", type_)


@recipe("tensor", "gather scatter")
def gather_or_scatter(b: Builder, name: str) -> None:
    whole = small_operand(b, ranks=range(1, 4))
    shape = whole.type.shape
    axes = sorted(b.rng.sample(range(len(shape)), b.rng.randint(1, len(shape))))
    batch = b.pick(((), (1,), (2,), (2,), (3,), (1, 2), (2, 2)))
    indices_type = PlainType(b.pick(("index", "index", "i32", "i64")), TENSOR, (*batch, len(axes)))
    numbers: list[Size] = [b.rng.randrange(shape[axis] or 2) for _ in range(product(batch) or 1) for axis in axes]
    indices, keeps_rank = _integers(b, indices_type, numbers), b.chance(0.5)
    rest = [1 if axis in axes else size for axis, size in enumerate(shape) if keeps_rank or axis not in axes]
    part = whole.type.shaped((*batch, *rest))
    if name == "tensor.gather":
        text = f"{whole}[{indices}] gather_dims({axes}){' unique' * b.chance(0.2)}"
        b.emit(f"{name} {text} : ({whole.type}, {indices.type}) -> {part}", part)
    else:
        text = f"{b.value(part)} into {whole}[{indices}] scatter_dims({axes}) unique"
        b.emit(f"{name} {text} : ({part}, {whole.type}, {indices.type}) -> {whole.type}", whole.type)
