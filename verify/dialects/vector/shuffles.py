"""Ops that put the lanes of one or two vectors in another order."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from verify.base.context import Verifying, ir_context
from verify.base.releases import release_in
from verify.base.small_vector import is_permutation, pick
from verify.definition.draft import Draft
from verify.dialects.vector.axes import UNIT, Axis, axes_of, same_axes, same_sizes, type_with
from verify.dialects.vector.base import Point, VectorOp, either, lane_at, poison_lane, vector_of
from verify.dialects.vector.positions import POISON_INDEX
from verify.ir.attributes import static_count
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import Bool, Int, context, forall, given_when_needed, is_concrete


class TransposeOp(VectorOp):
    """Axis `i` of its result is axis `permutation[i]` of its source."""

    name = "vector.transpose"
    renamed: ClassVar[Mapping[str, str]] = {"vector": "source"}
    same_element = ("result", "source")

    def _permuted_axes(self) -> list[Axis]:
        axes = axes_of(self.source.type)
        return [pick(axes, axis.value, UNIT) for axis in self.permutation]

    def verify(self) -> None:
        self.expect(self.permutation.length == len(self.source.type.dims), "needs an entry for each axis")
        self.expect(is_permutation(self.permutation), "needs a permutation", lambda: self.permutation)
        self.expect(same_sizes(self._permuted_axes(), axes_of(self.type)), "needs a result of the permuted sizes")
        if ir_context().verifying is Verifying.SOURCE and not is_concrete():
            # This follows from the sizes, but only by trying each permutation.
            given_when_needed(context().implies(static_count(self.type) == static_count(self.source.type)))

    def execute(self, run: Execution) -> list[Tensor]:
        source, permutation = run[self.source], self.permutation
        self.match_lengths(run, self._permuted_axes(), axes_of(self.type))
        inverse = [permutation.find(axis).value for axis in range(len(permutation))]
        return [vector_of(self.type, lambda point: lane_at(source, [pick(point, axis, ZERO) for axis in inverse]))]


class ShuffleOp(VectorOp):
    """Each entry of `mask` picks a row of its two operands, laid end to end."""

    name = "vector.shuffle"
    same_element = ("result", "v1", "v2")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        """Its mask may have any length."""
        draft.fields["mask"] = draft.fresh.numbers("mask", draft.result.dims.at(0).value)

    def verify(self) -> None:
        self.expect_fixed_length(self.v1.type)
        self.expect_fixed_length(self.v2.type)
        self.expect(self.v1.type.dims.length == self.v2.type.dims.length, "needs operands of one rank")
        (first, *row), (second, *other) = (axes_of(value.type) or [UNIT] for value in (self.v1, self.v2))
        mask = self.mask
        fits = same_axes(row, other) & same_axes(axes_of(self.type), [Axis(mask.length), *row])
        self.expect(fits, "needs rows of one shape, and one in its result for each entry", lambda: self.type)

        def is_legal(entry: Int) -> Bool:
            row: Int = mask.at(entry).value
            return row.indexes(first.size + second.size) | ((row == POISON_INDEX) & ~release_in(19))

        self.expect(forall(Domain.LANE, mask.length, is_legal), "needs entries that pick a row", lambda: mask)

    def execute(self, run: Execution) -> list[Tensor]:
        first, second, axes, mask = run[self.v1], run[self.v2], axes_of(self.v1.type), self.mask
        rows = axes[0].size if axes else UNIT.size

        def lane(point: Point) -> Lane:
            row = mask.at(point[0]).value

            def of(operand: Tensor, own: Int) -> Lane:
                return lane_at(operand, [own, *point[1:]][: len(axes)])

            picked = partial(either, row < rows, partial(of, first, row), partial(of, second, row - rows))
            return either(row == POISON_INDEX, partial(poison_lane, self.type), picked)

        return [vector_of(self.type, lane)]


def _doubled(axes: list[Axis]) -> list[Axis]:
    *leading, last = axes or [UNIT]
    return [*leading, Axis(2 * last.size, last.is_scalable)]


class InterleaveOp(VectorOp):
    """Takes a lane of each operand in turn, along the last axis."""

    name = "vector.interleave"
    same_element = ("result", "lhs")
    builder_takes_types = False

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        type_ = fields["lhs"].type
        return [type_with(_doubled(axes_of(type_)), type_.element)]

    def verify(self) -> None:
        self.expect(same_axes(axes_of(self.type), _doubled(axes_of(self.lhs.type))), "needs a result twice as long")

    def execute(self, run: Execution) -> list[Tensor]:
        lhs, rhs, rank = run[self.lhs], run[self.rhs], len(self.lhs.type.dims)

        def lane(point: Point) -> Lane:
            own = [*point[:-1], point[-1] // 2][:rank]
            return either(point[-1] % 2 == 0, lambda: lane_at(lhs, own), lambda: lane_at(rhs, own))

        return [vector_of(self.type, lane)]


class DeinterleaveOp(VectorOp):
    """The even lanes along the last axis, and the odd ones."""

    name = "vector.deinterleave"
    same_element = ("result", "source")

    def verify(self) -> None:
        fits = same_axes(axes_of(self.source.type), _doubled(axes_of(self.results[0].type)))
        self.expect(fits, "needs results half as long")

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]

        def lane(parity: int, point: Point) -> Lane:
            return lane_at(source, [*point[:-1], 2 * point[-1] + parity])

        return [vector_of(value.type, partial(lane, parity)) for parity, value in enumerate(self.results)]
