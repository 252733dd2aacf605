"""Explains a proof: its cases, and the argument of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import inf
from typing import Any

from verify.base.needs import Need
from verify.explain.arguments import Case, Explanation
from verify.explain.cases import Group, Walked, branches, claims, grouped, most_telling
from verify.explain.path_arguments import PathArguments
from verify.explain.samples import Sample, lengths, telling_sample
from verify.prove.confirmation import ConcreteRun
from verify.prove.open_types import PathSearch
from verify.smt.solvers.search import brief_stages, quick_stages
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import feasible

_MAX_COMPARED = 12
_BRIEF = partial(brief_stages, 2, 1_000_000)


class Explainer:
    """It leaves the prover of its search as it is."""

    def __init__(self, search: PathSearch[Any, Any], proved: Sequence[Walked], on_progress: Callable[[], None]) -> None:
        """`search` has shown each obligation on the paths that are `proved`."""
        self._search, self._prover, self._on_progress = search, search.prover.successor(), on_progress
        self._proved, self._fired = proved, [path for path in proved if path.result.fired]
        self._forks = {condition for path in search.paths for condition in branches(path)}
        self._groups = grouped(self._fired)
        self._samples: dict[int, Sample | None] = {}
        self._runs: dict[int, ConcreteRun[Any] | None] = {}
        self._shown = [(self._plainest(group), len(group)) for group in most_telling(self._groups)]
        self.faulty_runs: list[ConcreteRun[Any]] = []
        """Those that it has met while seeking inputs to show. Any one overrules a proof."""

    @property
    def _is_bounded(self) -> bool:
        return self._search.problem.bounds.get("rank", "any") != "any"

    def _sample(self, path: Walked) -> Sample | None:
        if id(path) not in self._samples:
            self._samples[id(path)] = telling_sample(path)
        return self._samples[id(path)]

    def _plainest(self, group: Group) -> Walked:
        """Of the first few that have all its claims, the one whose sample shows the most."""
        whole = list(islice((path for path in group if claims(path) == claims(group[0])), _MAX_COMPARED))
        best, least = group[0], (True, inf)
        for path in whole if self._is_bounded and len(whole) > 1 else ():
            if any(least) and (sample := self._sample(path)) and sample.drawbacks < least:
                best, least = path, sample.drawbacks
        return best

    def _first_sound(self, path: Walked, runs: Iterator[ConcreteRun[Any]]) -> ConcreteRun[Any] | None:
        for run in runs:
            if run.violation is not None:
                self.faulty_runs.append(run)
            elif run.trial.fired >= path.result.fired:
                return run
        return None

    def _smallest_input(self, path: Walked) -> ConcreteRun[Any] | None:
        """With nothing odd about it, if a brief search finds such a one."""
        if id(path) not in self._runs:
            formula = feasible(path.steps)
            run = self._first_sound(path, self._search.runs(formula, quick_stages))
            plain = t.and_(formula, path.result.avoids(list(Need))) if run and run.needs else t.FALSE
            if plain is not t.FALSE and not self._prover.refutes_at_once(plain):
                run = self._first_sound(path, self._search.runs(plain, lambda _: _BRIEF(formula))) or run
            self._runs[id(path)] = run
        return self._runs[id(path)]

    def example(self) -> ConcreteRun[Any] | None:
        """The smallest input of the first case that has one."""
        return next(filter(None, (self._smallest_input(path) for path, _ in self._shown)), None)

    def _ranks(self, path: Walked) -> dict[Term, Term]:
        if not self._is_bounded or not lengths(path):
            return {}
        if sample := self._sample(path):
            return sample.lengths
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
        seen: set[object] = {claim for path in self._fired for claim in claims(path)}
        declining = []
        for path in self._proved:
            if not seen.issuperset(own := claims(path)):
                declining.append(self._case(path, self._fired[:1], 1, seen))
                seen |= own
        is_whole = not (self._search.findings or self._search.undecided)
        further = len(self._groups) - len(cases)
        return Explanation(cases, further, tuple(declining), len(self._search.paths), len(self._fired), is_whole)
