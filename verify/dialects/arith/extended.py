"""Integer ops with a second result: a carry, a borrow or a high half."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from verify.asm.printer import Printer
from verify.base.releases import MAIN
from verify.dialects.arith.elementwise import Elementwise, is_integer_like
from verify.ir.operation import Field, operand
from verify.ir.types import I1
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import all_of, pow2
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class WithCarry(Elementwise):
    lhs: Field[Value] = operand()
    rhs: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.type("result")
        lhs, rhs = (fresh.value(name, fresh.same_type(name, type_)) for name in ("lhs", "rhs"))
        return cls([type_, fresh.type("carry", I1.element, type_.container)], lhs=lhs, rhs=rhs)

    @classmethod
    def build(cls, lhs: Value, rhs: Value) -> Self:
        return cls([lhs.type, lhs.type.with_element_type(I1)], lhs=lhs, rhs=rhs)

    def verify(self) -> None:
        low, carry = (result.type for result in self.results)
        self.expect(is_integer_like(low), "needs an element type that it supports", lambda: low)
        self.expect((self.lhs.type == low) & (self.rhs.type == low), "needs operands of its first result's type")
        self.expect(carry.element_type == I1, "needs a second result of i1", lambda: carry)
        self.expect_one_shape([low, carry])

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.operands)} : {self.results[0].type}, {self.results[1].type}"


class SubUIExtendedOp(WithCarry):
    name = "arith.subui_extended"
    releases = (MAIN,)

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        poison = a.poison | b.poison
        return [Lane(a.bits - b.bits, poison), Lane(Word.of_bool(a.bits.unsigned < b.bits.unsigned), poison)]


class AddUIExtendedOp(WithCarry):
    name = "arith.addui_extended"

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        carry, poison = ~a.bits.fits_unsigned(a.bits.unsigned + b.bits.unsigned), a.poison | b.poison
        return [Lane(a.bits + b.bits, poison), Lane(Word.of_bool(carry), poison)]


class WithHighHalf(Elementwise):
    lhs: Field[Value] = operand()
    rhs: Field[Value] = operand()
    signed: ClassVar[bool]

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.type("result")
        lhs, rhs = (fresh.value(name, fresh.same_type(name, type_)) for name in ("lhs", "rhs"))
        return cls([type_, fresh.same_type("high", type_)], lhs=lhs, rhs=rhs)

    @classmethod
    def build(cls, lhs: Value, rhs: Value) -> Self:
        return cls([lhs.type, lhs.type], lhs=lhs, rhs=rhs)

    def verify(self) -> None:
        self.expect(len(self.results) == 2, "needs two results")
        low = self.results[0].type
        self.expect(is_integer_like(low), "needs an element type that it supports", lambda: low)
        self.expect(all_of(value.type == low for value in (*self.operands, *self.results)), "needs one type")

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        (a, b), poison = (lane.bits for lane in lanes), lanes[0].poison | lanes[1].poison
        whole = a.signed * b.signed if self.signed else a.unsigned * b.unsigned
        return [Lane(a * b, poison), Lane(a.like(whole // pow2(a.width)), poison)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.operands)} : {self.lhs.type}"


class MulSIExtendedOp(WithHighHalf):
    name, signed = "arith.mulsi_extended", True


class MulUIExtendedOp(WithHighHalf):
    name, signed = "arith.mului_extended", False
