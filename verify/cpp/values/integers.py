"""C++'s integer types, with their promotions and conversions."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.cpp.values.conditions import Dead, holds, insist
from verify.smt.terms.values import Bool, Int, IntLike, integer, ite, pow2
from verify.smt.terms.words import Word


@frozen
class IntegerKind:
    """A C++ integer type, such as `int64_t` or `unsigned`."""

    bits: int
    signed: bool

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    def holds(self, value: Int) -> Bool:
        return (value >= self.low) & (value <= self.high)

    def of(self, value: IntLike) -> Integer:
        """Keeps the low bits, as a conversion does."""
        value = integer(value)
        word = Word.of(self.bits, value)
        return Integer(ite(self.holds(value), value, word.signed if self.signed else word.unsigned), self)


INT, UNSIGNED = IntegerKind(32, True), IntegerKind(32, False)
INT64, UINT64 = IntegerKind(64, True), IntegerKind(64, False)

KINDS = {
    **{f"{'u' * (not signed)}int{n}_t": IntegerKind(n, signed) for n in (8, 16, 32, 64) for signed in (True, False)},
    **{
        " ".join(f"{sign} {size} {suffix}".split()): IntegerKind(bits, sign != "unsigned")
        for sign in ("", "signed", "unsigned")
        for size, bits in (("short", 16), ("", 32), ("long", 64), ("long long", 64))
        for suffix in ("", "int")
        if sign or size or suffix
    },
    "signed char": IntegerKind(8, True),
    "unsigned char": IntegerKind(8, False),
    "size_t": UINT64,
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t"), INT64),
}


@frozen(eq=False)
class Integer:
    """A value of a C++ integer type. It always lies in that type's range."""

    value: Int
    kind: IntegerKind = INT64
    may_be_wider: bool = False
    """It came from a `?:` whose other arm has an unknown type. It is not negative."""

    def to(self, kind: IntegerKind) -> Integer:
        term = self.value.term
        fits = max(term.low, self.kind.low) >= kind.low and min(term.high, self.kind.high) <= kind.high
        return Integer(self.value, kind) if fits else kind.of(self.value)

    def merge(self, condition: Bool, other: Integer) -> Integer:
        if self.kind != other.kind:
            return self if condition else other
        return Integer(ite(condition, self.value, other.value), self.kind, self.may_be_wider or other.may_be_wider)

    @property
    def int64(self) -> Int64:
        return Int64(self.to(INT64).value)

    @property
    def unsigned(self) -> Int64:
        """As a parameter of type `unsigned` takes it."""
        return Int64(self.to(UNSIGNED).value)


def literal(text: str) -> Integer | None:
    found = re.fullmatch(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9]\d*)([ul]*)", text.lower().replace("'", ""))
    if found is None:
        return None
    digits, suffix = found.groups()
    value = int(digits, 8 if re.match(r"0\d", digits) else 0)
    for kind in (INT, UNSIGNED, INT64, UINT64):
        # Only a decimal literal stays signed however large it is.
        allowed = "u" not in suffix if kind.signed else "u" in suffix or digits[0] == "0"
        if allowed and value <= kind.high and (kind.bits == 64 or "l" not in suffix):
            return Integer(integer(value), kind)
    return None


def named_limit(name: str) -> Integer | None:
    """A macro such as `INT64_MAX`."""
    found = re.fullmatch(r"(U?INT\d*)_(MIN|MAX)", name)
    own = found[1].lower() if found else ""
    kind = KINDS.get({"int": "int", "uint": "unsigned"}.get(own, f"{own}_t"))
    return kind.of(kind.high if found[2] == "MAX" else kind.low) if found and kind else None


def _promoted(kind: IntegerKind) -> IntegerKind:
    return INT if kind.bits < INT.bits else kind


def common_kind(a: Integer, b: Integer) -> IntegerKind:
    """The usual arithmetic conversions."""
    return max(_promoted(a.kind), _promoted(b.kind), key=lambda kind: (kind.bits, not kind.signed))


UNKNOWN_KIND = "the result depends on the type of a `?:`; put a cast on both its arms"


def of_unknown_kind(value: Int, least: IntegerKind) -> Integer:
    """Only a value that `least` and every type above it hold alike can do without its type."""
    if not holds((value >= 0) & (value <= _promoted(least).high)):
        raise Unsupported(UNKNOWN_KIND)
    return Integer(value, _promoted(least), may_be_wider=True)


def _result(exact: Int, kind: IntegerKind, sign: str) -> Integer:
    if not kind.signed:
        return kind.of(exact)
    require(kind.holds(exact), f"int{kind.bits} {sign} must not overflow", lambda: exact, latent=True)
    return Integer(exact, kind)


Operators = dict[str, Callable[[Any, Any], Any]]

ORDERINGS: Operators = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ARITHMETIC: Operators = {"+": operator.add, "-": operator.sub, "*": operator.mul}
BITWISE: Operators = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_SHIFTS = ("<<", ">>")
_ROOMY = IntegerKind(129, True)


def _shifted(sign: str, a: Integer, amount: Int) -> Integer:
    kind = _promoted(a.kind)
    require(amount.indexes(kind.bits), "a shift must be by less than the width", lambda: amount, latent=True)
    if amount.term.low >= kind.bits:
        raise Dead
    return kind.of(a.value * pow2(amount) if sign == "<<" else a.value // pow2(amount))


def _in_any_kind(sign: str, a: Integer, b: Integer) -> Integer | Bool:
    kind = a.kind if sign in _SHIFTS else common_kind(a, b)
    x, y = (of_unknown_kind(each.value, kind).value for each in (a, b))
    if sign in _SHIFTS:
        of_unknown_kind(kind.bits - 1 - y, kind)
    # The other arm may be a `double`.
    if sign == "/" and not holds((y == 0) | (x % y == 0)):
        raise Unsupported(UNKNOWN_KIND)
    # No result of such operands overflows this.
    exact = combine(sign, Integer(x, _ROOMY), Integer(y, _ROOMY))
    return of_unknown_kind(exact.value, kind) if isinstance(exact, Integer) else exact


def combine(sign: str, a: Integer, b: Integer) -> Integer | Bool:
    if a.may_be_wider or (b.may_be_wider and sign not in _SHIFTS):
        return _in_any_kind(sign, a, b)
    if sign in _SHIFTS:
        return _shifted(sign, a, b.value)
    kind = common_kind(a, b)
    x, y = a.to(kind).value, b.to(kind).value
    if sign == "==":
        return x == y
    if sign in ORDERINGS:
        ordered: Bool = ORDERINGS[sign](x, y)
        return ordered
    if sign in ARITHMETIC:
        return _result(ARITHMETIC[sign](x, y), kind, sign)
    if sign in BITWISE:
        return kind.of(BITWISE[sign](Word.of(kind.bits, x), Word.of(kind.bits, y)).raw)
    if sign not in ("/", "%"):
        raise Unsupported(f"`{sign}` has no model")
    insist(y != 0, "integer division needs a non-zero divisor")
    if not (kind.signed and a.kind.signed):
        return Integer(x // y if sign == "/" else x % y, kind)
    require((x != kind.low) | (y != -1), "integer division must not divide the minimum by -1")
    return Integer(x.truncated_quotient(y) if sign == "/" else x.truncated_remainder(y), kind)
