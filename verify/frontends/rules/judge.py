"""Checks a rule, and the rule without each of its guards."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from attrs import evolve

from verify.base.releases import Release, Releases
from verify.dialects import registry
from verify.frontends.rules.application import Application
from verify.frontends.rules.counterexamples import counterexample_from, example_from
from verify.frontends.rules.guards import Guard
from verify.frontends.rules.results import Counterexample, Detail, Result, RuleInfo
from verify.frontends.rules.rule import Rule
from verify.frontends.rules.scope import scope_of
from verify.frontends.rules.variant import Subject
from verify.ir.ssa import Operation
from verify.prove.breakage import breakage
from verify.prove.confirmation import ConcreteRun
from verify.prove.open_types import PathSearch
from verify.prove.persistence import EVERY_FAULT, EVERY_PATH, NEARBY_FAULTS
from verify.prove.problem import Limits
from verify.prove.prover import Prover
from verify.prove.results import Outcome, Verdict
from verify.prove.trial import Trial
from verify.prove.vacuity import firing_input
from verify.smt.solvers.explorer import Explorer
from verify.smt.terms.paths import ExplorationError, Path

if TYPE_CHECKING:
    from verify.explain.explainer import Explainer

_NONE: frozenset[str] = frozenset()
RuleSearch = PathSearch[Application, Counterexample]


class Judge:
    """Its searches share one prover, so that what a guard has no bearing on is proved once."""

    def __init__(
        self,
        rule: Rule,
        info: RuleInfo,
        limits: Limits | None = None,
        detail: Detail = Detail.VERDICT,
        ops: Mapping[str, type[Operation]] | None = None,
    ) -> None:
        ops = ops or registry()
        root = ops.get(rule.root)
        if root is not None:
            rule = evolve(rule, releases=tuple(name for name in rule.releases if name in root.releases))
        self._rule, self._info, self._detail = rule, evolve(info, releases=rule.releases), detail
        self._subject = Subject.within(limits or Limits(), rule, ops)
        self._prover = Prover()
        self._explorer = Explorer(self._prover.proves)
        self._judged: set[str] = set()
        self._results: dict[tuple[frozenset[str], Releases], Result] = {}
        self.on_fault: Callable[[Result], None] = lambda _: None
        """Hears of the refutation of the rule as it is written, while the search for further faults goes on."""
        self.on_progress: Callable[[], None] = lambda: None
        """Hears of each argument that is written, so that a long explanation is not taken for a proof that hangs."""

    def awaited(self) -> list[Result]:
        """A stand-in for each guard that is known and has no result yet."""
        return [
            Result(self._info, Verdict.UNKNOWN, without_guard=guard.name, missing_in=self._lacking(guard))
            for guard in self._pending()
        ]

    def _pending(self) -> list[Guard]:
        return [guard for name, guard in self._subject.guards.items() if name not in self._judged]

    def _lacking(self, guard: Guard) -> Releases:
        return tuple(release for release in self._rule.releases if release in guard.missing_in)

    def results(self, settled: Collection[str | None] = ()) -> Iterator[Result]:
        """Without those of the `settled` guards. None stands for the rule, which is still run to find the guards."""
        start = time.perf_counter()
        for result in self._untimed_results(settled):
            yield evolve(result, seconds=time.perf_counter() - start)
            start = time.perf_counter()

    def _untimed_results(self, settled: Collection[str | None]) -> Iterator[Result]:
        own = self._as_written()
        if own.verdict in (Verdict.ERROR, Verdict.UNSUPPORTED):
            self._judged.update(self._subject.guards)
        yield from [own] * (None not in settled)
        self._judged.update(filter(None, settled))
        # Dropping one guard may reach another.
        while pending := self._pending():
            self._judged.add(pending[0].name)
            yield self._without(pending[0])

    def _search(self, dropped: frozenset[str], releases: Releases) -> RuleSearch:
        persistence = NEARBY_FAULTS if dropped else EVERY_PATH if self._rule.coverage else EVERY_FAULT
        return PathSearch(
            self._subject.variant(dropped, releases), counterexample_from, self._explorer, self._prover, persistence
        )

    def _settled(self, search: RuleSearch) -> Result:
        try:
            return self._result(search, search.settle())
        except ExplorationError as error:
            broken = breakage(error, self._rule.location)
            if search.findings:
                search.leave_open(broken.location, broken.message)
                return self._result(search, search.outcome())
            scope = dict(self._subject.bounds)
            return Result(self._info, Verdict.ERROR, broken.message, error_location=broken.location, scope=scope)

    def _settle(self, dropped: frozenset[str], releases: Releases) -> Result:
        if (dropped, releases) not in self._results:
            self._results[dropped, releases] = self._settled(self._search(dropped, releases))
        return self._results[dropped, releases]

    def _result(self, search: RuleSearch, outcome: Outcome[Counterexample]) -> Result:
        result = Result(
            self._info, outcome.verdict, error_location=search.breakage.location if search.breakage else None
        )
        return evolve(result.settled_as(outcome), scope=scope_of(search, outcome.verdict is Verdict.PROVED))

    def _reached(self, search: RuleSearch) -> set[object]:
        """Where the solver cannot tell, a statement counts as reached."""
        reached: set[object] = set()
        for path in search.paths:
            for each, visits in path.result.context.reached.items():
                if each not in reached and any(
                    condition.is_constant or self._explorer.feasible(path.steps[:count], condition.term)
                    for count, condition in visits
                ):
                    reached.add(each)
        return reached

    def _as_written(self) -> Result:
        releases = self._rule.releases
        if not releases:
            return Result(self._info, Verdict.ERROR, f"{self._rule.root} has no model in any of the rule's releases")
        search = self._search(_NONE, releases)
        search.on_fault = lambda outcome: self.on_fault(self._with_releases(self._result(search, outcome), releases))
        result = self._settled(search)
        if self._rule.coverage:
            covered = self._rule.coverage(self._reached(search))
            is_whole = result.verdict in (Verdict.PROVED, Verdict.REFUTED) and not result.undecided
            result = evolve(result, coverage=covered if is_whole else evolve(covered, unreached=()))
        if result.verdict is not Verdict.PROVED:
            result = self._with_releases(result, releases)
            is_explained = self._detail is Detail.ARGUMENT and result.verdict is not Verdict.ERROR
            sound = [path for path in search.paths if is_explained and path.result.fired and search.has_proved(path)]
            return evolve(result, explanation=self._explainer(search, sound).explanation()) if sound else result
        queries = tuple(self._prover.queries()) if self._detail >= Detail.QUERIES else ()
        firing = firing_input(search, sorted(search.paths, key=lambda path: not path.result.fired), is_shown=False)
        if isinstance(firing, Outcome):
            return self._with_releases(self._result(search, firing), releases)
        result = evolve(result, queries=queries)
        if self._detail < Detail.ARGUMENT:
            return result
        explainer = self._explainer(search, search.paths)
        explanation, example = explainer.explanation(), explainer.example() or firing
        if explainer.faulty_runs:
            search.keep(explainer.faulty_runs[0])
            return self._with_releases(self._result(search, search.outcome()), releases)
        return evolve(result, explanation=explanation, example=example_from(example))

    def _explainer(self, search: RuleSearch, proved: Sequence[Path[Trial[Application]]]) -> Explainer:
        from verify.explain.explainer import Explainer

        return Explainer(search, proved, self.on_progress)

    def _with_releases(self, result: Result, releases: Releases, dropped: frozenset[str] = _NONE) -> Result:
        """Notes on which of `releases` each counterexample shows, each with all that it lacks dropped too."""
        subject = self._subject

        def shows(found: Counterexample, release: Release) -> bool:
            variant = subject.variant(dropped | subject.lacked_by(release))
            return ConcreteRun(variant, found.model, release).violation is not None

        faults = (evolve(found, releases=tuple(filter(partial(shows, found), releases))) for found in result.faults)
        return evolve(result, faults=tuple(faults))

    def _without(self, guard: Guard) -> Result:
        lacking = self._lacking(guard)
        dropped = frozenset([guard.name])
        result = self._with_releases(self._settle(dropped, lacking or self._rule.releases), lacking, dropped)
        # A fault may need more axes than a lowered bound leaves, or an input that is assumed away.
        is_lowered = self._subject.max_rank < self._rule.max_rank and self._subject.bounds.get("rank", "any") != "any"
        for release in () if is_lowered or self._subject.assumed_away else reversed(lacking):
            is_shown = any(release in found.releases for found in result.faults)
            if not is_shown and result.verdict in (Verdict.PROVED, Verdict.REFUTED):
                own = self._needed_on(guard, release)
                if own.verdict is not Verdict.REFUTED or result.verdict is Verdict.PROVED:
                    result = self._with_releases(own, lacking, dropped)
        if result.verdict is Verdict.PROVED:
            result = evolve(result, reason="the guard is not needed" + " at these ranks" * is_lowered)
        return evolve(result, without_guard=guard.name, missing_in=lacking, report=guard.report)

    def _needed_on(self, guard: Guard, release: Release) -> Result:
        """A refutation that needs `guard` dropped. Other guards that the release lacks may cover for it."""
        others = sorted(self._subject.lacked_by(release) - {guard.name})
        for size in range(len(others) + 1):
            for also in map(frozenset, combinations(others, size)):
                if also and self._settle(also, (release,)).verdict is not Verdict.PROVED:
                    continue
                result = self._settle(also | {guard.name}, (release,))
                if result.verdict is not Verdict.PROVED:
                    together = f" (with {', '.join(sorted(also))} dropped too)" if also else ""
                    faults = tuple(evolve(found, reason=found.reason + together) for found in result.faults)
                    return evolve(result, reason=f"{result.reason}{together}", faults=faults)
        return Result(
            self._info, Verdict.ERROR, f"the guard is said to be missing in {release}, but no fault there needs it"
        )
