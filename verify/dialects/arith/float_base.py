"""What the float ops share: the meaning of their flags, and the results that they may choose."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from verify.dialects.arith.elementwise import Elementwise
from verify.ir.flags import INEXACT, NO_FAST_MATH, FastMathFlags
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.execution import Execution, Takes
from verify.semantics.nondeterminism import Freedom
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, Bool, any_of, ite
from verify.smt.terms.words import Word


def as_float(bits: Word, type_: Type) -> Float:
    return Float(type_.element.float_format, bits)


def as_lane(number: Float) -> Lane:
    """A result that its format has nothing for is poison."""
    return Lane(number.bits, number.is_lost)


class FloatOp(Elementwise):
    """An op that takes or gives floats."""

    gives_float: ClassVar[bool] = True
    """If not, the result is plain bits, and the op has no choice."""
    gives_any_nan: ClassVar[bool] = True
    takes_floats: ClassVar[bool] = True
    is_exact: ClassVar[bool] = True
    """Whether `strictly` has its result. If not, `computed` has."""

    @property
    def inexact_flags(self) -> Mapping[str, Bool]:
        return {name: getattr(self.flags, name) for name in INEXACT}

    @property
    def flags(self) -> FastMathFlags:
        flags: FastMathFlags = self.fields.get("fast_math", NO_FAST_MATH)
        return flags

    def execute(self, run: Execution) -> list[Tensor]:
        for value in (*self.operands, *self.results) if self.takes is Takes.NUMBERS else ():
            value.type.element.restrict_to_arithmetic()
        return super().execute(run)

    def strictly(self, *operands: Word) -> Lane:
        """One result that the op may give, for operands that are not poison and whatever its flags."""
        raise NotImplementedError

    def gives_either_zero(self, *operands: Word) -> Bool:
        return FALSE

    def may_give_nan(self, *operands: Word) -> Bool:
        """In the place of the number that `strictly` gives."""
        return FALSE

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        return [self.with_flags(lanes, self.strictly(*(lane.bits for lane in lanes)))]

    def computed(self, run: Execution, lanes: Sequence[Lane]) -> Lane:
        return self.compute(*lanes)[0]

    def floats(self, operands: Sequence[Word]) -> list[Float]:
        return [as_float(bits, value.type) for bits, value in zip(operands, self.operands, strict=True)]

    def with_flags(self, lanes: Sequence[Lane], result: Lane) -> Lane:
        poison = result.poison | any_of(lane.poison for lane in lanes)
        if (self.flags.nnan | self.flags.ninf).is_possible:
            floats = self.floats([lane.bits for lane in lanes])
            floats += [as_float(result.bits, self.type)] if self.gives_float else []
            poison |= self.flags.nnan & any_of(each.is_nan for each in floats)
            poison |= self.flags.ninf & any_of(each.is_infinite for each in floats)
        return Lane(result.bits, poison)

    def _freedom(self, run: Execution, lanes: Sequence[Lane], usual: Word) -> Freedom:
        result = as_float(usual, self.type)
        any_nan = result.is_nan if self.gives_any_nan and run.may_pick_nan(self) else FALSE
        either_zero = self.flags.nsz | self.gives_either_zero(*(lane.bits for lane in lanes))
        either_zero = result.is_zero & either_zero if either_zero.is_possible else FALSE
        nan_too = self.may_give_nan(*(lane.bits for lane in lanes))

        def allows(bits: Word) -> Bool:
            number = as_float(bits, self.type)
            # Were arithmetic free to make a signaling NaN, no `maxnumf` after it could be relied on to drop a NaN.
            may_signal = any_of(each.is_signaling for each in self._float_operands(lanes))
            is_legal_nan = number.is_nan & (may_signal | ~number.is_signaling)
            return ((any_nan | nan_too) & is_legal_nan) | (either_zero & number.is_zero)

        return Freedom(any_nan | either_zero | nan_too, allows, keeps_usual=nan_too)

    def _float_operands(self, lanes: Sequence[Lane]) -> list[Float]:
        return self.floats([lane.bits for lane in lanes]) if self.takes_floats else []

    def _with_operands_nan(self, lanes: Sequence[Lane], bits: Word) -> Word:
        """Of all the NaNs that it may give, an operand's is the one that a fold such as `x * 1.0 -> x` leaves."""
        is_nan = as_float(bits, self.type).is_nan
        bits = ite(is_nan, as_float(bits, self.type).plain_nan, bits)
        for lane, value in zip(lanes, self.operands, strict=True):
            if value.type.element.equals(self.type.element):
                own = as_float(lane.bits, self.type)
                bits = ite(is_nan & own.is_nan & ~as_float(bits, self.type).is_signaling, lane.bits, bits)
        return bits

    def results_at(self, run: Execution, shape: Shape, position: Position, lanes: Sequence[Lane]) -> Sequence[Lane]:
        offset = position.offset_in(shape)

        def chosen(operands: Sequence[Lane]) -> Lane:
            lane = self.computed(run, operands)
            if not self.gives_float:
                return lane
            freedom = self._freedom(run, operands, lane.bits)
            shows_its_nan = not run.matching.shares_source and self.gives_any_nan and run.may_pick_nan(self)
            usual = self._with_operands_nan(operands, lane.bits) if shows_its_nan else lane.bits
            return Lane(run.choose(self, offset, position, usual, freedom), lane.poison)

        lane = chosen(lanes)
        wish = run.matching.wish(self)
        wanted = None if wish is None else lane.bits.like(wish(position).raw)
        if wanted is not None and any(map(_has_producer, self.operands)) and all(map(_is_tree, self.operands)):
            # The ops below may choose too. Each lane of a tree chooses alone, so it may take their usual results.
            usual = chosen([_usual_lane(run, value, position) for value in self.operands])
            lane = ite(usual.poison | usual.bits.equals(wanted), usual, lane)
            # A reader needs only that the source is poison wherever its usual results are.
            lane.poison.shown_as("{}", usual.poison)
        bits = run.relaxed(self, lane.bits).shown_as(self.name.partition(".")[2], *(each.bits for each in lanes))
        return [Lane(bits, lane.poison)]


def _has_producer(value: Value) -> bool:
    return value.resolved().producer is not None


def _is_tree(value: Value) -> bool:
    """Whether only float ops lie between `value` and the arguments."""
    op = value.resolved().producer
    return op is None or (isinstance(op, FloatOp) and op.is_exact and all(map(_is_tree, op.operands)))


def _usual_lane(run: Execution, value: Value, position: Position) -> Lane:
    op = value.resolved().producer
    if not isinstance(op, FloatOp):
        return run[value].at(position)
    return op.compute(*(_usual_lane(run, operand, position) for operand in op.operands))[0]
