"""Explores every path of a Python function whose conditions are symbolic, by running it again for each."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import TypeVar

from verify.smt.solvers.local_search import LocalSearch
from verify.smt.solvers.solver import ScopedSolver
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import ExplorationError, Path, Run, Script, Step, TooManyPaths, facts_of, followed

T = TypeVar("T")
MAX_DECISIONS = 300
MAX_PATHS = 20_000
_MAX_YOUNG_OBJECTS = 200_000
_PRUNING_EFFORT, _PRUNING_WEIGHT = 300_000, 150
_NOT_REPEATABLE = "the rule decided differently when run again; it must depend on the IR alone"
_Answers = dict[tuple[int, Term, bool | None], bool]
"""To the questions of one run, by the number of its steps so far. A run that repeats those steps inherits them."""


def _collect_garbage() -> None:
    """A worker turns the collector off for speed. Between two paths, the objects of a run are dead or here to stay."""
    if gc.get_count()[0] > _MAX_YOUNG_OBJECTS:
        gc.collect(0)


def near(condition: Term, facts: Iterable[Term], max_weight: int) -> list[Term]:
    """Large and unrelated facts rarely decide a condition, and make every question slow."""
    light = [fact for fact in facts if fact.weight <= max_weight]
    support = reduce(or_, (fact.support for fact in light if fact.support & condition.support), condition.support)
    return [fact for fact in light if fact.support & support]


class _Script(Script):
    """The decisions of one run: those of an earlier run up to a fork, then its own."""

    def __init__(self, explorer: Explorer, decisions: list[bool], expected: list[Term], answers: _Answers) -> None:
        self.explorer = explorer
        self.expected = expected
        self.alternatives: list[_Script] = []
        self._decisions, self._answers = decisions, answers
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
                answers = dict(self._answers)
                self.alternatives.append(_Script(self.explorer, [*self._decisions, False], expected, answers))
            self._decisions.append(holds)
        self._made += 1
        return self._decisions[self._made - 1]

    def proves(self, steps: list[Step], claim: Term, across_axes: bool) -> bool:
        if (question := (len(steps), claim, across_axes)) not in self._answers:
            self._answers[question] = self.explorer.proves(steps, claim, across_axes)
        return self._answers[question]

    def may_hold(self, steps: list[Step], condition: Term) -> bool:
        if (question := (len(steps), condition, None)) not in self._answers:
            self._answers[question] = self.explorer.feasible(steps, condition)
        return self._answers[question]

    def paths(self, function: Callable[[], T], start: Run) -> Iterator[Path[T]]:
        return self.explorer.paths(function, start)


class Explorer:
    """Drops a branch only when the solver proves it infeasible. The true side is explored first."""

    def __init__(self, proves: Callable[[Sequence[Step], Term, bool], bool]) -> None:
        self.proves = proves
        self._answers: dict[tuple[Term, ...], bool] = {}
        self.local_search = LocalSearch()

    @cached_property
    def _solver(self) -> ScopedSolver:
        return ScopedSolver(_PRUNING_EFFORT)

    def feasible(self, steps: list[Step], condition: Term) -> bool:
        related = near(condition, facts_of(steps), _PRUNING_WEIGHT)
        facts = (*related, condition)
        if facts not in self._answers:
            has_model = self.local_search.model(condition, related) is not None
            self._answers[facts] = has_model or self._solver.conflict((), facts) is None
        return self._answers[facts]

    def paths(self, function: Callable[[], T], start: Run | None = None) -> Iterator[Path[T]]:
        pending = [_Script(self, [], [], {})]
        for _ in range(MAX_PATHS):
            script = pending.pop()
            path = followed((start or Run()).continued(script), function)
            if len(path.steps) < len(script.expected):
                raise ExplorationError(_NOT_REPEATABLE)
            yield path
            _collect_garbage()
            pending.extend(script.alternatives)
            if not pending:
                return
        raise TooManyPaths(f"more than {MAX_PATHS} paths")
