"""Minima, maxima and `tosa.clamp`."""

from __future__ import annotations

from typing import ClassVar

from verify.base.releases import release_in, since
from verify.definition.draft import Draft
from verify.definition.fields import IsCase
from verify.dialects.tosa.base import storage_of
from verify.dialects.tosa.elementwise import Elementwise, number
from verify.ir.attributes import Attribute, Form, stored_bits
from verify.ir.elements import BASIC_FLOATS
from verify.ir.types import Type
from verify.semantics.tensors import ZERO, Lane
from verify.smt.terms.values import Int, ite
from verify.smt.terms.words import Word


class Ordering(Elementwise):
    """It picks among numbers, and a NaN wins unless it is ignored."""

    gives_any_nan = True
    ignores_nan = IsCase("nan_mode", "IGNORE")

    def extremum(self, first: Word, second: Word, is_maximum: bool) -> Word:
        """-0 is below +0."""
        element, a, b = self.type.element, self.as_float(first), self.as_float(second)
        above = ite(
            element.is_float,
            ite(a.is_negative == b.is_negative, a.compared_to(b) > 0, b.is_negative),
            self.order(first) > self.order(second),
        )
        has_nan = element.is_float & (a.is_nan | b.is_nan)
        return ite(ite(has_nan, a.is_nan != self.ignores_nan, above == is_maximum), first, second)

    def order(self, bits: Word) -> Int:
        return number(bits, self.type.element)


class Extremum(Ordering):
    """The greater or the lesser of two numbers."""

    is_maximum: ClassVar[bool]

    def compute(self, *operands: Word) -> Lane:
        return Lane(self.extremum(operands[0], operands[1], self.is_maximum))


class MaximumOp(Extremum):
    """The greater operand."""

    name, is_maximum = "tosa.maximum", True


class MinimumOp(Extremum):
    """The lesser operand."""

    name, is_maximum = "tosa.minimum", False


class ClampOp(Ordering):
    """Holds each element between two attributes."""

    name, releases = "tosa.clamp", since(21)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        stored = storage_of(draft.result.element)
        for name in ("min_val", "max_val"):
            draft.fields[name] = Attribute.uniform(
                Type(stored), stored_bits(draft.fresh.prefix + name, Type(stored), ZERO)
            )

    def order(self, bits: Word) -> Int:
        return ite((bits.width == 1) & release_in(since(22)), bits.unsigned, super().order(bits))

    def verify(self) -> None:
        stored, least, most = storage_of(self.type.element), self.min_val.first.signed, self.max_val.first.signed
        for limit in (self.min_val, self.max_val):
            typed = limit.has_form(Form.UNIFORM) & (limit.type == Type(stored))
            self.expect(typed, "needs limits of its element type", limit.type.__str__)
        # In every format, the smallest patterns of bits are numbers, and in order.
        are_small = (least >= 0) & (least <= most) & (most < 4)
        BASIC_FLOATS.impose(stored.has_arithmetic | are_small)
        low, high = self.as_float(self.min_val.first), self.as_float(self.max_val.first)
        of_floats = ~low.is_nan & ~high.is_nan & (low.compared_to(high) <= 0)
        in_order = ite(stored.has_float_arithmetic, of_floats, self.order(low.bits) <= self.order(high.bits))
        self.expect(in_order, "needs a lower limit that is not above the upper")

    def compute(self, *operands: Word) -> Lane:
        low, capped = self.min_val.first, self.extremum(operands[0], self.max_val.first, is_maximum=False)
        ignored = self.type.element.is_float & self.as_float(operands[0]).is_nan & self.ignores_nan
        return Lane(ite(ignored, low, self.extremum(capped, low, is_maximum=True)))
