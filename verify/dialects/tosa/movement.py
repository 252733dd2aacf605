"""The ops that copy each element from a place that its coordinates give."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, combinations
from typing import ClassVar

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import DYNAMIC, Int64, is_dynamic, is_static
from verify.base.releases import MAIN, release_in, since
from verify.base.small_vector import SmallVector, pick
from verify.definition.draft import Draft
from verify.definition.traits import expect_one_element_type, expect_one_rank
from verify.dialects.tosa.base import TosaOp, bounded, unchecked_element
from verify.dialects.tosa.elementwise import only_element
from verify.dialects.tosa.lists import NumberList, WithLists
from verify.dialects.tosa.parameters import single_value
from verify.dialects.tosa.sizes import dim, element_at, may_be_equal, may_have_rank, result_of
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.values import Bool, Int, all_of, any_of, ite, only_if
from verify.symbolic.source import Fresh

_INPUT_COUNTS = (2, 1, 3)


def either(condition: Bool, then: Callable[[], Lane], otherwise: Callable[[], Lane]) -> Lane:
    """Reads only the element that it needs, if that is known."""
    if condition.is_constant:
        return then() if condition else otherwise()
    return ite(condition, then(), otherwise())


def has_axis(rank: Int, axis: Int) -> Bool:
    """A tensor of rank 0 counts as having the axis 0."""
    return axis.indexes(rank.max(1))


def verify_axis(op: TosaOp, source: Type) -> None:
    """Of an op that keeps the rank of its input."""
    expect_one_rank(op, [source, op.type])
    in_each = (type_.has_rank.implies(has_axis(type_.dims.length, op.axis.value)) for type_ in (source, op.type))
    op.expect((op.axis >= 0) & all_of(in_each), "needs an axis that its tensors have", lambda: op.axis)


class _Moving(TosaOp):
    """Early releases let it change the element type, and no lowering does."""

    takes = Takes.ELEMENTS
    renamed: ClassVar[Mapping[str, str]] = {"input": "input1"}

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        unchecked_element(draft, "input1")

    def verify(self) -> None:
        with only_if(release_in(since(21))):
            expect_one_element_type(self, [self.input1.type, self.type])

    def moved(self, run: Execution) -> Tensor:
        run.undefined_if(~self.input1.type.element.equals(self.type.element), f"{self.name} changes its element type")
        return run[self.input1]


class IdentityOp(_Moving):
    """Its input."""

    name, has_low_ranks = "tosa.identity", False

    def verify(self) -> None:
        """It has no verifier."""

    def execute(self, run: Execution) -> list[Tensor]:
        source = self.moved(run)
        run.undefined_if(~source.shape.fits(self.type), f"a {self.name} does not fit")
        return [Tensor(source.shape, source.at)]


class ReverseOp(_Moving):
    """Its input, backwards along one axis."""

    name = "tosa.reverse"

    def verify(self) -> None:
        super().verify()
        verify_axis(self, self.input1.type)
        self.expect(~release_in(MAIN) | self.input1.type.has_compatible_shape(self.type), "needs compatible shapes")

    def execute(self, run: Execution) -> list[Tensor]:
        source, axis = self.moved(run), self.axis.value
        shape = bounded(source.shape)
        sizes = shape.sizes()
        run.undefined_if(~has_axis(shape.rank, axis), f"{self.name} lacks its axis")

        def at(point: Sequence[Int]) -> Lane:
            return element_at(source, *(ite(axis == i, sizes[i] - 1 - own, own) for i, own in enumerate(point)))

        return result_of(self, run, sizes, at, shape.rank)


def _numbers(numbers: SmallVector[Int64], default: Int) -> list[Int]:
    return [ite(present, number.value, default) for present, number in numbers.entries()]


def _sizes(op: TosaOp, run: Execution, source: Tensor, rank: Int) -> list[Int]:
    """Of an operand whose rank a list gives. An axis that is not there has the size 1."""
    run.undefined_if(source.shape.rank != rank, f"{op.name} has a list of the wrong length")
    return [ite(rank > axis, source.shape.size(axis), ONE) for axis in range(int(rank.term.high))]


class SliceOp(_Moving, WithLists):
    """A box of its input. A size of -1 reaches to the end of its axis."""

    name = "tosa.slice"
    start, size = NumberList("start"), NumberList("size")

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("box", self.start.all(lambda start: start >= 0) & self.size.all(lambda size: size > 0))

    def verify(self) -> None:
        super().verify()
        with only_if(release_in(since(21))):
            expect_one_rank(self, [self.input1.type, self.type])
        counted = all_of(may_have_rank(self.input1.type, each.length) for each in (self.start, self.size))
        self.expect(counted, "needs a start and a size for each axis")

    def execute(self, run: Execution) -> list[Tensor]:
        source, rank = self.moved(run), self.size.length
        run.undefined_if(self.start.length != rank, f"{self.name} has a list of the wrong length")
        whole = _sizes(self, run, source, rank)
        starts = [*_numbers(self.start, ZERO), *[ZERO] * len(whole)]
        axes = list(zip(whole, starts, _numbers(self.size, ONE), strict=False))
        sizes = [ite(size == -1, end - start, size) for end, start, size in axes]
        outside = ((start < 0) | (start + size > end) for (end, start, _), size in zip(axes, sizes, strict=True))
        run.undefined_if(any_of(outside), f"{self.name} is out of bounds")

        def at(point: Sequence[Int]) -> Lane:
            return element_at(source, *(own + start for own, start in zip(point, starts, strict=False)))

        return result_of(self, run, sizes, at, rank)


class TileOp(_Moving, WithLists):
    """Its input, repeated along each axis."""

    name = "tosa.tile"
    multiples = NumberList("multiples")

    def verify(self) -> None:
        super().verify()
        counted = all_of(may_have_rank(type_, self.multiples.length) for type_ in (self.input1.type, self.type))
        self.expect(counted, "needs a multiple for each axis")
        legal = self.multiples.all(lambda multiple: (multiple > 0) | (multiple == -1))
        self.expect(release_in(19) | legal, "needs multiples that are positive, or -1", lambda: self.multiples)

    def check_meaning(self) -> None:
        if self.multiples.contains(-1):
            raise Unsupported(f"{self.name} with a multiple that is left open")

    def execute(self, run: Execution) -> list[Tensor]:
        source, rank, multiples = self.moved(run), self.multiples.length, _numbers(self.multiples, ONE)
        axes = list(zip(_sizes(self, run, source, rank), multiples, strict=True))
        run.undefined_if(any_of(multiple < 0 for multiple in multiples), f"{self.name} has a negative multiple")

        def at(point: Sequence[Int]) -> Lane:
            pairs = zip(point, axes, strict=False)
            return element_at(source, *(ite(times == 1, own, own % size.max(1)) for own, (size, times) in pairs))

        return result_of(self, run, [size * times for size, times in axes], at, rank)


class PadOp(_Moving, WithLists):
    """Its input in a border of one element. `padding` has the amounts before and after each axis."""

    name, releases = "tosa.pad", since(21)
    padding = NumberList("padding", per_axis=2)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.type("input1", draft.result.element)
        draft.fields["pad_const"] = single_value(draft.fresh, "pad_const", draft.result.element)

    def verify(self) -> None:
        source, result, amounts = self.input1.type, self.type, self.padding
        expect_one_element_type(self, [source, self.pad_const.type, result])
        expect_one_rank(self, [source, result])
        with only_if(source.has_rank & result.has_rank):
            self.expect(amounts.length == 2 * source.dims.length, "needs two amounts for each axis")
            self.expect(amounts.all(lambda amount: amount >= -1) | release_in(MAIN), "needs amounts of at least -1")
            for axis, (low, high) in enumerate(self._amounts()):
                before, after = source.dims.at(axis), result.dims.at(axis)
                fits = is_dynamic(before) | is_dynamic(after) | (before.value + low + high == after.value)
                self.expect(
                    release_in(MAIN) | (source.dims.length <= axis) | fits, "needs a result of the padded sizes"
                )

    def _amounts(self) -> list[tuple[Int, Int]]:
        numbers = _numbers(self.padding, ZERO)
        return list(zip(numbers[::2], numbers[1::2], strict=False))

    def check_meaning(self) -> None:
        if not release_in(self.releases):
            raise Unsupported(f"{self.name} before release 21")
        if self.padding.contains(-1):
            raise Unsupported(f"{self.name} with an amount that is left open")

    def execute(self, run: Execution) -> list[Tensor]:
        source, rank, amounts = self.moved(run), self.padding.length // 2, self._amounts()
        inner, border = _sizes(self, run, source, rank), only_element(self, run, self.pad_const)
        illegal = (self.padding.length != 2 * rank) | any_of((low < 0) | (high < 0) for low, high in amounts)
        run.undefined_if(illegal, f"{self.name} needs two amounts for each axis, which are not negative")

        def at(point: Sequence[Int]) -> Lane:
            place = [own - low for own, (low, _) in zip(point, amounts, strict=False)]
            inside = all_of(
                ((low == 0) | (own >= 0)) & ((high == 0) | (own < size))
                for own, size, (low, high) in zip(place, inner, amounts, strict=False)
            )
            return either(inside, lambda: element_at(source, *place), lambda: border)

        sizes = [size + low + high for size, (low, high) in zip(inner, amounts, strict=False)]
        return result_of(self, run, sizes, at, rank)


class ConcatOp(TosaOp):
    """Its inputs, one after another along one axis."""

    name, takes, lists_hold_scalars = "tosa.concat", Takes.ELEMENTS, False

    @property
    def operands(self) -> list[Value]:
        return list(self.input1)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        ir_context().note_bound("inputs", f"up to {max(_INPUT_COUNTS)}")
        draft.fields["input1"] = draft.values("input1", _INPUT_COUNTS)

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("element", all_of(value.type.element.equals(self.type.element) for value in self.input1))

    def verify(self) -> None:
        types, result, axis = [value.type for value in self.input1], self.type, self.axis.value
        self.expect(bool(types), "needs an input")
        expect_one_element_type(self, [types[0], result])
        is_well_formed = all_of(type_.has_rank.implies(axis.indexes(type_.dims.length)) for type_ in types) & all_of(
            (a.has_rank & b.has_rank).implies(a.dims.length == b.dims.length) for a, b in combinations(types, 2)
        )
        with only_if(release_in(since(21))):
            expect_one_element_type(self, types)
            self.expect(is_well_formed, "needs inputs of one rank, which have its axis")
        require(is_well_formed, "a list index must be below the size", latent=True)
        known = all_of(is_static(dim(type_, axis)) for type_ in types)
        total = ite(known, Int64(sum((type_.dims.at(axis).value for type_ in types), ZERO)), Int64(DYNAMIC))
        for type_ in types:

            def agrees(other: Int) -> Bool:
                alike = may_be_equal(*(dim(each, other) for each in (*types, result)))
                return ite(other == axis, may_be_equal(total, dim(result, axis)), alike)

            fits = may_have_rank(result, type_.dims.length) & type_.every_axis(agrees)
            self.expect(type_.has_rank.implies(fits), "needs a result of the joined sizes", lambda: result)

    def execute(self, run: Execution) -> list[Tensor]:
        inputs, axis = [run[value] for value in self.input1], self.axis.value
        first = bounded(min((tensor.shape for tensor in inputs), key=lambda shape: shape.rank.term.high))
        ends = list(accumulate(tensor.shape.size(axis) for tensor in inputs))
        sizes = [ite(axis == other, ends[-1], size) for other, size in enumerate(first.sizes())]
        agree = axis.indexes(first.rank) & all_of(
            value.type.element.equals(self.type.element)
            & (tensor.shape.rank == first.rank)
            & all_of((axis == i) | (first.rank <= i) | (tensor.shape.size(i) == size) for i, size in enumerate(sizes))
            for value, tensor in zip(self.input1, inputs, strict=True)
        )
        run.undefined_if(~agree, f"the inputs of {self.name} do not fit together")

        def at(point: Sequence[Int]) -> Lane:
            along, lanes = pick(point, axis, ZERO), []
            for tensor, start, end in zip(inputs, (ZERO, *ends), ends, strict=False):
                place = [ite(axis == other, own - start, own) for other, own in enumerate(point)]
                if ((along >= start) & (along < end)).is_possible:
                    lanes.append((start, element_at(tensor, *place)))
            lane = lanes[0][1] if lanes else element_at(inputs[0], *point)
            for start, later in lanes[1:]:
                lane = ite(along >= start, later, lane)
            return lane

        return result_of(self, run, sizes, at, first.rank)
