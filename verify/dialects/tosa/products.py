"""The sums of products: `tosa.matmul` and the convolutions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import sub
from typing import ClassVar

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.int64 import Int64, is_dynamic
from verify.base.releases import MAIN, release_in, since
from verify.definition.draft import Draft
from verify.dialects.tosa.accumulation import Numbers, Series, Term, with_any_nan
from verify.dialects.tosa.base import TosaOp, has_width, storage_of
from verify.dialects.tosa.movement import either
from verify.dialects.tosa.parameters import AccumulatorType, verify_zero_point, zero_point, zero_point_of
from verify.dialects.tosa.sizes import dim, element_at, may_be_equal, result_of, sizes_of
from verify.dialects.tosa.windows import Slide, Windowed, is_one_of, places
from verify.ir.elements import Element, Family
from verify.ir.ssa import Value
from verify.semantics.execution import Execution
from verify.semantics.lanes import same_value
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, ite
from verify.symbolic.source import Fresh


@frozen(eq=False)
class _Factor:
    """An operand whose elements are multiplied, once they have the type of the sum and are rid of their zero point."""

    tensor: Tensor
    element: Element
    zero: Lane
    sums: Numbers

    @staticmethod
    def of(op: TosaOp, run: Execution, value: Value, point: Value, sums: Numbers) -> _Factor:
        return _Factor(run[value], value.type.element, zero_point(op, run, point), sums)

    def at(self, *place: Int, is_inside: Bool = TRUE) -> Lane:
        """The padding holds the zero point."""
        sums, lane = self.sums, either(is_inside, lambda: element_at(self.tensor, *place), lambda: self.zero)
        lane = sums.converted(lane, self.element)
        return lane if sums.are_floats else sums.applied(sub, lane, sums.converted(self.zero, self.element))


def _are_of_one_sort(*elements: Element) -> bool:
    return len({Numbers(element).are_floats for element in elements}) == 1


class MatMulOp(TosaOp):
    """A batch of products of matrices, which are summed in the type of the result."""

    name, releases, has_low_ranks = "tosa.matmul", ("21", "22"), False

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        zero_point_of(draft, "a_zp", "a")
        zero_point_of(draft, "b_zp", "b")

    def verify(self) -> None:
        a, b = self.a.type.element, self.b.type.element
        are_quantized = a.has_family(Family.QUANTIZED) & b.has_family(Family.QUANTIZED)
        self.expect(a.equals(b) | are_quantized, "needs factors of one element type")
        verify_zero_point(self, self.a_zp, self.a.type)
        verify_zero_point(self, self.b_zp, self.b.type)

    def check_meaning(self) -> None:
        a, b = self.a.type, self.b.type
        is_plain = (a.dims.length == 3) & (b.dims.length == 3) & ~is_dynamic(dim(a, 0)) & (dim(a, 0) == dim(b, 0))
        if release_in(MAIN) & ~is_plain:
            raise Unsupported(f"{self.name} whose batches may broadcast")

    def execute(self, run: Execution) -> list[Tensor]:
        sums = Numbers(self.type.element)
        if not _are_of_one_sort(self.a.type.element, self.b.type.element, sums.element):
            return self.without_meaning(run)
        a, b = _Factor.of(self, run, self.a, self.a_zp, sums), _Factor.of(self, run, self.b, self.b_zp, sums)
        (batches, rows, inner), (*leading, columns) = (sizes_of(self, run, each.tensor, 3) for each in (a, b))
        run.undefined_if((leading[0] != batches) | (leading[1] != inner), f"the operands of {self.name} differ in size")

        def at(point: Sequence[Int]) -> Lane:
            batch, row, column = point
            series = Series(sums, [inner], lambda index: Term([a.at(batch, row, *index), b.at(batch, *index, column)]))
            return series.total(self, run, point, sums.of_integer(0))

        return with_any_nan(self, run, result_of(self, run, [batches, rows, columns], at))


@frozen(eq=False)
class _Terms:
    """What a convolution adds up."""

    sizes: Sequence[Int]
    """Of its result."""
    ranges: Sequence[Int]
    term: Callable[[Sequence[Int], Sequence[Int]], Term]
    """From the coordinates in the result, and the indices of a term."""
    starts_from_bias: bool = True
    """Otherwise the bias comes last, and is added in the type of the result."""


class _Convolution(Windowed):
    acc_type = AccumulatorType("acc_type")
    first_tap_axis: ClassVar[int] = 1
    """Of its weights."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        zero_point_of(draft, "input_zp", "input")
        zero_point_of(draft, "weight_zp", "weight")

    def state_preferences(self, fresh: Fresh) -> None:
        elements = (value.type.element for value in (self.input, self.weight, self.bias))
        fresh.prefer("element", all_of(element.equals(self.type.element) for element in elements))

    @property
    def rank(self) -> int:
        return self.lengths["stride"] + 2

    def verify(self) -> None:
        super().verify()
        source, weight, bias, result = (storage_of(value.type.element) for value in (*self.operands[:3], self.result))
        self.expect(
            (bias.is_float & result.is_float).implies(bias.equals(result)), "needs a bias of its result's floats"
        )
        self.expect(source.is_float == weight.is_float, "needs floats for both of its factors, or for neither")
        is_small = any_of(is_one_of(each, "f8E5M2", "f8E4M3FN") for each in (source, weight))
        self.expect(is_small.implies(source.equals(weight)), "needs factors of one type of 8-bit float")
        verify_zero_point(self, self.input_zp, self.input.type)
        verify_zero_point(self, self.weight_zp, self.weight.type)
        own = self.acc_type.element
        suits = (
            self.suits_accumulator(source)
            & has_width(source, 8).implies(has_width(own, 32))
            & has_width(source, 16).implies(has_width(own, 48))
            & is_one_of(source, "f8E5M2", "f8E4M3").implies(is_one_of(own, "f16"))
        )
        self.expect(suits | release_in(MAIN), "needs an accumulator that suits its input", lambda: self.acc_type)
        self.verify_window()
        biases, channels = dim(self.bias.type, 0), dim(self.type, self.rank - 1)
        self.expect((biases == 1) | may_be_equal(biases, channels), "needs a bias for each channel, or one for all")

    def slides(self, sizes: Sequence[Int], taps: Sequence[Int]) -> list[Slide]:
        pad = self.array("pad")
        return list(map(Slide, sizes, taps, pad[::2], pad[1::2], self.array("stride"), self.array("dilation")))

    def static_sizes(self) -> tuple[list[Int], list[Int], list[Int64]]:
        """Along the sliding axes: those of the input, the weights and the result."""
        axes = range(self.rank - 2)
        return (
            [dim(self.input.type, 1 + axis).value for axis in axes],
            [dim(self.weight.type, self.first_tap_axis + axis).value for axis in axes],
            [dim(self.type, 1 + axis) for axis in axes],
        )

    def verify_window(self) -> None:
        is_legal = self.is_at_least(0, "pad") & self.is_at_least(1, "stride", "dilation")
        self.expect(is_legal, "needs a positive stride and dilation, and padding that is not negative")
        sizes, taps, results = self.static_sizes()
        fits = all_of(map(Slide.admits, self.slides(sizes, taps), results))
        self.expect(self.type.has_rank.implies(fits), "needs a result with an element for each window")

    def fitting_slides(self, run: Execution, sizes: Sequence[Int], taps: Sequence[Int]) -> list[Slide]:
        slides = self.slides(sizes, taps)
        run.undefined_if(any_of(slide.travel < 0 for slide in slides), f"the window of {self.name} does not fit")
        return slides

    def terms(self, run: Execution, source: _Factor, weight: _Factor) -> _Terms:
        batches, *sizes, channels = sizes_of(self, run, source.tensor, self.rank)
        filters, *taps, depth = sizes_of(self, run, weight.tensor, self.rank)
        run.undefined_if(depth != channels, f"the operands of {self.name} differ in size")
        slides = self.fitting_slides(run, sizes, taps)

        def term(point: Sequence[Int], indices: Sequence[Int]) -> Term:
            inside, place = places(slides, point[1:-1], indices[:-1])
            element = source.at(point[0], *place, indices[-1], is_inside=inside)
            return Term([element, weight.at(point[-1], *indices)], is_padding=~inside)

        return _Terms([batches, *(slide.stops for slide in slides), filters], [*taps, channels], term)

    def execute(self, run: Execution) -> list[Tensor]:
        sums, result, bias = Numbers(self.acc_type.element), Numbers(self.type.element), run[self.bias]
        if not _are_of_one_sort(*(value.type.element for value in self.operands[:3]), sums.element, result.element):
            return self.without_meaning(run)
        pairs = ((self.input, self.input_zp), (self.weight, self.weight_zp))
        terms = self.terms(run, *(_Factor.of(self, run, *pair, sums) for pair in pairs))
        [biases] = sizes_of(self, run, bias, 1)
        run.undefined_if((biases != 1) & (biases != terms.sizes[-1]), f"the bias of {self.name} does not fit")

        def at(point: Sequence[Int]) -> Lane:
            own, element = element_at(bias, ite(biases == 1, ZERO, point[-1])), self.bias.type.element
            series, wide = Series(sums, terms.ranges, partial(terms.term, point)), sums.converted(own, element)
            if terms.starts_from_bias:
                return result.converted(series.total(self, run, point, wide), sums.element)
            total = series.total(self, run, point, sums.of_integer(0), later=[wide])
            if sums.are_floats and run.is_source and run.mode.is_on_inputs:
                # The bias could as well have come before the sum was rounded to the result's type.
                narrowed = sums.converted(result.converted(total, sums.element), result.element)
                run.side.has_reordered |= (~same_value(narrowed.bits, total.bits, sums.element)).is_possible
            return result.sum(result.converted(own, element), result.converted(total, sums.element))

        return with_any_nan(self, run, result_of(self, run, terms.sizes, at))


