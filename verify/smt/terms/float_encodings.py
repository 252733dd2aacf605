"""How each float format stores its numbers. Those beyond the basic four compute in an IEEE format that holds them."""

from __future__ import annotations

from enum import Enum
from fractions import Fraction

from attrs import frozen

from verify.smt.terms.float_grids import Grid, regridded, rounds_outward, rounds_to_nearest
from verify.smt.terms.softfloat import CARRIERS, FORMATS, WIDEST, Format, Rounding
from verify.smt.terms.values import FALSE, Bool, Int, boolean, integer, ite

_F32, (_TF32, _F80, _F128) = FORMATS[0], CARRIERS
_NEAREST = integer(Rounding.TO_NEAREST_EVEN)


class NaNs(Enum):
    """Which bits are not a number."""

    ABOVE_INFINITY = "those above infinity, as in IEEE 754"
    ALL_ONES = "the largest magnitude"
    NEGATIVE_ZERO = "the sign bit alone"
    NONE = "none"


def _scaled(payload: Int, shift: int) -> Int:
    return payload * (1 << shift) if shift >= 0 else payload // (1 << -shift)


@frozen
class Encoding:
    """The layout of a format. Bits are given and taken as signed numbers, unless they are Python's."""

    name: str
    exponent_bits: int
    fraction_bits: int
    bias: int
    nans: NaNs
    carrier: Format = _F32
    """It has the same numbers, or so many more that to round to it first changes no sum, product, quotient or root."""
    has_sign: bool = True
    stores_leading_bit: bool = False

    @staticmethod
    def of(form: Format) -> Encoding:
        return Encoding(form.name, form.exponent_bits, form.precision - 1, form.max_exponent, NaNs.ABOVE_INFINITY, form)

    @property
    def width(self) -> int:
        return self.has_sign + self.exponent_bits + self.stores_leading_bit + self.fraction_bits

    @property
    def precision(self) -> int:
        return self.fraction_bits + 1

    @property
    def has_negative_zero(self) -> bool:
        return self.has_sign and self.nans is not NaNs.NEGATIVE_ZERO

    @property
    def _lacks_zero(self) -> int:
        """A format without a fraction holds powers of two alone. On its grid they are then one further up."""
        return int(self.fraction_bits == 0)

    @property
    def grid(self) -> Grid:
        return Grid(self.fraction_bits, self.bias + self._lacks_zero)

    @property
    def largest(self) -> int:
        """The magnitude of the largest finite number. A magnitude is the exponent and the fraction, side by side."""
        spent = {NaNs.ABOVE_INFINITY: 1 << self.fraction_bits, NaNs.ALL_ONES: 1}.get(self.nans, 0)
        return (1 << (self.exponent_bits + self.fraction_bits)) - spent - 1

    @property
    def _sign_bit(self) -> int:
        return 1 << (self.width - 1)

    @property
    def plain_nan(self) -> int:
        """The bits of some quiet NaN, if there is one."""
        return -self._sign_bit if self.nans is NaNs.NEGATIVE_ZERO else -1

    def with_sign(self, bits: Int, negative: Bool) -> Int:
        """For a format that has a negative zero."""
        rest = ite(bits < 0, bits + self._sign_bit, bits)
        return ite(negative, rest - self._sign_bit, rest)

    def _magnitude(self, bits: Int) -> Int:
        stored = ite(bits < 0, bits + (self._sign_bit if self.has_sign else 2 * self._sign_bit), bits)
        if not self.stores_leading_bit:
            return stored
        unit = 1 << self.fraction_bits
        biased, significand = stored // (2 * unit), stored % (2 * unit)
        # The processor takes a leading bit that is wrongly clear for a signaling NaN.
        normal = ite(significand < unit, integer(self.largest + 2), (biased - 1) * unit + significand)
        return ite(biased == 0, significand, normal)

    def decoded(self, bits: Int) -> Int:
        """The same number in the carrier."""
        carrier, magnitude, negative = self.carrier, self._magnitude(bits), (bits < 0) & self.has_sign
        if self.grid != Grid.of(carrier):
            finite = regridded(magnitude + self._lacks_zero, self.grid, Grid.of(carrier), _NEAREST, FALSE)
            if self.nans is NaNs.ABOVE_INFINITY:
                other = _scaled(magnitude - (self.largest + 1), carrier.precision - self.precision) + carrier.infinity
            else:
                other = integer(carrier.quiet_nan)
            is_finite = bits != self.plain_nan if self.nans is NaNs.NEGATIVE_ZERO else magnitude <= self.largest
            magnitude = ite(is_finite, finite, other)
        return ite(negative, magnitude - carrier.sign_bit, magnitude)

    def encoded(self, source: Format, negative: Bool, magnitude: Int, mode: Int = _NEAREST) -> tuple[Int, Bool]:
        """A number of `source` in this format, and whether there is nothing here to stand for it."""
        is_finite, is_nan, beyond = magnitude < source.infinity, magnitude > source.infinity, integer(self.largest + 1)
        own = magnitude
        if self.grid != Grid.of(source):
            own = (regridded(magnitude, Grid.of(source), self.grid, mode, negative) - self._lacks_zero).max(0)
            overflows = (rounds_to_nearest(mode) | rounds_outward(mode, negative)) & (self.nans is not NaNs.NONE)
            own = ite(is_finite, own.min(ite(overflows, beyond, beyond - 1)), beyond)
            if self.nans is NaNs.ABOVE_INFINITY:
                # A NaN keeps the high bits of its payload, and becomes quiet only if none of those is set.
                payload = _scaled(magnitude - source.infinity, self.precision - source.precision)
                own = ite(is_nan, beyond + ite(payload == 0, integer(1 << self.fraction_bits - 1), payload), own)
        if self.stores_leading_bit:
            unit = 1 << self.fraction_bits
            own = ite(own < unit, own, own + (own // unit + 1) * unit)
        is_lost = ~is_finite & (self.nans is NaNs.NONE)
        if not self.has_sign:
            is_lost |= negative & (magnitude > 0) & ~is_nan
            return ite(own < self._sign_bit, own, own - 2 * self._sign_bit), is_lost
        if self.nans is NaNs.NEGATIVE_ZERO:
            signed = ite(negative & (own > 0), own - self._sign_bit, own)
            return ite(own == beyond, integer(self.plain_nan), signed), is_lost
        return ite(negative, own - self._sign_bit, own), is_lost

    def _carried(self, bits: int) -> int:
        signed = (bits + self._sign_bit) % (2 * self._sign_bit) - self._sign_bit
        return self.decoded(integer(signed)).concrete() % (2 * self.carrier.sign_bit)

    def _nearest(self, source: Format, bits: int) -> int:
        own, _ = self.encoded(source, boolean(source.is_negative(bits)), integer(bits % source.sign_bit))
        return own.concrete() % (2 * self._sign_bit)

    def is_nan(self, bits: int) -> bool:
        """It and those below are as in `Format`."""
        return self.carrier.is_nan(self._carried(bits))

    def is_infinite(self, bits: int) -> bool:
        return self.carrier.is_infinite(self._carried(bits))

    def is_negative(self, bits: int) -> bool:
        return self.carrier.is_negative(self._carried(bits))

    def value(self, bits: int) -> Fraction:
        return self.carrier.value(self._carried(bits))

    def to_python(self, bits: int) -> float:
        return WIDEST.to_python(WIDEST.converted(self.carrier, self._carried(bits)))

    def from_python(self, number: float) -> int:
        return self._nearest(WIDEST, WIDEST.from_python(number))

    def round(self, value: Fraction, negative_zero: bool = False) -> int:
        """By way of f128, which is exact for a number that was printed from this format."""
        return self._nearest(_F128, _F128.round(value, negative_zero))


# Counterexamples take the first that will do, so those of every release come first.
ENCODINGS = (
    Encoding("f8E4M3FN", 4, 3, 7, NaNs.ALL_ONES),
    Encoding("f8E5M2", 5, 2, 15, NaNs.ABOVE_INFINITY),
    Encoding("f8E4M3", 4, 3, 7, NaNs.ABOVE_INFINITY),
    Encoding("f8E4M3FNUZ", 4, 3, 8, NaNs.NEGATIVE_ZERO),
    Encoding("f8E5M2FNUZ", 5, 2, 16, NaNs.NEGATIVE_ZERO),
    Encoding("f8E4M3B11FNUZ", 4, 3, 11, NaNs.NEGATIVE_ZERO),
    Encoding.of(_F128),
    Encoding("f80", 15, 63, 16383, NaNs.ABOVE_INFINITY, _F80, stores_leading_bit=True),
    Encoding.of(_TF32),
    Encoding("f4E2M1FN", 2, 1, 1, NaNs.NONE),
    Encoding("f6E2M3FN", 2, 3, 1, NaNs.NONE),
    Encoding("f6E3M2FN", 3, 2, 3, NaNs.NONE),
    Encoding("f8E3M4", 3, 4, 3, NaNs.ABOVE_INFINITY),
    Encoding("f8E8M0FNU", 8, 0, 127, NaNs.ALL_ONES, has_sign=False),
    Encoding("f8E5M3FNU", 5, 3, 15, NaNs.ALL_ONES, has_sign=False),
)
"""The formats beyond the basic four."""

FLOAT_FORMATS: tuple[Format | Encoding, ...] = (*FORMATS, *ENCODINGS)
