"""Concrete IEEE 754 arithmetic on bit patterns, by exact fractions."""

from __future__ import annotations

from enum import IntEnum
from fractions import Fraction
from math import ceil, copysign, floor, inf, isinf, isnan, isqrt, nan

from attrs import frozen


class Rounding(IntEnum):
    """Named and numbered as in arith."""

    TO_NEAREST_EVEN = 0
    DOWNWARD = 1
    UPWARD = 2
    TOWARD_ZERO = 3
    TO_NEAREST_AWAY = 4


def _scaled(above: int, below: int, shift: int) -> Fraction:
    return Fraction(above << max(shift, 0), below << max(-shift, 0))


def _whole(magnitude: Fraction, mode: Rounding, inward: bool) -> int:
    if mode is Rounding.TO_NEAREST_EVEN:
        return round(magnitude)
    if mode is Rounding.TO_NEAREST_AWAY:
        return floor(magnitude + Fraction(1, 2))
    return floor(magnitude) if inward else ceil(magnitude)


@frozen
class Format:
    """An IEEE 754 binary format."""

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
        shift = max(biased, 1) - self.max_exponent - self.precision + 1
        return _scaled(-significand if self.is_negative(bits) else significand, 1, shift)

    def round(self, value: Fraction, negative_zero: bool = False, mode: Rounding = Rounding.TO_NEAREST_EVEN) -> int:
        if not value:
            return self.sign_bit if negative_zero else 0
        above, below, is_negative = abs(value.numerator), value.denominator, value.numerator < 0
        exponent = above.bit_length() - below.bit_length()
        exponent -= below << max(exponent, 0) > above << max(-exponent, 0)
        exponent = max(exponent, 1 - self.max_exponent)
        scaled = _scaled(above, below, self.precision - 1 - exponent)
        inward = mode in (Rounding.TOWARD_ZERO, Rounding.UPWARD if is_negative else Rounding.DOWNWARD)
        bits = ((exponent + self.max_exponent - 1) << (self.precision - 1)) + _whole(scaled, mode, inward)
        return min(bits, self.infinity - inward) | (self.sign_bit if is_negative else 0)

    def power_of_two(self, exponent: int) -> int:
        return self.round(Fraction(2) ** exponent)

    def holds_all_of(self, other: Format) -> bool:
        return self.precision >= other.precision and self.exponent_bits >= other.exponent_bits

    def add(self, a: int, b: int) -> int:
        if self.is_nan(a) or self.is_nan(b) or (self.is_infinite(a) and a ^ b == self.sign_bit):
            return self.quiet_nan
        if self.is_infinite(a) or self.is_infinite(b):
            return a if self.is_infinite(a) else b
        return self.round(self.value(a) + self.value(b), self.is_negative(a) and self.is_negative(b))

    def multiply(self, a: int, b: int) -> int:
        """Like `divide` and `remainder`, of numbers whose sign bit is clear."""
        if max(a, b) > self.infinity or {a, b} == {0, self.infinity}:
            return self.quiet_nan
        return self.infinity if self.infinity in (a, b) else self.round(self.value(a) * self.value(b))

    def divide(self, a: int, b: int) -> int:
        if max(a, b) > self.infinity or (a == b and a in (0, self.infinity)):
            return self.quiet_nan
        if a == self.infinity or b == 0:
            return self.infinity
        return 0 if b == self.infinity else self.round(self.value(a) / self.value(b))

    def remainder(self, a: int, b: int) -> int:
        """C's `fmod`."""
        if a >= self.infinity or b > self.infinity or b == 0:
            return self.quiet_nan
        return a if b == self.infinity else self.round(self.value(a) % self.value(b))

    def integral(self, a: int, mode: Rounding) -> int:
        """Like `square_root`, of a number whose sign bit is clear."""
        if a >= self.infinity:
            return a if a == self.infinity else self.quiet_nan
        return self.round(Fraction(_whole(self.value(a), mode, inward=mode is not Rounding.UPWARD)))

    def square_root(self, a: int) -> int:
        if a >= self.infinity:
            return a if a == self.infinity else self.quiet_nan
        scale = 1 << (self.max_exponent + 2 * self.precision)
        square = int(self.value(a) * scale * scale)
        root = isqrt(square)
        # A last half stands for whatever was cut off, so that the result is rounded once.
        return self.round(Fraction(2 * root + (root * root != square), 2 * scale))

    def multiply_add(self, a: int, b: int, c: int) -> int:
        product = self.multiply(a % self.sign_bit, b % self.sign_bit) | (a ^ b) & self.sign_bit
        if max(a % self.sign_bit, b % self.sign_bit) >= self.infinity or not self.value(a) * self.value(b):
            return self.add(product, c)
        if c % self.sign_bit >= self.infinity:
            return self.add(0, c)
        return self.round(self.value(a) * self.value(b) + self.value(c))

    def to_python(self, bits: int) -> float:
        magnitude = nan if self.is_nan(bits) else inf if self.is_infinite(bits) else float(abs(self.value(bits)))
        return -magnitude if self.is_negative(bits) else magnitude

    def from_python(self, number: float) -> int:
        if isnan(number):
            return self.quiet_nan
        magnitude = self.infinity if isinf(number) else self.round(Fraction(abs(number)))
        return magnitude | (self.sign_bit if copysign(1, number) < 0 else 0)

    def converted(self, source: Format, bits: int, mode: Rounding = Rounding.TO_NEAREST_EVEN) -> int:
        """A NaN keeps the high bits of its payload, and becomes quiet only if none of those is set."""
        magnitude, sign = bits % source.sign_bit, self.sign_bit if source.is_negative(bits) else 0
        if magnitude < source.infinity:
            return self.round(source.value(bits), bool(sign), mode)
        payload = (magnitude - source.infinity) << self.precision >> source.precision
        return sign | (self.quiet_nan if source.is_nan(bits) and not payload else self.infinity + payload)


FORMATS = (Format("f32", 8, 24), Format("f64", 11, 53), Format("f16", 5, 11), Format("bf16", 8, 8))
"""The basic formats. A rule over an unknown format is proved for these."""
WIDEST = FORMATS[1]
"""It holds every number of the others."""
CARRIERS = (Format("tf32", 8, 11), Format("f80", 15, 64), Format("f128", 15, 113))
"""The further formats that arithmetic is done in. This f80 does not store its leading bit."""
