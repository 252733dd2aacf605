"""Calls to Z3."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import Any

from verify.smt.solvers.libz3 import Context, Handle, array, version
from verify.smt.terms.dag import Term, notable
from verify.smt.theories.smtlib import IntegerWriter, Writer

LINEAR = "QF_UFLIA"
_FALSE, _TRUE, _BIT_VECTOR_SORT = -1, 1, 4
"""As in `Z3_lbool` and `Z3_sort_kind`."""


def solver_version() -> str:
    return version()


class Answer(Enum):
    """Whether a formula has a model. `UNKNOWN` is never taken for either of the others."""

    SAT = "sat"
    UNSAT = "unsat"
    UNKNOWN = "unknown"


_ANSWERS = {_TRUE: Answer.SAT, _FALSE: Answer.UNSAT}
_shared: ContextVar[Context | None] = ContextVar("shared context", default=None)


class SharedContext:
    """A new context costs more than a small query. In a shared one, earlier queries bear on which are given up."""

    def __init__(self) -> None:
        self._context = Context()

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
        self._context = context = _shared.get() or Context()
        if logic and logic.endswith("BV"):
            self._z3: Handle = context.call("mk_solver_for_logic", context.symbol(logic))
        else:
            self._z3 = context.call("mk_solver" if preprocess else "mk_simple_solver")
        self._call("inc_ref")
        self._set({"rlimit": effort, "ctrl_c": False})
        if logic == LINEAR:
            # The older simplex is about twice as fast on sizes that are only compared.
            self._set({"arith.solver": 2})
        self._used_by_others = 0
        if _shared.get():
            self._used_by_others = self.resources_used()

    def __del__(self) -> None:
        if hasattr(self, "_z3"):
            self._context.release_solver(self._z3)

    def _call(self, name: str, *arguments: object) -> Any:
        return self._context.call(f"solver_{name}", self._z3, *arguments)

    def _set(self, options: Mapping[str, int]) -> None:
        context = self._context
        with context.holding("params", context.call("mk_params")) as params:
            for name, value in options.items():
                setter = "params_set_bool" if isinstance(value, bool) else "params_set_uint"
                context.call(setter, params, context.symbol(name), value)
            self._call("set_params", params)

    def _switch(self, name: str) -> Handle:
        """A Boolean unknown, which lasts as long as the context."""
        context = self._context
        switch: Handle = context.call("mk_const", context.symbol(name), context.call("mk_bool_sort"))
        context.call("inc_ref", switch)
        return switch

    def _core(self) -> set[Handle]:
        """After `unsat`: some switches that cannot all be on. Z3 keeps one copy of each term."""
        with self._context.holding("ast_vector", self._call("get_unsat_core")) as core:
            return set(self._context.items(core))

    def load(self, commands: str) -> None:
        if commands:
            self._call("from_string", commands.encode())

    def check(self, switches: Sequence[Handle] = ()) -> Answer:
        return _ANSWERS.get(self._call("check_assumptions", *array(switches)), Answer.UNKNOWN)

    def resources_used(self) -> int:
        """In the units of `effort`."""
        call, used = self._context.call, 0
        with self._context.holding("stats", self._call("get_statistics")) as stats:
            for i in range(call("stats_size", stats)):
                if call("stats_get_key", stats, i) == b"rlimit count":
                    kind = "uint" if call("stats_is_uint", stats, i) else "double"
                    used += int(call(f"stats_get_{kind}_value", stats, i))
        return used - self._used_by_others

    def _value(self, constant: Handle) -> int:
        call = self._context.call
        sort = call("get_sort", constant)
        if call("get_sort_kind", sort) != _BIT_VECTOR_SORT or not call("is_numeral_ast", constant):
            return bool(call("get_bool_value", constant) == _TRUE)
        bits, width = int(call("get_numeral_string", constant)), int(call("get_bv_sort_size", sort))
        return bits - (bits >> (width - 1) << width)

    def values(self) -> dict[str, int]:
        """After `sat`: each Boolean, and each bit-vector as a signed number, by its quoted name."""
        call, values = self._context.call, {}
        with self._context.holding("model", self._call("get_model")) as model:
            for i in range(call("model_get_num_consts", model)):
                unknown = call("model_get_const_decl", model, i)
                name = call("get_symbol_string", call("get_decl_name", unknown)).decode()
                values[f"|{name}|"] = self._value(call("model_get_const_interp", model, unknown))
        return values


class IncrementalSolver(Solver):
    """Answers many questions about subsets of the formulas that it has seen."""

    def __init__(self, writer: Writer, effort: int, logic: str | None = None) -> None:
        super().__init__(effort, logic=logic)
        self._writer = writer
        self._switches: dict[Term, Handle] = {}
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
                self._switches[formula] = self._switch(name)
        self.load(self._writer.take_commands() + "".join(commands))
        answer = self.check([self._switches[formula] for formula in formulas])
        self.ever_gave_up |= answer is Answer.UNKNOWN
        return answer

    def conflict(self, formulas: Sequence[Term]) -> list[int]:
        """After `unsat`: the positions of some of `formulas` that cannot hold together."""
        core = self._core()
        return [i for i, formula in enumerate(formulas) if self._switches[formula] in core]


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
        self._switches: list[Handle] = []
        self.gave_up = False
        """The last question took too much effort."""

    def conflict(self, facts: Sequence[Term], background: Sequence[Term]) -> list[Term] | None:
        """Some of `facts` that cannot hold together with `background`, or None if none are found."""
        tracked = [f"(assert (=> switch{i} {self._writer.expression(fact)}))" for i, fact in enumerate(facts)]
        plain = [f"(assert {self._writer.expression(term)})" for term in background]
        bounds = [self._writer.bounds.get(term, "") for term in notable(*facts, *background)]
        names = [f"switch{i}" for i in range(len(self._switches), len(facts))]
        self._switches += [self._switch(name) for name in names]
        self.load(self._writer.take_commands() + "".join(f"(declare-fun {name} () Bool)" for name in names))
        self._call("push")
        self.load("".join((*bounds, *plain, *tracked)))
        core = None
        answer = self.check(self._switches[: len(facts)])
        self.gave_up = answer is Answer.UNKNOWN
        if answer is Answer.UNSAT:
            needed = self._core()
            core = [fact for fact, switch in zip(facts, self._switches, strict=False) if switch in needed]
        self._call("pop", 1)
        return core
