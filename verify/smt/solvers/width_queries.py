"""A query in bit-vectors, for a rule that only applies to narrow integers, such as `i1` or `i32`."""

from __future__ import annotations

from verify.smt.solvers.query import Query
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Domain
from verify.smt.theories.bitvectors import AbstractingWriter
from verify.smt.theories.bounded import flattened
from verify.smt.theories.quantifiers import instances

_WIDEST = t.const(128)


def value_widths(formula: Term) -> list[Term]:
    """Those that `formula` reads a value at, or reduces one to."""
    found = t.subterms(formula, into_binders=True)
    sized = (term for term in found if t.is_bits(term) or term.op in ("wrap", "swrap", "congruent"))
    return list(dict.fromkeys(term.args[0] for term in sized))


def are_narrow(widths: list[Term]) -> Term:
    return t.and_(*(t.le(width, _WIDEST) for width in widths))


def narrow_query(formula: Term, widths: list[Term]) -> Query:
    """If it is unsatisfiable, `formula` has no model in which `widths` are narrow."""
    capped = t.substitute(formula, {width: t.minimum(width, _WIDEST) for width in widths})
    ground = t.and_(capped, *instances([capped], (Domain.LANE,)))
    return Query("witness lanes; bit-vectors", "QF_BV", AbstractingWriter().assertion(flattened(ground).formula))
