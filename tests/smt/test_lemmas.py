"""Each lemma is true at every point of a small range. Floats get small formats for it."""

from functools import partial, reduce
from itertools import product

import pytest
from support.evaluation import evaluator

from verify.run.workers import run_jobs
from verify.smt.terms import dag as t
from verify.smt.terms import float_terms
from verify.smt.terms.float_terms import operation
from verify.smt.terms.softfloat import FORMATS, Rounding
from verify.smt.terms.symbols import Role, Symbol
from verify.smt.terms.values import Int
from verify.smt.theories import word_lemmas
from verify.smt.theories.float_lemmas import float_lemmas
from verify.smt.theories.lemmas import among_products, lemmas, regroupings
from verify.smt.theories.signs import magnitude_lemmas, without_plain_bitwise

VARIABLES = A, B, C, D, E = [t.apply(Symbol(name, Role.NUMBER, low=-1000, high=1000)) for name in "abcde"]
WIDTHS, NUMBERS, FEW = range(-1, 5), range(-9, 10), range(-3, 5)


def first_failure(facts, ranges):
    assert facts
    evaluate = evaluator([t.and_(*facts)], VARIABLES[: len(ranges)])
    return next((point for point in product(*ranges) if evaluate(*point) != [True]), None)


INTEGERS = {
    "powers": ([t.pow2(A), t.pow2(B), t.wrap(t.const(8), t.pow2(A))], [range(-2, 67)] * 2),
    "wrapping": ([t.swrap(A, B)], [WIDTHS, range(-40, 41)]),
    "congruence": ([t.congruent(A, B, C)], [WIDTHS, NUMBERS, NUMBERS]),
    "a wrapped product": ([t.wrap(A, t.mul(B, C))], [WIDTHS, NUMBERS, NUMBERS]),
    "shifts": ([t.shl(B, A), t.shr(B, A)], [WIDTHS, range(-40, 41)]),
    "two divisions": ([t.div(A, B), t.mod(C, D)], [FEW] * 4),
    "a division and a product": ([t.div(A, B), t.mul(C, D)], [range(-6, 7), FEW, FEW, FEW]),
    "a tile and a place in it": ([t.div(t.add(t.mul(A, B), C), B)], [FEW, FEW, NUMBERS]),
}


@pytest.mark.parametrize("case", INTEGERS)
def test_lemmas_about_integers(case):
    terms, ranges = INTEGERS[case]
    assert first_failure(lemmas(terms), ranges) is None


def test_lemmas_about_the_multiples_of_a_name():
    name = t.apply(Symbol("stride", Role.DEFINED, low=-1000, high=1000))
    facts = lemmas([t.mul(A, name), t.mul(B, name)])
    assert len(facts) > len(lemmas([t.mul(A, C), t.mul(B, C)]))
    assert first_failure([t.substitute(fact, {name: C}) for fact in facts], [FEW] * 3) is None


def test_lemmas_about_the_order_of_products():
    assert first_failure(among_products([t.mul(A, B), t.mul(C, D)]), [FEW] * 4) is None


@pytest.mark.parametrize("count", [3, 4, 5])
def test_lemmas_that_regroup_a_product(count):
    nested = reduce(lambda rest, factor: t.mul(factor, rest), VARIABLES[:count])
    assert first_failure(regroupings([nested]), [(-3, 0, 2, 5)] * count) is None


@pytest.mark.parametrize(("build", "inner"), [(t.div, t.mul(A, B)), (t.mod, t.mul(A, B)), (t.sub, t.add(B, A))])
def test_a_term_that_cancels_keeps_its_value(build, inner):
    cancelled = build(inner, B)
    assert first_failure([t.implies(t.eq(C, inner), t.eq(build(C, B), cancelled))], [FEW, FEW, range(-12, 17)]) is None


WORDS = {
    "bounded": (word_lemmas.bounded_quotient, (A, B), [range(-20, 21)] * 2),
    "successive": (word_lemmas.successive_dividends, (A, B, C, D), [NUMBERS, FEW, NUMBERS, FEW]),
    "cancelled": (word_lemmas.cancelled_magnitudes, (A, B, C, D), [range(-2, 17), FEW, FEW, FEW]),
    **{
        f"{lemma.__name__} {wrap.__name__}": (lemma, args, ranges)
        for wrap in (t.wrap, t.swrap)
        for lemma, args, ranges in (
            (word_lemmas.unwrapped, [wrap(A, B)], [WIDTHS, range(-40, 41)]),
            (word_lemmas.regrouped, [wrap(A, t.mul(B, C)), D], [WIDTHS, FEW, FEW, FEW]),
        )
    },
}


