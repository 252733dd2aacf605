"""The ops of vector that read and write memrefs and tensors."""

from __future__ import annotations

from collections.abc import Sequence

from verify.generate.programs.builder import Builder, Misfit, Value, listed, types_of
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.from_schemas import emit_generic
from verify.generate.programs.plain_types import MEMREF, TENSOR, PlainType, Size, is_of
from verify.generate.programs.recipes import vector_reductions as reductions
from verify.generate.programs.recipes.vector_operands import (
    SORTS,
    affine_map,
    axes_of,
    emit_maskable,
    mask_for,
    mostly_known,
    nested,
    small,
    some_vector_type,
    vector_of,
    vector_operand,
)

# Its result is a memref of vectors, which a PlainType cannot hold.
never_alone("vector", "type_cast")

Along = Sequence[int | None]
"""For each axis of a vector, the axis of the base that it runs along. None is a broadcast."""


def _along(b: Builder, base_rank: int, rank: int, permutes: bool) -> list[int | None]:
    return [*(b.permutation(base_rank)[:rank] if permutes else range(base_rank - rank, base_rank))]


def _access(
    b: Builder, containers: Sequence[str], ranks: Sequence[int], is_write: bool, is_transfer: bool = False
) -> tuple[Value, PlainType, Along, Value | None]:
    """A base, the type of a vector that mostly fits it, how that lies there, and for a write the vector."""
    permutes = is_transfer and b.chance(0.4)

    def fits(type_: PlainType) -> bool:
        is_dense = is_transfer or not type_.strides or type_.strides[-1] == 1
        return type_.container in containers and is_of(type_.element, SORTS) and is_dense and type_.rank >= ranks[0]

    base = b.existing(fits) or b.existing(fits)
    if not base and is_write:
        value = vector_operand(b, ranks)
        rank = value.type.rank + b.pick((0, 0, 0, 1))
        along = _along(b, rank, value.type.rank, permutes)
        spans = dict(zip(along, value.type.sizes, strict=True))
        shape = [
            (size := b.size()) and (b.pick((spans[axis], spans[axis] + size)) if axis in spans else size)
            for axis in range(rank)
        ]
        return b.value(value.type.shaped(shape, b.pick(containers))), value.type, along, value
    base = base or b.fresh(b.new_type(b.pick(containers), SORTS, range(ranks[0], 4)))
    if not fits(base.type):
        raise Misfit
    allowed = [rank for rank in ranks if rank <= base.type.rank]
    along = _along(b, base.type.rank, b.pick([*allowed, *allowed[1:], *allowed[-1:] * 3]), permutes)
    while permutes and not is_write and len(along) < 4 and b.chance(0.35):
        along.insert(b.rng.randint(0, len(along)), None)

    def option() -> PlainType:
        axes = []
        for axis in along:
            size, scales = axes_of(some_vector_type(b, (1,)))[0]
            if (room := axis is not None and base.type.shape[axis]) and b.chance(0.85 if is_transfer else 0.97):
                size = b.pick((room, min(size, room)))
            axes.append((size, scales))
        return vector_of(base.type.element, axes)

    type_ = small(b, mostly_known(b, [option() for _ in range(3)]))
    return base, type_, along, b.value(type_) if is_write else None


def _starts(b: Builder, base: Value, type_: PlainType, along: Along) -> list[Value]:
    spans = dict(zip(along, type_.sizes, strict=True))
    at_origin = b.chance(0.4)

    def start(size: Size, span: int) -> Value:
        if at_origin or (size is not None and size <= span and b.chance(0.85)):
            return b.index(0)
        return b.position(size and max(size - span, 0) + 1)

    return [start(size, spans.get(axis, 1)) for axis, size in enumerate(base.type.shape)]


def _in_bounds(b: Builder, base: Value, type_: PlainType, along: Along, starts: Sequence[Value]) -> str:
    """It is seldom promised where it cannot hold. A broadcast axis must have it."""
    odds, flags = b.pick((0, 0.5, 1, 1)), []
    for axis, span in zip(along, type_.sizes, strict=True):
        size = None if axis is None else base.type.shape[axis]
        may_hold = axis is None or size is None or (starts[axis].number or 0) + span <= size
        flags.append("true" if axis is None or b.chance(odds if may_hold else 0.02) else "false")
    return f"[{listed(flags)}]"


@recipe("vector", "transfer_read")
def transfer_read(b: Builder, name: str) -> None:
    _transfer(b, name, is_write=False)


@recipe("vector", "transfer_write")
def transfer_write(b: Builder, name: str) -> None:
    _transfer(b, name, is_write=True)


