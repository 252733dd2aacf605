"""What the ops that combine many elements share: arithmetic in one element type, and the reduction itself."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from math import nan
from typing import Any

from attrs import evolve

from verify.dialects.tosa.base import TosaOp
from verify.dialects.tosa.elementwise import chosen_nan, number, saturated
from verify.ir.elements import Element
from verify.semantics.execution import Execution
from verify.semantics.reductions import Reduction
from verify.semantics.tensors import ZERO, Lane, Position, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, Bool, Int, integer, ite, pow2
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
        return Lane(Float.of_integer(self.element.float_format, width, integer(value)).bits)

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
        bits = function(self.as_float(a), self.as_float(b)).bits if self.are_floats else function(a.bits, b.bits)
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
            least = Float.zero(self.element.float_format, self.element.width).outermost(negative=is_maximum)
            no_number = least.nearest_to(nan)
            return Lane(ite(ignores_nan & ~no_number.is_lost, no_number, least).bits)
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

    return run.reduced(op, [ZERO, *point], evolve(reduction, step=counted))


def with_any_nan(op: TosaOp, run: Execution, results: Sequence[Tensor]) -> list[Tensor]:
    """The op's one result, in which it may pick each NaN."""
    [tensor] = results

    def at(position: Position) -> Lane:
        lane = tensor.at(position)
        return Lane(chosen_nan(op, run, position.offset_in(tensor.shape), position, lane.bits), lane.poison)

    return [Tensor(tensor.shape, at)]
