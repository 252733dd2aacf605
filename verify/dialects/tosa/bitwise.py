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
    """Combines two integers bit by bit."""

    apply: ClassVar[Callable[[Word, Word], Word]]

    def compute(self, *operands: Word) -> Lane:
        return Lane(type(self).apply(*operands))


class BitwiseAndOp(Bitwise):
    """The bits that are set in both operands."""

    name, apply = "tosa.bitwise_and", operator.and_


class BitwiseOrOp(Bitwise):
    """The bits that are set in either operand."""

    name, apply = "tosa.bitwise_or", operator.or_


class BitwiseXorOp(Bitwise):
    """The bits in which the operands differ."""

    name, apply = "tosa.bitwise_xor", operator.xor


class BitwiseNotOp(OfIntegers):
    """Flips each bit."""

    name = "tosa.bitwise_not"

    def compute(self, *operands: Word) -> Lane:
        return Lane(operands[0] ^ operands[0].like(-1))


class LogicalAndOp(BitwiseAndOp):
    """Whether both hold."""

    name = "tosa.logical_and"


class LogicalOrOp(BitwiseOrOp):
    """Whether either holds."""

    name = "tosa.logical_or"


class LogicalXorOp(BitwiseXorOp):
    """Whether exactly one holds."""

    name = "tosa.logical_xor"


class LogicalNotOp(BitwiseNotOp):
    """Whether its operand does not hold."""

    name = "tosa.logical_not"


class Shift(OfIntegers):
    """One by the width or more is poison."""

    def shifted(self, value: Word, amount: Word) -> Word:
        raise NotImplementedError

    def compute(self, *operands: Word) -> Lane:
        value, amount = operands
        return Lane(self.shifted(value, amount), amount.unsigned >= value.width)


class LogicalLeftShiftOp(Shift):
    """Shifts left."""

    name = "tosa.logical_left_shift"

    def shifted(self, value: Word, amount: Word) -> Word:
        return value.shifted_left(amount)


class LogicalRightShiftOp(Shift):
    """Shifts right, filling with zeros."""

    name = "tosa.logical_right_shift"

    def shifted(self, value: Word, amount: Word) -> Word:
        return value.shifted_right(amount, signed=False)


class ArithmeticRightShiftOp(Shift):
    """Shifts right, filling with the sign. With `round`, it adds the last bit that it shifted out."""

    name = "tosa.arithmetic_right_shift"

    def shifted(self, value: Word, amount: Word) -> Word:
        last_out = value.shifted_right(amount - amount.like(1), signed=True) & value.like(1)
        carry = ite(self.round & ~amount.equals(0), last_out, value.like(0))
        return value.shifted_right(amount, signed=True) + carry
