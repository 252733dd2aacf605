"""Buffers, places in them, and which of those may be one and the same."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property

from attrs import frozen

from verify.ir.elements import Element
from verify.semantics.strides import Coordinates, are_same_terms, distance_of
from verify.semantics.tensors import ZERO, Lane, product_of
from verify.smt.terms.linear import equal
from verify.smt.terms.paths import current
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, ite, unknown_bool


class Storage(Enum):
    """Where a buffer comes from, which decides what it may overlap."""

    LOCAL = "allocated here, and known to no one else"
    ESCAPED = "allocated here, and then handed out"
    ARGUMENT = "the caller's"
    GLOBAL = "a global"
    CONSTANT = "a constant global"
    SHARED = "stands for a tensor that the iterations of a parallel loop write, so that their races can be told"
    FOREIGN = "from a callee or an op without a model, so it may be any buffer that they can reach"


@frozen(eq=False, slots=False)
class Buffer:
    """Some storage, with the layout of the view through which it was first seen."""

    name: str
    storage: Storage
    element: Element
    sizes: Sequence[Int]
    strides: Sequence[Int]
    contents: Callable[[Int], Lane]
    """The element at an offset, before anything is written."""
    offset: Int = ZERO
    extent: Int = ZERO
    """How many elements its allocation has."""
    base: Int = ZERO
    """The address of offset 0, among the buffers of its element type."""
    may_overlap: Bool = FALSE
    """Whether this input lets buffers of its sort overlap others at all."""
    has_coordinates: bool = True
    """Whether two coordinates within `sizes` never share an address."""
    is_on_stack: bool = False
    alignment: int = 1
    """In bytes, as far as its allocation promises one."""
    instance: Sequence[Int] = ()
    """Tells apart the buffers of one name, such as those that an op gives in different iterations.

    A constant has a digest of its elements.
    """
    escapes: int = 0
    """How many buffers had escaped before it did, or was seen. A foreign one can be none of the later."""
    depth: int = 0
    """How many of the regions around its allocation stand for many runs. Each of those has a buffer of its own."""
    occasion: Sequence[Int] = ()
    """If it escaped in such a region, how many calls came before. Buffers of other runs and regions have its name."""

    @cached_property
    def key(self) -> object:
        return id(self) if self.storage is Storage.LOCAL else (self.name, *(each.term for each in self.instance))

    @property
    def has_gaps(self) -> bool:
        """Whether its allocation may hold more than its own view."""
        return self.extent.term is not product_of(self.sizes).term

    def location(self, coordinates: Coordinates) -> Location:
        offset = self.offset + distance_of(coordinates, self.strides)
        return Location(self, offset, coordinates if self.has_coordinates else None)

    def has_layout_of(self, other: Buffer) -> bool:
        """The two sides each have their own record of an escaped buffer."""
        return self is other or are_same_terms([self.offset, *self.strides], [other.offset, *other.strides])


@frozen(eq=False)
class Location:
    """The place of one element."""

    buffer: Buffer
    offset: Int
    coordinates: Coordinates | None = None
    """In the buffer's own view, where they are known. Unlike offsets, they are compared without multiplying."""

    @property
    def address(self) -> Int:
        return self.buffer.base + self.offset


def may_alias(a: Buffer, b: Buffer) -> Bool:
    """False if no element of one's allocation is in the other's."""
    if a.key == b.key:
        return TRUE
    sorts = {a.storage, b.storage}
    if sorts & {Storage.LOCAL, Storage.CONSTANT, Storage.SHARED}:
        return FALSE
    if Storage.FOREIGN in sorts:
        foreign, other = (a, b) if a.storage is Storage.FOREIGN else (b, a)
        return foreign.may_overlap & (other.storage is not Storage.ESCAPED or other.escapes < foreign.escapes)
    if Storage.ESCAPED in sorts or sorts == {Storage.GLOBAL}:
        return FALSE
    return a.may_overlap & b.may_overlap & a.element.equals(b.element)


def _relation(kind: str, a: Buffer, b: Buffer) -> Bool:
    """A fact about two buffers that may alias. On a given input it is taken to hold, which is the cautious answer."""
    if current().model is not None:
        return TRUE
    a, b = sorted((a, b), key=lambda each: each.name)
    return unknown_bool(Key(kind, a.name, b.name), *a.instance, *b.instance, role=Role.INTERNAL)


def share_an_element(a: Buffer, b: Buffer) -> Bool:
    """Of their own views. It is named, and not spelled out, so that one fact can rule out every collision."""
    possible = may_alias(a, b)
    return possible & _relation("overlap", a, b) if possible.is_possible and a.key != b.key else possible


def share_an_allocation(a: Buffer, b: Buffer) -> Bool:
    possible = may_alias(a, b)
    return possible & _relation("one allocation", a, b) if possible.is_possible and a.key != b.key else possible


def coincide(a: Buffer, b: Buffer) -> Bool:
    """Whether two buffers that alias have each element at the same coordinates."""
    if len(a.sizes) != len(b.sizes) or not (a.has_coordinates and b.has_coordinates):
        return FALSE
    axes = zip(a.sizes, b.sizes, a.strides, b.strides, strict=True)
    same_axes = all_of(equal(m, n) & (equal(x, y) | (m <= 1)) for m, n, x, y in axes)
    return same_axes & equal(a.base + a.offset, b.base + b.offset)


def are_laid_out_alike(a: Buffer, b: Buffer) -> Bool:
    """Whether the two have the same sizes, and each element at the same offset."""
    if len(a.sizes) != len(b.sizes):
        return FALSE
    return all_of(map(equal, [a.offset, *a.sizes, *a.strides], [b.offset, *b.sizes, *b.strides]))


def is_same_place(a: Location, b: Location) -> Bool:
    """Of two locations of one element type, each within its view."""
    same_coordinates = None
    if a.coordinates is not None and b.coordinates is not None:
        same_coordinates = all_of(map(equal, a.coordinates, b.coordinates))
    if a.buffer.key == b.buffer.key:
        is_comparable = same_coordinates is not None and a.buffer.has_layout_of(b.buffer)
        return same_coordinates if same_coordinates is not None and is_comparable else equal(a.offset, b.offset)
    if not (possible := may_alias(a.buffer, b.buffer)).is_possible:
        return FALSE
    same_address = equal(a.address, b.address)
    if same_coordinates is None:
        return possible & same_address
    return share_an_element(a.buffer, b.buffer) & ite(coincide(a.buffer, b.buffer), same_coordinates, same_address)
