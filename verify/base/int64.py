"""C++'s `int64_t`, and choosing between two results without a fork."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from verify.base.callbacks import call_without_side_effects
from verify.base.errors import RuleError
from verify.base.faults import require
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import TRUE, Bool, BoolLike, Int, boolean, integer, ite, only_if
from verify.smt.terms.words import Word

INT64_MIN, INT64_MAX = -(1 << 63), (1 << 63) - 1

DYNAMIC = INT64_MIN
"""`ShapedType::kDynamic`."""


def fits_int64(number: Int) -> Bool:
    return ((number >= INT64_MIN) & (number <= INT64_MAX)).shown_as("fits_int64({})", number)


class Int64(Symbolic):
    """Overflow and division by zero are crashes. Division rounds toward zero."""

    __slots__ = ("value",)

    def __init__(self, value: Int | int) -> None:
        self.value = integer(value)

    @staticmethod
    def _checked(result: Int, sign: str) -> Int64:
        require(fits_int64(result), f"int64 {sign} must not overflow", lambda: result, latent=True)
        return Int64(result)

    def __add__(self, other: Int64Like) -> Int64:
        return self._checked(self.value + int64(other).value, "+")

    def __sub__(self, other: Int64Like) -> Int64:
        return self._checked(self.value - int64(other).value, "-")

    def __mul__(self, other: Int64Like) -> Int64:
        return self._checked(self.value * int64(other).value, "*")

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: int) -> Int64:
        return int64(other) - self

    def __neg__(self) -> Int64:
        return 0 - self

    def _divisor(self, other: Int64Like, name: str) -> Int:
        divisor = int64(other).value
        require(divisor != 0, f"{name} needs a non-zero divisor", lambda: f"{self} and 0")
        require((self != INT64_MIN) | (divisor != -1), f"{name} must not divide the minimum by -1")
        return divisor

    def __floordiv__(self, other: Int64Like) -> Int64:
        return Int64(self.value.truncated_quotient(self._divisor(other, "int64 division")))

    def __mod__(self, other: Int64Like) -> Int64:
        return Int64(self.value.truncated_remainder(self._divisor(other, "int64 remainder")))

    def __rfloordiv__(self, other: int) -> Int64:
        return int64(other) // self

    def __rmod__(self, other: int) -> Int64:
        return int64(other) % self

    def __eq__(self, other: Int64Like) -> Bool:  # type: ignore[override]
        return self.value == int64(other).value

    def __ne__(self, other: Int64Like) -> Bool:  # type: ignore[override]
        return self.value != int64(other).value

    def __lt__(self, other: Int64Like) -> Bool:
        return self.value < int64(other).value

    def __le__(self, other: Int64Like) -> Bool:
        return self.value <= int64(other).value

    def __gt__(self, other: Int64Like) -> Bool:
        return self.value > int64(other).value

    def __ge__(self, other: Int64Like) -> Bool:
        return self.value >= int64(other).value

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        return self.value.concrete()

    def __str__(self) -> str:
        return str(self.value)

    def merge(self, condition: Bool, other: Int64) -> Int64:
        return Int64(ite(condition, self.value, other.value))


Int64Like = Int64 | int


def int64(value: Int64Like) -> Int64:
    if isinstance(value, Int64):
        return value
    if not isinstance(value, int):
        raise TypeError(f"expected an integer, got {type(value).__name__}")
    if not INT64_MIN <= value <= INT64_MAX:
        raise RuleError(f"{value} is not an int64")
    return Int64(value)


def as_uint64(value: Int64Like) -> Int:
    """What a parameter of type `uint64_t` or `size_t` gets. A negative number is huge there."""
    number = int64(value).value
    return ite(number < 0, number + (1 << 64), number)


def is_dynamic(size: Int64Like) -> Bool:
    """`ShapedType::isDynamic`."""
    return int64(size) == DYNAMIC


def is_static(size: Int64Like) -> Bool:
    """`ShapedType::isStatic`."""
    return ~is_dynamic(size)


def divide_ceil(dividend: Int64Like, divisor: Int64Like) -> Int64:
    """`llvm::divideCeilSigned`."""
    dividend = int64(dividend)
    a, b = dividend.value, dividend._divisor(divisor, "divideCeilSigned")
    # In terms of the plain quotient, which the meanings of ops use too.
    return Int64(a // b + ite((b > 0) & (a % b != 0), integer(1), integer(0)))


def overflows(result: Int) -> Bool:
    return ((result < INT64_MIN) | (result > INT64_MAX)).shown_as("overflows_int64({})", result)


def add_overflows(a: Int64Like, b: Int64Like) -> Bool:
    """`llvm::AddOverflow`."""
    return overflows(int64(a).value + int64(b).value)


def mul_overflows(a: Int64Like, b: Int64Like) -> Bool:
    """`llvm::MulOverflow`."""
    return overflows(int64(a).value * int64(b).value)


def wrapping_int(addend: Int64Like, a: Int64Like, b: Int64Like = 1) -> Int64:
    """`addend + a * b` in unsigned arithmetic, stored in an `int`: the low 32 bits."""
    exact = int64(addend).value + int64(a).value * int64(b).value
    word = Word.of(32, exact)
    return Int64(ite(word.fits_signed(exact), exact, word.signed))


def lifted(value: Any) -> Any:
    """A Python `bool` or `int` as its symbolic counterpart."""
    if isinstance(value, bool):
        return boolean(value)
    return int64(value) if isinstance(value, int) else value


def when(condition: BoolLike, then: Any, otherwise: Any) -> Any:
    """C++'s `condition ? then : otherwise`, on one path where an `if` would make two.

    An arm that has preconditions or builds ops is given as a function of no arguments.
    """
    condition = boolean(condition).simplified()

    def arm(taken: Bool, value: Callable[[], Any] | Any) -> Any:
        with only_if(taken):
            return lifted(call_without_side_effects(value) if callable(value) else value)

    if condition.is_constant:
        return arm(TRUE, then if condition else otherwise)
    results = arm(condition, then), arm(~condition, otherwise)
    if any(result is None for result in results):
        return results[0] if condition else results[1]
    return ite(condition, *results)
