"""Values that no op gives: a function's memrefs, and whatever a loop that is not run or an unknown op may give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from attrs import evolve

from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, INT64_MAX, INT64_MIN, Int64, is_dynamic
from verify.base.needs import HUGE, Need
from verify.base.oddities import note_oddities
from verify.base.unknowns import Unknown
from verify.ir.attributes import stored_bits
from verify.ir.types import Type
from verify.semantics.buffers import Buffer, Storage
from verify.semantics.memrefs import WHOLE, Backing, MemRef
from verify.semantics.strides import (
    dense_strides,
    extent_of,
    has_no_internal_aliasing,
    is_addressable,
    lowest_distance,
    nested_axes,
)
from verify.semantics.tensors import (
    ONE,
    ZERO,
    Lane,
    Position,
    Shape,
    Tensor,
    opaque_lane,
    unknown_poison,
    unknown_shape,
)
from verify.smt.terms.paths import current
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, any_of, given, ite, unknown_bool, unknown_int

Unknowns = Callable[[Key, int, Int], Int]
"""Makes a number from its key, its least value, and the value that it usually has."""


def _laid_out(type_: Type, sizes: Sequence[Int], unknown: Unknowns) -> tuple[Int, list[Int]]:
    """Any offset and strides that `type_` admits."""
    if (layout := type_.possible_layout) is None and not type_.is_unranked:
        return ZERO, dense_strides(sizes)
    if layout and not layout.is_strided:
        ir_context().note_bound("layouts", "one without strides overlaps others as some strided one would")
    offset, *stated = layout.numbers if layout else [Int64(DYNAMIC)] * (len(sizes) + 1)

    def admitted(number: Int64, key: Key, low: int, usual: Int) -> Int:
        is_free = is_dynamic(number)
        return ite(is_free, unknown(key, low, usual), number.value) if is_free.is_possible else number.value

    strides, usual = list[Int](), ONE
    for axis in reversed(range(len(sizes))):
        strides.insert(0, admitted(stated[axis], Key(Unknown.STRIDE, argument=str(axis)), INT64_MIN, usual))
        usual = strides[0] * sizes[axis].max(1)
    start = admitted(offset, Key(Unknown.OFFSET), 0, ZERO)
    if layout is None or layout.is_stated.is_constant:
        return start, strides
    return ite(layout.is_stated, start, ZERO), list(map(partial(ite, layout.is_stated), strides, dense_strides(sizes)))


def _real_layout(type_: Type, sizes: Sequence[Int], unknown: Unknowns) -> tuple[Int, list[Int]]:
    """A solver's layout may overlap itself or lie outside memory. Then it gets gaps where it differs from the usual."""
    offset, strides = _laid_out(type_, sizes, unknown)
    if current().model is None or not all(each.is_constant for each in (offset, *sizes, *strides)):
        return offset, strides
    if is_addressable(sizes, offset, strides) and has_no_internal_aliasing(sizes, strides):
        return offset, strides

    def with_a_gap(key: Key, low: int, usual: Int) -> Int:
        return usual if unknown(key, low, usual) == usual else usual + 1

    offset, strides = _laid_out(type_, sizes, with_a_gap)
    is_free = type_.layout is not None and is_dynamic(type_.layout.offset)
    return offset - lowest_distance(sizes, strides) if is_free else offset, strides


def _memref(buffer: Buffer, type_: Type, shape: Shape, unknown: Unknowns) -> MemRef:
    """`buffer` lacks only its layout. That of an unranked memref bounds the rank, and so waits for its first use."""

    @cache
    def laid_out() -> Buffer:
        sizes = shape.sizes() if type_.is_unranked else shape.exact_sizes()
        offset, strides = _real_layout(type_, sizes, unknown)
        extent = extent_of(sizes, offset, strides) + unknown(Key(Unknown.SLACK), 0, ZERO)
        is_plain, layout = not type_.is_unranked, type_.possible_layout
        if layout and layout.dynamic_count.term.high > 0 and buffer.storage is not Storage.FOREIGN:
            note_oddities(lambda: {Need.HUGE: any_of(abs(number) > HUGE for number in (offset, *strides))})
            # Most proofs do without this, which only adds inputs to them.
            given(current().model is None or is_addressable(sizes, offset, strides))
        if all(each.is_constant for each in (*sizes, *strides)) and not has_no_internal_aliasing(sizes, strides):
            # A type may say so. A layout that it leaves open must not.
            given(layout is not None and layout.strides.all(lambda stride: ~is_dynamic(stride)))
            is_plain = False
        elif any(stride.is_constant and stride == 0 for stride in strides) and layout is not None:
            is_plain = False
        elif buffer.storage is Storage.FOREIGN and current().model is None:
            # The function itself may have made this view, with any strides.
            is_plain &= nested_axes(sizes, strides) is not None or all(each.is_constant for each in (*sizes, *strides))

        def contents(at: Int) -> Lane:
            return buffer.contents(at - offset)

        own = {"sizes": sizes, "strides": strides, "offset": offset, "extent": extent, "has_coordinates": is_plain}
        return evolve(buffer, contents=contents, base=buffer.base - offset, **own)  # type: ignore[arg-type]

    if not type_.is_unranked:
        return MemRef.of(laid_out())
    offset = unknown(Key(Unknown.OFFSET), 0, ZERO)
    whole = evolve(
        buffer, offset=offset, base=buffer.base - offset, contents=lambda at: buffer.contents(at - offset),
        has_coordinates=False, extent=unknown(Key(Unknown.SLACK), 0, ZERO),
    )  # fmt: skip
    return MemRef(
        shape=shape,
        offset=offset,
        stride=lambda axis: [*laid_out().strides, *[ZERO] * (axis + 1)][axis],
        backings=[Backing(TRUE, whole, WHOLE)],
    )


