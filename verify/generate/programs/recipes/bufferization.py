"""Valid instances of the ops of bufferization."""

from __future__ import annotations

from verify.generate.programs.builder import Builder
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.from_schemas import emit_generic
from verify.generate.programs.plain_types import MEMREF, TENSOR, PlainType
from verify.generate.programs.recipes.tensor import ANY, blurred, dynamic_sizes, result_type, small_operand

never_alone("bufferization", "dealloc")


def _flags(b: Builder, **odds: float) -> dict[str, str]:
    return {name: "unit" for name, probability in odds.items() if b.chance(probability)}


def _buffer_type(b: Builder, like: PlainType) -> PlainType:
    """One that the function has, or one with the identity layout, or with a layout that run time decides."""
    plain = like.shaped(like.shape, MEMREF)
    known = [
        each.type for each in b.visible if each.type.container == MEMREF and each.type.shaped(each.type.shape) == plain
    ]
    if known and b.chance(0.6):
        return b.pick(known)
    return (
        plain
        if b.chance(0.7)
        else PlainType(like.element, MEMREF, like.shape, strides=(None,) * like.rank, offset=None)
    )


@recipe("bufferization", "alloc_tensor")
def alloc_tensor(b: Builder, name: str) -> None:
    copied = small_operand(b) if b.chance(0.5) else None
    type_ = copied.type if copied else result_type(b)
    text = f"() copy({copied})" if copied else f"({dynamic_sizes(b, type_)})"
    hint = f" size_hint = {b.size_value(None)}" if b.chance(0.1) else ""
    b.emit(f"{name}{text}{hint} : {type_}", type_)


@recipe("bufferization", "dealloc_tensor")
def dealloc_tensor(b: Builder, name: str) -> None:
    emit_generic(b, name, [small_operand(b)], [], {})


@recipe("bufferization", "clone")
def clone(b: Builder, name: str) -> None:
    source = small_operand(b, ANY, container=MEMREF)
    emit_generic(b, name, [source], [source.type], {})


@recipe("bufferization", "to_tensor")
def to_tensor(b: Builder, name: str) -> None:
    source = small_operand(b, ANY, container=MEMREF)
    type_ = source.type.shaped(source.type.shape, TENSOR)
    emit_generic(b, name, [source], [type_], _flags(b, restrict=0.6, writable=0.4))


@recipe("bufferization", "to_buffer to_memref")
def to_buffer(b: Builder, name: str) -> None:
    source = small_operand(b)
    emit_generic(b, name, [source], [_buffer_type(b, source.type)], _flags(b, read_only=0.4))


@recipe("bufferization", "materialize_in_destination")
def materialize_in_destination(b: Builder, name: str) -> None:
    source = small_operand(b)
    type_ = source.type.shaped(blurred(b, source.type.shape, 0.1))
    if b.chance(0.6):
        emit_generic(b, name, [source, b.value(type_)], [type_], {})
    else:
        emit_generic(b, name, [source, b.value(_buffer_type(b, type_))], [], _flags(b, restrict=0.4, writable=1))
