"""What the ops of the vector dialect share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.releases import UP_TO_22, release_in
from verify.base.restrictions import Restriction
from verify.dialects.core import CoreOp
from verify.dialects.vector.axes import Axis, lengths_of
from verify.ir.ssa import Operation
from verify.ir.types import Type
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import TRUE, Bool, Int, all_of, ite
from verify.smt.terms.words import Word

Point = Sequence[Int]
"""A coordinate for each axis."""

_SCALARS = Restriction(
    "operands of vector ops", "no tensor or memref for a scalar", "a tensor or a memref as one lane has no meaning"
)


def restrict(restriction: Restriction, is_covered: Bool) -> None:
    """An op in a function that is not covered has no meaning. A rule is proved on the ops that are.

    It must come before any fork that decides it, since a path with no covered op is unsupported.
    """
    if not is_covered.is_possible:
        raise Unsupported(restriction.lacking)
    restriction.impose(is_covered)


def vector_of(type_: Type, lane: Callable[[Point], Lane]) -> Tensor:
    """For a scalar type, `lane` is given no coordinates."""
    shape = Shape.of(lengths_of(type_))
    return Tensor(shape, lambda position: lane(position.coordinates_in(shape)))


def lane_at(vector: Tensor, point: Point) -> Lane:
    return vector.at(Position(coordinates=point))


def poison_lane(type_: Type) -> Lane:
    return Lane(Word.of(type_.element.width, 0), TRUE)


def either(condition: Bool, then: Callable[[], Lane], otherwise: Callable[[], Lane]) -> Lane:
    """Like `ite`, but a lane that cannot be picked is not worked out."""
    if condition.is_constant:
        return then() if condition else otherwise()
    return ite(condition, then(), otherwise())


def is_set(mask: Lane) -> Bool:
    return ~mask.bits.equals(0)


def selected(mask: Lane, on: Callable[[], Lane], off: Callable[[], Lane]) -> Lane:
    """As `arith.select` picks."""
    lane = either(is_set(mask), on, off)
    return Lane(lane.bits, mask.poison | lane.poison, lane.origin)


class VectorOp(CoreOp):
    """Its meaning and its verifier fork on ranks. Sizes, and which axes are scalable, stay symbolic."""

    takes = Takes.ELEMENTS
    has_low_ranks = lists_hold_scalars = True

    def restrict_to_scalar_or_vector(self, type_: Type) -> None:
        """Where MLIR takes any type of the right element for a scalar, a tensor or a memref gets through."""
        restrict(_SCALARS, type_.is_scalar | type_.is_vector)

    def expect_bits(self, *types: Type) -> None:
        has_bits = all_of(type_.element.width > 0 for type_ in types)
        self.expect(release_in(UP_TO_22) | has_bits, "needs a width of at least 1")

    def expect_fixed_length(self, type_: Type) -> None:
        self.expect(type_.is_vector & ~type_.has_scalable_axis, "needs a vector that is not scalable", lambda: type_)

    def match_lengths(self, run: Execution, a: Sequence[Axis], b: Sequence[Axis]) -> None:
        """For axes that its meaning pairs, and its verifier compares only in part."""
        same = all_of(x.length == y.length for x, y in zip(a, b, strict=True))
        run.undefined_if(~same, f"the vectors of {self.name} differ in length")


@frozen(eq=False)
class Masking:
    """What a `vector.mask` hands to the op in its region."""

    op: Operation
    mask: Tensor
    passthru: Tensor | None


class Maskable(VectorOp):
    """An op that may stand in a `vector.mask`."""

    wrapper_name = "vector.mask"
    takes_passthru: ClassVar[bool] = False

    def mask_axes(self) -> list[Axis]:
        """`getExpectedMaskType`."""
        raise NotImplementedError

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        raise NotImplementedError

    def execute(self, run: Execution) -> list[Tensor]:
        return self.execute_masked(run, None)
