"""The store. It is never changed: a write gives a new layer on top of the old, and a read looks down through them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve, field, frozen

from verify.semantics.buffers import Buffer, Location, Storage, is_same_place, may_alias, share_an_allocation
from verify.semantics.memrefs import Backing, MemRef
from verify.semantics.strides import Coordinates
from verify.semantics.tensors import Lane, opaque_lane
from verify.smt.terms.linear import as_sum
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, any_of, ite, unknown_int

Hit = tuple[Bool, Lane]
"""An element, and the condition under which a read gives it."""


class Writer(NamedTuple):
    """One run of an op that writes."""

    name: str
    arguments: Sequence[Int]


class Seal(NamedTuple):
    """Where `holds`, a buffer must no longer be written."""

    holds: Bool
    buffer: Buffer
    unsupported: str = ""
    """If a write has no model, and is not just undefined: what to say."""
    is_borrowed: bool = False
    """It belongs to a tensor, and so must not be freed either."""
    is_stale: Callable[[Memory], bool] = lambda _: False
    """Whether a buffer that it may be in truth has been changed by then."""


class Layer(ABC):
    """Some writes. `below` is what was there before them, and None for the contents that buffers start with."""

    def __init__(self, below: Layer | None) -> None:
        self.below = below
        self.depth: int = below.depth + 1 if below else 1

    @abstractmethod
    def hits(self, location: Location) -> Iterator[Hit]:
        """The latest first."""

    @abstractmethod
    def written(self) -> Iterator[tuple[Buffer, bool]]:
        """Each buffer, with whether the writes stay within its own view."""

    def __bool__(self) -> bool:
        return True


def _clobbered(name: Writer, location: Location) -> Lane:
    """What is left where something of another element type may have been written."""
    element = location.buffer.element
    return opaque_lane(Key("clobbered", name.name, str(element)), element.width, *name.arguments, location.address)


def cell_of(location: Location) -> tuple[object, int]:
    """Two locations in one row are the same if and only if their numbers are."""
    buffer = location.buffer
    is_shared = buffer.may_overlap.term is TRUE.term and buffer.storage in (Storage.ARGUMENT, Storage.GLOBAL)
    total = as_sum((location.address if is_shared else location.offset).term)
    return (str(buffer.element) if is_shared else buffer.key, frozenset(total.factors.items())), total.constant


class _Log:
    """Stores of single elements, in order. Several layers share one, and each sees the start of it."""

    def __init__(self) -> None:
        self.stores: list[tuple[Bool, Location, Lane, Writer]] = []
        self.by_cell: dict[tuple[object, int], list[int]] = {}
        self.rows: dict[object, Buffer] = {}


class Stores(Layer):
    """A run of stores of single elements. A read at a known distance from all of them takes no search."""

    def __init__(self, top: Layer | None, happens: Bool, location: Location, lane: Lane, name: Writer) -> None:
        if isinstance(top, Stores) and top._length == len(top._log.stores):
            super().__init__(top.below)
            self._log: _Log = top._log
        else:
            super().__init__(top)
            self._log = _Log()
        cell = cell_of(location)
        self._log.by_cell.setdefault(cell, []).append(len(self._log.stores))
        self._log.rows.setdefault(cell[0], location.buffer)
        self._log.stores.append((happens, location, lane, name))
        self._length: int = len(self._log.stores)

    def locations(self) -> Iterator[Location]:
        return (location for _, location, _, _ in self._log.stores[: self._length])

    def hits(self, location: Location) -> Iterator[Hit]:
        log, cell, buffer = self._log, cell_of(location), location.buffer
        if not any(row != cell[0] and may_alias(other, buffer).is_possible for row, other in log.rows.items()):
            places = log.by_cell.get(cell, [])
            for place in range(bisect_left(places, self._length) - 1, -1, -1):
                yield log.stores[places[place]][0], log.stores[places[place]][2]
            return
        for place in range(self._length - 1, -1, -1):
            happens, stored, lane, name = log.stores[place]
            if stored.buffer.element.equals(buffer.element):
                yield happens & is_same_place(stored, location), lane
            elif (possible := may_alias(stored.buffer, buffer)).is_possible:
                yield happens & possible, _clobbered(name, location)

    def written(self) -> Iterator[tuple[Buffer, bool]]:
        return ((each.buffer, each.coordinates is not None) for each in self.locations())


class Fill(Layer):
    """A write of many elements of a view. `element` says of each whether it is written, and with what."""

    def __init__(
        self, below: Layer | None, memref: MemRef, backing: Backing, element: Callable[[Coordinates], Hit], name: Writer
    ) -> None:
        super().__init__(below)
        self._memref, self._backing, self._element, self._name = memref, backing, element, name

    def hits(self, location: Location) -> Iterator[Hit]:
        backing = self._backing
        if not (possible := may_alias(backing.buffer, location.buffer)).is_possible:
            return
        if not backing.buffer.element.equals(location.buffer.element):
            yield backing.applies & possible, _clobbered(self._name, location)
            return
        inside, coordinates = self._memref.find(backing, location)
        if inside.is_possible:
            is_written, lane = self._element(coordinates)
            yield backing.applies & inside & is_written, lane

    def written(self) -> Iterator[tuple[Buffer, bool]]:
        yield self._backing.buffer, self._backing.embedding is not None


class Replaced(Layer):
    """Whole buffers get other contents: by a callee, by a loop that is not run, or by their escape."""

    def __init__(
        self,
        below: Layer | None,
        applies: Callable[[Location], Bool],
        contents: Callable[[Location], Lane],
        written: Collection[tuple[Buffer, bool]] = (),
    ) -> None:
        super().__init__(below)
        self._applies, self._contents, self._written = applies, contents, written

    def hits(self, location: Location) -> Iterator[Hit]:
        if (applies := self._applies(location)).is_possible:
            yield applies, self._contents(location)

    def written(self) -> Iterator[tuple[Buffer, bool]]:
        return iter(self._written)


def unknown_contents(key: Key, *args: Int) -> Callable[[Location], Lane]:
    """Any at all, and the same through every buffer that reaches an address."""

    def contents(location: Location) -> Lane:
        element = location.buffer.element
        return opaque_lane(key._replace(kind=f"{key.kind} of {element}"), element.width, *args, location.address)

    return contents


def layers(top: Layer | None, bottom: Layer | None = None) -> Iterator[Layer]:
    while top is not None and top is not bottom:
        yield top
        top = top.below


def read_through(top: Layer | None, location: Location) -> Lane:
    found: list[Hit] = []
    lane = None
    for applies, own in (hit for layer in layers(top) for hit in layer.hits(location)):
        if applies.term is TRUE.term:
            lane = own
            break
        if applies.is_possible:
            found.append((applies, own))
    lane = lane or location.buffer.contents(location.offset)
    for applies, own in reversed(found):
        lane = ite(applies, own, lane)
    return lane


def written_apart(a: Layer | None, b: Layer | None) -> dict[object, tuple[Buffer, bool]]:
    """What either has written since the two parted, each buffer once."""
    found: dict[object, tuple[Buffer, bool]] = {}
    while a is not b:
        if b is None or (a is not None and a.depth >= b.depth):
            assert a is not None
            layer, a = a, a.below
        else:
            layer, b = b, b.below
        for buffer, is_inside in layer.written():
            found[buffer.key] = buffer, is_inside and found.get(buffer.key, (buffer, True))[1]
    return dict(reversed(found.items()))


@frozen(eq=False)
class Memory:
    """All buffers at one moment of one side. A local buffer has layers of its own, since nothing aliases it."""

    outside: Layer | None = None
    """Of all that a caller or a callee can reach."""
    local: Mapping[Buffer, Layer] = field(factory=dict)
    escaped: Mapping[Buffer, Buffer] = field(factory=dict)
    """What each local buffer has become. Both sides name theirs in the order in which they are handed out."""
    freed: Mapping[Buffer, Bool] = field(factory=dict)
    born: Mapping[str, Buffer] = field(factory=dict)
    """The latest buffer of each allocating op, by its name."""
    sealed: Sequence[Seal] = ()
    restricted: Sequence[tuple[object, Bool, MemRef]] = ()
    """Where each op with `restrict` stands, whether it has run, and its view."""

    def current(self, buffer: Buffer) -> Buffer:
        return self.escaped.get(buffer, buffer)

    def born_since(self, earlier: Memory) -> set[Buffer]:
        """Those that have escaped are there under both names."""
        own = set(self.born.values()) - set(earlier.born.values())
        return own | set(map(self.current, own))

    def has_bound_since(self, earlier: Memory) -> bool:
        """Whether a buffer that was there by then has been sealed or restricted."""
        views = (view for _, _, view in self.restricted[len(earlier.restricted) :])
        bound = {each.buffer for view in views for each in view.backings}
        bound |= {each.buffer for each in self.sealed[len(earlier.sealed) :]}
        return bool(bound) and not bound <= self.born_since(earlier)

    def resolved(self, memref: MemRef) -> MemRef:
        """With the buffers that have escaped under their new names."""
        if not any(each.buffer in self.escaped for each in memref.backings):
            return memref
        return evolve(memref, backings=[evolve(each, buffer=self.current(each.buffer)) for each in memref.backings])

    def top(self, buffer: Buffer) -> Layer | None:
        if buffer.storage is Storage.CONSTANT:
            return None
        return self.local.get(buffer) if buffer.storage is Storage.LOCAL else self.outside

    def with_top(self, buffer: Buffer, layer: Layer) -> Memory:
        if buffer.storage is Storage.LOCAL:
            return evolve(self, local={**self.local, buffer: layer})
        return evolve(self, outside=layer)

    def read(self, location: Location) -> Lane:
        return read_through(self.top(location.buffer), location)

    def element(self, memref: MemRef, coordinates: Coordinates) -> Lane:
        *others, (_, last) = self.resolved(memref).locations(coordinates)
        lane = self.read(last)
        for applies, location in others:
            lane = ite(applies, self.read(location), lane)
        return lane

    def stored_in(self, buffer: Buffer) -> Iterator[Location]:
        """Where single elements of it were stored."""
        stores = (layer for layer in layers(self.top(buffer)) if isinstance(layer, Stores))
        return (each for layer in stores for each in layer.locations() if each.buffer.key == buffer.key)

    def is_freed(self, buffer: Buffer) -> Bool:
        if buffer.storage is Storage.LOCAL:
            return self.freed.get(buffer, FALSE)
        outside = (pair for pair in self.freed.items() if pair[0].storage is not Storage.LOCAL)
        return any_of(when & share_an_allocation(other, buffer) for other, when in outside)

    def with_freed(self, buffer: Buffer, when: Bool) -> Memory:
        return evolve(self, freed={**self.freed, buffer: self.freed.get(buffer, FALSE) | when})

    def exposing(self, buffers: Sequence[Buffer], calls: Int) -> Memory:
        """With those that are still local among what others can reach. `calls` counts those made so far."""
        memory = self
        for buffer in buffers:
            if buffer.storage is Storage.LOCAL and buffer not in memory.escaped:
                memory = memory._exposing(buffer, calls)
        return memory

    def _exposing(self, buffer: Buffer, calls: Int) -> Memory:
        name = f"new buffer {len(self.escaped)}" + f" at depth {buffer.depth}" * bool(buffer.depth)
        top = self.local.get(buffer)
        base = unknown_int(Key("address", name), role=Role.INTERNAL)
        public = evolve(buffer, name=name, storage=Storage.ESCAPED, base=base, escapes=len(self.escaped))
        public = evolve(public, occasion=[calls] * bool(buffer.depth))

        def applies(location: Location) -> Bool:
            other = location.buffer
            if other.key == public.key or not other.element.equals(buffer.element):
                return may_alias(other, public)
            return may_alias(other, public) & (location.address - base).indexes(buffer.extent)

        def contents(location: Location) -> Lane:
            other = location.buffer
            if not other.element.equals(buffer.element):
                return _clobbered(Writer(buffer.name, ()), location)
            if other.key != public.key:
                return read_through(top, Location(buffer, location.address - base))
            coordinates = location.coordinates if other.has_layout_of(buffer) else None
            return read_through(top, Location(buffer, location.offset, coordinates))

        is_inside = not buffer.has_gaps or all(own for _, own in written_apart(top, None).values())
        seen = Replaced(self.outside, applies, contents, [(public, is_inside)])
        freed = {**self.freed, public: self.freed[buffer]} if buffer in self.freed else self.freed
        return evolve(self, outside=seen, escaped={**self.escaped, buffer: public}, freed=freed)
