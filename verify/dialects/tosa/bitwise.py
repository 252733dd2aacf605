"""Bitwise and logical ops, and shifts."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.dialects.tosa.elementwise import Binary, OfBooleans, OfIntegers, Unary
from verify.ir.operation import Field, attribute
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, BoolLike, boolean, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class Bitwise(OfIntegers, Binary):
    apply: ClassVar[Callable[[Word, Word], Word]]

    def compute(self, *operands: Word) -> Lane:
        return Lane(type(self).apply(*operands))


class BitwiseAndOp(Bitwise):
    name, apply = "tosa.bitwise_and", operator.and_


class BitwiseOrOp(Bitwise):
    name, apply = "tosa.bitwise_or", operator.or_


class BitwiseXorOp(Bitwise):
    name, apply = "tosa.bitwise_xor", operator.xor


class BitwiseNotOp(OfIntegers, Unary):
    name = "tosa.bitwise_not"

    def compute(self, *operands: Word) -> Lane:
        return Lane(operands[0] ^ operands[0].like(-1))


class LogicalAndOp(OfBooleans, BitwiseAndOp):
    name = "tosa.logical_and"


class LogicalOrOp(OfBooleans, BitwiseOrOp):
    name = "tosa.logical_or"


class LogicalXorOp(OfBooleans, BitwiseXorOp):
    name = "tosa.logical_xor"


class LogicalNotOp(OfBooleans, BitwiseNotOp):
    name = "tosa.logical_not"


class Shift(OfIntegers, Binary):
    def shifted(self, value: Word, amount: Word) -> Word:
        raise NotImplementedError

    def compute(self, *operands: Word) -> Lane:
        value, amount = operands
        return Lane(self.shifted(value, amount), amount.unsigned >= value.width)


class LogicalLeftShiftOp(Shift):
    name = "tosa.logical_left_shift"

    def shifted(self, value: Word, amount: Word) -> Word:
        return value.shifted_left(amount)


class LogicalRightShiftOp(Shift):
    name = "tosa.logical_right_shift"

    def shifted(self, value: Word, amount: Word) -> Word:
        return value.shifted_right(amount, signed=False)


class ArithmeticRightShiftOp(Shift):
    name = "tosa.arithmetic_right_shift"
    round: Field[Bool] = attribute()

    @classmethod
    def unknown_fields(cls, fresh: Fresh) -> dict[str, Any]:
        return {"round": fresh.flag("round")}

    @classmethod
    def build(cls, type_: Type, input1: Value, input2: Value, round: BoolLike = False) -> Self:  # type: ignore[override]
        return super().build(type_, input1, input2, round=boolean(round))

    def shifted(self, value: Word, amount: Word) -> Word:
        last_out = value.shifted_right(amount - amount.like(1), signed=True) & value.like(1)
        carry = ite(self.round & ~amount.equals(0), last_out, value.like(0))
        return value.shifted_right(amount, signed=True) + carry

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"round": boolean(op.flag("round"))}

    def print(self, printer: Printer) -> str:
        return self.text(printer, self.operands, {"round": "true" if self.round else "false"})