@pytest.mark.parametrize("case", WORDS)
def test_lemmas_about_machine_integers(case):
    lemma, args, ranges = WORDS[case]
    assert first_failure([fact.term for fact in lemma(*map(Int, args))], ranges) is None


def test_lemmas_about_a_quotient_that_is_multiplied_back():
    assert first_failure(magnitude_lemmas(t.eq(t.div(A, B), t.mul(C, D))), [NUMBERS, FEW, FEW, FEW]) is None


SIGNS = [t.ite(t.lt(each, t.ZERO), t.MINUS_ONE, t.ZERO) for each in (A, B)]
BITWISE = (t.bit_and, t.bit_or, t.bit_xor)


@pytest.mark.parametrize(
    "formula",
    [
        *(t.le(t.ZERO, op(A, B)) for op in BITWISE),
        *(t.le(op(A, B), t.MINUS_ONE) for op in BITWISE),
        *(t.eq(op(*SIGNS), C) for op in BITWISE),
        t.eq(t.bit_xor(A, t.MINUS_ONE), B),
        t.eq(t.bit_and(A, t.const(3)), B),
    ],
)
def test_a_formula_keeps_its_value_without_plain_bitwise_operators(formula):
    plain = without_plain_bitwise(formula)
    assert plain is not formula
    assert first_failure([t.eq(plain, formula)], [NUMBERS, NUMBERS, FEW]) is None


def test_a_false_lemma_is_noticed():
    assert first_failure([t.le(t.div(A, B), t.maximum(A, t.ZERO))], [FEW, FEW]) == (-3, -3)


# They hold one another's numbers as the real ones do. Each is its exponent's bits and its precision.
SMALL = {"f16": (3, 3), "bf16": (4, 2), "f32": (4, 3), "f64": (5, 4)}
ALL, F16 = range(len(FORMATS)), [[form.name for form in FORMATS].index("f16")]
MAGNITUDES, MODES = range(-1, 33), range(len(Rounding))


def floats(name, *args):
    return operation(name, *map(Int, args)).term


FLOATS = {
    "add": (lambda: floats("add", A, B, C), [F16, range(-33, 33), range(-33, 33)]),
    "multiply": (lambda: floats("multiply", A, B, C), [F16, MAGNITUDES, MAGNITUDES]),
    "divide": (lambda: floats("divide", A, B, C), [F16, MAGNITUDES, MAGNITUDES]),
    "remainder": (lambda: floats("remainder", A, B, C), [F16, MAGNITUDES, MAGNITUDES]),
    "widen": (lambda: floats("widen", A, B), [ALL, range(-1, 257)]),
    "narrow": (lambda: floats("narrow", A, B, C, D), [F16, MODES, range(2), range(-1, 257)]),
    "convert": (lambda: floats("narrow", A, B, t.ZERO, floats("widen", C, D)), [ALL, MODES[:2], ALL, range(65)]),
    "from_integer": (lambda: floats("from_integer", A, B), [ALL, range(-1, 300)]),
    "compare": (lambda: floats("difference", A, floats("from_integer", A, B), C), [F16, range(-1, 40), MAGNITUDES]),
}


def with_small_formats(build, ranges):
    """It changes the formats for good, and so runs in a process of its own."""
    for form in FORMATS:
        for field, value in zip(("exponent_bits", "precision"), SMALL[form.name], strict=True):
            object.__setattr__(form, field, value)
    float_terms._operation.cache_clear()
    yield first_failure([lemma.term for lemma in float_lemmas(build())], ranges)


@pytest.mark.parametrize("case", FLOATS)
def test_lemmas_about_floats(case):
    messages = run_jobs([partial(with_small_formats, *FLOATS[case])], workers=1, timeout=600)
    failure, ended = (message for _, message in messages)
    assert (failure, ended.failure) == (None, None)
