"""The memrefs among the inputs of a counterexample, as views of the memory that a program would have to allocate."""

from __future__ import annotations

from itertools import count

from attrs import frozen

from verify.base.unknowns import Unknown, key_of
from verify.semantics.buffers import Buffer, Location, Storage
from verify.semantics.sides import World
from verify.semantics.tensors import Lane
from verify.semantics.unknown_values import input_element
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import integer


@frozen
class View:
    """A memref, in elements of its pool."""

    pool: str
    start: int
    """Where its pointer points. `offset` counts from there."""
    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]


class Pool:
    """The memory of one memref, or of all that may overlap it. Address 0 is that of its first element."""

    def __init__(self, world: World, owner: str, names: list[str]) -> None:
        self._world, self.owner = world, owner
        self.element = self._buffer(owner).element
        self._bases = {
            name: (self._buffer(name).base if name != owner else -self._buffer(name).offset).concrete()
            for name in names
        }
        ends = [base + end for name, base in self._bases.items() for end in self._ends(name)]
        self.addresses = range(min(ends), max(ends))

    def _buffer(self, name: str) -> Buffer:
        return self._world.memrefs[name].backings[0].buffer

    def _ends(self, name: str) -> tuple[int, int]:
        """Of its allocation, from its pointer. A negative stride may reach below that."""
        view = self._view(name, 0)
        reaches = [max(size - 1, 0) * stride for size, stride in zip(view.sizes, view.strides, strict=True)]
        low, high = (view.offset + sum(side(each, 0) for each in reaches) for side in (min, max))
        return min(low, 0), max(high + 1, self._buffer(name).extent.concrete(), 1)

    def _view(self, name: str, start: int) -> View:
        memref = self._world.memrefs[name]
        sizes, strides = (tuple(each.concrete() for each in own) for own in (memref.sizes, memref.strides))
        return View(self.owner, start, memref.offset.concrete(), sizes, strides)

    def view(self, name: str) -> View:
        return self._view(name, self._bases[name] - self.addresses.start)

    def elements(self) -> tuple[Lane, dict[int, Lane]]:
        """The usual one, and the others by their addresses."""
        inputs, type_ = self._world.mode.inputs, self._world.unknowns[self.owner][0]
        assert inputs is not None
        keys = key_of(self.owner), Key(Unknown.POISON, self.owner)
        given = {args[-1] for key, args in inputs.values if key in keys}
        usual = input_element(self.owner, type_, integer(next(each for each in count() if each not in given)))
        lanes = {at: input_element(self.owner, type_, integer(at)) for at in sorted(given) if at in self.addresses}
        return usual, {at: lane for at, lane in lanes.items() if not lane.is_copy_of(usual)}

    def coordinates(self, name: str, address: int) -> tuple[int, ...] | None:
        """Of the element of that memref which lies there, if any does."""
        memref = self._world.memrefs[name]
        location = Location(self._buffer(name), integer(address - self._bases[name]))
        inside, coordinates = memref.find(memref.backings[0], location)
        return tuple(each.concrete() for each in coordinates) if inside else None


def pools_of(world: World) -> dict[str, Pool]:
    """In a concrete run: the pool of each memref among the inputs."""
    groups: dict[tuple[bool, str], list[str]] = {}
    for name, memref in world.memrefs.items():
        buffer = memref.backings[0].buffer
        is_shared = buffer.storage is not Storage.FOREIGN and bool(buffer.may_overlap)
        groups.setdefault((is_shared, str(buffer.element) if is_shared else name), []).append(name)
    pools = ((Pool(world, names[0], names), names) for names in groups.values())
    return {name: pool for pool, names in pools for name in names}
