"""Explores every path of a Python function whose conditions are symbolic, by running it again for each.

A run appends to a list of steps. With a model it is concrete: every term is a constant, and no solver is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from functools import cached_property, reduce
from operator import or_
from typing import Generic, TypeVar

from attrs import frozen

from verify.smt.solvers.solver import ScopedSolver
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Model

T = TypeVar("T")

MAX_DECISIONS = 300
MAX_PATHS = 20_000
_PRUNING_EFFORT, _PRUNING_WEIGHT = 300_000, 150


class StepKind(Enum):
    GIVEN = "given"
    PREFERENCE = "preference"
    """It steers the search for an input, and rules none out. Quick proofs do without it."""
    BRANCH = "branch"
    CHECK = "check"
    """To be proved from the steps before it. The steps after it may assume it."""


@frozen(eq=False)
class Step:
    kind: StepKind
    condition: Term
    note: object = None

    @property
    def facts(self) -> Iterable[Term]:
        return () if self.kind is StepKind.PREFERENCE else t.conjuncts(self.condition)


def facts_of(steps: Sequence[Step]) -> dict[Term, None]:
    return {fact: None for step in steps for fact in step.facts}


class PathEnds(BaseException):
    """The steps so far cannot all hold. Not an `Exception`, so that explored code does not catch it."""


class ExplorationError(Exception):
    """The explored function does not end, or does not repeat itself."""


class TooManyPaths(Exception):
    pass


class Run:
    def __init__(self, model: Model | None = None, script: _Script | None = None) -> None:
        self.model = model
        self.steps: list[Step] = []
        self.context = t.TRUE
        """The condition under which the code now running really runs."""
        self.known: dict[Term, Term] = {}
        """For some terms, one that the steps so far make equal, and that is constant or small."""
        self.unknown: Callable[..., Term] = t.apply
        """From a symbol and its arguments. A run without a model may fix some unknowns here."""
        self.expansion_limit = t.EXPANSION_LIMIT
        """A quantifier over a constant number of points, up to this, is written out."""
        self._script = script

    def record(self, kind: StepKind, condition: Term, note: object = None) -> None:
        condition = self.known.get(condition, condition)
        if condition is t.TRUE and kind is not StepKind.CHECK:
            return
        self.steps.append(Step(kind, condition, note))
        if self._script:
            self._script.compare(self.steps)
        if condition is t.FALSE:
            raise PathEnds
        for fact in (condition, *t.conjuncts(condition)):
            self.known[fact] = t.TRUE
            self.known[t.not_(fact)] = t.FALSE
            if fact.op == "eq":
                self._narrow(*fact.args)
                self._narrow(*reversed(fact.args))
            elif fact.op == "le" and fact.args[1].high <= t.EXPANSION_LIMIT < fact.args[0].high:
                self._narrow(fact.args[0], t.minimum(fact.args[0], t.const(int(fact.args[1].high))))

    def _narrow(self, term: Term, equal: Term) -> None:
        old, new = self.known.get(term, term), self.known.get(equal, equal)
        if old.op != "const" and (new.op == "const" or new.high <= t.EXPANSION_LIMIT < old.high):
            self.known[term] = new

    def decide(self, condition: Term) -> bool:
        condition = self.known.get(condition, condition)
        if condition.op == "const":
            return condition is t.TRUE
        assert self._script is not None, "a concrete run has only constants"
        outcome = self._script.decide(self.steps, condition)
        self.record(StepKind.BRANCH, condition if outcome else t.not_(condition))
        return outcome

    def proves(self, claim: Term, across_axes: bool) -> bool:
        """True only if the steps so far imply `claim`."""
        if claim.op == "const" or self._script is None:
            return claim is t.TRUE
        return self._script.explorer.proves(self.steps, claim, across_axes)

    def may_hold(self, condition: Term) -> bool:
        """False only if the steps so far rule `condition` out."""
        if condition.op == "const" or self._script is None:
            return condition is t.TRUE
        return self._script.explorer.feasible(self.steps, condition)


_current: ContextVar[Run] = ContextVar("run")


def current() -> Run:
    try:
        return _current.get()
    except LookupError:
        raise ExplorationError("IR exists only while a rule runs; move this into the rule") from None


@frozen
class Path(Generic[T]):
    steps: list[Step]
    result: T


def _run(run: Run, function: Callable[[], T]) -> Path[T]:
    """`function` must catch `PathEnds`."""
    with resumed(run):
        return Path(run.steps, function())


@contextmanager
def resumed(run: Run) -> Iterator[None]:
    token = _current.set(run)
    try:
        yield
    finally:
        _current.reset(token)


def run_concretely(function: Callable[[], T], model: Model) -> Path[T]:
    return _run(Run(model), function)


class _Script:
    """The decisions of one run: those of an earlier run up to a fork, then its own."""

    def __init__(self, explorer: Explorer, decisions: list[bool], expected: list[Term]) -> None:
        self.explorer = explorer
        self.expected = expected
        self.alternatives: list[_Script] = []
        self._decisions = decisions
        self._made = 0

    def compare(self, steps: list[Step]) -> None:
        if len(steps) <= len(self.expected) and steps[-1].condition is not self.expected[len(steps) - 1]:
            raise ExplorationError(_NOT_REPEATABLE)

    def decide(self, steps: list[Step], condition: Term) -> bool:
        if self._made == len(self._decisions):
            if self._made == MAX_DECISIONS:
                raise ExplorationError(f"endless loop: still running after {MAX_DECISIONS} decisions")
            holds = self.explorer.feasible(steps, condition)
            if holds and self.explorer.feasible(steps, t.not_(condition)):
                expected = [*(step.condition for step in steps), t.not_(condition)]
                self.alternatives.append(_Script(self.explorer, [*self._decisions, False], expected))
            self._decisions.append(holds)
        self._made += 1
        return self._decisions[self._made - 1]


_NOT_REPEATABLE = "the rule decided differently when run again; it must depend on the IR alone"


class Explorer:
    """Drops a branch only when the solver proves it infeasible. The true side is explored first."""

    def __init__(self, proves: Callable[[Sequence[Step], Term, bool], bool]) -> None:
        self.proves = proves
        self._answers: dict[tuple[Term, ...], bool] = {}

    @cached_property
    def _solver(self) -> ScopedSolver:
        return ScopedSolver(_PRUNING_EFFORT)

    def feasible(self, steps: list[Step], condition: Term) -> bool:
        # Large and unrelated facts rarely rule a branch out, and make every question slow.
        light = [fact for fact in facts_of(steps) if fact.weight <= _PRUNING_WEIGHT]
        support = condition.support
        for _ in range(2):
            related = [fact for fact in light if fact.support & support]
            support = reduce(or_, (fact.support for fact in related), support)
        facts = (*related, condition)
        if facts not in self._answers:
            self._answers[facts] = self._solver.conflict((), facts) is None
        return self._answers[facts]

    def paths(self, function: Callable[[], T]) -> Iterator[Path[T]]:
        pending = [_Script(self, [], [])]
        for _ in range(MAX_PATHS):
            script = pending.pop()
            path = _run(Run(script=script), function)
            if len(path.steps) < len(script.expected):
                raise ExplorationError(_NOT_REPEATABLE)
            yield path
            pending.extend(script.alternatives)
            if not pending:
                return
        raise TooManyPaths(f"more than {MAX_PATHS} paths")
