"""Explains a proof: its cases, and the argument of each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from math import inf
from typing import Any

from verify.explain.arguments import Case, Explanation
from verify.explain.cases import Group, Walked, branches, claim_of, features, grouped, most_telling
from verify.explain.path_arguments import PathArguments
from verify.explain.samples import lengths, telling_lengths
from verify.prove.confirmation import ConcreteRun
from verify.prove.open_types import PathSearch
from verify.smt.solvers.search import quick_stages
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import feasible

_MAX_COMPARED = 5


class Explainer:
    """It leaves the prover of its search as it is."""

    def __init__(self, search: PathSearch[Any, Any], proved: Sequence[Walked], on_progress: Callable[[], None]) -> None:
        """`search` has shown each obligation on the paths that are `proved`."""
        self._search, self._prover, self._on_progress = search, search.prover.successor(), on_progress
        self._proved, self._fired = proved, [path for path in proved if path.result.fired]
        self._forks = {condition for path in search.paths for condition in branches(path)}
        self._groups = grouped(self._fired)
        self._shown = [(self._plainest(group), len(group)) for group in most_telling(self._groups)]
        self._runs: dict[int, ConcreteRun[Any] | None] = {}

    @property
    def _is_bounded(self) -> bool:
        return self._search.problem.bounds.get("rank", "any") != "any"

    def _plainest(self, group: Group) -> Walked:
        """Of the first few that have all its features, the one with the fewest empty lists, which show nothing."""

        def empty_lists(path: Walked) -> float:
            ranks = telling_lengths(path)
            return inf if ranks is None else list(ranks.values()).count(t.ZERO)

        whole = list(islice((path for path in group if features(path) == features(group[0])), _MAX_COMPARED))
        return min(whole, key=empty_lists) if self._is_bounded and len(whole) > 1 else group[0]

    def _smallest_input(self, path: Walked) -> ConcreteRun[Any] | None:
        if id(path) not in self._runs:
            runs = self._search.runs(feasible(path.steps), quick_stages)
            self._runs[id(path)] = next((run for run in runs if run.trial.fired >= path.result.fired), None)
        return self._runs[id(path)]

    def example(self) -> ConcreteRun[Any] | None:
        """The smallest input of the first case that has one."""
        return next(filter(None, (self._smallest_input(path) for path, _ in self._shown)), None)

    def _ranks(self, path: Walked) -> dict[Term, Term]:
        if not self._is_bounded or not lengths(path):
            return {}
        if (telling := telling_lengths(path)) is not None:
            return telling
        run = self._smallest_input(path)
        return {length: run.model.term(length.param) for length in lengths(path)} if run else {}

    def _case(self, path: Walked, others: Sequence[Walked], paths: int, skipped: set[object]) -> Case:
        own = PathArguments(path, self._forks, self._ranks(path), self._prover)
        arguments = []
        for argument in own.arguments(skipped):
            arguments.append(argument)
            self._on_progress()
        return Case(tuple(own.conditions(others)), paths, own.sample(), tuple(arguments))

    def explanation(self) -> Explanation:
        proved = set(map(id, self._proved))
        shown = {id(path) for path, _ in self._shown}
        others = [next((path for path in group if id(path) in shown), group[0]) for group in self._groups]
        others += [path for path in self._search.paths if path.result.fired and id(path) not in proved]
        cases = tuple(self._case(path, others, paths, set()) for path, paths in self._shown)
        seen: set[object] = {claim_of(step) for path in self._fired for step in path.steps} | {None}
        declining = []
        for path in self._proved:
            if not seen.issuperset(claims := set(map(claim_of, path.steps))):
                declining.append(self._case(path, self._fired[:1], 1, seen))
                seen |= claims
        is_whole = not (self._search.findings or self._search.undecided)
        further = len(self._groups) - len(cases)
        return Explanation(cases, further, tuple(declining), len(self._search.paths), len(self._fired), is_whole)
