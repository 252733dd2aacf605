"""LLVM's `APInt`."""

from __future__ import annotations

from attrs import frozen

from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, as_uint64, int64
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector
from verify.ir.elements import Element
from verify.model.bit_counts import population
from verify.smt.terms.bit_moves import concatenated, repeated, reversed_bits
from verify.smt.terms.quotients import Quotient
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import Bool, Int, integer, ite, pow2
from verify.smt.terms.words import Word


@frozen(eq=False)
class APInt(Symbolic):
    """Arithmetic wraps. A negative Python integer on the right stands for that number at this width."""

    bits: Word

    @staticmethod
    def of(bits: Word, element: Element) -> APInt:
        return APInt(bits)

    @property
    def width(self) -> Int64:
        return Int64(self.bits.width)

    def _other(self, other: APInt | int) -> Word:
        if isinstance(other, int):
            return self.bits.like(other)
        require(other.bits.width == self.bits.width, "APInt operands need equal widths", latent=True)
        return self.bits.like(other.bits.raw)

    def _like(self, value: Int) -> APInt:
        return APInt(self.bits.like(value))

    def __add__(self, other: APInt | int) -> APInt:
        return APInt(self.bits + self._other(other))

    def __sub__(self, other: APInt | int) -> APInt:
        return APInt(self.bits - self._other(other))

    def __mul__(self, other: APInt | int) -> APInt:
        return APInt(self.bits * self._other(other))

    def __and__(self, other: APInt | int) -> APInt:
        return APInt(self.bits & self._other(other))

    def __or__(self, other: APInt | int) -> APInt:
        return APInt(self.bits | self._other(other))

    def __xor__(self, other: APInt | int) -> APInt:
        return APInt(self.bits ^ self._other(other))

    def __neg__(self) -> APInt:
        return self._like(-self.bits.raw)

    def __invert__(self) -> APInt:
        return self ^ -1

    def __eq__(self, other: APInt | int) -> Bool:  # type: ignore[override]
        same = self.bits.equals(self._other(other))
        # C++ compares a `uint64_t` as it is, so that the only i0 is not 1.
        return same & (self.width >= other.bit_length()) if isinstance(other, int) and other > 0 else same

    def __ne__(self, other: APInt | int) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def __bool__(self) -> bool:
        return bool(self != 0)

    def ult(self, other: APInt | Int64Like) -> Bool:
        """An integer is compared as it is, whatever the width."""
        return self.bits.unsigned < (self._other(other).unsigned if isinstance(other, APInt) else as_uint64(other))

    def slt(self, other: APInt | Int64Like) -> Bool:
        return self.bits.signed < (self._other(other).signed if isinstance(other, APInt) else int64(other).value)

    def sgt(self, other: APInt | Int64Like) -> Bool:
        return self.bits.signed > (self._other(other).signed if isinstance(other, APInt) else int64(other).value)

    def equals_unsigned(self, number: Int64Like) -> Bool:
        """`== uint64_t`."""
        return self.bits.unsigned == as_uint64(number)

    def require_bits(self, name: str) -> None:
        """For the function `name`, which reads a bit that i0 does not have."""
        require(self.width > 0, f"{name} needs a width of at least 1", latent=True)

    def _sign_bit(self, name: str) -> Int:
        self.require_bits(name)
        return pow2(self.bits.width - 1)

    @property
    def is_min_signed(self) -> Bool:
        return self.bits.signed == -self._sign_bit("isMinSignedValue")

    @property
    def is_max_signed(self) -> Bool:
        return self.bits.signed == self._sign_bit("isMaxSignedValue") - 1

    def _divisor(self, other: APInt, name: str) -> Word:
        divisor = self._other(other)
        require(~divisor.equals(0), f"APInt::{name} needs a non-zero divisor")
        return divisor

    def udiv(self, other: APInt) -> APInt:
        return self._like(self.bits.unsigned // self._divisor(other, "udiv").unsigned)

    def urem(self, other: APInt) -> APInt:
        return self._like(self.bits.unsigned % self._divisor(other, "urem").unsigned)

    def sdiv(self, other: APInt) -> APInt:
        return self.sdiv_ov(other)[0]

    def srem(self, other: APInt) -> APInt:
        return self._like(Quotient(self.bits.signed, self._divisor(other, "srem").signed).remainder())

    def _signed_result(self, exact: Int) -> tuple[APInt, Bool]:
        return self._like(exact), ~self.bits.fits_signed(exact)

    def sdiv_ov(self, other: APInt) -> tuple[APInt, Bool]:
        """Like the other `_ov` methods: the result, and whether it overflowed."""
        return self._signed_result(Quotient(self.bits.signed, self._divisor(other, "sdiv").signed).toward_zero())

    def sfloordiv_ov(self, other: APInt) -> tuple[APInt, Bool]:
        quotient, overflow = self.sdiv_ov(other)
        rounds_down = (self.srem(other) != 0) & (self.slt(0) != other.slt(0))
        return ite(rounds_down, quotient - 1, quotient), overflow

    def sadd_ov(self, other: APInt) -> tuple[APInt, Bool]:
        self.require_bits("sadd_ov")
        return self._signed_result(self.bits.signed + self._other(other).signed)

    def ssub_ov(self, other: APInt) -> tuple[APInt, Bool]:
        self.require_bits("ssub_ov")
        return self._signed_result(self.bits.signed - self._other(other).signed)

    def smul_ov(self, other: APInt) -> tuple[APInt, Bool]:
        return self * other, ~self.bits.fits_signed(self.bits.signed * self._other(other).signed)

    def uadd_ov(self, other: APInt) -> tuple[APInt, Bool]:
        exact = self.bits.unsigned + self._other(other).unsigned
        return self._like(exact), ~self.bits.fits_unsigned(exact)

    def mulhs(self, other: APInt) -> APInt:
        self.require_bits("mulhs")
        return self._like(self.bits.signed * self._other(other).signed // pow2(self.bits.width))

    def mulhu(self, other: APInt) -> APInt:
        self.require_bits("mulhu")
        return self._like(self.bits.unsigned * self._other(other).unsigned // pow2(self.bits.width))

    def shl(self, amount: APInt) -> APInt:
        """Like the other shifts, it clamps the amount to the width."""
        return APInt(self.bits.shifted_left(amount.bits))

    def lshr(self, amount: APInt) -> APInt:
        return APInt(self.bits.shifted_right(amount.bits, signed=False))

    def ashr(self, amount: APInt) -> APInt:
        return APInt(self.bits.shifted_right(amount.bits, signed=True))

    def zext_or_trunc(self, width: Int64Like) -> APInt:
        return APInt(self.bits.zero_extended(int64(width).value))

    def sext_or_trunc(self, width: Int64Like) -> APInt:
        # Beyond one word it reads the last word of the number, and an i0 has none.
        claim = "APInt::sext to more than 64 bits needs a width of at least 1"
        require((self.width > 0) | (int64(width) <= 64), claim)
        return APInt(self.bits.sign_extended(int64(width).value))

    def zext(self, width: Int64Like) -> APInt:
        require(self.width <= width, "APInt::zext must not narrow", latent=True)
        return self.zext_or_trunc(width)

    def sext(self, width: Int64Like) -> APInt:
        require(self.width <= width, "APInt::sext must not narrow", latent=True)
        return self.sext_or_trunc(width)

    def trunc(self, width: Int64Like) -> APInt:
        require(self.width >= width, "APInt::trunc must not widen", latent=True)
        return APInt(Word(int64(width).value, self.bits.raw))

    def concat(self, low: APInt) -> APInt:
        claim = "concat must not shift an i0 by a whole word"
        require((self.width > 0) | (low.width != 64), claim, latent=True)
        return APInt(concatenated(self.bits, low.bits))

    def extract_bits(self, width: Int64Like, low: Int64Like) -> APInt:
        count, place = int64(width).value, int64(low).value
        is_within = place.indexes(self.bits.width) & (count >= 0) & (count + place <= self.bits.width)
        require(is_within, "extractBits needs bits that the APInt has", latent=True)
        return APInt(Word(count, self.bits.shifted_right(Word.of(64, place), signed=False).raw))

    def splat(self, width: Int64Like) -> APInt:
        """`APInt::getSplat`."""
        require(self.width <= width, "APInt::getSplat must not narrow", latent=True)
        require((self.width > 0) | (int64(width) == 0), "APInt::getSplat of an i0 never ends")
        return APInt(repeated(self.bits, int64(width).value))

    def reverse_bits(self) -> APInt:
        return APInt(reversed_bits(self.bits))

    @property
    def popcount(self) -> Int64:
        return Int64(population(self.bits))

    def merge(self, condition: Bool, other: APInt) -> APInt:
        return APInt(ite(condition, self.bits, other.bits))


def ap_int(width: Int64Like, value: Int64Like | Bool, signed: bool = False) -> APInt:
    """The constructor of `APInt`. It takes a `uint64_t`, so -1 has 64 bits unless it is `signed`."""
    given = Int64(ite(value, integer(1), integer(0))) if isinstance(value, Bool) else int64(value)
    number = given.value if signed else as_uint64(given)
    bits = Word(int64(width).value, number)
    fits = bits.fits_signed(number) | (number == -1) if signed else bits.fits_unsigned(number)
    # Release 19 truncates in silence.
    claim = "an APInt needs a value that fits its width"
    require(fits | release_in(19), claim, lambda: f"{number} at i{bits.width}", latent=True)
    return APInt(bits)


def compare(predicate: Int64Like, a: APInt, b: APInt) -> Bool:
    """`applyCmpPredicate`."""
    signed = [a.slt(b), ~b.slt(a), b.slt(a), ~a.slt(b)]
    unsigned = [a.ult(b), ~b.ult(a), b.ult(a), ~a.ult(b)]
    return SmallVector[Bool]([a == b, a != b, *signed, *unsigned])[predicate]