def _transfer(b: Builder, name: str, is_write: bool) -> None:
    base, type_, along, value = _access(b, (MEMREF, TENSOR), range(4), is_write, is_transfer=True)
    starts, axes = _starts(b, base, type_, along), axes_of(type_)
    # A mask has the axes in the order of the base, and no broadcast one.
    moving = sorted((axis, own) for axis, own in zip(along, axes, strict=True) if axis is not None)
    lanes = vector_of("i1", [own for _, own in moving] or [(1, False)])
    has_mask = name != "vector.mask" and b.chance(0.25)
    mask = f", {mask_for(b, lanes)}" if has_mask else ""
    map_ = affine_map(base.type.rank, along or [None])
    attributes = f"{{in_bounds = {_in_bounds(b, base, type_, along, starts)}, permutation_map = {map_}}}"
    if not along:
        attributes = ""
    place = f"{base}[{listed(starts)}]"
    if value:
        text = f"vector.transfer_write {value}, {place}{mask} {attributes} : {type_}, {base.type}"
        result = base.type if base.type.container == TENSOR else None
    else:
        text = f"vector.transfer_read {place}, {b.value(type_.scalar)}{mask} {attributes} : {base.type}, {type_}"
        result = type_
    emit_maskable(b, name, text, None if has_mask else lanes, result, takes_passthru=not is_write)


@recipe("vector", "load store")
def load_or_store(b: Builder, name: str) -> None:
    base, type_, along, value = _access(b, (MEMREF,), range(4), name == "vector.store")
    operands = [base, *_starts(b, base, type_, along)]
    attributes = {"nontemporal": "true"} if b.chance(0.1) else {}
    emit_generic(b, name, [value, *operands] if value else operands, [] if value else [type_], attributes)


@recipe("vector", "maskedload maskedstore")
@recipe("vector", "expandload compressstore")
def masked_access(b: Builder, name: str) -> None:
    is_packed = not name.startswith("vector.masked")
    base, type_, along, value = _access(b, (MEMREF,), (1,) if is_packed else (1, 2), name.endswith("store"))
    if is_packed and type_.scalable:
        raise Misfit
    operands = [base, *_starts(b, base, type_, along), mask_for(b, type_), value or b.value(type_)]
    emit_generic(b, name, operands, [] if value else [type_], {})


def _offsets(b: Builder, like: PlainType, size: Size) -> Value:
    """Mostly small, for a boundary value is out of bounds."""
    type_ = like.of(b.pick(("index", "index", "i32", "i32", "i64", "i8")))
    if b.chance(0.4):
        return b.value(type_)
    if type_.rank == 1 and type_.element == "index" and b.chance(0.3):
        return b.one(f"vector.step : {type_}", type_)
    if type_.scalable:
        return b.constant(type_, 0)
    first = b.pick((0, 0, 1))
    numbers = b.pick((range(first, first + type_.count), b.rng.choices(range(size or 3), k=type_.count)))
    return b.constant(type_, nested([str(each) for each in numbers], type_.sizes))


@recipe("vector", "gather scatter")
def gather_or_scatter(b: Builder, name: str) -> None:
    is_write = name == "vector.scatter"
    takes_tensor = not is_write or bool(b.schemas[name].results)
    base, type_, along, value = _access(b, (MEMREF, TENSOR) if takes_tensor else (MEMREF,), (1, 2), is_write)
    place = f"{base}[{listed(_starts(b, base, type_, along))}]"
    offsets = _offsets(b, type_, base.type.shape[-1])
    rest = [mask_for(b, type_), value or b.value(type_)]
    text = f"{place}[{offsets}], {listed(rest)} : {types_of([base, offsets, *rest])}"
    if not is_write:
        emit_maskable(b, name, f"vector.gather {text} into {type_}", type_, type_)
    elif base.type.container == TENSOR:
        b.emit(f"{name} {text} -> {base.type}", base.type)
    else:
        b.emit(f"{name} {text}")


@recipe("vector", "mask")
def masked(b: Builder, name: str) -> None:
    """The recipe of a maskable op wraps it when it is given this name."""
    if b.chance(0.1):
        value = vector_operand(b)
        text = f"vector.yield {value} : {value.type}"
        emit_maskable(b, name, text, value.type, value.type, takes_passthru=True)
        return
    combining = (reductions.reduction, reductions.multi_reduction, reductions.contract, reductions.outerproduct)
    b.pick((transfer_read, transfer_write, transfer_read, transfer_write, gather_or_scatter, *combining))(b, name)
