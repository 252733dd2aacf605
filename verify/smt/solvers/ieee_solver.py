"""Answers many questions about one formula in the IEEE theory."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from verify.smt.solvers.libz3 import Handle, array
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
        context, call = self._context, self._context.call
        with ExitStack() as stack:

            def made(kind: str, function: str, *arguments: Any) -> Handle:
                return stack.enter_context(context.holding(kind, call(function, *arguments)))

            goal = made("goal", "mk_goal", True, False, False)
            parsed = made("ast_vector", "parse_smtlib2_string", commands.encode(), 0, None, None, 0, None, None)
            for assertion in context.items(parsed):
                call("goal_assert", goal, assertion)
            self.load(definitions)
            tactic = made("tactic", "mk_tactic", b"simplify")
            for name in (b"fpa2bv", b"simplify"):
                tactic = made("tactic", "tactic_and_then", tactic, made("tactic", "mk_tactic", name))
            result = made("apply_result", "tactic_apply", tactic, goal)
            # None of these tactics splits a goal.
            [bits] = (
                made("goal", "apply_result_get_subgoal", result, i)
                for i in range(call("apply_result_get_num_subgoals", result))
            )
            parts = [call("goal_formula", bits, i) for i in range(call("goal_size", bits))] or [call("mk_true")]
            whole = parts[0] if len(parts) == 1 else call("mk_and", *array(parts))
            call("inc_ref", whole)
            self._call("assert", whole)
