"""`tosa.max_pool2d` and `tosa.avg_pool2d`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import truediv
from typing import ClassVar

from attrs import frozen

from verify.base.releases import release_in, since
from verify.base.small_vector import count
from verify.definition.draft import Draft
from verify.definition.fields import IsCase
from verify.definition.traits import expect_one_element_type
from verify.dialects.tosa.accumulation import Numbers, Series, Term, reduced, with_any_nan
from verify.dialects.tosa.base import has_width, storage_of
from verify.dialects.tosa.elementwise import number, saturated
from verify.dialects.tosa.movement import either
from verify.dialects.tosa.parameters import AccumulatorType, verify_zero_point, zero_point, zero_point_of
from verify.dialects.tosa.scaling import scaled
from verify.dialects.tosa.sizes import dim, element_at, result_of, sizes_of
from verify.dialects.tosa.windows import Slide, Windowed, places
from verify.semantics.execution import Execution
from verify.semantics.reductions import Reduction
from verify.semantics.tensors import Lane, Tensor, product_of
from verify.smt.terms.values import FALSE, Bool, Int, all_of, any_of, only_if, pow2
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


@frozen(eq=False)
class _Window:
    """The part of the padded input that gives one element of the result."""

    ranges: Sequence[Int]
    element: Callable[[Sequence[Int]], Lane]
    covered: Int
    """How many of its elements are no padding."""


class _Pool(Windowed):
    lengths: ClassVar[Mapping[str, int]] = {"kernel": 2, "stride": 2, "pad": 4}

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("element", self.input.type.element.equals(self.type.element))

    def _slides(self, sizes: Sequence[Int]) -> list[Slide]:
        pad = self.array("pad")
        return list(map(Slide, sizes, self.array("kernel"), pad[::2], pad[1::2], self.array("stride")))

    @property
    def _has_legal_window(self) -> Bool:
        """No window then lies in the padding alone."""
        kernel = self.array("kernel")
        is_thin = all_of(amount < kernel[index // 2] for index, amount in enumerate(self.array("pad")))
        return self.is_at_least(1, "kernel", "stride") & self.is_at_least(0, "pad") & is_thin

    def verify(self) -> None:
        super().verify()
        source, result = self.input.type, self.type
        with only_if(release_in(since(21))):
            self.expect(self._has_legal_window, "needs a positive kernel and stride, and padding below the kernel")
            slides = self._slides([dim(source, axis).value for axis in (1, 2)])
            fits = all_of(slide.admits(dim(result, axis)) for axis, slide in enumerate(slides, 1))
            self.expect(result.has_rank.implies(fits), "needs a result with an element for each window")

    def pooled(self, run: Execution, padding: Lane, at: Callable[[Sequence[Int], _Window], Lane]) -> list[Tensor]:
        """`at` gives an element of the result, from its coordinates and its window."""
        source = run[self.input]
        batches, *sizes, channels = sizes_of(self, run, source, 4)
        slides = self._slides(sizes)
        is_too_small = any_of((slide.travel < 0) | (slide.size == 0) for slide in slides)
        run.undefined_if(~self._has_legal_window | is_too_small, f"the window of {self.name} does not fit")

        def of_window(point: Sequence[Int]) -> Lane:
            batch, *stops, channel = point

            def element(taps: Sequence[Int]) -> Lane:
                inside, place = places(slides, stops, taps)
                return either(inside, lambda: element_at(source, batch, *place, channel), lambda: padding)

            return at(point, _Window(self.array("kernel"), element, product_of(list(map(_covered, slides, stops)))))

        sizes = [batches, *(slide.stops for slide in slides), channels]
        return with_any_nan(self, run, result_of(self, run, sizes, of_window))


def _covered(slide: Slide, stop: Int) -> Int:
    """How many taps are clear of the padding."""
    first = stop * slide.stride - slide.before
    missing = ((slide.before, -first), (slide.after, first + slide.taps - slide.size))
    return (slide.taps - sum(taps.max(0) for amount, taps in missing if (amount != 0).is_possible)).max(1)


class MaxPool2dOp(_Pool):
    """The greatest element in each window."""

    name = "tosa.max_pool2d"
    ignores_nan = IsCase("nan_mode", "IGNORE")

    def verify(self) -> None:
        super().verify()
        with only_if(release_in(since(21))):
            expect_one_element_type(self, [self.input.type, self.type])

    def execute(self, run: Execution) -> list[Tensor]:
        source, numbers, ignores_nan = self.input.type.element, Numbers(self.type.element), self.ignores_nan
        run.undefined_if(~source.equals(numbers.element), f"{self.name} changes its element type")
        start = numbers.extremum_of_none(True, ignores_nan)

        def greatest(point: Sequence[Int], window: _Window) -> Lane:
            def step(taps: Sequence[Int], state: Sequence[Lane]) -> list[Lane]:
                return [numbers.extremum(state[0], window.element(taps), True, ignores_nan)]

            return reduced(self, run, point, Reduction(window.ranges, [numbers.element], [start], step))[0]

        return self.pooled(run, start, greatest)


def _divided(total: Word, divisor: Int) -> Lane:
    """By a multiplication with the reciprocal, which has 31 bits."""
    bits = count(divisor > 1 << place for place in range(32))
    multiplier = ((1 << 30) + 1) * pow2(bits) // divisor
    return scaled(total.signed, Word.of(32, multiplier).signed, bits + 30, rounds_twice=FALSE)


class AvgPool2dOp(_Pool):
    """The mean of the elements in each window. The padding does not count."""

    name, releases = "tosa.avg_pool2d", since(21)
    acc_type = AccumulatorType("acc_type")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        zero_point_of(draft, "input_zp", "input")
        zero_point_of(draft, "output_zp", "result")

    def verify(self) -> None:
        super().verify()
        stored = storage_of(self.input.type.element)
        suits = self.suits_accumulator(stored) & stored.is_integer_or_index.implies(
            has_width(self.acc_type.element, 32)
        )
        self.expect(suits, "needs an accumulator that suits its input", lambda: self.acc_type)
        verify_zero_point(self, self.input_zp, self.input.type)
        verify_zero_point(self, self.output_zp, self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        source, sums, result = (Numbers(each.element) for each in (self.input.type, self.acc_type, self.type))
        if not source.are_floats == sums.are_floats == result.are_floats:
            return self.without_meaning(run)
        zero = sums.of_integer(0)
        before, after = (zero_point(self, run, point) for point in (self.input_zp, self.output_zp))

        def mean(point: Sequence[Int], window: _Window) -> Lane:
            def term(taps: Sequence[Int]) -> Term:
                return Term([sums.converted(window.element(taps), source.element)])

            total, elements = Series(sums, window.ranges, term).total(self, run, point, zero), window.covered
            if sums.are_floats:
                return result.converted(sums.applied(truediv, total, sums.of_integer(elements)), sums.element)
            quotient = _divided(
                total.bits.like(total.bits.raw - elements * number(before.bits, source.element)), elements
            )
            moved = Word.of(32, quotient.bits.raw + number(after.bits, result.element))
            return Lane(saturated(moved.signed, result.element), total.poison | before.poison | after.poison)

        return self.pooled(run, source.of_integer(0), mean)
