"""A model that is found without the solver is a real one."""

import random

import pytest
from support.terms import W, X, Y, random_condition, random_number, random_point

from verify.smt.solvers.local_search import LocalSearch
from verify.smt.terms import dag as t
from verify.smt.terms.evaluation import TooLargeToEvaluate, Valuation
from verify.smt.terms.float_terms import operation
from verify.smt.terms.symbols import Domain, Key, Role, Symbol
from verify.smt.terms.values import Int, integer

AXIS = t.bound_variable(Domain.AXIS, 0)
RANK = t.apply(Symbol(Key("rank"), Role.RANK, low=0))
SIZE = Symbol(Key("size"), Role.SIZE, low=0, domain=Domain.AXIS)
NAME = t.apply(Symbol(Key("name"), Role.DEFINED))


def valuation(point):
    return Valuation({(unknown.param.key, ()): value.param for unknown, value in point.items()}, {})


def test_a_value_is_that_of_the_constant_term():
    rng = random.Random(0)
    for _ in range(1500):
        term, point = rng.choice([random_number, random_condition])(rng, 3), random_point(rng)
        assert valuation(point).of(term) == t.substitute(term, point).param


def test_a_float_operator_is_worked_out():
    total = operation("add", integer(0), Int(t.mul(t.const(1 << 27), X)), 0x3F800000).term
    assert valuation({X: t.const(8)}).of(total) == 0x40400000


def test_a_change_is_seen_by_all_that_was_worked_out_before():
    rng = random.Random(1)
    for _ in range(300):
        term, point = random_number(rng, 3), random_point(rng)
        old = valuation(point).defining({NAME: term})
        old.of(t.add(NAME, Y))
        point[X] = t.const(rng.randint(-9, 9))
        assert old.assigning(X, point[X].param).of(t.add(NAME, Y)) == t.substitute(t.add(term, Y), point).param


def test_each_model_meets_every_fact_and_most_are_found():
    rng, search, found = random.Random(2), LocalSearch(), 0
    for _ in range(300):
        point = random_point(rng)
        conditions = [random_condition(rng, 2) for _ in range(3)]
        goal, *facts = (each if t.substitute(each, point) is t.TRUE else t.not_(each) for each in conditions)
        if model := search.model(goal, facts):
            found += 1
            own = {unknown: t.const(model.of(unknown)) for unknown in (X, Y, W)}
            assert all(unknown.low <= value.param <= unknown.high for unknown, value in own.items())
            assert t.substitute(t.and_(goal, *facts), own) is t.TRUE
    assert found > 240


def test_it_reaches_into_binders():
    is_large = t.lt(t.const(5), t.apply(SIZE, AXIS))
    model = LocalSearch().model(t.forall(AXIS, RANK, is_large), [t.eq(RANK, t.const(3))])
    assert [model.of(t.apply(SIZE, t.const(axis))) > 5 for axis in range(3)] == [True] * 3


@pytest.mark.parametrize(
    "facts",
    [
        [t.lt(X, Y), t.lt(Y, X)],
        [t.predicate("eq", (NAME, X)), t.predicate("eq", (NAME, t.add(X, t.ONE)))],
        [t.predicate("eq", (NAME, t.add(NAME, t.ONE)))],
        [t.eq(RANK, t.const(1 << 40)), t.forall(AXIS, RANK, t.lt(t.apply(SIZE, AXIS), AXIS))],
    ],
    ids=["contradiction", "two-definitions", "circular-definition", "huge-binder"],
)
def test_what_has_no_model_gets_none(facts):
    assert LocalSearch().model(t.TRUE, facts) is None


def test_a_huge_power_is_refused_and_not_computed():
    with pytest.raises(TooLargeToEvaluate):
        Valuation({(RANK.param.key, ()): 1 << 40}, {}).of(t.pow2(RANK))