class Conv2DOp(_Convolution):
    """Each channel of the result has a filter, which spans all channels of the input."""

    name, releases = "tosa.conv2d", since(21)
    lengths: ClassVar[Mapping[str, int]] = {"pad": 4, "stride": 2, "dilation": 2}


class Conv3DOp(_Convolution):
    """The same as `tosa.conv2d`, along three axes."""

    name, releases = "tosa.conv3d", since(21)
    lengths: ClassVar[Mapping[str, int]] = {"pad": 6, "stride": 3, "dilation": 3}


class DepthwiseConv2DOp(_Convolution):
    """Each channel of the input has filters of its own, which give neighbouring channels of the result."""

    name, releases, first_tap_axis = "tosa.depthwise_conv2d", since(21), 0
    lengths: ClassVar[Mapping[str, int]] = Conv2DOp.lengths

    def terms(self, run: Execution, source: _Factor, weight: _Factor) -> _Terms:
        batches, *sizes, channels = sizes_of(self, run, source.tensor, 4)
        *taps, depth, filters = sizes_of(self, run, weight.tensor, 4)
        run.undefined_if(depth != channels, f"the operands of {self.name} differ in size")
        slides = self.fitting_slides(run, sizes, taps)

        def term(point: Sequence[Int], indices: Sequence[Int]) -> Term:
            inside, place = places(slides, point[1:-1], indices)
            channel, own = point[-1] // filters.max(1), point[-1] % filters.max(1)
            element = source.at(point[0], *place, channel, is_inside=inside)
            return Term([element, weight.at(*indices, channel, own)], is_padding=~inside)

        sizes = [batches, *(slide.stops for slide in slides), channels * filters]
        return _Terms(sizes, taps, term, starts_from_bias=False)


