"""The one loop primitive: a nest of loops that updates some tensors, an element of each at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from attrs import frozen

from verify.ir.affine import AffineMap
from verify.ir.elements import Element
from verify.ir.ssa import Operation
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import Bool, Int, all_of, any_of


@frozen(eq=False)
class Access:
    """A tensor, and where an iteration reads or writes it."""

    tensor: Tensor
    map: AffineMap
    element: Element

    def position(self, indices: Sequence[Int]) -> Position:
        return Position(coordinates=[result.evaluate(indices) for result in self.map.results.slots()])

    def is_out_of_bounds(self, indices: Sequence[Int]) -> Bool:
        """An axis that a loop indexes alone has that loop's size, and needs no test."""
        return any_of(
            present & ~result.is_dim & ~result.evaluate_if_not_dim(indices).indexes(self.tensor.shape.size(axis))
            for axis, (present, result) in enumerate(self.map.results.entries())
        )


@frozen(eq=False)
class LoopNest:
    """Its iterations run in lexicographic order. `loops.py` has the ways to work out what that gives."""

    op: Operation
    ranges: Sequence[Int]
    """1 for a loop that is not there."""
    parallel: Sequence[Bool]
    inputs: Sequence[Access]
    outputs: Sequence[Access]
    step: Callable[[Sequence[Int], Mapping[int, Lane]], tuple[Bool, list[Tensor]]]
    """From the indices: whether it is undefined, and the new elements.

    It is also given what to read for some accesses, by their places among the inputs and then the outputs.
    """
    carried: Collection[int]
    """The outputs whose old element it reads."""
    has_known_body: bool

    def contains(self, indices: Sequence[Int]) -> Bool:
        return all_of(index.indexes(size) for index, size in zip(indices, self.ranges, strict=True))

    def out_of_bounds(self, indices: Sequence[Int]) -> Bool:
        return any_of(access.is_out_of_bounds(indices) for access in (*self.inputs, *self.outputs))

    def offsets(self, indices: Sequence[Int]) -> list[Int]:
        """Where an iteration updates each output."""
        return [output.position(indices).offset_in(output.tensor.shape) for output in self.outputs]

    def body(self, indices: Sequence[Int], old: Sequence[Lane]) -> tuple[Bool, list[Lane]]:
        undefined, yielded = self.step(indices, dict(enumerate(old, len(self.inputs))))
        return undefined, [tensor.only for tensor in yielded]

    @property
    def inits(self) -> list[Tensor]:
        return [output.tensor for output in self.outputs]
