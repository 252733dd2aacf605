"""Minima, maxima and `tosa.clamp`."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from verify.asm.printer import Printer, typed_text
from verify.base.releases import release_in, since, up_to
from verify.dialects.tosa.base import low_rank_value, result_type, storage_of
from verify.dialects.tosa.elementwise import Binary, Elementwise, number
from verify.ir.attributes import Attribute, Form
from verify.ir.elements import BASIC_FLOATS
from verify.ir.operation import Field, attribute, operand
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, BoolLike, Int, boolean, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class Ordering(Elementwise):
    gives_any_nan = True
    ignores_nan: Field[Bool] = attribute()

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

    def nan_mode(self) -> dict[str, str]:
        mode = '"IGNORE"' if release_in(up_to(21)) else "#tosa.nan_mode<IGNORE>"
        return {"nan_mode": mode} if self.ignores_nan else {}

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"ignores_nan": boolean("IGNORE" in op.keywords("nan_mode", ("IGNORE", "PROPAGATE")))}


class Extremum(Ordering, Binary):
    is_maximum: ClassVar[bool]

    @classmethod
    def unknown_fields(cls, fresh: Fresh) -> dict[str, Any]:
        return {"ignores_nan": fresh.flag("ignores_nan") & release_in(since(20))}

    @classmethod
    def build(cls, type_: Type, input1: Value, input2: Value, ignores_nan: BoolLike = False) -> Self:  # type: ignore[override]
        return super().build(type_, input1, input2, ignores_nan=boolean(ignores_nan))

    def verify(self) -> None:
        super().verify()
        self.expect(~self.ignores_nan | release_in(since(20)), "needs release 20 to ignore a NaN")

    def compute(self, *operands: Word) -> Lane:
        return Lane(self.extremum(operands[0], operands[1], self.is_maximum))

    def print(self, printer: Printer) -> str:
        return self.text(printer, self.operands, self.nan_mode())


class MaximumOp(Extremum):
    name, is_maximum = "tosa.maximum", True


class MinimumOp(Extremum):
    name, is_maximum = "tosa.minimum", False


class ClampOp(Ordering):
    name, releases = "tosa.clamp", since(21)
    input: Field[Value] = operand()
    min_val: Field[Attribute] = attribute()
    max_val: Field[Attribute] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = result_type(fresh)
        stored = storage_of(type_.element)
        limits = {
            name: Attribute.uniform(Type(stored), Word.unknown(fresh.prefix + name, stored.width))
            for name in ("min_val", "max_val")
        }
        input = low_rank_value(fresh, "input", type_.element)
        return cls([type_], input=input, ignores_nan=fresh.flag("ignores_nan"), **limits)

    @classmethod
    def build(
        cls, type_: Type, input: Value, min_val: Attribute, max_val: Attribute, ignores_nan: BoolLike = False
    ) -> Self:
        return cls([type_], input=input, min_val=min_val, max_val=max_val, ignores_nan=boolean(ignores_nan))

    def order(self, bits: Word) -> Int:
        return ite((bits.width == 1) & release_in(since(22)), bits.unsigned, super().order(bits))

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return super().read_attributes(op) | {name: op.constant(name) for name in ("min_val", "max_val")}

    def verify(self) -> None:
        super().verify()
        stored, least, most = storage_of(self.type.element), self.min_val.first.signed, self.max_val.first.signed
        for limit in (self.min_val, self.max_val):
            typed = limit.has_form(Form.UNIFORM) & (limit.type == Type(stored))
            self.expect(typed, "needs limits of its element type", limit.type.__str__)
        # In every format, the smallest patterns of bits are numbers, and in order.
        are_small = (least >= 0) & (least <= most) & (most < 4)
        BASIC_FLOATS.impose(stored.has_arithmetic | are_small)
        low, high = self.as_float(self.min_val.first), self.as_float(self.max_val.first)
        of_floats = ~low.is_nan & ~high.is_nan & (low.compared_to(high) <= 0)
        in_order = ite(stored.is_basic_float, of_floats, self.order(low.bits) <= self.order(high.bits))
        self.expect(in_order, "needs a lower limit that is not above the upper")

    def compute(self, *operands: Word) -> Lane:
        low, capped = self.min_val.first, self.extremum(operands[0], self.max_val.first, is_maximum=False)
        ignored = self.type.element.is_float & self.as_float(operands[0]).is_nan & self.ignores_nan
        return Lane(ite(ignored, low, self.extremum(capped, low, is_maximum=True)))

    def print(self, printer: Printer) -> str:
        def typed(limit: Attribute) -> str:
            return typed_text(limit.first, limit.type.element)

        limits = {"min_val": typed(self.min_val), "max_val": typed(self.max_val)}
        return self.text(printer, self.operands, limits | self.nan_mode())
