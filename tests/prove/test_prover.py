"""What the prover remembers spares it queries, and changes no answer."""

from support.terms import W, X, Y

from verify.prove.prover import Prover
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.solvers.solver import Solver
from verify.smt.terms import dag as t


def test_facts_that_are_too_weak_are_not_asked_about_again_but_more_are(monkeypatch):
    asked, check = [], Solver.check
    monkeypatch.setattr(Solver, "check", lambda *arguments: asked.append(1) or check(*arguments))
    monkeypatch.setattr(LocalSearch, "model", lambda *_: None)
    prover, claim, facts = Prover(), t.lt(X, W), [t.lt(X, Y), t.le(t.ZERO, X)]
    assert prover.core(claim, facts) is None
    assert asked
    asked.clear()
    assert prover.core(claim, facts[:1]) is None
    assert not asked
    assert prover.core(claim, [*facts, t.le(Y, W)]) == [facts[0], t.le(Y, W)]
