"""What the float ops share: the meaning of their flags, and the results that they may choose."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from verify.dialects.arith.elementwise import Elementwise
from verify.dialects.arith.float_flags import INEXACT, NO_FAST_MATH, FastMathFlags
from verify.ir.elements import Element
from verify.ir.function import FunctionRun
from verify.ir.operation import Takes
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution, Freedom
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import FALSE, Bool, Int, any_of, is_concrete, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def float_type(fresh: Fresh, name: str, container: Int | None = None) -> Type:
    """Any type of floats."""
    return fresh.type(name, Element.unknown_float(fresh.prefix + name), container)


def float_result_type(fresh: Fresh) -> Type:
    """An op below the root has the type of the operand that it defines."""
    return fresh.result_type() if fresh.prefix else float_type(fresh, "result")


def as_float(bits: Word, type_: Type) -> Float:
    return Float(type_.element.float_format, bits)


class FloatOp(Elementwise):
    gives_float: ClassVar[bool] = True
    """If not, the result is plain bits, and the op has no choice."""
    gives_any_nan: ClassVar[bool] = True
    takes_floats: ClassVar[bool] = True

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"fast_math": FastMathFlags.read(op)} if "fast_math" in cls.signature else {}

    @property
    def inexact_flags(self) -> frozenset[str]:
        return frozenset(name for name in INEXACT if getattr(self.flags, name))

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
        if "fast_math" in self.fields:
            floats = self.floats([lane.bits for lane in lanes])
            floats += [as_float(result.bits, self.type)] if self.gives_float else []
            poison |= self.flags.nnan & any_of(each.is_nan for each in floats)
            poison |= self.flags.ninf & any_of(each.is_infinite for each in floats)
        return Lane(result.bits, poison)

    def _freedom(self, run: Execution, lanes: Sequence[Lane], usual: Word) -> Freedom:
        result = as_float(usual, self.type)
        any_nan = result.is_nan & (self.gives_any_nan and run.may_pick_nan(self))
        either_zero = result.is_zero & (self.flags.nsz | self.gives_either_zero(*(lane.bits for lane in lanes)))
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

    def _shows_its_nan(self, run: Execution) -> bool:
        return isinstance(run, FunctionRun) and self.gives_any_nan and run.may_pick_nan(self)

    def _with_operands_nan(self, lanes: Sequence[Lane], bits: Word) -> Word:
        """Of all the NaNs that it may give, an operand's is the one that a fold such as `x * 1.0 -> x` leaves."""
        is_nan = as_float(bits, self.type).is_nan
        bits = ite(is_nan, bits.like(-1), bits)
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
            usual = self._with_operands_nan(operands, lane.bits) if self._shows_its_nan(run) else lane.bits
            return Lane(run.choose(self, offset, position, usual, freedom), lane.poison)

        lane = chosen(lanes)
        wish = run.shared.wishes.get(id(self))
        wanted = None if wish is None else lane.bits.like(wish(position).raw)
        if wanted is not None and any(map(_has_producer, self.operands)) and all(map(_is_tree, self.operands)):
            # The ops below may choose too. Each lane of a tree chooses alone, so it may take their usual results.
            usual = chosen([_usual_lane(run, value, position) for value in self.operands])
            lane = ite(usual.poison | usual.bits.equals(wanted), usual, lane)
        return [Lane(self._relaxed(run, offset, lane.bits, wanted), lane.poison)]

    def _relaxed(self, run: Execution, offset: Int, exact: Word, wanted: Word | None) -> Word:
        """The flags that allow inexact results have no formal meaning, so no verdict may rest on one."""
        if isinstance(run, FunctionRun):
            return run.relaxed(self, exact)
        if not run.is_source:
            if is_concrete():
                return exact
            gained = self.flags.relaxes_more_than(FastMathFlags.unknown(Fresh()))
            anything = Word.unknown(
                f"inexact({self.label})", exact.width, *run.loop_indices, offset, domain=Domain.LANE
            )
            return ite(gained, anything, exact)
        if is_concrete() and self.flags.relaxes_more_than(NO_FAST_MATH):
            if wanted is not None:
                return wanted
            run.shared.free_choices += 1
        return exact


def _has_producer(value: Value) -> bool:
    return value.resolved().producer is not None


def _is_tree(value: Value) -> bool:
    """Whether only float ops lie between `value` and the arguments."""
    op = value.resolved().producer
    return op is None or (isinstance(op, FloatOp) and all(map(_is_tree, op.operands)))


def _usual_lane(run: Execution, value: Value, position: Position) -> Lane:
    op = value.resolved().producer
    if not isinstance(op, FloatOp):
        return run[value].at(position)
    return op.compute(*(_usual_lane(run, operand, position) for operand in op.operands))[0]
