"""Queries in the IEEE theory."""

from __future__ import annotations

from collections.abc import Iterator

from verify.smt.solvers.query import Query
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import spelled_out, uses_floats
from verify.smt.terms.symbols import Domain
from verify.smt.theories.bitvectors import AbstractingWriter
from verify.smt.theories.bounded import flattened
from verify.smt.theories.float_lemmas import float_lemmas
from verify.smt.theories.ieee import OPERATORS, IEEEWriter
from verify.smt.theories.quantifiers import instances
from verify.smt.theories.smtlib import is_nonlinear


class _Writer(AbstractingWriter, IEEEWriter):
    def _is_too_hard(self, predicate: Term) -> bool:
        """One that multiplies sizes."""
        return bool(predicate.args) and not predicate.args[0].is_bool and any(map(is_nonlinear, t.notable(predicate)))


def float_queries(formula: Term) -> Iterator[Query]:
    """If any of them is unsatisfiable, so is `formula`."""
    if not uses_floats(formula):
        return
    ground = t.and_(formula, *instances([formula], (Domain.LANE,)))
    floats = [term for term in t.notable(ground) if term.op == "float"]
    if any(term.param in OPERATORS for term in floats):
        facts = [lemma.term for term in floats if term.param == "remainder" for lemma in float_lemmas(term)]
        problem = flattened(spelled_out(t.and_(ground, *facts)), OPERATORS)
        yield Query("witness lanes; IEEE floats", "QF_FPBV", _Writer().assertion(problem.formula))
