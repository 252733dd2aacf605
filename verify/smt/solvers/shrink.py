"""Picks the one model that comes first in a fixed order, so that it does not depend on the solver's choices."""

from __future__ import annotations

from bisect import bisect_left

from verify.smt.solvers.solver import Answer, IncrementalSolver
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Role, favourites
from verify.smt.theories.bounded import Flattened

_EXPONENTS = (0, 1, 2, 4, 8, 16, 32, 64, 128, 256)
_BESIDE = 8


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
        """A large one is nearly always just beside a power of two, where some sum or product begins to overflow."""

        def allows(magnitude: int) -> bool:
            return self._allows(self._within(variable, magnitude))

        if allows(0):
            return 0
        bits = next((bits for bits in _EXPONENTS if allows(1 << bits)), None)
        if bits is None:
            raise _GaveUp
        bits = bisect_left(range(bits), True, lo=min(bits, bits // 2 + 1), key=lambda bits: allows(1 << bits))
        too_small, enough = (1 << bits) // 2, 1 << bits
        for guess in (enough - 1, enough - _BESIDE, too_small + _BESIDE):
            if too_small < guess < enough:
                too_small, enough = (too_small, guess) if allows(guess) else (guess, enough)
        while enough - too_small > 1:
            middle = (too_small + enough) // 2
            too_small, enough = (too_small, middle) if allows(middle) else (middle, enough)
        return enough


def smallest_model(solver: IncrementalSolver, problem: Flattened) -> Model | None:
    """`solver` holds the formula of `problem`, which is satisfiable, and is used up. None if it gives up."""
    shrinker = _Shrinker(solver, problem)
    try:
        shrinker.run()
    except _GaveUp:
        return None
    return problem.model(shrinker.values)
