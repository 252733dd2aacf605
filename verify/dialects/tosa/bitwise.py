"""Bitwise and logical ops, and shifts."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import ClassVar

from verify.dialects.tosa.elementwise import OfIntegers
from verify.semantics.tensors import Lane
from verify.smt.terms.values import ite
from verify.smt.terms.words import Word


class Bitwise(OfIntegers):
    apply: ClassVar[Callable[[Word, Word], Word]]

    def compute(self, *operands: Word) -> Lane:
        return Lane(type(self).apply(*operands))


class BitwiseAndOp(Bitwise):
    name, apply = "tosa.bitwise_and", operator.and_


class BitwiseOrOp(Bitwise):
    name, apply = "tosa.bitwise_or", operator.or_


class BitwiseXorOp(Bitwise):
    name, apply = "tosa.bitwise_xor", operator.xor


class BitwiseNotOp(OfIntegers):
    name = "tosa.bitwise_not"

    def compute(self, *operands: Word) -> Lane:
        return Lane(operands[0] ^ operands[0].like(-1))


class LogicalAndOp(BitwiseAndOp):
    name = "tosa.logical_and"


class LogicalOrOp(BitwiseOrOp):
    name = "tosa.logical_or"


class LogicalXorOp(BitwiseXorOp):
    name = "tosa.logical_xor"


class LogicalNotOp(BitwiseNotOp):
    name = "tosa.logical_not"


class Shift(OfIntegers):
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

    def shifted(self, value: Word, amount: Word) -> Word:
        last_out = value.shifted_right(amount - amount.like(1), signed=True) & value.like(1)
        carry = ite(self.round & ~amount.equals(0), last_out, value.like(0))
        return value.shifted_right(amount, signed=True) + carry
