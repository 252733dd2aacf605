"""The float formats that have no arithmetic in the model. Their values are only passed on and compared."""

from __future__ import annotations

from enum import Enum
from fractions import Fraction

from attrs import frozen

from verify.base.releases import ALL_RELEASES, MAIN, Releases, since


class NaNs(Enum):
    """Which bits are not a number."""

    ABOVE_INFINITY = "those above infinity, as in IEEE 754"
    ALL_ONES = "the largest magnitude"
    NEGATIVE_ZERO = "the sign bit alone"
    NONE = "none"


@frozen
class StoredFormat:
    """The layout of such a format, which is enough to read and print its numbers."""

    name: str
    exponent_bits: int
    fraction_bits: int
    bias: int
    nans: NaNs
    releases: Releases = ALL_RELEASES
    has_sign: bool = True
    stores_leading_bit: bool = False

    @property
    def width(self) -> int:
        return self.has_sign + self.exponent_bits + self.stores_leading_bit + self.fraction_bits

    @property
    def _magnitudes(self) -> int:
        """How many there are. A magnitude is the exponent and the fraction, side by side."""
        return 1 << (self.exponent_bits + self.fraction_bits)

    def _value(self, magnitude: int) -> Fraction:
        biased, fraction = divmod(magnitude, 1 << self.fraction_bits)
        # A format without a fraction holds powers of two alone, and so has no subnormal numbers.
        is_normal = biased > 0 or self.fraction_bits == 0
        significand = fraction + (is_normal << self.fraction_bits)
        return significand * Fraction(2) ** (biased + (not is_normal) - self.bias - self.fraction_bits)

    def round(self, number: Fraction, negative: bool) -> int:
        """Those of the finite float that is nearest to `number`."""
        size, magnitude = abs(number), 0
        for bit in reversed(range(self.exponent_bits + self.fraction_bits)):
            magnitude |= (self._value(magnitude | 1 << bit) <= size) << bit
        magnitude += 2 * size > self._value(magnitude) + self._value(magnitude + 1)
        biased, fraction = divmod(min(magnitude, self._magnitudes - 1), 1 << self.fraction_bits)
        if self.stores_leading_bit:
            biased = biased << 1 | (biased > 0)
        return negative << (self.width - 1) | biased << self.fraction_bits | fraction

    def is_nan(self, bits: int) -> bool:
        fraction = bits % (1 << self.fraction_bits)
        biased = (bits >> (self.fraction_bits + self.stores_leading_bit)) % (1 << self.exponent_bits)
        is_highest = biased == (1 << self.exponent_bits) - 1
        return {
            NaNs.ABOVE_INFINITY: is_highest and fraction > 0,
            NaNs.ALL_ONES: is_highest and fraction == (1 << self.fraction_bits) - 1,
            NaNs.NEGATIVE_ZERO: bits == self._magnitudes,
            NaNs.NONE: False,
        }[self.nans]


# Counterexamples take the first that will do, so those of every release come first.
STORED_FORMATS = (
    StoredFormat("f8E4M3FN", 4, 3, 7, NaNs.ALL_ONES),
    StoredFormat("f8E5M2", 5, 2, 15, NaNs.ABOVE_INFINITY),
    StoredFormat("f8E4M3", 4, 3, 7, NaNs.ABOVE_INFINITY),
    StoredFormat("f8E4M3FNUZ", 4, 3, 8, NaNs.NEGATIVE_ZERO),
    StoredFormat("f8E5M2FNUZ", 5, 2, 16, NaNs.NEGATIVE_ZERO),
    StoredFormat("f8E4M3B11FNUZ", 4, 3, 11, NaNs.NEGATIVE_ZERO),
    StoredFormat("f128", 15, 112, 16383, NaNs.ABOVE_INFINITY),
    StoredFormat("f80", 15, 63, 16383, NaNs.ABOVE_INFINITY, stores_leading_bit=True),
    StoredFormat("tf32", 8, 10, 127, NaNs.ABOVE_INFINITY),
    StoredFormat("f4E2M1FN", 2, 1, 1, NaNs.NONE, since(20)),
    StoredFormat("f6E2M3FN", 2, 3, 1, NaNs.NONE, since(20)),
    StoredFormat("f6E3M2FN", 3, 2, 3, NaNs.NONE, since(20)),
    StoredFormat("f8E3M4", 3, 4, 3, NaNs.ABOVE_INFINITY, since(20)),
    StoredFormat("f8E8M0FNU", 8, 0, 127, NaNs.ALL_ONES, since(20), has_sign=False),
    StoredFormat("f8E5M3FNU", 5, 3, 15, NaNs.ALL_ONES, (MAIN,), has_sign=False),
)
