"""Concrete IEEE 754 arithmetic on bit patterns, by exact fractions."""

from __future__ import annotations

from fractions import Fraction

from attrs import frozen


@frozen
class Format:
    name: str
    exponent_bits: int
    precision: int
    """The significand's bits, the hidden one included."""

    @property
    def width(self) -> int:
        return self.exponent_bits + self.precision

    @property
    def sign_bit(self) -> int:
        return 1 << (self.width - 1)

    @property
    def infinity(self) -> int:
        return self.sign_bit - (1 << (self.precision - 1))

    @property
    def quiet_nan(self) -> int:
        return self.infinity | 1 << (self.precision - 2)

    @property
    def max_exponent(self) -> int:
        return (1 << (self.exponent_bits - 1)) - 1

    def is_negative(self, bits: int) -> bool:
        return bool(bits & self.sign_bit)

    def is_nan(self, bits: int) -> bool:
        return bits % self.sign_bit > self.infinity

    def is_infinite(self, bits: int) -> bool:
        return bits % self.sign_bit == self.infinity

    def value(self, bits: int) -> Fraction:
        """Of a finite number. An infinity reads as the power of two just past the largest one."""
        biased, fraction = divmod(bits % self.sign_bit, 1 << (self.precision - 1))
        significand = fraction + (1 << (self.precision - 1) if biased else 0)
        magnitude = significand * Fraction(2) ** (max(biased, 1) - self.max_exponent - self.precision + 1)
        return -magnitude if self.is_negative(bits) else magnitude

    def round(self, value: Fraction, negative_zero: bool = False) -> int:
        """To nearest, ties to even."""
        if not value:
            return self.sign_bit if negative_zero else 0
        magnitude = abs(value)
        exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
        exponent = max(exponent - (Fraction(2) ** exponent > magnitude), 1 - self.max_exponent)
        significand = round(magnitude / Fraction(2) ** (exponent - self.precision + 1))
        bits = ((exponent + self.max_exponent - 1) << (self.precision - 1)) + significand
        return min(bits, self.infinity) | (self.sign_bit if value < 0 else 0)

    def add(self, a: int, b: int) -> int:
        if self.is_nan(a) or self.is_nan(b) or (self.is_infinite(a) and a ^ b == self.sign_bit):
            return self.quiet_nan
        if self.is_infinite(a) or self.is_infinite(b):
            return a if self.is_infinite(a) else b
        return self.round(self.value(a) + self.value(b), self.is_negative(a) and self.is_negative(b))


FORMATS = (Format("f32", 8, 24), Format("f64", 11, 53), Format("f16", 5, 11), Format("bf16", 8, 8))
