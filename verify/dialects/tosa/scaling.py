"""Fixed-point multiplication: `tosa.apply_scale` and `tosa.rescale`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.base.int64 import Int64, is_dynamic
from verify.base.releases import since
from verify.base.small_vector import pick
from verify.definition.draft import Draft
from verify.dialects.core import CoreOp
from verify.dialects.tosa.base import TosaOp, bounded, has_width, storage_of
from verify.dialects.tosa.parameters import Keyword, verify_zero_point, zero_point, zero_point_of
from verify.dialects.tosa.sizes import element_at, result_of, sizes_of
from verify.ir.ssa import Value
from verify.semantics.execution import Execution
from verify.semantics.pointwise import common_shape
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Tensor
from verify.smt.terms.values import TRUE, Bool, Int, any_of, boolean, integer, ite, pow2
from verify.smt.terms.words import Word

_ROUNDINGS = ("SINGLE_ROUND", "DOUBLE_ROUND")


def scaled(value: Int, multiplier: Int, shift: Int, rounds_twice: Bool) -> Lane:
    """`value * multiplier >> shift`, rounded half up. It is worked out in 64 bits, and has 32."""
    amount = Word.of(64, shift)
    half = Word.of(64, 1).shifted_left(amount).shifted_right(amount.like(1), signed=False)
    nudge = ite(rounds_twice & (shift > 31), ite(value >= 0, integer(1 << 30), integer(-1 << 30)), ZERO)
    total = amount.like(value * multiplier + half.raw + nudge)
    return Lane(Word.of(32, total.shifted_right(amount, signed=True).raw), shift > 63)


class ApplyScaleOp(CoreOp):
    """The step of `tosa.rescale` that multiplies and shifts. It takes scalars and vectors too."""

    name, releases, builder_takes_types = "tosa.apply_scale", since(21), True
    rounding_mode = Keyword("rounding_mode", *_ROUNDINGS)

    def execute(self, run: Execution) -> list[Tensor]:
        tensors = [run[value] for value in (self.value, self.multiplier, self.shift)]
        shape = common_shape(self, run, [each.shape for each in tensors])
        run.undefined_if(~shape.fits(self.type), f"a {self.name} does not fit")
        run.undefined_if(~has_width(self.type.element, 32), f"{self.name} has no meaning for its element types")

        def at(position: Position) -> Lane:
            value, multiplier, shift = lanes = [tensor.at(position) for tensor in tensors]
            numbers = value.bits.signed, multiplier.bits.signed, shift.bits.unsigned
            lane = scaled(*numbers, boolean(self.rounding_mode == "DOUBLE_ROUND"))
            return Lane(Word(self.type.element.width, lane.bits.raw), any_of(each.poison for each in (*lanes, lane)))

        return [Tensor(shape, at)]


class RescaleOp(TosaOp):
    """Takes away one zero point, scales, adds another and saturates. Each channel may have its own scale."""

    name, releases = "tosa.rescale", ("21", "22")
    rounding_mode = Keyword("rounding_mode", *_ROUNDINGS)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        zero_point_of(draft, "input_zp", "input")
        zero_point_of(draft, "output_zp", "result")

    @property
    def _sides(self) -> list[tuple[Value, Value, Bool]]:
        """For the input and the result: the tensor, its zero point, and whether they are read without a sign."""
        return [(self.input, self.input_zp, self.input_unsigned), (self.result, self.output_zp, self.output_unsigned)]

    def verify(self) -> None:
        for tensor, point, is_unsigned in self._sides:
            stored, constant = storage_of(tensor.type.element), point.attribute
            self.expect(stored.is_integer_or_index, "needs integers", lambda: tensor.type)
            is_central = is_unsigned & has_width(stored, 16) & constant.first.equals(1 << 15)
            verify_zero_point(self, point, tensor.type, may_be_nonzero=is_central, may_differ_in_sign=TRUE)
        width = ite(self.scale32, integer(32), integer(16))
        self.expect(self.multiplier.type.element.width == width, "needs multipliers of the width that scale32 gives")
        source = self.input.type
        self.expect(~(source.has_rank & self.per_channel) | (source.dims.length > 0), "needs an axis of channels")
        channels = ite(self.per_channel, source.dims.at((source.dims.length - 1).max(0)), Int64(1))
        for value in (self.multiplier, self.shift):
            fits = ~source.has_rank | is_dynamic(value.type.dims.at(0)) | (value.type.dims.at(0) == channels)
            self.expect(fits, "needs a multiplier and a shift for each channel", lambda: value.type)

    def _zero(self, run: Execution, point: Value, is_unsigned: Bool) -> Lane:
        is_central = is_unsigned & has_width(point.type.element, 16) & run[point].only.bits.equals(1 << 15)
        return zero_point(self, run, point, may_be_nonzero=is_central)

    def execute(self, run: Execution) -> list[Tensor]:
        self.restrict_to_arithmetic()
        source, multipliers, shifts = (run[value] for value in (self.input, self.multiplier, self.shift))
        shape, own, rounds_twice = bounded(source.shape), self.type.element, self.rounding_mode == "DOUBLE_ROUND"
        before, after = (self._zero(run, point, is_unsigned) for _, point, is_unsigned in self._sides)
        channels = ite(self.per_channel, pick(shape.sizes(), shape.rank - 1, ONE), ONE)
        counts = (sizes_of(self, run, tensor, 1)[0] for tensor in (multipliers, shifts))
        run.undefined_if(any_of(each != channels for each in counts), f"{self.name} needs a scale for each channel")
        run.undefined_if((own.width > 32) | (~self.scale32 & rounds_twice), f"{self.name} has no meaning in this form")

        def read(lane: Lane, is_unsigned: Bool) -> Int:
            return ite(is_unsigned, lane.bits.unsigned, lane.bits.signed)

        def at(point: Sequence[Int]) -> Lane:
            channel = ite(self.per_channel, pick(point, shape.rank - 1, ZERO), ZERO)
            element, multiplier, shift = (
                element_at(source, *point),
                *(element_at(t, channel) for t in (multipliers, shifts)),
            )
            centred = read(element, self.input_unsigned) - read(before, self.input_unsigned)
            value = Word(element.bits.width.max(32), centred).signed
            product = scaled(value, multiplier.bits.signed, shift.bits.unsigned, boolean(rounds_twice))
            moved, modulus = Word.of(32, product.bits.raw + read(after, self.output_unsigned)).signed, pow2(own.width)
            lowest = ite(self.output_unsigned, ZERO, -(modulus // 2))
            poison = any_of(lane.poison for lane in (element, multiplier, shift, before, after, product))
            return Lane(Word(own.width, moved.max(lowest).min(lowest + modulus - 1)), poison)

        return result_of(self, run, shape.sizes(), at, shape.rank)
