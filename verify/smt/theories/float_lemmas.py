"""Facts about float operations, which quick proofs leave uninterpreted. Each holds for all arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import LINEAR, WIDEST_FORMAT, by_format, holds_all_of, is_carrier, is_nan, operation
from verify.smt.terms.softfloat import WIDEST, Rounding
from verify.smt.terms.values import Bool, Int, pow2


class _Landmarks:
    """Some magnitudes of one format."""

    def __init__(self, format_: Int) -> None:
        self.one = by_format(format_, lambda form: form.power_of_two(0))
        self.infinity = by_format(format_, lambda form: form.infinity)
        self.nan = by_format(format_, lambda form: form.quiet_nan)
        self.end = by_format(format_, lambda form: form.sign_bit)


def _add(term: Int, format_: Int, a: Int, b: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield (term >= -at.end) & (term < at.end)
    yield term == operation("add", format_, b, a)
    is_number = ((a >= 0) & (a <= at.infinity)) | ((a >= -at.end) & (a <= at.infinity - at.end))
    yield (is_number & (b == -at.end)).implies(term == a)
    yield (is_number & (b == 0) & (a != -at.end)).implies(term == a)
    yield (~is_number & (a >= -at.end) & (a < at.end)).implies(term == at.nan)


def _multiply(term: Int, format_: Int, a: Int, b: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield term < at.end
    yield term == operation("multiply", format_, b, a)
    yield ((a > at.infinity) & (a < at.end)).implies(term == at.nan)
    yield (a.indexes(at.infinity + 1) & (b == at.one)).implies(term == a)
    yield (a.indexes(at.infinity) & (b == 0)).implies(term == 0)
    yield ((a == at.infinity) & (b == 0)).implies(term == at.nan)
    # Bit-blasting is too slow for doubling at f64.
    doubles = a.indexes(at.infinity + 1) & (b == by_format(format_, lambda form: form.power_of_two(1)))
    yield doubles.implies(operation("add", format_, a, a) == term)
    yield doubles.implies(operation("add", format_, a - at.end, a - at.end) == term - at.end)


def _divide(term: Int, format_: Int, a: Int, b: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield from _any_division(term, format_, a, b)
    yield (a.indexes(at.infinity + 1) & (b == at.one)).implies(term == a)


def _any_division(term: Int, format_: Int, a: Int, b: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield term < at.end
    yield (((a > at.infinity) & (a < at.end)) | ((b > at.infinity) & (b < at.end))).implies(term == at.nan)


def _multiply_add(term: Int, format_: Int, a: Int, b: Int, c: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield (term >= -at.end) & (term < at.end)
    yield term == operation("multiply_add", format_, b, a, c)
    for x in (a, c):
        yield ((x >= -at.end) & (x < at.end) & is_nan(format_, x)).implies(term == at.nan)


def _keeps_class(term: Int, format_: Int, *operands: Int) -> Iterator[Bool]:
    """For a function of one magnitude, which comes last."""
    at, a = _Landmarks(format_), operands[-1]
    yield term < at.end
    yield a.indexes(at.infinity).implies(term < at.infinity)
    yield ((a == 0) | (a == at.infinity)).implies(term == a)
    yield ((a > at.infinity) & (a < at.end)).implies(term == at.nan)


def _widen(term: Int, format_: Int, a: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    same_class = ((term == 0) == (a == 0)) & ((term < WIDEST.infinity) == (a < at.infinity))
    yield a.indexes(at.end).implies(same_class & ((term == WIDEST.infinity) == (a == at.infinity)))


def _is_widened(term: Term) -> bool:
    return term.op == "float" and term.param == "widen"


def _narrow(term: Int, format_: Int, mode: Int, negative: Int, wide: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield term < at.end
    yield wide.indexes(WIDEST.sign_bit).implies((term > at.infinity) == (wide > WIDEST.infinity))
    yield (wide == 0).implies(term == 0)
    yield (wide == WIDEST.infinity).implies(term == at.infinity)
    too_large = wide >= by_format(format_, lambda form: WIDEST.power_of_two(form.max_exponent + 1))
    yield ((mode == Rounding.TO_NEAREST_EVEN) & too_large & (wide <= WIDEST.infinity)).implies(term == at.infinity)
    if _is_widened(wide.term):
        source = Int(wide.term.args[0])
        yield holds_all_of(format_, source).implies(operation("widen", format_, term) == wide)
    # A number may come back to its format after any number of exact conversions.
    for earlier in filter(_is_widened, t.subterms(wide.term)):
        source, a = map(Int, earlier.args)
        yield ((wide == Int(earlier)) & (format_ == source) & a.indexes(at.end)).implies(term == a)


def _from_integer(term: Int, format_: Int, number: Int) -> Iterator[Bool]:
    at = _Landmarks(format_)
    yield term <= at.infinity
    yield (term == 0) == (number == 0)
    if format_.term is WIDEST_FORMAT.term or is_carrier(format_.term):
        return
    # As a power, the limit can be compared with the modulus of an integer type.
    exact_up_to = pow2(by_format(format_, lambda form: form.precision))
    yield exact_up_to == by_format(format_, lambda form: 1 << form.precision)
    widened, direct = operation("widen", format_, term), operation("from_integer", WIDEST_FORMAT, number)
    yield number.indexes(exact_up_to + 1).implies(widened == direct)
    yield (number >= exact_up_to).implies(
        widened >= by_format(format_, lambda form: WIDEST.power_of_two(form.precision))
    )
    once = operation("narrow", format_, Rounding.TO_NEAREST_EVEN, 0, direct)
    yield number.indexes((1 << WIDEST.precision) + 1).implies(term == once)
    too_large = number >= by_format(format_, lambda form: 0 if form is WIDEST else 2 << form.max_exponent)
    yield (too_large & (format_ != WIDEST_FORMAT)).implies(term == at.infinity)


def _difference(term: Int, format_: Int, a: Int, b: Int) -> Iterator[Bool]:
    """Where a converted integer is compared, the order of two floats is related to that of their integer parts."""
    conversions = [each for each in t.subterms(a.term, b.term) if each.op == "float" and each.param == "from_integer"]
    if not conversions or is_carrier(format_.term):
        return
    at = _Landmarks(format_)
    exact_up_to = pow2(by_format(format_, lambda form: form.precision))
    largest_power = pow2(by_format(format_, lambda form: form.max_exponent))
    for x, y in ((a, b), (b, a)):
        whole, is_finite = operation("integer_part", format_, x), x.indexes(at.infinity)
        yield (is_finite & (x <= y) & (y < at.infinity)).implies(whole <= operation("integer_part", format_, y))
        yield is_finite.implies((whole < 2 * largest_power) & (operation("from_integer", format_, whole) <= x))
        for conversion in conversions:
            own_format, number = map(Int, conversion.args)
            yield ((x == Int(conversion)) & (own_format == format_) & (number >= 0)).implies(
                (number <= largest_power).implies(is_finite)
                & (number <= exact_up_to).implies(is_finite & (whole == number))
                & (is_finite & (number >= exact_up_to)).implies((whole >= exact_up_to) & (whole < 2 * number))
            )


_LEMMAS: Mapping[str, Callable[..., Iterator[Bool]]] = {
    "add": _add,
    "multiply": _multiply,
    "divide": _divide,
    "remainder": _any_division,
    "multiply_add": _multiply_add,
    "square_root": _keeps_class,
    "integral": _keeps_class,
    "widen": _widen,
    "narrow": _narrow,
    "from_integer": _from_integer,
    "difference": _difference,
}


def float_lemmas(term: Term) -> Iterator[Bool]:
    args = [Int(arg) for arg in term.args]
    if term.param in LINEAR:
        yield Bool(t.eq(term, LINEAR[term.param](*args).term))
    if term.param in _LEMMAS:
        yield from _LEMMAS[term.param](Int(term), *args)