class TransposeConv2DOp(_Convolution):
    """Each element of the input adds its multiple of the filters to a window of the result."""

    name, releases = "tosa.transpose_conv2d", since(21)
    lengths: ClassVar[Mapping[str, int]] = {"out_pad": 4, "stride": 2}

    def slides(self, sizes: Sequence[Int], taps: Sequence[Int]) -> list[Slide]:
        pad = self.array("out_pad")
        return list(map(Slide, sizes, taps, pad[::2], pad[1::2], self.array("stride")))

    @staticmethod
    def _extent(slide: Slide) -> Int:
        return (slide.size - 1) * slide.stride + slide.before + slide.after + slide.taps

    @staticmethod
    def _keeps_a_tap(slide: Slide) -> Bool:
        return slide.before.min(slide.after) > -slide.taps

    def verify_window(self) -> None:
        self.expect(self.is_at_least(1, "stride"), "needs a positive stride")
        biases = dim(self.bias.type, 0)
        is_unsure = self.type.has_rank & is_dynamic(dim(self.type, 3)) & ~is_dynamic(biases) & (biases != 1)
        self.expect(~(release_in(21) & is_unsure), "needs a static number of channels for its bias")
        sizes, taps, results = self.static_sizes()
        for slide, result in zip(self.slides(sizes, taps), results, strict=True):
            self.expect(is_dynamic(Int64(slide.taps)) | self._keeps_a_tap(slide), "needs to crop less than a filter")
            is_open = is_dynamic(Int64(slide.size)) | is_dynamic(result) | ~self.weight.type.has_rank
            self.expect(is_open | (result.value == self._extent(slide)), "needs a result that spans the windows")

    def terms(self, run: Execution, source: _Factor, weight: _Factor) -> _Terms:
        batches, *sizes, channels = sizes_of(self, run, source.tensor, 4)
        filters, *taps, depth = sizes_of(self, run, weight.tensor, 4)
        slides = self.slides(sizes, taps)
        run.undefined_if(depth != channels, f"the operands of {self.name} differ in size")
        run.undefined_if(~all_of(map(self._keeps_a_tap, slides)), f"{self.name} crops a whole filter")
        strides = [slide.stride.max(1) for slide in slides]
        # So many elements of the input reach one of the result, along each axis.
        reach = [(slide.taps + stride - 1) // stride for slide, stride in zip(slides, strides, strict=True)]

        def term(point: Sequence[Int], indices: Sequence[Int]) -> Term:
            place, tap = [], []
            for slide, stride, far, at, index in zip(slides, strides, reach, point[1:], indices, strict=False):
                back, shifted = far - 1 - index, at - slide.before
                place.append(shifted // stride - back)
                tap.append(shifted % stride + back * stride)
            is_tap = all_of((size % by == 0) | (own < size) for own, size, by in zip(tap, taps, strides, strict=True))
            inside = all_of(map(Int.indexes, place, sizes))
            element = source.at(point[0], *place, indices[-1], is_inside=inside)
            factors = [element, weight.at(point[-1], *tap, indices[-1])] if is_tap.is_possible else []
            return Term(factors, is_there=is_tap, is_padding=~inside)

        is_dense = bool(all_of(stride == 1 for stride in strides))
        return _Terms([batches, *map(self._extent, slides), filters], [*reach, channels], term, is_dense)
