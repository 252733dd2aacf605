"""The one place that calls Z3."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

import z3

from verify.smt.smtlib import Writer
from verify.smt.terms import Term


class Answer(Enum):
    SAT = "sat"
    UNSAT = "unsat"
    UNKNOWN = "unknown"


class Solver:
    """A Z3 solver in a context of its own, so that `effort` stops it at the same point on any machine."""

    def __init__(self, effort: int, preprocess: bool = False, logic: str | None = None) -> None:
        self._context = z3.Context()
        if logic:
            self._z3 = z3.SolverFor(logic, ctx=self._context)
        else:
            self._z3 = (z3.Solver if preprocess else z3.SimpleSolver)(ctx=self._context)
        self._z3.set("rlimit", effort, "ctrl_c", False)

    def load(self, commands: str) -> None:
        if commands:
            self._z3.from_string(commands)

    def check(self, switches: Sequence[z3.BoolRef] = ()) -> Answer:
        asts = (z3.Ast * len(switches))(*(switch.ast for switch in switches))
        result = z3.Z3_solver_check_assumptions(self._context.ref(), self._z3.solver, len(switches), asts)
        return {z3.Z3_L_TRUE: Answer.SAT, z3.Z3_L_FALSE: Answer.UNSAT}.get(result, Answer.UNKNOWN)


class IncrementalSolver(Solver):
    """Answers many questions about subsets of the formulas that it has seen."""

    def __init__(self, writer: Writer, effort: int, logic: str | None = None) -> None:
        super().__init__(effort, logic=logic)
        self._writer = writer
        self._switches: dict[Term, z3.BoolRef] = {}

    def add(self, formula: Term) -> None:
        self.load(self._writer.assertion(formula))

    def satisfiable(self, formulas: Sequence[Term]) -> Answer:
        commands = []
        for formula in formulas:
            if formula not in self._switches:
                name = f"switch{len(self._switches)}"
                text = self._writer.expression(formula)
                commands.append(f"(declare-fun {name} () Bool)(assert (=> {name} {text}))")
                self._switches[formula] = z3.Bool(name, self._context)
        self.load(self._writer.take_commands() + "".join(commands))
        return self.check([self._switches[formula] for formula in formulas])

    def conflict(self, formulas: Sequence[Term]) -> list[int]:
        """After `unsat`: the positions of some of `formulas` that cannot hold together."""
        core = {switch.get_id() for switch in self._z3.unsat_core()}
        return [i for i, formula in enumerate(formulas) if self._switches[formula].get_id() in core]
