"""Writes a formula whose unknowns are all bounded as SMT-LIB bit-vectors, exactly.

An integer gets as many bits as its interval needs, or just the low bits if that is all that its user reads.
A symbolic width becomes a mask, so one query covers every width up to its bound.
"""

from __future__ import annotations

from contextlib import suppress
from math import inf

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.theories.smtlib import Writer

_LOW_BITS_SUFFICE = {"add": "bvadd", "mul": "bvmul", "bit_and": "bvand", "bit_or": "bvor", "bit_xor": "bvxor"}


class NotFinite(Exception):
    """The formula has a term that no bit-vector holds."""


def size(*terms: Term) -> int:
    """How many bits hold each of `terms` as a signed number."""
    reach = max(max(-term.low - 1, term.high, 0) for term in terms)
    if reach == inf:
        raise NotFinite
    return int(reach).bit_length() + 1


def literal(value: int, bits: int) -> str:
    return f"(_ bv{value % (1 << bits)} {bits})"


def resized(text: str, old: int, new: int, extension: str = "sign") -> str:
    if new == old:
        return text
    return f"((_ extract {new - 1} 0) {text})" if new < old else f"((_ {extension}_extend {new - old}) {text})"


def _sort(bits: int) -> str:
    return f"(_ BitVec {bits})"


class BitVectorWriter(Writer):
    """Writes each term at a width in which it cannot overflow."""

    def __init__(self) -> None:
        super().__init__()
        self._written: dict[tuple[Term, int], str] = {}

    def expression(self, term: Term) -> str:
        if term.op == "const":
            return str(term.param).lower()
        if (term, 0) not in self._written:
            self._written[term, 0] = self.define("Bool", self._predicate(term))
        return self._written[term, 0]

    def low_bits(self, term: Term, bits: int) -> str:
        if term.op == "const":
            return literal(term.param, bits)
        if (term, bits) not in self._written:
            if term.high - term.low < inf and size(term) < bits:
                text = resized(self.low_bits(term, size(term)), size(term), bits)
            else:
                text = self._number(term, bits)
            self._written[term, bits] = self.define(_sort(bits), text)
        return self._written[term, bits]

    def _predicate(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "apply" and not args:
            return self.declare(term, str(term.param.key), [], "Bool")
        if op in ("not", "and", "or", "ite") or (op == "eq" and args[0].is_bool):
            return f"({'=' if op == 'eq' else op} {' '.join([self.expression(arg) for arg in args])})"
        if op in ("eq", "le"):
            a, b = (self.low_bits(arg, size(*args)) for arg in args)
            return f"({'=' if op == 'eq' else 'bvsle'} {a} {b})"
        if op == "congruent":
            bits = self._reach(args[0])
            return f"(= {self._masked(args[0], args[1], bits)} {self._masked(args[0], args[2], bits)})"
        raise NotFinite

    @staticmethod
    def _reach(width: Term) -> int:
        if t.power_bound(width.high) == inf:
            raise NotFinite
        return max(int(width.high), 1)

    def _amount(self, amount: Term, bits: int) -> str:
        return self.low_bits(t.minimum(t.maximum(amount, t.ZERO), t.const(bits)), bits)

    def _masked(self, width: Term, value: Term, bits: int) -> str:
        if width.low >= bits:
            return self.low_bits(value, bits)
        above = f"(bvshl {literal(-1, bits)} {self._amount(width, bits)})"
        return f"(bvand {self.low_bits(value, bits)} (bvnot {above}))"

    def _number(self, term: Term, bits: int) -> str:
        op, args = term.op, term.args
        if op == "mul" and args[0] is t.MINUS_ONE:
            return f"(bvneg {self.low_bits(args[1], bits)})"
        if op in _LOW_BITS_SUFFICE:
            return f"({_LOW_BITS_SUFFICE[op]} {self.low_bits(args[0], bits)} {self.low_bits(args[1], bits)})"
        if op in ("ite", "min", "max"):
            a, b = args[-2:]
            condition = args[0] if op == "ite" else t.le(a, b) if op == "min" else t.le(b, a)
            return f"(ite {self.expression(condition)} {self.low_bits(a, bits)} {self.low_bits(b, bits)})"
        if op in ("pow2", "shl"):
            value = t.ONE if op == "pow2" else args[0]
            return f"(bvshl {self.low_bits(value, bits)} {self._amount(args[-1], bits)})"
        if op == "wrap":
            read = min(bits, self._reach(args[0]))
            return resized(self._masked(args[0], args[1], read), read, bits, "zero")
        if op == "swrap":
            if args[0].low >= bits:
                return self.low_bits(args[1], bits)
            spare = self._amount(t.sub(t.const(bits), args[0]), bits)
            return f"(bvashr (bvshl {self.low_bits(args[1], bits)} {spare}) {spare})"
        if op == "shr":
            whole = size(args[0])
            return resized(f"(bvashr {self.low_bits(args[0], whole)} {self._amount(args[1], whole)})", whole, bits)
        if op in ("div", "mod"):
            whole = size(*args) + 1
            return resized(self._division(op, args[0], args[1], whole), whole, bits)
        if op == "apply" and not args:
            return resized(self._variable(term), size(term), bits)
        raise NotFinite

    def _variable(self, term: Term) -> str:
        bits = size(term)
        is_new = term not in self._declared
        name = self.declare(term, str(term.param.key), [], _sort(bits))
        if is_new:
            low, high = literal(int(term.low), bits), literal(int(term.high), bits)
            self._commands.append(f"(assert (and (bvsle {low} {name}) (bvsle {name} {high})))")
        return name

    def _division(self, op: str, dividend: Term, divisor: Term, bits: int) -> str:
        a, b, zero = self.low_bits(dividend, bits), self.low_bits(divisor, bits), literal(0, bits)
        magnitude = b if divisor.low >= 0 else f"(ite (bvslt {b} {zero}) (bvneg {b}) {b})"
        # For a negative a, floor(a / m) is the complement of (complement of a) / m.
        negative = self.expression(t.lt(dividend, t.ZERO))
        folded = f"(ite {negative} (bvnot {a}) {a})"
        if op == "mod":
            rest = f"(bvurem {folded} {magnitude})"
            return f"(ite {negative} (bvadd {magnitude} (bvnot {rest})) {rest})"
        floor = f"(bvudiv {folded} {magnitude})"
        floor = self.define(_sort(bits), f"(ite {negative} (bvnot {floor}) {floor})")
        return f"(ite (= {b} {zero}) {zero} (ite (bvslt {b} {zero}) (bvneg {floor}) {floor}))"


class AbstractingWriter(BitVectorWriter):
    """A comparison that no bit-vector holds becomes an unknown. That only adds models."""

    def _is_too_hard(self, predicate: Term) -> bool:
        return False

    def _predicate(self, term: Term) -> str:
        with suppress(NotFinite):
            if not self._is_too_hard(term):
                return super()._predicate(term)
        return self.declare(term, "comparison", [], "Bool")
