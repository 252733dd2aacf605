"""What the ops that combine many elements share: arithmetic in one element type, and the reduction itself."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any

from attrs import evolve, frozen

from verify.dialects.tosa.base import TosaOp
from verify.dialects.tosa.elementwise import chosen_nan, number, saturated
from verify.dialects.vector.rounding import never_rounds
from verify.ir.elements import Element
from verify.semantics.execution import Execution
from verify.semantics.lanes import same_value
from verify.semantics.reductions import Reduction, exact_at_one_step
from verify.semantics.tensors import ZERO, Lane, Position, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, ite, pow2
from verify.smt.terms.words import Word


class Numbers:
    """The elements of one type. Making one forks on whether they are floats, which reading an element must not."""

    def __init__(self, element: Element) -> None:
        element.restrict_to_arithmetic()
        self.element, self.are_floats = element, bool(element.is_float)

    def as_float(self, lane: Lane) -> Float:
        return Float(self.element.float_format, lane.bits)

    def of_integer(self, value: Int | int) -> Lane:
        width = self.element.width
        if not self.are_floats:
            return Lane(Word.of(width, value))
        zero = Float.zero(self.element.float_format, width)
        return Lane(
            (zero.nearest_to(value) if isinstance(value, int) else Float.of_integer(zero.format, width, value)).bits
        )

    def converted(self, lane: Lane, source: Element) -> Lane:
        """From another type of the same sort. An integer wraps, and a float is rounded."""
        own = self.element
        if self.are_floats:
            rounded = Float(source.float_format, lane.bits).converted(own.float_format, own.width)
            bits, lane = rounded.bits, Lane(lane.bits, lane.poison | rounded.is_lost)
        else:
            bits = Word(own.width, number(lane.bits, source))
        return Lane(ite(own.equals(source), Word(own.width, lane.bits.raw), bits), lane.poison)

    def applied(self, function: Callable[[Any, Any], Any], a: Lane, b: Lane) -> Lane:
        if self.are_floats:
            rounded = function(self.as_float(a), self.as_float(b))
            return Lane(rounded.bits, a.poison | b.poison | rounded.is_lost)
        bits = function(a.bits, b.bits)
        # Products of constants would grow without end.
        return Lane(bits.like(bits.signed) if bits.raw.is_constant else bits, a.poison | b.poison)

    def sum(self, a: Lane, b: Lane) -> Lane:
        return self.applied(operator.add, a, b)

    def product(self, a: Lane, b: Lane) -> Lane:
        return self.applied(operator.mul, a, b)

    def is_nan(self, lane: Lane) -> Bool:
        return self.as_float(lane).is_nan if self.are_floats else FALSE

    def exceeds(self, a: Lane, b: Lane) -> Bool:
        """Of two that are no NaNs. The zeros are equal."""
        if self.are_floats:
            return self.as_float(a).compared_to(self.as_float(b)) > 0
        return number(a.bits, self.element) > number(b.bits, self.element)

    def extremum_of_none(self, is_maximum: bool, ignores_nan: Bool) -> Lane:
        """What loses against every element."""
        if self.are_floats:
            zero = Float.zero(self.element.float_format, self.element.width)
            return Lane(zero.extremum_of_none(is_maximum, ignores_nan).bits)
        beyond = pow2(self.element.width)
        return Lane(saturated(-beyond if is_maximum else beyond, self.element))

    def extremum(self, a: Lane, b: Lane, is_maximum: bool, ignores_nan: Bool) -> Lane:
        """-0 is below +0. A NaN wins, unless it is ignored."""
        if self.are_floats:
            x, y = self.as_float(a), self.as_float(b)
            bits = ite(ignores_nan & x.is_nan, y, ite(ignores_nan & y.is_nan, x, x.extremum(y, is_maximum))).bits
        else:
            first, second = number(a.bits, self.element), number(b.bits, self.element)
            bits = a.bits.like(first.max(second) if is_maximum else first.min(second))
        return Lane(bits, a.poison | b.poison)


def reduced(op: TosaOp, run: Execution, point: Sequence[Int], reduction: Reduction) -> Sequence[Lane]:
    """The last state of the reduction that gives the element at `point`."""

    def counted(indices: Sequence[Int], state: Sequence[Lane]) -> Sequence[Lane]:
        run.side.steps += 1
        return reduction.step(indices, state)

    return exact_at_one_step(reduction, run.reduced(op, [ZERO, *point], evolve(reduction, step=counted)))


@frozen(eq=False)
class Term:
    """The product of one element or two, in a sum."""

    factors: Sequence[Lane]
    is_there: Bool = TRUE
    is_padding: Bool = FALSE
    """The op may then skip it. A proof does not, as no lowering does."""


@frozen(eq=False)
class Series:
    """A sum, or a product, with a term at each point of some ranges. Floats may be combined in any order."""

    numbers: Numbers
    ranges: Sequence[Int]
    term: Callable[[Sequence[Int]], Term]
    multiplies: bool = False

    def total(self, op: TosaOp, run: Execution, point: Sequence[Int], start: Lane, later: Sequence[Lane] = ()) -> Lane:
        """For the element at `point`. `later` has the terms that the op adds afterwards, or at any other time."""
        numbers, taken = self.numbers, dict[object, Sequence[Lane]]()
        is_watched = numbers.are_floats and run.is_source and run.mode.is_on_inputs

        def step(indices: Sequence[Int], state: Sequence[Lane]) -> list[Lane]:
            term, [old] = self.term(indices), state
            if not term.is_there.is_possible:
                return [old]
            new = (numbers.product if self.multiplies else numbers.sum)(old, reduce(numbers.product, term.factors))
            if is_watched:
                taken[tuple(index.term for index in indices)] = term.factors
                if term.is_padding.is_possible:
                    run.side.has_reordered |= (~same_value(old.bits, new.bits, numbers.element)).is_possible
            return [ite(term.is_there, new, old)]

        reduction = Reduction(self.ranges, [numbers.element], [start], step, is_unordered=numbers.are_floats)
        [lane] = reduced(op, run, point, reduction)
        if is_watched and not run.side.has_reordered:
            run.side.has_reordered = self._may_round([[start], *taken.values(), *([each] for each in later)])
        return lane

    def _may_round(self, terms: Sequence[Sequence[Lane]]) -> bool:
        """Trying some orders, as `is_unordered` does, misses that an op may add up halves or fuse a product."""
        lanes, form = [lane for factors in terms for lane in factors], self.numbers.element.format
        if len(lanes) <= 2 or not all(lane.bits.raw.is_constant for lane in lanes):
            return len(lanes) > 2
        rows = ([lane.bits.unsigned.concrete() for lane in factors] for factors in terms)
        finite = (row for row in rows if not any(form.is_nan(bits) or form.is_infinite(bits) for bits in row))
        return not never_rounds(
            form, [prod(map(form.value, row), start=Fraction(1)) for row in finite], self.multiplies
        )


def with_any_nan(op: TosaOp, run: Execution, results: Sequence[Tensor]) -> list[Tensor]:
    """The op's one result, in which it may pick each NaN."""
    [tensor] = results

    def at(position: Position) -> Lane:
        lane = tensor.at(position)
        return Lane(chosen_nan(op, run, position.offset_in(tensor.shape), position, lane.bits), lane.poison)

    return [Tensor(tensor.shape, at)]
