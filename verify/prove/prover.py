"""Shows that a formula has no model, by trying abstractions of it in a fixed order."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from verify.smt import terms as t
from verify.smt.bits import BITWISE, with_bits
from verify.smt.lemmas import with_lemmas
from verify.smt.polynomials import has_nested_products, normalised
from verify.smt.quantifiers import instantiated
from verify.smt.smtlib import IntegerWriter, is_nonlinear
from verify.smt.solver import Answer, Solver
from verify.smt.symbols import Domain
from verify.smt.terms import Term

_QUICK_EFFORT, _FULL_EFFORT = 2_000_000, 20_000_000


@frozen
class Query:
    """An SMT-LIB script. Unsatisfiable, if it is part of a proof."""

    method: str
    logic: str
    commands: str

    @property
    def script(self) -> str:
        return f"; {self.method}\n(set-logic {self.logic})\n{self.commands}(check-sat)\n"


def _integer_query(method: str, formula: Term, nonlinear: bool = False) -> Query:
    return Query(method, "QF_UFNIA" if nonlinear else "QF_UFLIA", IntegerWriter(nonlinear).assertion(formula))


def _quick_queries(formula: Term) -> Iterator[Query]:
    for domains, method in (((Domain.LANE,), "one lane"), ((Domain.LANE, Domain.AXIS), "one lane and witness axes")):
        ground = instantiated(formula, domains)
        if any(term.op in BITWISE for term in t.subterms(ground)):
            ground, method = instantiated(with_bits(ground), (Domain.BIT,)), f"{method}, bit by bit"
        yield _integer_query(f"{method}; products uninterpreted", with_lemmas(ground, products=len(domains) > 1))


def _thorough_queries(formula: Term) -> Iterator[Query]:
    yield from _quick_queries(formula)
    ground = instantiated(formula, (Domain.LANE, Domain.AXIS))
    if has_nested_products(ground):
        ground = normalised(ground)
        yield _integer_query("polynomials in normal form; products uninterpreted", with_lemmas(ground))
    ground = with_lemmas(ground)
    if any(map(is_nonlinear, t.subterms(ground))):
        yield _integer_query("nonlinear arithmetic", ground, nonlinear=True)


class Prover:
    """Each query only adds models to its formula, so one that is unsatisfiable is a proof."""

    def __init__(self) -> None:
        self.proofs: dict[Term, Query] = {}
        self._answers: dict[tuple[Query, int, bool], Answer] = {}
        self._satisfiable: set[Query] = set()

    def refutes_quickly(self, formula: Term) -> bool:
        return self._try(formula, _quick_queries(formula), _QUICK_EFFORT, (False,))

    def refutes(self, formula: Term) -> bool:
        return self._try(formula, _thorough_queries(formula), _FULL_EFFORT, (False, True))

    def _try(self, formula: Term, queries: Iterator[Query], effort: int, solvers: tuple[bool, ...]) -> bool:
        if formula is t.FALSE or formula in self.proofs:
            return True
        for query in queries:
            for preprocess in solvers:
                if query not in self._satisfiable and self._answer(query, effort, preprocess) is Answer.UNSAT:
                    self.proofs[formula] = query
                    return True
        return False

    def _answer(self, query: Query, effort: int, preprocess: bool) -> Answer:
        key = (query, effort, preprocess)
        if key not in self._answers:
            solver = Solver(effort, preprocess)
            solver.load(query.commands)
            self._answers[key] = solver.check()
            if self._answers[key] is Answer.SAT:
                self._satisfiable.add(query)
        return self._answers[key]
