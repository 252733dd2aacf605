"""Each way of reading a term agrees with its concrete value."""

import random
from itertools import product

import pytest
from support.terms import ARITHMETIC, BITWISE, W, X, Y, random_number, random_point

from verify.smt.solvers.solver import Answer, IncrementalSolver, Solver
from verify.smt.terms import dag as t
from verify.smt.terms.symbols import Domain, Role, Symbol
from verify.smt.theories.bits import BIT, bit, bit_definition
from verify.smt.theories.bitvectors import BitVectorWriter
from verify.smt.theories.bounded import linearised, with_widths
from verify.smt.theories.lemmas import lemmas
from verify.smt.theories.polynomials import normalised
from verify.smt.theories.quantifiers import instances
from verify.smt.theories.smtlib import IntegerWriter


def cases(count, **options):
    rng = random.Random(7)
    return [(random_number(rng, 3, **options), random_point(rng)) for _ in range(count)]


def test_operators_have_their_stated_values():
    def value(build, *args):
        return build(*map(t.const, args)).param

    assert [value(t.div, a, b) for a, b in ((7, 2), (-7, 2), (7, -2), (-7, -2), (7, 0))] == [3, -4, -3, 4, 0]
    assert [value(t.mod, a, b) for a, b in ((7, 2), (-7, 2), (-7, -2), (-7, 0))] == [1, 1, 1, -7]
    assert [value(t.wrap, 8, -1), value(t.swrap, 8, 200), value(t.swrap, 0, 5), value(t.swrap, 1, 1)] == [
        255,
        -56,
        0,
        -1,
    ]
    assert [value(t.shl, -3, 2), value(t.shr, -3, 1), value(t.pow2, -1), value(t.pow2, 700)] == [-12, -2, 1, 1 << 700]


@pytest.mark.parametrize("build", [*ARITHMETIC, *BITWISE, t.shl, t.shr, t.wrap, t.swrap, t.eq, t.le])
def test_simplifying_early_gives_the_value_of_evaluating_late(build):
    rng = random.Random(1)
    for _ in range(400):
        a, b, point = (random_number(rng, rng.randrange(3)), random_number(rng, rng.randrange(2)), random_point(rng))
        if build in (t.wrap, t.swrap):
            a, b = t.maximum(b, t.ZERO), a
        term = build(a, b)
        expected = build(t.substitute(a, point), t.substitute(b, point))
        assert t.substitute(term, point) is expected
        assert term.low <= expected.param <= term.high


def has_only_its_value(solver, formula_of, term, point):
    at_point = [t.predicate("eq", pair) for pair in point.items()]
    same = formula_of(t.eq(term, t.substitute(term, point)))
    differs = formula_of(t.not_(t.eq(term, t.substitute(term, point))))
    return (solver.satisfiable([*at_point, same]), solver.satisfiable([*at_point, differs])) == (
        Answer.SAT,
        Answer.UNSAT,
    )


def test_bit_vectors_are_exact():
    for term, point in cases(150):
        solver = IncrementalSolver(BitVectorWriter(), 10**8, "QF_BV")
        assert has_only_its_value(solver, lambda formula: formula, term, point)


def test_integers_are_exact_once_widths_are_split():
    for term, point in cases(100, bitwise=False):
        solver = IncrementalSolver(IntegerWriter(nonlinear=True), 10**8)
        assert has_only_its_value(solver, lambda f: linearised(with_widths(f, (0, 1, 2, 3, 4))), term, point)


def test_every_lemma_is_true():
    checked = 0
    for term, point in cases(600):
        for lemma in lemmas([term, t.congruent(W, term, Y)]):
            assert t.substitute(lemma, point) is t.TRUE
            checked += 1
    assert checked > 10_000


@pytest.mark.parametrize("build", [t.mul, t.div])
def test_lemmas_about_products_hold_for_all_integers(build):
    a, b = (t.apply(Symbol(name, Role.NUMBER)) for name in "ab")
    for lemma in lemmas([build(a, b)]):
        solver = Solver(10**8, preprocess=True)
        solver.load(IntegerWriter(nonlinear=True).assertion(t.not_(lemma)))
        assert solver.check() is Answer.UNSAT


def with_true_bits(term, point):
    def step(each):
        if each.op == "bit_length":
            return t.const(16)
        if each.op == "apply" and each.param == BIT and all(arg.op == "const" for arg in each.args):
            return t.truth(each.args[0].param >> max(each.args[1].param, 0) & 1)
        return point.get(each, each)

    t.CONSTRUCTORS["bit_length"] = lambda *args: t.const(16)
    try:
        return t.transform(t.transform(term, step), step)
    finally:
        del t.CONSTRUCTORS["bit_length"]


def test_the_bit_view_gives_the_bits_of_the_value():
    for (term, point), position in product(cases(400), range(6)):
        expected = t.substitute(term, point).param >> position & 1
        assert with_true_bits(bit(term, t.const(position)), point) is t.truth(expected)


def test_comparisons_mean_the_same_bit_by_bit():
    for term, point in cases(300):
        for atom in (t.congruent(W, term, Y), t.eq(t.wrap(W, term), Y), t.le(t.ZERO, t.swrap(W, term))):
            if (definition := bit_definition(atom)) is not None:
                assert with_true_bits(definition, point) is t.substitute(atom, point)


def test_normal_forms_keep_the_value_and_join_equal_polynomials():
    for term, point in cases(60):
        assert t.substitute(normalised(t.le(term, Y)), point) is t.substitute(t.le(term, Y), point)
    assert normalised(t.eq(t.mul(t.add(X, Y), t.sub(X, Y)), t.sub(t.mul(X, X), t.mul(Y, Y)))) is t.TRUE


def test_instances_settle_what_holds_for_any_rank_and_nothing_else():
    rank, axis = t.apply(Symbol("rank", Role.RANK, low=0)), t.bound_variable(Domain.AXIS, 0)
    a, b, c = (t.apply(Symbol(name, Role.SIZE, domain=Domain.AXIS), axis) for name in "abc")

    def answer(*formulas):
        solver = IncrementalSolver(IntegerWriter(), 10**7)
        return solver.satisfiable([*formulas, *instances(formulas, [Domain.AXIS])])

    def same(x, y):
        return t.forall(axis, rank, t.eq(x, y))

    products_differ = t.not_(t.eq(t.product(axis, rank, a), t.product(axis, rank, b)))
    assert answer(same(a, b), same(b, c), t.not_(same(a, c))) is Answer.UNSAT
    assert answer(same(a, b), t.not_(same(b, c)), t.not_(same(a, c))) is Answer.SAT
    assert answer(same(a, b), products_differ) is Answer.UNSAT
    assert answer(same(a, c), products_differ) is Answer.SAT
