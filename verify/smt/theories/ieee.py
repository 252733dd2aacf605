"""Writes float operators in SMT-LIB's IEEE theory, over bit-vectors."""

from __future__ import annotations

from collections.abc import Callable

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import ON_SIGNED_BITS, format_at, rounding_at
from verify.smt.terms.softfloat import FORMATS, WIDEST, Format, Rounding
from verify.smt.theories.bitvectors import BitVectorWriter, NotFinite, literal, resized, size

_MODES = dict(zip(Rounding, ("RNE", "RTN", "RTP", "RTZ", "RNA"), strict=True))
_ARITHMETIC = {
    "add": "fp.add",
    "multiply": "fp.mul",
    "divide": "fp.div",
    "square_root": "fp.sqrt",
    "multiply_add": "fp.fma",
}
MAX_CAP = 129
_RESULT_BITS = MAX_CAP + 2

OPERATORS = frozenset((*_ARITHMETIC, "integral", "widen", "narrow", "from_integer", "capped_integer_part"))
"""Those that `IEEEWriter` knows. SMT-LIB's remainder is not C's."""


def _to(form: Format, suffix: str = "") -> str:
    return f"(_ to_fp{suffix} {form.exponent_bits} {form.precision})"


class IEEEWriter(BitVectorWriter):
    """Exact, with one case for each format that a term may have."""

    def __init__(self) -> None:
        super().__init__()
        self._results: dict[Term, str] = {}

    def _number(self, term: Term, bits: int) -> str:
        if term.op != "float":
            return super()._number(term, bits)
        if term.param not in OPERATORS:
            raise NotFinite
        if term not in self._results:
            text = self._cases(term.args[0], len(FORMATS), lambda index: self._result(term, format_at(index)))
            self._results[term] = self.define(f"(_ BitVec {_RESULT_BITS})", text)
        return resized(self._results[term], _RESULT_BITS, bits)

    def _cases(self, index: Term, count: int, case: Callable[[int], str]) -> str:
        """An index that is out of range counts as the last."""
        if index.op == "const":
            return case(index.param)
        text = case(count - 1)
        for value in range(count - 1):
            if (holds := t.eq(index, t.const(value))) is not t.FALSE:
                text = f"(ite {self.expression(holds)} {case(value)} {text})"
        return text

    def _magnitude(self, term: Term, form: Format) -> str:
        return f"(concat #b0 {self.low_bits(term, form.width - 1)})"

    def _bits_of(self, number: str, form: Format, nan: str | None = None) -> str:
        """The theory has one NaN and no function from a float to its bits, so they are a new unknown."""
        sort = f"(_ BitVec {form.width})"
        number = self.define(f"(_ FloatingPoint {form.exponent_bits} {form.precision})", number)
        bits = self.declare(number, "bits", [], sort)
        self._commands.append(f"(assert (= ({_to(form)} {bits}) {number}))")
        text = f"(ite (fp.isNaN {number}) {nan or literal(form.quiet_nan, form.width)} {bits})"
        return resized(text, form.width, _RESULT_BITS)

    def _result(self, term: Term, form: Format) -> str:
        name, operands = term.param, term.args[1:]
        if name in _ARITHMETIC:
            bits = (
                self.low_bits(a, form.width) if name in ON_SIGNED_BITS else self._magnitude(a, form) for a in operands
            )
            return self._bits_of(f"({_ARITHMETIC[name]} RNE {' '.join(f'({_to(form)} {b})' for b in bits)})", form)
        if name == "integral":
            number = f"({_to(form)} {self._magnitude(operands[1], form)})"
            return self._bits_of(f"(fp.roundToIntegral {_MODES[rounding_at(operands[0].param)]} {number})", form)
        if name == "widen":
            return self._converted(operands[0], form, WIDEST, lambda number: f"({_to(WIDEST)} RNE {number})")
        if name == "narrow":
            return self._converted(operands[2], WIDEST, form, lambda number: self._narrowed(term, number, form))
        if name == "from_integer":
            whole = self.low_bits(operands[0], size(operands[0]) + 1)
            return self._bits_of(f"(fp.abs ({_to(form)} RNE {whole}))", form)
        return self._integer_part(form, operands[0].param, operands[1])

    def _integer_part(self, form: Format, cap: int, magnitude: Term) -> str:
        """By a shift. `fp.to_ubv` is unspecified out of range, and Z3 then leaves pure bit-vectors."""
        bits, point = self._magnitude(magnitude, form), form.precision - 1
        room = max(cap, form.exponent_bits) + point
        significand = resized(f"(concat #b1 ((_ extract {point - 1} 0) {bits}))", point + 1, room, "zero")
        biased = f"((_ extract {form.width - 2} {point}) {bits})"
        exponent = f"(bvsub {biased} {literal(form.max_exponent, form.exponent_bits)})"
        shifted = f"(bvshl {significand} {resized(exponent, form.exponent_bits, room, 'zero')})"
        text = literal(0, _RESULT_BITS)
        for end, value in (
            (form.infinity, literal(1 << cap, _RESULT_BITS)),
            (
                form.power_of_two(cap),
                resized(f"((_ extract {cap + point - 1} {point}) {shifted})", cap, _RESULT_BITS, "zero"),
            ),
            (form.power_of_two(0), literal(0, _RESULT_BITS)),
        ):
            text = f"(ite (bvult {bits} {literal(end, form.width)}) {value} {text})"
        return text

    def _narrowed(self, term: Term, number: str, form: Format) -> str:
        _, mode, negative, _ = term.args
        rounding = self._cases(mode, len(Rounding), lambda index: _MODES[rounding_at(index)])
        signed = f"(ite {self.expression(t.eq(negative, t.ZERO))} {number} (fp.neg {number}))"
        return f"(fp.abs ({_to(form)} {rounding} {signed}))"

    def _converted(self, magnitude: Term, source: Format, target: Format, convert: Callable[[str], str]) -> str:
        bits = self._magnitude(magnitude, source)
        if source is target:
            return resized(bits, source.width, _RESULT_BITS)
        old, new = source.precision - 1, target.precision - 1
        payload = f"((_ extract {old - 1} {max(old - new, 0)}) {bits})"
        payload = f"(concat {payload} {literal(0, new - old)})" if new > old else payload
        kept = f"(concat {literal(target.infinity >> new, target.width - new)} {payload})"
        nan = f"(ite (= {payload} {literal(0, new)}) {literal(target.quiet_nan, target.width)} {kept})"
        return self._bits_of(convert(f"({_to(source)} {bits})"), target, nan)
