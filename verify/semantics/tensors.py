"""Run-time values. Each is a shape and a function from position to element; a scalar has rank 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import inf, prod

from attrs import frozen

from verify.base.int64 import INT64_MAX, is_dynamic
from verify.base.needs import HUGE, Need
from verify.base.oddities import assumed_away
from verify.base.small_vector import SmallVector, pick
from verify.base.unknowns import Unknown
from verify.ir.attributes import Attribute, Form, stored_bits
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.smt.terms.dag import Term, signed_bounds
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import FALSE, Bool, Int, exists, forall, integer, ite, product, unknown_bool, unknown_int
from verify.smt.terms.words import Word

ZERO, ONE = integer(0), integer(1)


@frozen(eq=False)
class Origin:
    """The input that holds an element, or the op that computed it."""

    value: Value
    shape: Shape
    position: Position


@frozen(eq=False)
class Lane:
    """One element. `bits` means nothing where `poison` holds."""

    bits: Word
    poison: Bool = FALSE
    origin: Origin | None = None
    """Known only in a concrete run."""

    def merge(self, condition: Bool, other: Lane) -> Lane:
        return Lane(ite(condition, self.bits, other.bits), ite(condition, self.poison, other.poison))

    def is_identical_to(self, other: Lane) -> Bool:
        return (self.poison == other.poison) & (self.poison | self.bits.equals(other.bits))

    def is_copy_of(self, other: Lane) -> Bool:
        """For the elements of inputs, whose bits are already reduced."""
        return (self.poison == other.poison) & (self.bits.raw == other.bits.raw)


def opaque_lane(key: Key, width: Int, *args: Int) -> Lane:
    """An uninterpreted function of `args`, which is no part of any input."""
    return Lane(opaque_word(key, width, *args), unknown_bool(Key("poison of", str(key)), *args, role=Role.INTERNAL))


def opaque_word(key: Key, width: Int, *args: Int) -> Word:
    low, high = signed_bounds(width.term.high) if width.is_constant else (-inf, inf)
    return Word(width, unknown_int(key, *args, role=Role.INTERNAL, low=low, high=high))


def product_of(sizes: Sequence[Int]) -> Int:
    return prod(sizes, start=ONE)


class Shape:
    """A rank and a size for each axis, at run time."""

    def __init__(self, rank: Int, size: Callable[[Int], Int]) -> None:
        self._rank = rank
        self._size = size
        self._sizes: dict[Term, Int] = {}
        self._listed: Sequence[Int] | None = None

    @staticmethod
    def of(sizes: Sequence[Int], rank: Int | None = None) -> Shape:
        shape = Shape(integer(len(sizes)) if rank is None else rank, lambda axis: pick(sizes, axis, ONE))
        if shape._rank.is_constant and shape._rank.concrete() <= len(sizes):
            shape._listed = sizes[: shape._rank.concrete()]
        return shape

    @property
    def rank(self) -> Int:
        return self._rank.simplified()

    def size(self, axis: Int | int) -> Int:
        axis = integer(axis)
        if axis.term not in self._sizes:
            self._sizes[axis.term] = self._size(axis)
        return self._sizes[axis.term]

    def sizes(self) -> list[Int]:
        """A size for each axis that may exist, and 1 where it does not. Bounds the rank if nothing else does."""
        if self._rank.is_constant:
            return self.exact_sizes()
        return [ite(present, size, ONE) for present, size in self._vector().entries()]

    def exact_sizes(self) -> list[Int]:
        """Forks on the rank."""
        if self._listed is None and self._rank.is_constant:
            self._listed = list(self._vector())
        return list(self._vector() if self._listed is None else self._listed)

    def _vector(self) -> SmallVector[Int]:
        return SmallVector.generated(self.rank, self.size, is_shape=True)

    @cached_property
    def count(self) -> Int:
        return product(Domain.AXIS, self.rank, self.size)

    def equals(self, other: Shape) -> Bool:
        if self is other:
            return ~FALSE
        shorter = min(self.rank, other.rank, key=lambda rank: rank.term.high)
        return (self.rank == other.rank) & forall(Domain.AXIS, shorter, lambda i: self.size(i) == other.size(i))

    def fits(self, type_: Type) -> Bool:
        """Whether a tensor of this shape can have `type_`."""
        dims = type_.dims

        def is_stretched(axis: Int) -> Bool:
            return type_.is_memref & (dims.at(axis) == 0) & (self.size(axis) == 1)

        agree = type_.every_axis(
            lambda i: is_dynamic(dims.at(i)) | (dims.at(i).value == self.size(i)) | is_stretched(i)
        )
        return type_.is_unranked | ((self.rank == dims.length) & agree)

    def oddities(self) -> dict[Need, Bool]:
        return {
            Need.EMPTY: exists(Domain.AXIS, self.rank, lambda axis: self.size(axis) == 0),
            Need.HUGE: exists(Domain.AXIS, self.rank, lambda axis: self.size(axis) > HUGE),
        }

    def merge(self, condition: Bool, other: Shape) -> Shape:
        return Shape(ite(condition, self.rank, other.rank), lambda i: ite(condition, self.size(i), other.size(i)))

    def any_position(self, test: Callable[[Position], Bool]) -> Bool:
        return exists(Domain.LANE, self.count, lambda offset: test(Position(offset=offset)))

    def positions(self) -> Iterator[Position]:
        """All of them, in a concrete run."""
        return (Position(offset=integer(offset)) for offset in range(self.count.term.param))


SCALAR = Shape.of([])


@frozen(eq=False)
class Position:
    """Given by a row-major offset or by coordinates, whichever its maker had. The other is derived."""

    offset: Int | None = None
    coordinates: Sequence[Int] | None = None
    """One for each axis that may exist."""

    def offset_in(self, shape: Shape) -> Int:
        if self.offset is not None:
            return self.offset
        assert self.coordinates is not None
        offset, stride = ZERO, ONE
        for axis, coordinate in reversed(list(enumerate(self.coordinates))):
            present = shape.rank > axis
            offset += ite(present, coordinate, ZERO) * stride
            stride = ite(present, shape.size(axis), ONE) * stride
        return offset

    def coordinates_in(self, shape: Shape) -> Sequence[Int]:
        sizes = shape.sizes()
        if self.coordinates is not None:
            return [*self.coordinates, *[ZERO] * len(sizes)][: len(sizes)]
        rest, coordinates = self.offset_in(shape), []
        for size in reversed(sizes[1:]):
            coordinates.append(rest % size)
            rest //= size
        return [rest, *reversed(coordinates)] if sizes else []


FIRST = Position(offset=ZERO)


def token_of(name: str) -> Int:
    return unknown_int(Key("whole", name), role=Role.INTERNAL)


@frozen(eq=False)
class Tensor:
    """A value at run time. An element is worked out when it is read."""

    shape: Shape
    at: Callable[[Position], Lane]
    token: Int = ZERO
    """Stands for the whole of a tensor or vector, where opaque code is given one."""
    is_poison: Bool = FALSE
    """`ub.poison`, or an elementwise op on it. Its dynamic sizes are poison too."""

    @staticmethod
    def scalar(lane: Lane) -> Tensor:
        return Tensor(SCALAR, lambda _: lane)

    @property
    def only(self) -> Lane:
        """The element of a scalar."""
        return self.at(FIRST)

    def reshaped(self, shape: Shape) -> Tensor:
        """The same elements in row-major order."""
        return Tensor(shape, lambda position: self.at(Position(offset=position.offset_in(shape))))

    def merge(self, condition: Bool, other: Tensor) -> Tensor:
        shape = ite(condition, self.shape, other.shape)
        token = ite(condition, self.token, other.token)
        return Tensor(
            shape,
            lambda position: ite(condition, self.at(position), other.at(position)),
            token,
            ite(condition, self.is_poison, other.is_poison),
        )


def vscale() -> Int:
    """How many times as long a scalable axis is as its type says."""
    return unknown_int(Key(Unknown.VSCALE), role=Role.SIZE, low=1, high=INT64_MAX)


def unknown_shape(name: str, type_: Type, has_address: Bool = FALSE) -> Shape:
    """Any run-time shape that `type_` admits.

    A memref is told from others by its contents. One without elements still has an address, so it is stretched to one.
    """
    unranked = type_.is_unranked
    rank = unknown_int(Key(Unknown.RUNTIME_RANK, name), role=Role.RANK, low=0, high=INT64_MAX)

    def size(axis: Int) -> Int:
        dim = type_.dims.at(axis)
        free = unknown_int(
            Key(Unknown.RUNTIME_SIZE, name), axis, role=Role.SIZE, low=0, high=INT64_MAX, domain=Domain.AXIS
        )
        fixed = dim.value.max(0)
        fixed = ite(type_.scalable(axis), fixed * vscale(), fixed)
        own = ite(unranked | is_dynamic(dim), free, fixed)
        return ite(has_address, own.max(1), own).shown_as(f"shape({name})[{{}}]", axis)

    return Shape(ite(unranked, rank, type_.dims.length).shown_as(f"runtime_rank({name})"), size)


def constant_tensor(name: str, attribute: Attribute) -> Tensor:
    shape = unknown_shape(name, attribute.type)
    return Tensor(
        shape,
        lambda position: Lane(attribute.lane(position.offset_in(shape)), attribute.is_poison),
        is_poison=attribute.is_poison,
    )


def unknown_poison(name: str, offset: Int) -> Bool:
    """Whether an element of the input called `name` is poison."""
    poison = unknown_bool(Key(Unknown.POISON, name), offset, role=Role.ODDITY, domain=Domain.LANE)
    return FALSE if assumed_away(lambda: {Need.POISON: poison}).is_possible else poison


def unknown_tensor(name: str, type_: Type, constant: Attribute | None) -> Tensor:
    """An argument, which may be poison element by element, unless `constant` says what it is."""
    shape = unknown_shape(name, type_, type_.is_memref & (constant is None or constant.has_form(Form.NONE)))

    def at(position: Position) -> Lane:
        offset = position.offset_in(shape)
        poison = unknown_poison(name, offset)
        if constant is None:
            return Lane(stored_bits(name, type_, offset), poison)
        return Lane(constant.lane(offset), ite(constant.has_form(Form.NONE), poison, constant.is_poison))

    return Tensor(shape, at, token_of(name), FALSE if constant is None else constant.is_poison)
