"""The casts of block-scaled floats. Each is the four steps that its description lists."""

from __future__ import annotations

from verify.asm.printer import Printer, types_of
from verify.dialects.arith.float_base import as_float
from verify.dialects.arith.float_casts import BetweenFloats, ExtFOp, TruncFOp
from verify.ir.elements import Element
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import Bool, IntLike, any_of
from verify.smt.terms.words import Word


def _to(element: Element, number: Float, mode: IntLike = Rounding.TO_NEAREST_EVEN) -> Float:
    return number.converted(element.float_format, element.width, mode)


class _Scaling(BetweenFloats):
    @staticmethod
    def keeps_shape(source: Type, result: Type) -> Bool:
        """Which of their axes are scalable does not count."""
        same_sizes = source.every_axis(lambda axis: source.dims.at(axis) == result.dims.at(axis))
        return (source.container == result.container) & (source.dims.length == result.dims.length) & same_sizes

    def inputs_of(self, run: Execution) -> list[Tensor]:
        """A scalar scale serves every element."""
        numbers, scale = super().inputs_of(run)
        return [numbers, Tensor(numbers.shape, lambda _: scale.only) if self.scale.type.is_scalar else scale]

    def _scale(self, bits: Word, element: Element) -> tuple[Float, Float]:
        """As a power of two, and then as an `element`."""
        power = _to(Element.float_named("f8E8M0FNU"), as_float(bits, self.scale.type))
        return power, _to(element, power)

    def _last_of(self, *steps: Float) -> Lane:
        """Each step has the flags."""
        flags = self.flags
        broken = (step.is_lost | (flags.nnan & step.is_nan) | (flags.ninf & step.is_infinite) for step in steps)
        return Lane(steps[-1].bits, any_of(broken))

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.operands)}{self.suffix()} : {types_of(self.operands)} to {self.type}"


class ScalingExtFOp(_Scaling, ExtFOp):
    """Converts to a wider float, and multiplies by a power of two."""

    name = "arith.scaling_extf"

    def strictly(self, *operands: Word) -> Lane:
        power, scale = self._scale(operands[1], self.type.element)
        wide = _to(self.type.element, as_float(operands[0], self.input.type))
        return self._last_of(power, scale, wide, wide * scale)


class ScalingTruncFOp(_Scaling, TruncFOp):
    """Divides by a power of two, and rounds to a narrower float."""

    name = "arith.scaling_truncf"
    parameter_order = ("input", "scale", "fast_math", "rounding_mode")

    def strictly(self, *operands: Word) -> Lane:
        power, scale = self._scale(operands[1], self.input.type.element)
        quotient = as_float(operands[0], self.input.type) / scale
        return self._last_of(power, scale, quotient, _to(self.type.element, quotient, self._mode))
