"""Ops that combine the lanes along some axes of one vector."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from verify.base.context import ir_context
from verify.base.releases import UP_TO_22, release_in
from verify.base.restrictions import Restriction
from verify.base.small_vector import are_distinct_below, pick
from verify.definition.draft import Draft
from verify.dialects.vector.axes import Axis, axes_of, lengths_of, same_axes, same_sizes
from verify.dialects.vector.base import Maskable, Masking, Point, lane_at, restrict, selected, vector_of
from verify.dialects.vector.combining import Combining
from verify.ir.elements import BASIC_FLOATS
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import Int, integer, pow2
from verify.smt.terms.words import Word

_ONE_ELEMENT = Restriction("scans", "of one element type", "a scan from a value of another type has no meaning")
_FITTING_KIND = Restriction("kinds", "those that the elements have", "a kind that its elements lack has no meaning")
_NEUTRAL_FLOATS: Mapping[str, float] = {
    "add": 0.0,
    "mul": 1.0,
    "minnumf": float("nan"),
    "maxnumf": float("nan"),
    "minimumf": float("inf"),
    "maximumf": float("-inf"),
}


class ReductionOp(Combining, Maskable):
    """Combines all the lanes of a vector of rank 0 or 1, after the accumulator if it has one."""

    name = "vector.reduction"
    renamed: ClassVar[Mapping[str, str]] = {"vector": "source", "fastmath": "fast_math"}
    same_element = ("result", "source")

    def verify(self) -> None:
        self.expect(self.source.type.dims.length <= 1, "needs a vector of rank 0 or 1", lambda: self.source.type)
        self.expect(self.type.is_scalar, "needs a scalar result", lambda: self.type)
        self.expect(self.acc is None or self.acc.type == self.type, "needs an accumulator of its result's type")
        super().verify()

    def mask_axes(self) -> list[Axis]:
        return axes_of(self.source.type)

    def _neutral(self) -> Lane:
        """What it starts from if it has no accumulator, and its first lane is masked off."""
        kind, width = self.kind_name(), self.element.width
        if self.element.is_float:
            restrict(BASIC_FLOATS, self.element.is_basic_float)
            numbers = [integer(form.from_python(_NEUTRAL_FLOATS[kind])) for form in FORMATS]
            return Lane(Word(width, pick(numbers, self.element.float_format, None)))
        least = -(pow2(width) // 2)
        neutral = {"mul": ONE, "and": -ONE, "minui": -ONE, "maxsi": least, "minsi": -least - 1}
        return Lane(Word(width, neutral.get(kind, ZERO)))

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        source, lengths = run[self.source], lengths_of(self.source.type)
        self.lowerings()
        skipped = int(self.acc is None)

        def at(vector: Tensor, point: Point) -> Lane:
            return lane_at(vector, [index + skipped for index in point])

        if self.acc is not None:
            start = run[self.acc].only
        else:
            start = source.only if masking is None else selected(masking.mask.only, lambda: source.only, self._neutral)
            if not lengths or not (lengths[0] != 1).is_possible:
                return [Tensor.scalar(start)]
        ranges, mask = [length - skipped for length in lengths], partial(at, masking.mask) if masking else None
        return [Tensor.scalar(self.reduced(run, masking, (), ranges, start, lambda point: [at(source, point)], mask))]


class MultiReductionOp(Combining, Maskable):
    """Combines each lane of the accumulator with the lanes along `reduction_dims`. Without any, it is its source."""

    name = "vector.multi_reduction"
    same_element = ("result", "source")

    def _is_reduced(self) -> list[bool]:
        """For each axis. Forks."""
        return [bool(self.reduction_dims.contains(axis)) for axis in range(len(self.source.type.dims))]

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        fresh, limit = draft.fresh, ir_context().max_rank
        ir_context().note_bound("reduction_dims", f"up to {limit} entries")
        draft.fields["reduction_dims"] = fresh.numbers("reduction_dims", fresh.length("reduction_dims", limit))

    def check_meaning(self) -> None:
        restrict(_FITTING_KIND, self.has_fitting_kind)

    def verify(self) -> None:
        self.expect_bits(self.source.type)
        are_axes = are_distinct_below(self.reduction_dims, self.source.type.dims.length)
        self.expect(release_in(UP_TO_22) | are_axes, "needs distinct axes of its source", lambda: self.reduction_dims)
        kept = [axis for axis, is_reduced in zip(self.mask_axes(), self._is_reduced(), strict=True) if not is_reduced]
        fits = self.type.is_vector & same_axes(axes_of(self.type), kept) if kept else self.type.is_scalar
        self.expect(fits, "needs a result with the axes that are left", lambda: self.type)

    def mask_axes(self) -> list[Axis]:
        return axes_of(self.source.type)

    def execute_masked(self, run: Execution, masking: Masking | None) -> list[Tensor]:
        self.check_meaning()
        source, acc, is_reduced = run[self.source], run[self.acc], self._is_reduced()
        if not any(is_reduced):
            return [source]
        self.lowerings()
        ranges = [length for length, own in zip(lengths_of(self.source.type), is_reduced, strict=True) if own]

        def lane(where: Point) -> Lane:
            def at(vector: Tensor, point: Point) -> Lane:
                kept, reduced = iter(where), iter(point)
                return lane_at(vector, [next(reduced if own else kept) for own in is_reduced])

            mask = partial(at, masking.mask) if masking else None
            return self.reduced(run, masking, where, ranges, lane_at(acc, where), lambda at_: [at(source, at_)], mask)

        return [vector_of(self.type, lane)]


class ScanOp(Combining):
    """Each partial result along one axis, and the last of them. Only an exclusive scan reads its initial value."""

    name = "vector.scan"

    def check_meaning(self) -> None:
        restrict(_ONE_ELEMENT, self.initial_value.type.element.equals(self.element))

    def _other_axes(self) -> list[Axis]:
        return [axis for number, axis in enumerate(axes_of(self.source.type)) if self.reduction_dim != number]

    def verify(self) -> None:
        self.expect(self.reduction_dim.value.indexes(self.source.type.dims.length), "needs an axis of its source")
        initial = self.initial_value.type
        self.expect_bits(initial)
        fits = (initial.dims.length == self.source.type.dims.length - 1) & same_sizes(
            axes_of(initial), self._other_axes()
        )
        self.expect(fits, "needs an initial value with the other axes", lambda: initial)
        super().verify()

    def execute(self, run: Execution) -> list[Tensor]:
        self.check_meaning()
        source, initial, axis = run[self.source], run[self.initial_value], int(self.reduction_dim)
        self.lowerings()
        self.match_lengths(run, self._other_axes(), axes_of(self.initial_value.type))
        last, skipped = lengths_of(self.source.type)[axis] - 1, int(bool(self.inclusive))

        def lane(where: Point) -> Lane:
            def along(index: Int) -> Lane:
                return lane_at(source, [*where[:axis], index, *where[axis + 1 :]])

            def is_before(point: Point) -> Lane:
                return Lane(Word.of_bool(point[0] < where[axis]))

            start = along(ZERO) if skipped else lane_at(initial, [*where[:axis], *where[axis + 1 :]])
            return self.reduced(run, None, where, [last], start, lambda point: [along(point[0] + skipped)], is_before)

        dest, accumulated = (value.type for value in self.results)
        return [vector_of(dest, lane), vector_of(accumulated, lambda at: lane([*at[:axis], last, *at[axis:]]))]
