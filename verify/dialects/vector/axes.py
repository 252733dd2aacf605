"""The axes of a vector: as its type gives them, and at run time."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from verify.base.int64 import INT64_MAX, Int64
from verify.base.small_vector import SmallVector, pick
from verify.ir.elements import Element
from verify.ir.types import Container, Type
from verify.semantics.tensors import ONE, product_of, vscale
from verify.smt.terms.values import FALSE, Bool, Int, all_of, boolean, given, integer, ite


@frozen(eq=False)
class Axis:
    """A scalable one is `vscale` times as long as its type says."""

    size: Int
    is_scalable: Bool = FALSE

    def equals(self, other: Axis) -> Bool:
        return (self.size == other.size) & (self.is_scalable == other.is_scalable)

    def merge(self, condition: Bool, other: Axis) -> Axis:
        return Axis(ite(condition, self.size, other.size), ite(condition, self.is_scalable, other.is_scalable))

    @property
    def length(self) -> Int:
        """At run time."""
        return ite(self.is_scalable, self.size * vscale(), self.size) if self.is_scalable.is_possible else self.size


UNIT = Axis(ONE)


def axes_of(type_: Type) -> list[Axis]:
    """Forks on the rank. A scalar has none."""
    return [Axis(dim.value, type_.scalable(integer(axis))) for axis, dim in enumerate(type_.dims)]


def type_with(axes: Sequence[Axis], element: Element) -> Type:
    """The vector that has them."""
    sizes, flags = SmallVector[Int64](Int64(axis.size) for axis in axes), [axis.is_scalable for axis in axes]
    return Type(element, integer(Container.VECTOR), sizes, lambda axis: pick(flags, axis, FALSE))


def same_axes(a: Sequence[Axis], b: Sequence[Axis]) -> Bool:
    return boolean(len(a) == len(b)) & all_of(map(Axis.equals, a, b))


def same_sizes(a: Sequence[Axis], b: Sequence[Axis]) -> Bool:
    """Many verifiers do not look at which axes are scalable."""
    return boolean(len(a) == len(b)) & all_of(x.size == y.size for x, y in zip(a, b, strict=False))


def lengths_of(type_: Type) -> list[Int]:
    """At run time. No vector can exist whose elements an index cannot count, which bounds `vscale`."""
    axes = axes_of(type_)
    lengths = [axis.length for axis in axes]
    if (is_scalable := ~all_of(~axis.is_scalable for axis in axes)).is_possible:
        given(is_scalable.implies(product_of(lengths) <= INT64_MAX))
    return lengths
