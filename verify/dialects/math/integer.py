"""The ops on integers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.dialects.arith.elementwise import Elementwise
from verify.dialects.core import define_each
from verify.model.bit_counts import is_set, leading_zeros, population, trailing_zeros
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.solvers.width_queries import USUAL_WIDTHS, USUAL_WIDTHS_IN_WORDS, open_widths
from verify.smt.terms import dag as t
from verify.smt.terms.values import MAX_ENUMERATED, Bool, Int, any_of, given, ite
from verify.smt.terms.words import Word

_COUNTS: Mapping[str, Callable[[Word], Int]] = {"ctlz": leading_zeros, "cttz": trailing_zeros, "ctpop": population}


class _BitByBit(Elementwise):
    """Its meaning has a step for each bit, so a rule is followed for each width apart."""

    admits_i0 = True

    def execute(self, run: Execution) -> list[Tensor]:
        width, fixed = self.type.element.width.simplified(), {}
        # The bound is on the inputs. A width that a rule has computed from theirs is followed wherever it lies.
        for unknown in map(Int, open_widths(width.term)):
            ir_context().bounds["width"] = USUAL_WIDTHS_IN_WORDS
            given(any_of(unknown == usual for usual in USUAL_WIDTHS))
            fixed[unknown.term] = t.const(next(usual for usual in USUAL_WIDTHS if unknown == usual))
        own = Int(t.substitute(width.term, fixed)).simplified()
        if not own.is_constant and own.term.high > MAX_ENUMERATED:
            raise Unsupported(f"{self.name} has no model at a width that does not follow from the inputs' widths")
        given(width == own.concrete())
        return super().execute(run)


class _Counting(Elementwise):
    admits_i0 = True
    function: ClassVar[Callable[[Word], Int]]

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        [x] = lanes
        return [Lane(x.bits.like(type(self).function(x.bits)), x.poison)]


define_each(_Counting, "math", "function", _COUNTS)


class AbsIOp(Elementwise):
    """The magnitude. That of the least integer wraps to itself."""

    name, admits_i0 = "math.absi", True

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        [x] = lanes
        return [Lane(x.bits.like(abs(x.bits.signed)), x.poison)]


class IPowIOp(_BitByBit):
    """A negative power is a quotient that is rounded toward zero."""

    name = "math.ipowi"
    hazard = "zero may be raised to a negative power"

    def is_undefined(self, *lanes: Lane) -> Bool:
        base, power = lanes
        return (base.poison | base.bits.equals(0)) & (power.poison | (power.bits.signed < 0))

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        base, power = (lane.bits for lane in lanes)
        result, square = base.like(1), base
        for place in range(power.width.concrete() - 1):
            result = ite(is_set(power, place), result * square, result)
            result, square = base.like(result.signed), base.like((square * square).signed)
        inverse = ite(abs(base.signed) != 1, base.like(0), ite(is_set(power, 0), base, base.like(1)))
        return [Lane(ite(power.signed < 0, inverse, result), lanes[0].poison | lanes[1].poison)]
