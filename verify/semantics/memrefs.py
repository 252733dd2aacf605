"""A memref at run time: a view of a buffer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve, frozen

from verify.base.errors import Unsupported
from verify.base.int64 import is_dynamic
from verify.ir.types import Type
from verify.semantics.buffers import Buffer, Location, Storage, coincide, may_alias, share_an_element
from verify.semantics.strides import Coordinates, are_same_terms, contains, coordinates_at, dense_strides, distance_of
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.linear import equal
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, any_of, ite
from verify.smt.terms.words import Word

Inverse = Callable[[Coordinates], tuple[Bool, Coordinates]]
"""Whether some coordinates are among those that a map gives, and from which it gives them."""


@frozen(eq=False)
class Embedding:
    """How the elements of a view lie in a larger one, each at a place of its own."""

    place: Callable[[Coordinates], Coordinates]
    inverse: Inverse
    repeats: Bool = FALSE
    """Whether two share a place after all, as under a stride of 0. Then `inverse` gives one of them."""

    def within(self, outer: Embedding) -> Embedding:
        if outer is WHOLE or self is WHOLE:
            return self if outer is WHOLE else outer

        def inverse(coordinates: Coordinates) -> tuple[Bool, Coordinates]:
            in_outer, middle = outer.inverse(coordinates)
            inside, own = self.inverse(middle)
            return in_outer & inside, own

        return Embedding(
            lambda coordinates: outer.place(self.place(coordinates)), inverse, self.repeats | outer.repeats
        )


WHOLE = Embedding(lambda coordinates: coordinates, lambda coordinates: (TRUE, coordinates))


@frozen(eq=False)
class Backing:
    """The buffer that a memref views where `applies` holds."""

    applies: Bool
    buffer: Buffer
    embedding: Embedding | None
    """Into the buffer's own view. Without one, only the memref's strides say where an element lies."""


def _same_bits(a: Int, b: Int) -> Bool:
    """Of two offsets or strides. A descriptor holds 64 bits of each, so a proof need not rule out an overflow."""
    return same if (same := equal(a, b)).is_constant else Word.of(64, a).equals(b)


def _has_no_elements(position: Position) -> Lane:
    raise Unsupported("the elements of a memref are taken as those of a tensor")


@frozen(eq=False, kw_only=True)
class MemRef(Tensor):
    """Its elements are in `Memory`, and not in it."""

    at: Callable[[Position], Lane] = _has_no_elements
    offset: Int
    stride: Callable[[int], Int]
    backings: Sequence[Backing]
    """Exactly one applies."""
    origin: Int = ZERO
    """Where in the buffer its own pointer is. The offset that a type or an op speaks of counts from there."""
    is_punned: bool = False
    """It views bytes as another type. It can be passed on and compared, and its `offset` counts bytes."""
    has_two_layouts: bool = False
    """In a real run, a cast has stated other numbers than it had, where no access can tell them apart."""

    @staticmethod
    def of(buffer: Buffer) -> MemRef:
        """The buffer's own view."""
        backings, strides = [Backing(TRUE, buffer, WHOLE)], buffer.strides
        return MemRef(shape=Shape.of(buffer.sizes), offset=buffer.offset, stride=strides.__getitem__, backings=backings)

    @property
    def sizes(self) -> list[Int]:
        """Forks on the rank."""
        return self.shape.exact_sizes()

    @property
    def strides(self) -> list[Int]:
        return [self.stride(axis) for axis in range(len(self.sizes))]

    @property
    def base(self) -> Int:
        """The address from which `offset` counts, in elements. It says nothing of a buffer that has not escaped."""
        base = ZERO
        for each in self.backings:
            base = ite(each.applies, each.buffer.base, base)
        return base

    def viewed(self, sizes: Sequence[Int], offset: Int, strides: Sequence[Int], embedding: Embedding | None) -> MemRef:
        """Another view of the same buffer. `embedding` places it within this one, if it is known to lie there."""

        self.refuse_if_punned()

        def narrowed(backing: Backing) -> Backing:
            outer = backing.embedding
            return evolve(backing, embedding=embedding.within(outer) if embedding and outer else None)

        backings = list(map(narrowed, self.backings))
        return evolve(self, shape=Shape.of(sizes), offset=offset, stride=list(strides).__getitem__, backings=backings)

    def refuse_if_punned(self) -> None:
        if self.is_punned:
            raise Unsupported("memref.view of bytes as another type")

    def _stride_if_any(self, axis: int) -> Int:
        return self.stride(axis) if self.shape.rank.term.high > axis else ZERO

    def fits(self, type_: Type) -> Bool:
        """Whether what the type says of sizes and layout is true. No one can tell the stride of a unit axis."""
        if type_.is_unranked:
            return TRUE
        stated, sizes = self.typed(type_), [self.shape.size(axis) for axis in range(len(type_.dims))]
        strides = all_of((size <= 1) | equal(self._stride_if_any(n), stated.stride(n)) for n, size in enumerate(sizes))
        is_empty = any_of(size == 0 for size in sizes)
        return self.shape.equals(stated.shape) & (is_empty | (strides & equal(self.offset, stated.offset)))

    def typed(self, type_: Type) -> MemRef:
        """With the sizes, strides and offset that the type states, as a fold would take them. It must fit."""
        if type_.is_unranked:
            return self
        sizes = [ite(is_dynamic(dim), self.shape.size(axis), dim.value) for axis, dim in enumerate(type_.dims)]
        offset, strides = self.origin, dense_strides(sizes)
        if layout := type_.possible_layout:
            stated = ite(is_dynamic(layout.offset), self.offset, self.origin + layout.offset.value)
            offset = ite(layout.is_stated, stated, offset)
            for axis, own in enumerate(layout.strides):
                stated = ite(is_dynamic(own), self._stride_if_any(axis), own.value)
                strides[axis] = ite(layout.is_stated, stated, strides[axis])
        return evolve(self, shape=Shape.of(sizes), offset=offset, stride=strides.__getitem__)

    def locations(self, coordinates: Coordinates) -> Iterator[tuple[Bool, Location]]:
        """Of one element, each with the condition under which it lies there."""
        self.refuse_if_punned()
        for each in self.backings:
            if each.embedding and each.buffer.has_coordinates:
                yield each.applies, each.buffer.location(each.embedding.place(coordinates))
            else:
                yield each.applies, Location(each.buffer, self.offset + distance_of(coordinates, self.strides))

    def find(self, backing: Backing, location: Location) -> tuple[Bool, Coordinates]:
        """Whether one of its elements is at `location`, and which. Both have one element type."""
        self.refuse_if_punned()
        own, other = backing.buffer, location.buffer
        is_own = own.key == other.key
        offset = location.offset if is_own else location.address - own.base
        if backing.embedding is None or not own.has_coordinates:
            inside, coordinates = coordinates_at(offset - self.offset, self.sizes, self.strides)
            return may_alias(own, other) & inside, coordinates
        if location.coordinates is not None and is_own and own.has_layout_of(other):
            return backing.embedding.inverse(location.coordinates)
        in_buffer, place = coordinates_at(offset - own.offset, own.sizes, own.strides)
        if location.coordinates is None or is_own:
            in_buffer &= may_alias(own, other)
        else:
            if (alike := coincide(own, other)).is_possible:
                place = [ite(alike, x, y) for x, y in zip(location.coordinates, place, strict=True)]
                in_buffer = ite(alike, contains(own.sizes, place), in_buffer)
            in_buffer &= share_an_element(own, other)
        inside, coordinates = backing.embedding.inverse(place)
        return in_buffer & inside, coordinates

    def is_same_view(self, other: MemRef) -> Bool:
        """Whether the two have the same element at each position. Each local buffer is only itself."""
        if self is other:
            return TRUE
        sizes = self.shape.sizes()
        axes = range(min(len(sizes), len(other.shape.sizes())))
        strides = all_of((sizes[axis] <= 1) | _same_bits(self.stride(axis), other.stride(axis)) for axis in axes)
        is_empty = any_of(size == 0 for size in sizes)

        def agree(a: Buffer, b: Buffer) -> Bool:
            """A view without elements still tells one buffer from another."""
            are_constants = a.storage is b.storage is Storage.CONSTANT
            if a.key == b.key or (are_constants and are_same_terms(a.instance, b.instance)):
                return is_empty | (_same_bits(self.offset, other.offset) & strides)
            return may_alias(a, b) & equal(a.base + self.offset, b.base + other.offset) & (is_empty | strides)

        pairs = ((a, b) for a in self.backings for b in other.backings)
        return self.shape.equals(other.shape) & any_of(
            a.applies & b.applies & agree(a.buffer, b.buffer) for a, b in pairs
        )

    def has_same_pointer(self, other: MemRef) -> Bool:
        """Of two views of the same elements. A `reinterpret_cast` counts from there."""

        def agree(a: Buffer, b: Buffer) -> Bool:
            if a.key == b.key or a.storage is b.storage is Storage.CONSTANT:
                return _same_bits(self.origin, other.origin)
            return equal(a.base + self.origin, b.base + other.origin)

        pairs = ((a, b) for a in self.backings for b in other.backings)
        return TRUE if self is other else any_of(a.applies & b.applies & agree(a.buffer, b.buffer) for a, b in pairs)

    def merge(self, condition: Bool, other: Tensor) -> Tensor:
        if not isinstance(other, MemRef):
            return super().merge(condition, other)
        backings = [
            evolve(each, applies=taken & each.applies)
            for taken, memref in ((condition, self), (~condition, other))
            for each in memref.backings
        ]
        if len(backings) == 2 and all(getattr(backings[0], n) is getattr(backings[1], n) for n in _PLACEMENT):
            backings = [evolve(backings[0], applies=TRUE)]

        def stride(axis: int) -> Int:
            return ite(condition, self._stride_if_any(axis), other._stride_if_any(axis))

        return MemRef(
            shape=ite(condition, self.shape, other.shape),
            is_poison=ite(condition, self.is_poison, other.is_poison),
            offset=ite(condition, self.offset, other.offset),
            stride=stride,
            origin=ite(condition, self.origin, other.origin),
            backings=backings,
            is_punned=self.is_punned or other.is_punned,
        )


_PLACEMENT = ("buffer", "embedding")
