"""Answers many questions about one formula in the IEEE theory."""

from __future__ import annotations

import z3

from verify.smt.solvers.solver import IncrementalSolver
from verify.smt.terms.dag import Term
from verify.smt.theories.ieee import IEEEWriter


class IEEESolver(IncrementalSolver):
    """Turns the floats into bit-vectors once. Z3's own incremental solver for them is many times slower.

    Only the one formula given to `add` may have floats.
    """

    def __init__(self, effort: int) -> None:
        super().__init__(IEEEWriter(), effort, "QF_BV")

    def add(self, formula: Term) -> None:
        commands = self._writer.assertion(formula)
        definitions = "".join(line for line in commands.splitlines(keepends=True) if not line.startswith("(assert "))
        goal = z3.Goal(ctx=self._context)
        goal.add(z3.parse_smt2_string(commands, ctx=self._context))
        self.load(definitions)
        self._z3.add(z3.Then("simplify", "fpa2bv", "simplify", ctx=self._context)(goal).as_expr())
