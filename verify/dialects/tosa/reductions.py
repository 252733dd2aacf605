"""The reductions along one axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve

from verify.base.int64 import Int64
from verify.base.releases import release_in, since
from verify.base.small_vector import pick
from verify.definition.fields import IsCase
from verify.dialects.tosa.accumulation import Numbers, Series, Term, reduced, with_any_nan
from verify.dialects.tosa.base import TosaOp, bounded, has_width
from verify.dialects.tosa.movement import has_axis, verify_axis
from verify.dialects.tosa.sizes import dim, element_at, may_be_equal, may_have_rank, result_of
from verify.semantics.execution import Execution
from verify.semantics.reductions import Reduction
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.values import TRUE, Bool, Int, ite, only_if
from verify.smt.terms.words import Word


class _Reduce(TosaOp):
    """The axis stays, with a size of 1. A tensor of rank 0 is its own result."""

    same_element = ("result", "input")

    def has_meaning(self) -> Bool:
        return TRUE

    def total(self, run: Execution, point: Sequence[Int], series: Series) -> Lane:
        """Of the elements that are the terms of `series`."""
        raise NotImplementedError

    def verify(self) -> None:
        source, result, axis = self.input.type, self.type, self.axis.value
        verify_axis(self, source)
        kept = result.every_axis(lambda i: may_be_equal(result.dims.at(i), ite(i == axis, Int64(1), dim(source, i))))
        self.expect(result.has_rank.implies(kept), "needs a result of the reduced shape", lambda: result)

    def execute(self, run: Execution) -> list[Tensor]:
        source, axis, numbers = run[self.input], self.axis.value, Numbers(self.type.element)
        shape = bounded(source.shape)
        sizes = shape.sizes()
        run.undefined_if(~has_axis(shape.rank, axis), f"{self.name} lacks its axis")
        run.undefined_if(~self.has_meaning(), f"{self.name} has no meaning for its element types")

        def at(point: Sequence[Int]) -> Lane:
            def term(index: Sequence[Int]) -> Term:
                return Term([element_at(source, *(ite(axis == i, index[0], own) for i, own in enumerate(point)))])

            where = [ite(axis == i, ZERO, own) for i, own in enumerate(point)]
            total = self.total(run, where, Series(numbers, [pick(sizes, axis, ONE)], term))
            return ite(shape.rank == 0, source.only, total) if (shape.rank == 0).is_possible else total

        kept = [ite(axis == i, ONE, size) for i, size in enumerate(sizes)]
        return with_any_nan(self, run, result_of(self, run, kept, at, shape.rank))


class ReduceSumOp(_Reduce):
    """The sum, from +0."""

    name = "tosa.reduce_sum"

    def total(self, run: Execution, point: Sequence[Int], series: Series) -> Lane:
        return series.total(self, run, point, series.numbers.of_integer(0))


class _Product(_Reduce):
    def total(self, run: Execution, point: Sequence[Int], series: Series) -> Lane:
        return evolve(series, multiplies=True).total(self, run, point, series.numbers.of_integer(1))


class ReduceProductOp(_Product):
    """The product, under its present name."""

    name = "tosa.reduce_product"


class ReduceProdOp(_Product):
    """The product, under the name that it had at first."""

    name = "tosa.reduce_prod"


class _Exact(_Reduce):
    """Its result is the same in any order."""

    def seed(self, numbers: Numbers) -> Lane:
        raise NotImplementedError

    def combined(self, numbers: Numbers, element: Lane, total: Lane) -> Lane:
        raise NotImplementedError

    def total(self, run: Execution, point: Sequence[Int], series: Series) -> Lane:
        numbers = series.numbers

        def step(index: Sequence[Int], state: Sequence[Lane]) -> list[Lane]:
            return [self.combined(numbers, series.term(index).factors[0], state[0])]

        return reduced(self, run, point, Reduction(series.ranges, [numbers.element], [self.seed(numbers)], step))[0]


class _Extremum(_Exact):
    is_maximum: ClassVar[bool]
    ignores_nan = IsCase("nan_mode", "IGNORE")

    def seed(self, numbers: Numbers) -> Lane:
        return numbers.extremum_of_none(self.is_maximum, self.ignores_nan)

    def combined(self, numbers: Numbers, element: Lane, total: Lane) -> Lane:
        return numbers.extremum(element, total, self.is_maximum, self.ignores_nan)


class ReduceMaxOp(_Extremum):
    """The greatest element."""

    name, is_maximum = "tosa.reduce_max", True


class ReduceMinOp(_Extremum):
    """The least element."""

    name, is_maximum = "tosa.reduce_min", False


class _Logical(_Exact):
    needs_all: ClassVar[bool]

    def has_meaning(self) -> Bool:
        return has_width(self.type.element, 1)

    def seed(self, numbers: Numbers) -> Lane:
        return numbers.of_integer(-self.needs_all)

    def combined(self, numbers: Numbers, element: Lane, total: Lane) -> Lane:
        bits = element.bits & total.bits if self.needs_all else element.bits | total.bits
        return Lane(bits, element.poison | total.poison)


class ReduceAllOp(_Logical):
    """Whether every element is true."""

    name, needs_all = "tosa.reduce_all", True


class ReduceAnyOp(_Logical):
    """Whether some element is true."""

    name, needs_all = "tosa.reduce_any", False


class ArgMaxOp(TosaOp):
    """The place of the first greatest element along an axis, which the result lacks."""

    name = "tosa.argmax"
    ignores_nan = IsCase("nan_mode", "IGNORE")

    def verify(self) -> None:
        source, result, axis = self.input.type, self.type, self.axis.value
        self.expect(result.element.is_integer_or_index, "needs a result of integers", lambda: result)
        self.expect(source.has_rank.implies(axis.indexes(source.dims.length)), "needs an axis that its input has")
        with only_if(release_in(since(21)) & source.has_rank & result.has_rank):
            kept = result.every_axis(lambda i: may_be_equal(result.dims.at(i), dim(source, ite(i < axis, i, i + 1))))
            self.expect(may_have_rank(result, source.dims.length - 1) & kept, "needs a result without its axis")

    def execute(self, run: Execution) -> list[Tensor]:
        source, axis, numbers = run[self.input], self.axis.value, Numbers(self.input.type.element)
        shape, own = bounded(source.shape), self.type.element
        sizes = shape.sizes()
        run.undefined_if(~axis.indexes(shape.rank), f"{self.name} lacks its axis")

        def at(point: Sequence[Int]) -> Lane:
            def step(index: Sequence[Int], state: Sequence[Lane]) -> list[Lane]:
                before, after = (*point, ZERO), (ZERO, *point)
                place = (ite(axis == i, index[0], ite(axis > i, before[i], after[i])) for i in range(len(before)))
                element, (found, best) = element_at(source, *place), state
                is_nan, was_nan = numbers.is_nan(element), numbers.is_nan(best)
                exceeds = numbers.exceeds(element, best)
                wins = ite(self.ignores_nan, ~is_nan & (was_nan | exceeds), ~was_nan & (is_nan | exceeds))
                poison = element.poison | best.poison
                return [
                    Lane(ite(wins, found.bits.like(index[0]), found.bits), poison | (~wins & found.poison)),
                    Lane(ite(wins, element.bits, best.bits), poison),
                ]

            start = [Lane(Word(own.width, ZERO)), numbers.extremum_of_none(True, self.ignores_nan)]
            reduction = Reduction([pick(sizes, axis, ONE)], [own, numbers.element], start, step)
            return reduced(self, run, point, reduction)[0]

        kept = [ite(axis > i, sizes[i], sizes[i + 1]) for i in range(len(sizes) - 1)]
        return result_of(self, run, kept, at, (shape.rank - 1).max(0))
