"""Queries over the integers. Each only adds models, so one that is unsatisfiable is a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from verify.smt.solvers.float_queries import float_queries
from verify.smt.solvers.query import Query
from verify.smt.solvers.search import is_nonlinear_in_bits
from verify.smt.solvers.solver import LINEAR
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Domain
from verify.smt.theories.bits import BITWISE, bit_definitions
from verify.smt.theories.lemmas import among_products, lemmas, regroupings
from verify.smt.theories.polynomials import has_nested_products, normalised
from verify.smt.theories.quantifiers import instances
from verify.smt.theories.smtlib import IntegerWriter, is_nonlinear


def integer_query(method: str, formula: Term, nonlinear: bool = False) -> Query:
    return Query(method, "QF_UFNIA" if nonlinear else LINEAR, IntegerWriter(nonlinear).assertion(formula))


@frozen
class Abstraction:
    """Which facts about quantifiers, bits and products go with a formula."""

    method: str
    domains: tuple[Domain, ...]
    products: bool

    def axioms(self, formulas: Sequence[Term]) -> list[Term]:
        axioms = instances(formulas, self.domains)
        found = t.notable(*formulas, *axioms)
        widths = {term.args[0] for term in found if term.op in ("wrap", "swrap", "congruent")}
        changes_width = self.products and sum(width.op != "const" for width in widths) > 1
        if any(term.op in BITWISE for term in found) or (changes_width and not any(map(is_nonlinear_in_bits, found))):
            definitions = bit_definitions([*formulas, *axioms])
            axioms += definitions + instances(definitions, (Domain.BIT,))
        # The last formula is the claim.
        regrouped = regroupings(t.notable(formulas[-1])) if len(formulas) > 1 else []
        return axioms + regrouped + lemmas([*formulas, *axioms], self.products)


ABSTRACTIONS = (
    Abstraction("witness lanes; products uninterpreted", (Domain.LANE,), products=False),
    Abstraction("witness lanes and axes; products by lemmas", (Domain.LANE, Domain.AXIS), products=True),
)


ACROSS_AXES = Abstraction("witness axes; products uninterpreted", (Domain.AXIS,), products=False)


def thorough_queries(formula: Term, floats: bool = True) -> Iterator[Query]:
    fullest = ABSTRACTIONS[-1]
    yield integer_query(fullest.method, t.and_(formula, *fullest.axioms([formula])))
    yield from float_queries(formula) if floats else ()
    if ordered := among_products(t.notable(formula)):
        yield integer_query("products by their order", t.and_(formula, *fullest.axioms([formula]), *ordered))
    ground = t.and_(formula, *instances([formula], fullest.domains))
    if has_nested_products(ground):
        ground = normalised(ground)
        yield integer_query("polynomials in normal form; products by lemmas", t.and_(ground, *lemmas([ground])))
    ground = t.and_(ground, *lemmas([ground]))
    if any(map(is_nonlinear, t.subterms(ground))):
        yield integer_query("nonlinear arithmetic", ground, nonlinear=True)