def arguments_may_overlap() -> Bool:
    """One choice for all the arguments and globals of an input. Where it holds, each may start at any address."""
    if Need.ALIASING in ir_context().assumed_away:
        return FALSE
    return unknown_bool(Key(Unknown.ALIASING), role=Role.ODDITY)


def input_element(name: str, type_: Type, offset: Int) -> Lane:
    return Lane(stored_bits(name, type_, offset), unknown_poison(name, offset))


def input_memref(name: str, type_: Type, storage: Storage, first: str, may_overlap: Bool, alignment: int) -> MemRef:
    """`first` is the first input of its element type. Where they overlap, all have the elements of that one."""
    model = current().model

    def unknown(key: Key, low: int, usual: Int) -> Int:
        key = key._replace(path=name)
        if model is not None and not model.gives(key):
            return usual
        return unknown_int(key, role=Role.NUMBER, low=low, high=INT64_MAX)

    start = ZERO if first == name else unknown(Key(Unknown.ADDRESS), INT64_MIN, ZERO)

    def contents(distance: Int) -> Lane:
        own = input_element(name, type_, distance)
        return own if first == name else ite(may_overlap, input_element(first, type_, start + distance), own)

    if first != name:
        note_oddities(lambda: {Need.ALIASING: may_overlap})
    buffer = Buffer(name, storage, type_.element, (), (), contents, base=start, may_overlap=may_overlap)
    return _memref(evolve(buffer, alignment=alignment), type_, unknown_shape(name, type_), unknown)


def arbitrary_shape(key: Key, type_: Type, args: Sequence[Int]) -> Shape:
    stated, name = unknown_shape("", type_), str(key)
    rank = unknown_int(Key("rank of", name), *args, role=Role.RANK, low=0, high=INT64_MAX)

    def size(axis: Int) -> Int:
        free = unknown_int(Key("size of", name), *args, axis, role=Role.INTERNAL, low=0, high=INT64_MAX)
        is_free = type_.is_unranked | is_dynamic(type_.dims.at(axis))
        return ite(is_free, free, stated.size(axis))

    return Shape(rank if type_.is_unranked else type_.dims.length, size)


def arbitrary(key: Key, type_: Type, args: Sequence[Int], escapes: int, shape: Shape | None = None) -> Tensor:
    """Any value of `type_`, as a function of `args`. A memref may view the first `escapes` escaped buffers."""
    width, name = type_.element.width, str(key)
    if type_.is_scalar:
        return Tensor.scalar(opaque_lane(key, width, *args))
    own = shape or arbitrary_shape(key, type_, args)

    def unknown(part: Key, low: int, usual: Int) -> Int:
        # A `reinterpret_cast` may have put it before its pointer.
        low = INT64_MIN if part.kind == Unknown.OFFSET else low
        return unknown_int(part._replace(path=name), *args, role=Role.INTERNAL, low=low, high=INT64_MAX)

    if type_.is_memref:
        start = unknown(Key(Unknown.ADDRESS), INT64_MIN, ZERO)

        def contents(distance: Int) -> Lane:
            return opaque_lane(key, width, *args, distance)

        buffer = Buffer(name, Storage.FOREIGN, type_.element, (), (), contents, base=start, may_overlap=TRUE)
        return _memref(evolve(buffer, instance=args, escapes=escapes), type_, own, unknown)

    def at(position: Position) -> Lane:
        where = [position.offset_in(own)] if type_.is_unranked else position.coordinates_in(own)
        return opaque_lane(key, width, *args, *where)

    return Tensor(own, at)
