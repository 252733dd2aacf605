"""Machine integers of a symbolic width."""

from __future__ import annotations

from attrs import frozen

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import Bool, Int, IntLike, integer, ite, pow2, unknown_int


@frozen(eq=False)
class Word(Symbolic):
    """The low `width` bits of `raw`. It is reduced only when read as a number, which keeps sums linear."""

    width: Int
    raw: Int

    @staticmethod
    def of(width: IntLike, value: IntLike) -> Word:
        return Word(integer(width), integer(value))

    @staticmethod
    def of_bool(condition: Bool) -> Word:
        return Word.of(1, ite(condition, integer(-1), integer(0)))

    @staticmethod
    def unknown(key: Key, width: Int, *args: Int, domain: Domain | None = None) -> Word:
        return Word(width, unknown_int(key, width, *args, role=Role.BITS, domain=domain))

    @property
    def unsigned(self) -> Int:
        return Int(t.wrap(self.width.term, self.raw.term))

    @property
    def signed(self) -> Int:
        return Int(t.swrap(self.width.term, self.raw.term))

    def like(self, value: IntLike) -> Word:
        return Word(self.width, integer(value))

    def fits_unsigned(self, value: Int) -> Bool:
        fits = (value >= 0) & (value < pow2(self.width))
        return fits.shown_as("fits_unsigned[{}]({})", self.width, value)

    def fits_signed(self, value: Int) -> Bool:
        modulus = pow2(self.width)
        return ((-modulus <= 2 * value) & (2 * value < modulus)).shown_as("fits_signed[{}]({})", self.width, value)

    def shown_as(self, name: str, *operands: Word) -> Word:
        """Formulas then have it as a call."""
        self.raw.shown_as(f"{name}({', '.join(['{}'] * len(operands))})", *(each.raw for each in operands))
        return self

    def equals(self, other: Word | IntLike) -> Bool:
        raw = other.raw if isinstance(other, Word) else integer(other)
        return Bool(t.congruent(self.width.term, self.raw.term, raw.term))

    def __add__(self, other: Word) -> Word:
        return self.like(self.raw + other.raw)

    def __sub__(self, other: Word) -> Word:
        return self.like(self.raw - other.raw)

    def __mul__(self, other: Word) -> Word:
        return self.like(self.raw * other.raw)

    def __and__(self, other: Word) -> Word:
        return self.like(Int(t.bit_and(self.raw.term, other.raw.term)))

    def __or__(self, other: Word) -> Word:
        return self.like(Int(t.bit_or(self.raw.term, other.raw.term)))

    def __xor__(self, other: Word) -> Word:
        return self.like(Int(t.bit_xor(self.raw.term, other.raw.term)))

    def _clamped(self, amount: Word) -> Term:
        return amount.unsigned.min(self.width).term

    def shifted_left(self, amount: Word) -> Word:
        """Like `shifted_right`, by at most the width."""
        return self.like(Int(t.shl(self.raw.term, self._clamped(amount))))

    def shifted_right(self, amount: Word, signed: bool) -> Word:
        return self.like(Int(t.shr((self.signed if signed else self.unsigned).term, self._clamped(amount))))

    def zero_extended(self, width: Int) -> Word:
        """Truncates if `width` is smaller."""
        return Word(width, self.unsigned)

    def sign_extended(self, width: Int) -> Word:
        """Truncates if `width` is smaller."""
        return Word(width, self.signed)

    def merge(self, condition: Bool, other: Word) -> Word:
        return Word(ite(condition, self.width, other.width), ite(condition, self.raw, other.raw))
