"""Calls to Z3."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum

import z3

from verify.smt.terms.dag import Term, notable
from verify.smt.theories.smtlib import IntegerWriter, Writer

LINEAR = "QF_UFLIA"


def solver_version() -> str:
    return str(z3.get_full_version())


class Answer(Enum):
    """Whether a formula has a model. `UNKNOWN` is never taken for either of the others."""

    SAT = "sat"
    UNSAT = "unsat"
    UNKNOWN = "unknown"


_shared: ContextVar[z3.Context | None] = ContextVar("shared context", default=None)


class SharedContext:
    """A new context costs more than a small query. In a shared one, earlier queries bear on which are given up."""

    def __init__(self) -> None:
        self._context = z3.Context()

    @contextmanager
    def entered(self) -> Iterator[None]:
        token = _shared.set(self._context)
        try:
            yield
        finally:
            _shared.reset(token)


class Solver:
    """A Z3 solver in a context of its own, so that `effort` stops it at the same point on any machine."""

    def __init__(self, effort: int, preprocess: bool = False, logic: str | None = None) -> None:
        self._context = _shared.get() or z3.Context()
        if logic and logic.endswith("BV"):
            # `SolverFor` would also make Z3's global context.
            own = self._context.ref()
            self._z3 = z3.Solver(z3.Z3_mk_solver_for_logic(own, z3.Z3_mk_string_symbol(own, logic)), self._context)
        else:
            self._z3 = (z3.Solver if preprocess else z3.SimpleSolver)(ctx=self._context)
        self._z3.set("rlimit", effort, "ctrl_c", False)
        if logic == LINEAR:
            # The older simplex is about twice as fast on sizes that are only compared.
            self._z3.set("arith.solver", 2)
        self._used_by_others = 0
        if _shared.get():
            self._used_by_others = self.resources_used()

    def load(self, commands: str) -> None:
        if commands:
            self._z3.from_string(commands)

    def check(self, switches: Sequence[z3.BoolRef] = ()) -> Answer:
        asts = (z3.Ast * len(switches))(*(switch.ast for switch in switches))
        result = z3.Z3_solver_check_assumptions(self._context.ref(), self._z3.solver, len(switches), asts)
        return {z3.Z3_L_TRUE: Answer.SAT, z3.Z3_L_FALSE: Answer.UNSAT}.get(result, Answer.UNKNOWN)

    def resources_used(self) -> int:
        """In the units of `effort`."""
        return sum(value for name, value in self._z3.statistics() if name == "rlimit count") - self._used_by_others

    def values(self) -> dict[str, int]:
        """After `sat`: each Boolean, and each bit-vector as a signed number, by its quoted name."""
        model = self._z3.model()
        found = ((f"|{each.name()}|", model[each]) for each in model.decls() if each.arity() == 0)
        return {name: value.as_signed_long() if z3.is_bv_value(value) else z3.is_true(value) for name, value in found}


class IncrementalSolver(Solver):
    """Answers many questions about subsets of the formulas that it has seen."""

    def __init__(self, writer: Writer, effort: int, logic: str | None = None) -> None:
        super().__init__(effort, logic=logic)
        self._writer = writer
        self._switches: dict[Term, z3.BoolRef] = {}
        self._fixed: list[Term] = []
        self.ever_gave_up = False

    def fix(self, fact: Term) -> None:
        """For all later questions."""
        self._fixed.append(fact)

    def add(self, formula: Term) -> None:
        self.load(self._writer.assertion(formula))

    def satisfiable(self, formulas: Sequence[Term]) -> Answer:
        commands = [f"(assert {self._writer.expression(fact)})" for fact in self._fixed]
        self._fixed.clear()
        for formula in formulas:
            if formula not in self._switches:
                name = f"switch{len(self._switches)}"
                text = self._writer.expression(formula)
                commands.append(f"(declare-fun {name} () Bool)(assert (=> {name} {text}))")
                self._switches[formula] = z3.Bool(name, self._context)
        self.load(self._writer.take_commands() + "".join(commands))
        answer = self.check([self._switches[formula] for formula in formulas])
        self.ever_gave_up |= answer is Answer.UNKNOWN
        return answer

    def conflict(self, formulas: Sequence[Term]) -> list[int]:
        """After `unsat`: the positions of some of `formulas` that cannot hold together."""
        core = {switch.get_id() for switch in self._z3.unsat_core()}
        return [i for i, formula in enumerate(formulas) if self._switches[formula].get_id() in core]


class _DeferringWriter(IntegerWriter):
    """Keeps the bounds of unknowns apart, to be asserted only where they matter."""

    def __init__(self) -> None:
        super().__init__()
        self.bounds: dict[Term, str] = {}

    def _bound(self, term: Term, assertion: str) -> None:
        self.bounds[term] = self.bounds.get(term, "") + assertion


class ScopedSolver(Solver):
    """Parses each term once, but keeps nothing from one question to the next, so each costs what it mentions."""

    def __init__(self, effort: int) -> None:
        super().__init__(effort, logic=LINEAR)
        self._writer = _DeferringWriter()
        self._switches: list[z3.BoolRef] = []
        self.gave_up = False
        """The last question took too much effort."""

    def conflict(self, facts: Sequence[Term], background: Sequence[Term]) -> list[Term] | None:
        """Some of `facts` that cannot hold together with `background`, or None if none are found."""
        tracked = [f"(assert (=> switch{i} {self._writer.expression(fact)}))" for i, fact in enumerate(facts)]
        plain = [f"(assert {self._writer.expression(term)})" for term in background]
        bounds = [self._writer.bounds.get(term, "") for term in notable(*facts, *background)]
        names = [f"switch{i}" for i in range(len(self._switches), len(facts))]
        self._switches += [z3.Bool(name, self._context) for name in names]
        self.load(self._writer.take_commands() + "".join(f"(declare-fun {name} () Bool)" for name in names))
        self._z3.push()
        self.load("".join((*bounds, *plain, *tracked)))
        core = None
        answer = self.check(self._switches[: len(facts)])
        self.gave_up = answer is Answer.UNKNOWN
        if answer is Answer.UNSAT:
            places = sorted(int(switch.decl().name().removeprefix("switch")) for switch in self._z3.unsat_core())
            core = [facts[place] for place in places]
        self._z3.pop()
        return core
