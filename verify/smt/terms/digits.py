"""Numbers in a mixed radix, such as row-major offsets. Splitting and joining undo each other without a solver.

Each function is exact on any arguments. The form of a term only decides whether a case is spelled out, in which no
product or quotient is left. The first digit has no radix, and may be of any size or sign.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.values import TRUE, Int, integer, ite


def from_digits(digits: Sequence[Int], radices: Sequence[Int]) -> Int:
    """The digits need not be below their radices."""
    plain = short = digits[0] if digits else integer(0)
    cancels = TRUE
    for digit, radix in zip(digits[1:], radices, strict=True):
        plain = plain * radix + digit
        if short.term.op == "div" and digit.term is t.mod(*short.term.args):
            short, divisor = map(Int, short.term.args)
            cancels &= divisor == radix
        else:
            short = short * radix + digit
    return ite(cancels, short, plain)


def _as_joined(term: Term) -> tuple[Int, Int, Int] | None:
    """`high`, `radix` and `low`, if it looks like `high * radix + low` for a radix that is no constant."""
    product, low = term.args if term.op == "add" else (term, t.ZERO)
    if product.op != "mul" or product.args[1].op == "const":
        return None
    return Int(product.args[0]), Int(product.args[1]), Int(low)


def to_digits(number: Int, radices: Sequence[Int]) -> list[Int]:
    """The radices must be positive."""
    plain, short = [number], [Int(number.term.args[1]) if number.term.op == "swrap" else number]
    cancels, has_shortcut = short[0] == number, False
    for radix in reversed(radices):
        plain[:1] = plain[0] // radix, plain[0] % radix
        if not radix.is_constant and (joined := _as_joined(short[0].term)):
            high, factor, low = joined
            cancels, has_shortcut = cancels & (factor == radix) & low.indexes(radix), True
            short[:1] = high, low
        else:
            short[:1] = short[0] // radix, short[0] % radix
    return [ite(cancels, a, b) for a, b in zip(short, plain, strict=True)] if has_shortcut else plain
