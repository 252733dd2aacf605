"""Queries in the IEEE theory."""

from __future__ import annotations

from collections.abc import Iterator

from verify.prove.query import Query
from verify.smt import terms as t
from verify.smt.bitvectors import NotFinite
from verify.smt.bounded import flattened
from verify.smt.float_lemmas import float_lemmas
from verify.smt.float_terms import spelled_out, uses_floats
from verify.smt.ieee import OPERATORS, IEEEWriter
from verify.smt.quantifiers import instances
from verify.smt.smtlib import is_nonlinear
from verify.smt.symbols import Domain
from verify.smt.terms import Term


class _AbstractingWriter(IEEEWriter):
    """A comparison that is unbounded, or that multiplies sizes, becomes an unknown. That only adds models."""

    def _predicate(self, term: Term) -> str:
        compares_numbers = bool(term.args) and not term.args[0].is_bool
        try:
            if compares_numbers and any(map(is_nonlinear, t.notable(term))):
                raise NotFinite
            return super()._predicate(term)
        except NotFinite:
            return self.declare(term, "comparison", [], "Bool")


def float_queries(formula: Term) -> Iterator[Query]:
    """If any of them is unsatisfiable, so is `formula`."""
    if not uses_floats(formula):
        return
    ground = t.and_(formula, *instances([formula], (Domain.LANE,)))
    floats = [term for term in t.notable(ground) if term.op == "float"]
    if any(term.param in OPERATORS for term in floats):
        facts = [lemma.term for term in floats if term.param == "remainder" for lemma in float_lemmas(term)]
        problem = flattened(spelled_out(t.and_(ground, *facts)), OPERATORS)
        yield Query("witness lanes; IEEE floats", "QF_FPBV", _AbstractingWriter().assertion(problem.formula))
