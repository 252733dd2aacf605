"""The float operators of the term language. The first argument of each is a format, as `index_of` numbers them.

A float is its bits read as a signed number, and its magnitude is those bits without the sign. Magnitudes are ordered
as the numbers are, with the NaNs last. So only the operators that round need more than linear arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from math import inf

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.softfloat import CARRIERS, FORMATS, WIDEST, Format, Rounding
from verify.smt.terms.values import Bool, Int, IntLike, any_of, integer, ite, pow2

# The carriers lie beyond every value of an unknown format, so that the lemmas of the two never meet in one term.
_BY_INDEX = dict((*enumerate(FORMATS), *enumerate(CARRIERS, 1000)))
_INDICES = {form.name: index for index, form in _BY_INDEX.items()}


def index_of(form: Format) -> Int:
    return integer(_INDICES[form.name])


WIDEST_FORMAT = index_of(WIDEST)


def is_carrier(format_: Term) -> bool:
    return format_.op == "const" and format_.param in _BY_INDEX and format_.param >= len(FORMATS)


def by_format(format_: Int, constant: Callable[[Format], IntLike]) -> Int:
    """An index that is out of range stands for the last basic format."""
    if format_.is_constant:
        return integer(constant(format_at(format_.concrete())))
    chosen = integer(constant(FORMATS[-1]))
    for index, form in reversed(list(enumerate(FORMATS[:-1]))):
        chosen = ite(format_ == index, integer(constant(form)), chosen)
    return chosen


def format_at(index: int) -> Format:
    return _BY_INDEX.get(index, FORMATS[-1])


def rounding_at(index: int) -> Rounding:
    return Rounding(index if 0 <= index < len(Rounding) else len(Rounding) - 1)


def holds_all_of(wide: Int, narrow: Int) -> Bool:
    """Whether each number of one format is a number of another."""
    pairs = ((i, j) for i, a in enumerate(FORMATS) for j, b in enumerate(FORMATS) if a.holds_all_of(b))
    return any_of((wide == i) & (narrow == j) for i, j in pairs)


def _magnitude(format_: Int, bits: Int) -> Int:
    return ite(bits < 0, bits + by_format(format_, lambda form: form.sign_bit), bits)


def _is_nan(format_: Int, bits: Int) -> Bool:
    return _magnitude(format_, bits) > by_format(format_, lambda form: form.infinity)


LINEAR: Mapping[str, Callable[..., Int | Bool]] = {
    "magnitude": _magnitude,
    "is_nan": _is_nan,
    "difference": lambda _, a, b: a - b,
    "pair": lambda half, low, high: Int(t.wrap(half.term, low.term)) + high * pow2(half),
}
"""The operators that are only names for linear terms. `difference` marks two magnitudes that are compared.

`pair` marks the parts of a complex number, and has their width in the place of a format.
"""


def _on_signed_bits(function: Callable[..., int]) -> Callable[..., int]:
    def signed(form: Format, *operands: int) -> int:
        bits = function(form, *(operand % (1 << form.width) for operand in operands))
        return bits - 2 * (bits & form.sign_bit)

    return signed


def _narrow(form: Format, mode: int, negative: int, wide: int) -> int:
    bits = wide % WIDEST.sign_bit + (WIDEST.sign_bit if negative else 0)
    return form.converted(WIDEST, bits, rounding_at(mode)) % form.sign_bit


def _integer_part(form: Format, a: int) -> int:
    return int(form.value(a % form.sign_bit)) if a % form.sign_bit < form.infinity else 0


ON_SIGNED_BITS = ("add", "multiply_add")
"""These take and give signed bits. The others that round take and give magnitudes."""

_ROUNDING: Mapping[str, Callable[..., int]] = {
    "add": _on_signed_bits(Format.add),
    "multiply_add": _on_signed_bits(Format.multiply_add),
    "square_root": lambda form, a: form.square_root(a % form.sign_bit),
    "integral": lambda form, mode, a: form.integral(a % form.sign_bit, rounding_at(mode)),
    "multiply": lambda form, a, b: form.multiply(a % form.sign_bit, b % form.sign_bit),
    "divide": lambda form, a, b: form.divide(a % form.sign_bit, b % form.sign_bit),
    "remainder": lambda form, a, b: form.remainder(a % form.sign_bit, b % form.sign_bit),
    "widen": lambda form, a: WIDEST.converted(form, a % form.sign_bit),
    "narrow": _narrow,
    "from_integer": lambda form, number: form.round(Fraction(abs(number))),
    "integer_part": _integer_part,
    "capped_integer_part": lambda form, bits, a: min(_integer_part(form, a), 1 << bits),
}


@cache
def _operation(name: str, *args: Term) -> Term:
    if all(arg.op == "const" for arg in args):
        if name in LINEAR:
            return LINEAR[name](*map(Int, args)).term
        return t.const(_ROUNDING[name](format_at(args[0].param), *(arg.param for arg in args[1:])))
    if name == "is_nan":
        return t.predicate("float", args, name)
    if name in LINEAR:
        whole = LINEAR[name](*map(Int, args)).term
        return t.number("float", args, whole.low, whole.high, name)
    if name == "capped_integer_part":
        return t.number("float", args, 0, t.power_bound(args[1].high), name)
    end = (format_at(args[0].param) if is_carrier(args[0]) else WIDEST).sign_bit
    return t.number(
        "float", args, -end if name in ON_SIGNED_BITS else 0, inf if name == "integer_part" else end - 1, name
    )


t.CONSTRUCTORS["float"] = _operation


def operation(name: str, format_: Int, *operands: IntLike) -> Int:
    return Int(_operation(name, format_.term, *(integer(operand).term for operand in operands)))


def is_nan(format_: Int, bits: Int) -> Bool:
    return Bool(_operation("is_nan", format_.term, bits.term))


def uses_floats(formula: Term) -> bool:
    """Whether `formula` looks inside a float. Any comparison of two values may ask for NaNs, so that does not count."""
    return any(term.op == "float" and term.param == "magnitude" for term in t.everywhere(formula))


def spelled_out(formula: Term) -> Term:
    """`formula` with each linear operator replaced by its definition."""

    def step(term: Term) -> Term:
        return LINEAR[term.param](*map(Int, term.args)).term if term.op == "float" and term.param in LINEAR else term

    return t.transform(formula, step)


def with_capped_integers(formula: Term, bits: int) -> Term:
    """`formula` with integer parts of at most `2 ** bits`, which a bit-vector holds."""

    def step(term: Term) -> Term:
        is_unbounded = term.op == "float" and term.param == "integer_part"
        return _operation("capped_integer_part", term.args[0], t.const(bits), term.args[1]) if is_unbounded else term

    return t.transform(formula, step)
