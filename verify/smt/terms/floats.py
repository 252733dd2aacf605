"""Floats of a symbolic format. They carry their bits, so a NaN keeps its payload."""

from __future__ import annotations

from collections.abc import Callable
from math import copysign, nan

from attrs import frozen

from verify.smt.terms.float_terms import by_format, is_nan, operation
from verify.smt.terms.softfloat import Format, Rounding
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import Bool, Int, IntLike, boolean, integer, ite
from verify.smt.terms.words import Word


@frozen(eq=False)
class Float(Symbolic):
    """IEEE 754 arithmetic, to nearest and ties to even. Which NaN it gives is not specified."""

    format: Int
    """An index into `FORMATS`."""
    bits: Word

    def _constant(self, constant: Callable[[Format], int]) -> Int:
        return by_format(self.format, constant)

    @property
    def magnitude(self) -> Int:
        """The bits without the sign."""
        return operation("magnitude", self.format, self.bits.signed)

    def like(self, negative: Bool, magnitude: Int) -> Float:
        sign_bit = self._constant(lambda form: form.sign_bit)
        return Float(self.format, self.bits.like(ite(negative, magnitude - sign_bit, magnitude)))

    def nearest_to(self, number: float) -> Float:
        return self.like(boolean(copysign(1, number) < 0), self._constant(lambda form: form.from_python(abs(number))))

    @property
    def is_negative(self) -> Bool:
        return self.bits.signed < 0

    @property
    def is_nan(self) -> Bool:
        return is_nan(self.format, self.bits.signed)

    @property
    def is_signaling(self) -> Bool:
        return self.is_nan & (self.magnitude < self._constant(lambda form: form.quiet_nan))

    @property
    def is_infinite(self) -> Bool:
        return self.magnitude == self._constant(lambda form: form.infinity)

    @property
    def is_zero(self) -> Bool:
        return self.magnitude == 0

    @property
    def is_normal(self) -> Bool:
        smallest = self._constant(lambda form: 1 << (form.precision - 1))
        return (self.magnitude >= smallest) & (self.magnitude < self._constant(lambda form: form.infinity))

    @property
    def _rank(self) -> Int:
        """Ordered as the numbers are, with -0 below +0."""
        return ite(self.is_negative, -self.magnitude - 1, self.magnitude)

    def extremum(self, other: Float, is_maximum: bool) -> Float:
        """A NaN wins."""
        return ite(self.is_nan | (~other.is_nan & ((self._rank > other._rank) == is_maximum)), self, other)

    def compared_to(self, other: Float) -> Int:
        """Has the sign of `self - other`, unless either is a NaN."""
        difference = operation("difference", self.format, self.magnitude, other.magnitude)
        outward = ite(self.is_negative == other.is_negative, difference, self.magnitude + other.magnitude)
        return ite(self.is_negative, -outward, outward)

    def quieted(self) -> Float:
        quiet_bit = self._constant(lambda form: form.quiet_nan - form.infinity)
        return Float(self.format, self.bits.like(self.bits.signed + ite(self.is_signaling, quiet_bit, integer(0))))

    def __neg__(self) -> Float:
        return self.like(~self.is_negative, self.magnitude)

    def __add__(self, other: Float) -> Float:
        return Float(self.format, self.bits.like(operation("add", self.format, self.bits.signed, other.bits.signed)))

    def __sub__(self, other: Float) -> Float:
        return self + -other

    def _on_magnitudes(self, name: str, other: Float, negative: Bool) -> Float:
        return self.like(negative, operation(name, self.format, self.magnitude, other.magnitude))

    def __mul__(self, other: Float) -> Float:
        return self._on_magnitudes("multiply", other, self.is_negative != other.is_negative)

    def __truediv__(self, other: Float) -> Float:
        return self._on_magnitudes("divide", other, self.is_negative != other.is_negative)

    def __mod__(self, other: Float) -> Float:
        """C's `fmod`."""
        return self._on_magnitudes("remainder", other, self.is_negative)

    def multiply_add(self, factor: Float, addend: Float) -> Float:
        operands = (each.bits.signed for each in (self, factor, addend))
        return Float(self.format, self.bits.like(operation("multiply_add", self.format, *operands)))

    def square_root(self) -> Float:
        root = self.like(self.is_negative, operation("square_root", self.format, self.magnitude))
        return ite(self.is_negative & ~self.is_zero, self.nearest_to(nan), root)

    def to_integral(self, mode: Rounding) -> Float:
        def rounded(mode: Rounding) -> Int:
            return operation("integral", self.format, mode, self.magnitude)

        if mode not in (Rounding.UPWARD, Rounding.DOWNWARD):
            return self.like(self.is_negative, rounded(mode))
        outward = self.is_negative == (mode is Rounding.DOWNWARD)
        return self.like(self.is_negative, ite(outward, rounded(Rounding.UPWARD), rounded(Rounding.TOWARD_ZERO)))

    @property
    def widened(self) -> Int:
        """The magnitude of the same number in the widest format."""
        return operation("widen", self.format, self.magnitude)

    def converted(self, format_: Int, width: Int, mode: IntLike = Rounding.TO_NEAREST_EVEN) -> Float:
        # The sign matters only to the directed modes. Leaving it out elsewhere makes more terms equal.
        directed = (integer(mode) == Rounding.DOWNWARD) | (integer(mode) == Rounding.UPWARD)
        negative = ite(directed & self.is_negative, integer(1), integer(0))
        magnitude = operation("narrow", format_, mode, negative, self.widened)
        return Float.zero(format_, width).like(self.is_negative, magnitude)

    @staticmethod
    def zero(format_: Int, width: Int) -> Float:
        return Float(format_, Word.of(width, 0))

    @staticmethod
    def of_integer(format_: Int, width: Int, number: Int) -> Float:
        return Float.zero(format_, width).like(number < 0, operation("from_integer", format_, abs(number)))

    @property
    def integer_part(self) -> Int:
        """Rounded toward zero, and 0 for an infinity or a NaN."""
        whole = operation("integer_part", self.format, self.magnitude)
        return ite(self.is_negative, -whole, whole)

    def merge(self, condition: Bool, other: Float) -> Float:
        return Float(ite(condition, self.format, other.format), ite(condition, self.bits, other.bits))
