"""A formula on a page means what the proof's own does, and its core is minimal."""

import random
from itertools import product

import pytest
from support.terms import W, X, Y, random_condition, random_number

from verify.base.releases import RELEASE
from verify.explain.cores import minimal_core
from verify.explain.enumerations import Enumerations
from verify.explain.notation import WIDTH, Notation, Vocabulary
from verify.explain.simplification import Simplifier
from verify.prove.prover import Prover
from verify.smt.terms import dag as t
from verify.smt.terms.evaluation import Valuation
from verify.smt.terms.symbols import Key, Role, Symbol

KEYS = [(each.param.key, ()) for each in (X, Y, W)]
A, B, C = (t.apply(Symbol(Key(name), Role.FLAG, True, 0, 1)) for name in "abc")
INNER = t.apply(Symbol(Key("rank", "source.source"), Role.RANK, low=0))
PREDICATE = t.apply(Symbol(Key("", "predicate"), Role.CHOICE, low=0, high=2))


def printed(term, names=None):
    enumerations = Enumerations({PREDICATE.param.key: ("eq", "ne", "slt")})
    notation = Notation([term], Vocabulary(names or {}, {}, enumerations, is_about_sizes=False))
    return [*notation.lines(term), *notation.abbreviations()]


def test_a_simplified_formula_is_equal_wherever_the_facts_hold():
    rng, changed = random.Random(3), 0
    points = [Valuation(dict(zip(KEYS, each, strict=True)), {}) for each in product(*[range(-9, 10, 2)] * 2, range(5))]
    for _ in range(60):
        facts = [t.le(rng.choice([X, Y]), t.const(rng.randint(-3, 3))), t.lt(*rng.sample([X, Y, W], 2))]
        term = rng.choice([random_number, random_condition])(rng, 3)
        simpler = Simplifier(facts, {}, Prover()).under(facts, facts)(term)
        changed += simpler is not term
        assert all(each.of(simpler) == each.of(term) for each in points if all(map(each.of, facts)))
    assert changed > 10


def test_only_the_facts_that_are_named_simplify():
    positive, choice = t.lt(t.ZERO, X), t.maximum(X, t.ZERO)
    simplifier = Simplifier([positive], {}, Prover())
    assert simplifier.under([positive], [positive])(choice) is X
    assert simplifier.under([], [])(choice) is choice


def test_a_switch_keeps_only_the_arms_that_the_facts_leave():
    first, second = (t.eq(PREDICATE, value) for value in (t.ZERO, t.ONE))
    switch, facts = t.ite(first, A, t.ite(second, B, C)), [t.or_(first, second)]
    simplifier = Simplifier(facts, {}, Prover())
    assert simplifier.under([], facts)(switch) is t.ite(first, A, B)
    assert simplifier.under([], [])(switch) is switch


def test_a_core_has_just_the_facts_that_are_needed():
    needed = [t.lt(X, Y), t.le(Y, W)]
    facts = [t.le(t.const(-5), X), needed[0], A, t.le(Y, t.const(7)), needed[1]]
    assert minimal_core(t.lt(X, W), facts, [], Prover()) == needed


def test_a_claim_that_does_not_follow_has_no_core():
    assert minimal_core(t.lt(X, W), [t.lt(X, Y)], [], Prover()) is None


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (t.implies(t.and_(A, B), C), "a ∧ b ⇒ c"),
        (t.not_(t.and_(A, B, t.not_(C))), "a ∧ b ⇒ c"),
        (t.not_(t.and_(A, B)), "a ⇒ ¬b"),
        (t.not_(t.or_(A, B)), "¬a ∧ ¬b"),
        (t.or_(t.and_(A, B), C), "(a ∧ b) ∨ c"),
        (t.and_(t.implies(A, B), C), "(a ⇒ b) ∧ c"),
        (t.and_(t.eq(A, B), C), "(a ⇔ b) ∧ c"),
        (t.and_(t.le(t.ZERO, X), t.lt(X, Y)), "0 ≤ x < y"),
        (t.sub(X, t.sub(Y, W)), "x − (y − w)"),
        (t.add(t.add(X, Y), t.const(-1)), "x + y − 1"),
        (t.mul(t.add(X, Y), t.div(X, Y)), "(x + y) · (x div y)"),
        (t.eq(t.apply(RELEASE), t.const(23)), "release = main"),
        (t.le(t.apply(RELEASE), t.const(20)), "release ∈ {19, 20}"),
        (t.not_(t.eq(PREDICATE, t.ONE)), "predicate ∈ {eq, slt}"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_notation(term, text):
    assert printed(term) == [text]


def test_a_path_takes_the_name_of_its_longest_named_part():
    assert printed(INNER, {"source": "inner"}) == ["rank(inner.source)"]
    assert printed(INNER, {"source": "inner", "source.source": "x"}) == ["rank(x)"]
    assert printed(INNER, {"sour": "no"}) == ["rank(source.source)"]


def test_breaking_a_formula_loses_nothing():
    rng = random.Random(4)
    term = t.and_(*(random_condition(rng, 2) for _ in range(30)))
    notation = Notation([term], Vocabulary({}, {}, Enumerations({}), is_about_sizes=False))
    lines = notation.lines(term)
    assert len(lines) > 10
    assert max(map(len, lines)) <= WIDTH
    assert "".join("".join(lines).split()) == "".join(notation.name(term).split())
