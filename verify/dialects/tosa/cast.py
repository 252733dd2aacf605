"""`tosa.cast`."""

from __future__ import annotations

from verify.dialects.tosa.base import TosaOp
from verify.dialects.tosa.elementwise import chosen_nan, number, saturated
from verify.ir.elements import Element
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import Int, ite, pow2
from verify.smt.terms.words import Word


def _nearest_integer(x: Float, width: Int) -> Int:
    """Ties go to the even one. An infinity gives one that `width` bits cannot hold."""
    rounded = abs(x.to_integral(Rounding.TO_NEAREST_EVEN).integer_part)
    magnitude = ite(x.is_infinite, pow2(width), rounded)
    return ite(x.is_negative, -magnitude, magnitude)


def _float_to_integer(x: Float, target: Element) -> Lane:
    is_bool, nearest = target.width == 1, saturated(_nearest_integer(x, target.width), target)
    return Lane(nearest.like(ite(is_bool, ite(x.is_zero, ZERO, ONE), nearest.raw)), x.is_nan & ~is_bool)


def _from_integer(bits: Word, source: Element, target: Element, to_float: bool) -> Word:
    value = ite(source.width == 1, bits.unsigned, number(bits, source))
    if to_float:
        return Float.of_integer(target.float_format, target.width, value).bits
    return Word(target.width, ite(target.width == 1, ite(bits.equals(0), ZERO, ONE), value))


class CastOp(TosaOp):
    """Converts each element to another type."""

    name, has_low_ranks = "tosa.cast", False

    def execute(self, run: Execution) -> list[Tensor]:
        self.restrict_to_arithmetic()
        tensor, source, target = run[self.input], self.input.type.element, self.type.element
        run.undefined_if(~tensor.shape.fits(self.type), f"a {self.name} does not fit")
        # The forks come first, since an element may be read where none is allowed.
        from_float, to_float = bool(source.is_float), bool(target.is_float)

        def at(position: Position) -> Lane:
            lane = tensor.at(position)
            if not from_float:
                return Lane(_from_integer(lane.bits, source, target, to_float), lane.poison)
            x = Float(source.float_format, lane.bits)
            if not to_float:
                whole = _float_to_integer(x, target)
                return Lane(whole.bits, lane.poison | whole.poison)
            y = x.converted(target.float_format, target.width)
            bits = chosen_nan(self, run, position.offset_in(tensor.shape), position, y.bits)
            return Lane(bits, lane.poison | y.is_lost)

        return [Tensor(tensor.shape, at)]
