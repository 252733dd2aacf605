"""What an op can do to memory. Each function states when that is undefined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

from attrs import evolve, frozen

from verify.base.errors import Unsupported
from verify.base.int64 import INT64_MAX
from verify.ir.elements import Element
from verify.ir.ssa import Block, Operation
from verify.semantics.buffers import Buffer, Location, Storage, may_alias, share_an_allocation, share_an_element
from verify.semantics.calls import call, expect_current
from verify.semantics.effects import Footprint
from verify.semantics.execution import Execution
from verify.semantics.memory import Fill, Hit, Seal, Stores, Writer
from verify.semantics.memrefs import WHOLE, Backing, Inverse, MemRef
from verify.semantics.nondeterminism import ANY_BITS
from verify.semantics.scopes import NoProof
from verify.semantics.strides import (
    Coordinates,
    are_same_terms,
    contains,
    dense_strides,
    distance_of,
    extent_of,
    has_no_internal_aliasing,
    is_addressable,
)
from verify.semantics.tensors import SCALAR, ZERO, Lane, Position, Shape, Tensor, product_of
from verify.smt.terms.linear import equal
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import (
    FALSE,
    MAX_CONCRETE_POINTS,
    TRUE,
    Bool,
    Int,
    any_of,
    context,
    given,
    integer,
    unknown_bool,
    unknown_int,
)
from verify.smt.terms.words import Word

_MAX_SEPARATE_STORES, _MAX_LISTED, _MAX_COMPARED = 256, 16, 64
_WRITES_TWICE = "one op writes an element twice"


@frozen(eq=False)
class Reach:
    """The elements of a memref that an op accesses: one for each active lane of `shape`."""

    shape: Shape
    place: Callable[[Coordinates], tuple[Bool, Coordinates]]
    """Whether a lane is active, and where in the memref it goes."""
    inverse: Inverse | None = None
    """Whether some active lane goes to a place, and which. A write without it needs a small, static shape."""

    @staticmethod
    def whole(memref: MemRef) -> Reach:
        return Reach(memref.shape, lambda at: (TRUE, at), lambda at: (TRUE, at))


def _points(sizes: Sequence[Int], limit: int) -> Iterator[Coordinates]:
    if not (count := product_of(sizes)).is_constant or count > limit:
        raise TooLarge
    return (list(map(integer, point)) for point in product(*(range(size.concrete()) for size in sizes)))


def allocate(run: Execution, op: Operation, element: Element, sizes: Sequence[Int], **traits: Any) -> MemRef:
    """A new buffer, whose contents are a choice of `op`. Unless `traits` of `Buffer` say otherwise, it is dense."""

    def contents(offset: Int) -> Lane:
        return Lane(run.choose(op, offset, Position(offset=offset), Word.of(element.width, 0), ANY_BITS))

    name, strides = f"{'source' if run.is_source else 'target'} {run.site(op)}", dense_strides(sizes)
    buffer = evolve(Buffer(name, Storage.LOCAL, element, sizes, strides, contents, extent=product_of(sizes)), **traits)
    buffer = evolve(buffer, depth=run.scope.depth)
    if not are_same_terms([buffer.offset, *buffer.strides], [ZERO, *strides]):
        buffer = evolve(buffer, extent=extent_of(sizes, buffer.offset, buffer.strides))
    run.memory = evolve(run.memory, born={**run.memory.born, name: buffer})
    return MemRef.of(buffer)


def _note_if_freed(run: Execution, memref: MemRef, backing: Backing, happens: Callable[[], Bool]) -> None:
    buffer, calls = backing.buffer, run.state.calls
    is_freed = run.memory.is_freed(buffer)
    if buffer.storage in (Storage.ARGUMENT, Storage.ESCAPED, Storage.FOREIGN) and run.mode.lets_callees_write:
        # Any callee may have freed it, and a foreign one need never have been valid.
        low = -1 if buffer.storage is Storage.FOREIGN else 0
        key = Key("lifetime", buffer.name)
        is_freed |= calls > unknown_int(key, *buffer.instance, *buffer.occasion, role=Role.INTERNAL, low=low)
    if (is_freed | memref.is_poison).is_possible:
        run.undefined_if(happens() & backing.applies & is_freed, "a buffer is used after it is freed")
        run.undefined_if(happens() & memref.is_poison, "a memref is poison")


def free(run: Execution, memref: MemRef) -> None:
    for backing in run.memory.resolved(memref).backings:
        buffer = backing.buffer
        _note_if_freed(run, memref, backing, lambda: TRUE)
        is_not_on_heap = buffer.is_on_stack or buffer.storage in (Storage.GLOBAL, Storage.CONSTANT)
        run.undefined_if(backing.applies & is_not_on_heap, "a buffer that is not on the heap is freed")
        borrowed = (run.memory.current(each.buffer) for each in run.memory.sealed if each.is_borrowed)
        if not run.is_source and run.mode.lets_callees_write and buffer in borrowed:
            raise NoProof("the target frees the buffer of a tensor, which may still be in use", "memref.dealloc")
        run.memory = run.memory.with_freed(buffer, context() & backing.applies)


def run_with_own_stack(run: Execution, block: Block, arguments: Sequence[Tensor]) -> list[Tensor]:
    """Runs `block`, and then frees what that has put on the stack."""
    earlier, stack_ops = run.memory.born, run.side.stack_ops
    results = run.inline(block, arguments)
    if run.side.stack_ops > stack_ops:
        # What an op without a model has allocated cannot be named, so its end is an effect like any other.
        run.side.stack_ops = stack_ops
        call(run, "end of a stack frame", [], [], "the end of a stack frame")
    for name, buffer in run.memory.born.items() if run.memory.born is not earlier else ():
        if buffer.is_on_stack and earlier.get(name) is not buffer:
            run.memory = run.memory.with_freed(run.memory.current(buffer), context())
    return results


def seal(run: Execution, memref: MemRef, unsupported: str = "", **traits: Any) -> None:
    """A later write to its buffer is undefined, or else `unsupported`. The `traits` are those of `Seal`."""
    entries = (Seal(context() & each.applies, each.buffer, unsupported, **traits) for each in memref.backings)
    run.memory = evolve(run.memory, sealed=(*run.memory.sealed, *entries))


def _note_if_sealed(run: Execution, buffer: Buffer, happens: Bool) -> None:
    for holds, other, unsupported, *_ in run.memory.sealed:
        clashes = holds & happens & share_an_allocation(run.memory.current(other), buffer)
        if clashes.is_possible and unsupported:
            raise Unsupported(unsupported)
        run.undefined_if(clashes, "a buffer that is read-only is written")


def _note_if_constant(run: Execution, buffer: Buffer, happens: Callable[[], Bool]) -> None:
    """Of a write. A buffer from elsewhere may be a constant too, so a proof must find that the source writes it."""
    if buffer.storage is Storage.CONSTANT:
        run.undefined_if(happens(), "a constant global is written")
    elif buffer.storage in (Storage.ARGUMENT, Storage.FOREIGN) and run.mode.lets_callees_write:
        is_constant = unknown_bool(Key("is constant", buffer.name), *buffer.instance, role=Role.INTERNAL)
        run.undefined_if(is_constant & happens(), "a buffer that may be a constant is written")


def _note_late_read(run: Execution, memref: MemRef, happens: Bool) -> None:
    """What the body of an op loads is one more of its operands."""
    if run.footprints is not None:
        raise Unsupported("a load in the body of an op that gives elements, within a parallel loop")
    for output in map(run.memory.resolved, run.outputs):
        if any(a.buffer.key == b.buffer.key for a, b in product(memref.backings, output.backings)):
            raise Unsupported("a load, in the body of an op, from the buffer of its output")
        run.undefined_if(happens & overlap(run, output, memref), "an output overlaps what the body loads")


def _note_access(run: Execution, memref: MemRef, reach: Reach, is_write: bool) -> None:
    memref.refuse_if_punned()

    def some_lane(test: Callable[[Coordinates], Bool]) -> Bool:
        def at(position: Position) -> Bool:
            is_active, place = reach.place(position.coordinates_in(reach.shape))
            return is_active & test(place)

        return reach.shape.any_position(at)

    for number, backing in enumerate(memref.backings):

        def location(place: Coordinates) -> Location:
            return list(memref.locations(place))[number][1]

        _note_if_freed(run, memref, backing, lambda: some_lane(lambda _: TRUE))
        for each in run.memory.sealed:
            if run.memory.current(each.buffer) is backing.buffer:
                expect_current(run, each)
        if is_write:
            _note_if_constant(run, backing.buffer, lambda: backing.applies & some_lane(lambda _: TRUE))
        if is_write and run.memory.sealed:
            _note_if_sealed(run, backing.buffer, backing.applies & some_lane(lambda _: TRUE))
        if backing.embedding is None:
            if (own := backing.buffer).storage is Storage.ARGUMENT and own.has_coordinates:
                given(is_addressable(own.sizes, own.offset, own.strides))
            is_outside = some_lane(lambda place: ~location(place).offset.indexes(backing.buffer.extent))
            run.undefined_if(backing.applies & is_outside, "an access is outside its allocation")
        if backing.buffer.storage is Storage.FOREIGN and run.world.has_stray_views and run.mode.lets_callees_write:
            room = unknown_int(Key("room in", backing.buffer.name), *backing.buffer.instance, role=Role.INTERNAL)
            is_outside = some_lane(lambda place: ~location(place).offset.indexes(room))
            run.undefined_if(backing.applies & is_outside, "an access may be outside its allocation")
    if run.runs_late:
        _note_late_read(run, memref, some_lane(lambda _: TRUE))
    note_footprints(run, memref, reach, is_write)


def note_footprints(run: Execution, memref: MemRef, reach: Reach, is_write: bool) -> None:
    if run.footprints is None:
        return
    sizes = reach.shape.exact_sizes()
    keys = (Key("accessed", argument=str(axis)) for axis in range(len(sizes)))
    anywhere = [unknown_int(key, role=Role.POSITION, low=0, high=INT64_MAX) for key in keys]
    is_few = run.mode.is_on_inputs or (
        run.scope.copies > 1 and product_of(sizes).term.high <= _MAX_LISTED and product_of(sizes).is_constant
    )
    for lane in _points(sizes, run.mode.max_steps) if is_few else [anywhere]:
        is_active, place = reach.place(lane)
        for applies, location in memref.locations(place):
            run.footprints.append(Footprint(run.path & applies & contains(sizes, lane) & is_active, location, is_write))


def gather(run: Execution, memref: MemRef, reach: Reach | None = None) -> Tensor:
    """The elements as they are now, by default all. The op sees to their bounds, and to the lanes that are off."""
    memory, own = run.memory, reach or Reach.whole(memref)
    _note_access(run, memory.resolved(memref), own, is_write=False)
    return Tensor(own.shape, lambda at: memory.element(memref, own.place(at.coordinates_in(own.shape))[1]))


def _overlaps_itself(memref: MemRef) -> bool:
    """Whether its constants show that two of its elements share an address."""
    if all(each.embedding and each.buffer.has_coordinates for each in memref.backings):
        return False
    sizes, strides = memref.sizes, memref.strides
    if all(each.is_constant for each in (*sizes, *strides)):
        return not has_no_internal_aliasing(sizes, strides)
    return any(
        (stride == 0).term is TRUE.term and (n > 1).is_possible for n, stride in zip(sizes, strides, strict=True)
    )


def _note_repeats(run: Execution, memref: MemRef, reach: Reach) -> None:
    """Of a write to a view that may overlap itself. Only the lanes that are active count."""
    sizes = reach.shape.exact_sizes()
    if not (count := product_of(sizes)).is_constant or count > _MAX_COMPARED:
        raise Unsupported(f"a write of more than {_MAX_COMPARED} elements to a view that may overlap itself")
    lanes = [(on, distance_of(at, memref.strides)) for on, at in map(reach.place, _points(sizes, _MAX_COMPARED))]
    run.undefined_if(any_of(a & b & equal(x, y) for (a, x), (b, y) in combinations(lanes, 2)), _WRITES_TWICE)


def scatter(run: Execution, memref: MemRef, values: Tensor, reach: Reach | None = None) -> None:
    """Writes the active lanes of `values`, by default to all elements. The op sees to their bounds."""
    memref, own, happens = run.memory.resolved(memref), reach or Reach.whole(memref), context()
    _note_access(run, memref, own, is_write=True)
    name, inverse = Writer(str(run.world.next_serial()), run.scope.arguments), own.inverse
    may_repeat = any(each.embedding and each.embedding.repeats.is_possible for each in memref.backings)
    if inverse is not None and ((may_repeat and reach is not None) or _overlaps_itself(memref)):
        # Several places then lead to one address, and an inverse would find only one of them.
        _note_repeats(run, memref, own)
        inverse = None
    if inverse is None:
        limit = MAX_CONCRETE_POINTS if run.mode.is_on_inputs else _MAX_SEPARATE_STORES
        for lane in _points(own.shape.exact_sizes(), limit):
            is_active, place = own.place(lane)
            for applies, location in memref.locations(place) if is_active.is_possible else ():
                top, value = run.memory.top(location.buffer), values.at(Position(coordinates=lane))
                stores = Stores(top, happens & applies & is_active, location, value, name)
                run.memory = run.memory.with_top(location.buffer, stores)
        return

    def element(place: Coordinates) -> Hit:
        is_written, lane = inverse(place)
        if not is_written.is_possible:
            return FALSE, Lane(Word.of(memref.backings[0].buffer.element.width, 0))
        return happens & is_written, values.at(Position(coordinates=lane))

    for backing in memref.backings:
        if backing.embedding is not None:
            run.undefined_if(backing.applies & backing.embedding.repeats, _WRITES_TWICE)
        fill = Fill(run.memory.top(backing.buffer), memref, backing, element, name)
        run.memory = run.memory.with_top(backing.buffer, fill)


def _one_element(run: Execution, memref: MemRef, coordinates: Coordinates) -> Reach:
    run.undefined_if(~contains(memref.sizes, coordinates), "an access is out of bounds")
    for each in memref.backings if run.is_source else ():
        if each.embedding and each.embedding is not WHOLE and each.buffer.has_coordinates:
            # This follows from the bounds of each view, but only through products.
            is_inside = contains(each.buffer.sizes, each.embedding.place(coordinates))
            run.undefined_if(each.applies & ~is_inside, "an access is out of bounds")
    return Reach(SCALAR, lambda _: (TRUE, coordinates))


def load(run: Execution, memref: MemRef, coordinates: Coordinates) -> Lane:
    return gather(run, memref, _one_element(run, memref, coordinates)).only


def store(run: Execution, memref: MemRef, coordinates: Coordinates, lane: Lane) -> None:
    scatter(run, memref, Tensor.scalar(lane), _one_element(run, memref, coordinates))


def _share_a_byte(*views: tuple[MemRef, Buffer]) -> Bool:
    """Memory has no bytes here, so all that is known is that the same views give the same answer."""
    numbers = [n for view, buffer in views for n in (*buffer.instance, view.offset, *view.sizes, *view.strides)]
    names = [f"{buffer.name} in rank {len(view.sizes)}" for view, buffer in views]
    return unknown_bool(Key("share a byte", *names), *numbers, role=Role.INTERNAL)


def overlap(run: Execution, a: MemRef, b: MemRef) -> Bool:
    """Whether the two views have an element in common."""
    a, b = run.memory.resolved(a), run.memory.resolved(b)

    def through(number: int, other: Backing) -> Bool:
        own = a.backings[number]
        possible = may_alias(own.buffer, other.buffer)
        if not possible.is_possible:
            return FALSE
        if not own.buffer.element.equals(other.buffer.element):
            return possible & _share_a_byte((a, own.buffer), (b, other.buffer))
        if own.embedding is WHOLE and other.embedding is WHOLE and not run.mode.is_on_inputs:
            return share_an_element(own.buffer, other.buffer) & (a.shape.count > 0) & (b.shape.count > 0)

        def is_shared(position: Position) -> Bool:
            return b.find(other, list(a.locations(position.coordinates_in(a.shape)))[number][1])[0]

        return a.shape.any_position(is_shared)

    pairs = product(enumerate(a.backings), b.backings)
    return any_of(own.applies & other.applies & through(number, other) for (number, own), other in pairs)
