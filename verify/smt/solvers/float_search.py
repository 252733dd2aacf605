"""Looks for a model of a bounded formula that has floats."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from verify.smt.solvers.ieee_solver import IEEESolver
from verify.smt.solvers.shrink import smallest_model
from verify.smt.solvers.solver import Answer
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import LINEAR, spelled_out, with_capped_integers
from verify.smt.terms.models import Model, Point
from verify.smt.terms.symbols import Role
from verify.smt.theories.bitvectors import NotFinite
from verify.smt.theories.bounded import flattened
from verify.smt.theories.float_lemmas import float_lemmas
from verify.smt.theories.ieee import MAX_CAP, OPERATORS


def float_operators(formula: Term) -> set[str]:
    return {term.param for term in t.everywhere(formula) if term.op == "float"}


def _format_unknown(formula: Term) -> Term | None:
    formats = [term.args[0] for term in t.notable(formula) if term.op == "float"]
    unknowns = (term for term in t.subterms(*formats) if term.op == "apply" and not term.args and not term.is_bool)
    return next((term for term in unknowns if term.param.role is Role.CHOICE), None)


def _by_format(formula: Term) -> Iterator[tuple[Term, dict[Point, int]]]:
    """`formula` for each choice of its formats, and that choice. One circuit for them all is much slower."""
    if formula is t.FALSE:
        return
    if (unknown := _format_unknown(formula)) is None:
        yield formula, {}
        return
    for value in range(int(unknown.low), int(unknown.high) + 1):
        for case, chosen in _by_format(t.substitute(formula, {unknown: t.const(value)})):
            yield case, {(unknown.param.key, ()): value, **chosen}


def float_candidate(formula: Term, rounds: bool, max_width: int, effort: int) -> Model | None:
    """Without `rounds`, the operators that round are known only by their lemmas."""
    exact = OPERATORS if rounds else ()
    for case, chosen in _by_format(with_capped_integers(formula, min(max_width + 1, MAX_CAP))):
        rough = (term for term in t.notable(case) if term.op == "float" and term.param not in (*LINEAR, *exact))
        facts = [lemma.term for term in rough for lemma in float_lemmas(term)]
        problem = flattened(spelled_out(t.and_(case, *facts)), exact)
        if problem.formula is t.FALSE:
            continue
        solver = IEEESolver(effort)
        try:
            solver.add(problem.formula)
        except NotFinite:
            return None
        if solver.satisfiable(()) is Answer.SAT and (found := smallest_model(solver, problem)):
            return evolve(found, values={**found.values, **chosen})
    return None
