"""Picks the one model that comes first in a fixed order, so that it does not depend on the solver's choices."""

from __future__ import annotations

from verify.smt.solvers.solver import Answer, IncrementalSolver
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Role, favourites
from verify.smt.theories.bounded import Flattened

_MAX_MAGNITUDE = 1 << 200


class _GaveUp(Exception):
    pass


class _Shrinker:
    """Invariant: the formula is satisfiable together with all that it has told the solver."""

    def __init__(self, solver: IncrementalSolver, problem: Flattened) -> None:
        self._solver = solver
        self._symbols = {variable: symbol for variable, (symbol, _) in problem.applications.items()}
        self.values: dict[Term, Term] = {}

    def _favourites(self, variable: Term) -> list[Term]:
        listed = favourites(self._symbols[variable])
        return [t.truth(value) if variable.is_bool else t.const(value) for value in listed]

    def _allows(self, *facts: Term) -> bool:
        return self._solver.satisfiable(facts) is Answer.SAT

    def _fix(self, variable: Term, value: Term) -> None:
        self._solver.fix(t.eq(variable, value))
        self.values[variable] = value

    def run(self) -> None:
        visible = [variable for variable, symbol in self._symbols.items() if symbol.role < Role.INTERNAL]
        pending = sorted(visible, key=lambda variable: self._symbols[variable].role)
        while pending:
            taken = self._take_first_favourites(pending)
            if taken < len(pending):
                self._fix(pending[taken], self._best_value(pending[taken]))
            pending = pending[taken + 1 :]

    def _take_first_favourites(self, pending: list[Term]) -> int:
        """Gives as long a run of `pending` as possible its first favourite."""
        wishes = [t.eq(variable, self._favourites(variable)[0]) for variable in pending]
        while wishes and (answer := self._solver.satisfiable(wishes)) is not Answer.SAT:
            blamed = self._solver.conflict(wishes) if answer is Answer.UNSAT else []
            del wishes[max(blamed, default=len(wishes) // 2) :]
        for variable in pending[: len(wishes)]:
            self._fix(variable, self._favourites(variable)[0])
        return len(wishes)

    def _best_value(self, variable: Term) -> Term:
        others = [t.TRUE] if variable.is_bool else self._favourites(variable)[1:]
        for value in others:
            if self._allows(t.eq(variable, value)):
                return value
        if variable.is_bool:
            raise _GaveUp
        if self._symbols[variable].role is Role.BITS:
            plain = t.not_(self._within(variable, 1))
            if self._allows(plain):
                self._solver.fix(plain)
        magnitude = self._smallest_magnitude(variable)
        for value in (t.const(magnitude), t.const(-magnitude)):
            if self._allows(t.eq(variable, value)):
                return value
        raise _GaveUp

    @staticmethod
    def _within(variable: Term, magnitude: int) -> Term:
        return t.and_(t.le(t.const(-magnitude), variable), t.le(variable, t.const(magnitude)))

    def _smallest_magnitude(self, variable: Term) -> int:
        too_small, enough = -1, 0
        while not self._allows(self._within(variable, enough)):
            too_small, enough = enough, max(enough * enough, enough + 1)
            if too_small > _MAX_MAGNITUDE:
                raise _GaveUp
        while enough - too_small > 1:
            middle = (too_small + enough) // 2
            too_small, enough = (
                (too_small, middle) if self._allows(self._within(variable, middle)) else (middle, enough)
            )
        return enough


def smallest_model(solver: IncrementalSolver, problem: Flattened) -> Model | None:
    """`solver` holds the formula of `problem`, and has found it satisfiable, and is used up. None if the solver gives up."""
    shrinker = _Shrinker(solver, problem)
    try:
        shrinker.run()
    except _GaveUp:
        return None
    return problem.model(shrinker.values)
