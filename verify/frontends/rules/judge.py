"""Checks a rule, and the rule without each of its guards."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

from attrs import evolve

from verify.base.releases import Release, Releases
from verify.dialects import registry
from verify.frontends.rules import explain
from verify.frontends.rules.guards import Guard
from verify.frontends.rules.rule import Rule
from verify.frontends.rules.scope import scope_of
from verify.frontends.rules.trial import Subject, breakage
from verify.ir.operation import Operation
from verify.prove.concrete import ConcreteRun
from verify.prove.prover import Prover
from verify.prove.results import Example, Proof, Result, RuleInfo, Verdict
from verify.prove.variant import Outcome, Variant
from verify.smt.terms.paths import ExplorationError, Explorer, StepKind, TooManyPaths

_NONE: frozenset[str] = frozenset()


class Judge:
    def __init__(
        self,
        rule: Rule,
        info: RuleInfo,
        max_rank: int | None = None,
        detailed: bool = False,
        ops: Mapping[str, type[Operation]] | None = None,
    ) -> None:
        """With `detailed`, a proved rule's result carries its formulas and queries."""
        ops = ops or registry()
        root = ops.get(rule.root)
        if root is not None:
            rule = evolve(rule, releases=tuple(name for name in rule.releases if name in root.releases))
        self._rule, self._info, self._detailed = rule, evolve(info, releases=rule.releases), detailed
        self._subject = Subject(rule, ops, rule.max_rank if max_rank is None else max_rank)
        self._prover = Prover()
        self._explorer = Explorer(self._prover.proves)
        self._judged: set[str] = set()
        self._outcomes: dict[tuple[frozenset[str], Releases], Outcome] = {}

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

    def _variant(self, dropped: frozenset[str], releases: Releases) -> Variant:
        return Variant(self._subject, self._explorer, self._prover, dropped, releases)

    def _settle(self, dropped: frozenset[str], releases: Releases) -> Outcome:
        if (dropped, releases) not in self._outcomes:
            try:
                outcome = self._variant(dropped, releases).settle()
            except ExplorationError as error:
                broken = breakage(error, self._rule.location)
                outcome = Outcome(Verdict.ERROR, broken.message, breakage=broken)
            except TooManyPaths as error:
                outcome = Outcome(Verdict.UNKNOWN, str(error))
            self._outcomes[dropped, releases] = outcome
        return self._outcomes[dropped, releases]

    def _result(self, outcome: Outcome) -> Result:
        return Result(
            self._info,
            outcome.verdict,
            outcome.reason,
            scope=self._scope(outcome),
            counterexample=outcome.counterexample,
            error_location=outcome.breakage.location if outcome.breakage else None,
        )

    def _scope(self, outcome: Outcome) -> dict[str, str]:
        subject = self._subject
        if outcome.verdict is Verdict.PROVED:
            paths = [path for path in outcome.paths if path.result.fired]
        else:
            # Not every path was followed, so only what the ops admit can narrow it.
            paths = [evolve(p, steps=[s for s in p.steps if s.kind is StepKind.GIVEN]) for p in outcome.paths]
        return scope_of(subject.bounds, paths, self._explorer, subject.max_rank) if paths else dict(subject.bounds)

    def _as_written(self) -> Result:
        releases = self._rule.releases
        if not releases:
            return Result(self._info, Verdict.ERROR, f"{self._rule.root} has no model in any of the rule's releases")
        outcome = self._settle(_NONE, releases)
        if outcome.verdict is not Verdict.PROVED:
            return self._result(self._with_releases(outcome, _NONE, releases))
        fired = explain.most_telling_first(outcome.paths)
        queries = tuple(self._prover.queries()) if self._detailed else ()
        witness = self._variant(_NONE, releases).witness(
            [*fired, *(path for path in outcome.paths if not path.result.fired)]
        )
        if not isinstance(witness, Example):
            return self._result(self._with_releases(witness, _NONE, releases))
        if not self._detailed:
            return self._result(outcome)
        claims = {claim: None for path in outcome.paths for claim in explain.claims(path.steps)}
        formulas = tuple(explain.formulas(fired[0].steps))
        proof = Proof(len(outcome.paths), len(fired), tuple(claims), formulas, witness, queries)
        return evolve(self._result(outcome), proof=proof)

    def _with_releases(self, outcome: Outcome, dropped: frozenset[str], releases: Releases) -> Outcome:
        """Notes on which of `releases` the counterexample shows, each with all that it lacks dropped too."""
        if outcome.counterexample is None or outcome.model is None:
            return outcome
        model = outcome.model
        shown = tuple(
            release
            for release in releases
            if ConcreteRun(self._subject, dropped | self._subject.lacked_by(release), model, release).violation
        )
        return evolve(outcome, counterexample=evolve(outcome.counterexample, releases=shown))

    def _without(self, guard: Guard) -> Result:
        lacking = self._lacking(guard)
        dropped = frozenset([guard.name])
        outcome = self._with_releases(self._settle(dropped, lacking or self._rule.releases), dropped, lacking)
        # A fault may need more axes than a lowered bound leaves.
        is_lowered = self._subject.max_rank < self._rule.max_rank and self._subject.bounds.get("rank", "any") != "any"
        for release in () if is_lowered else reversed(lacking):
            shown = outcome.counterexample.releases if outcome.counterexample else ()
            if release not in shown and outcome.verdict in (Verdict.PROVED, Verdict.REFUTED):
                own = self._needed_on(guard, release)
                if own.verdict is not Verdict.REFUTED or outcome.verdict is Verdict.PROVED:
                    outcome = self._with_releases(own, dropped, lacking)
        if outcome.verdict is Verdict.PROVED:
            outcome = evolve(outcome, reason="the guard is not needed" + " at these ranks" * is_lowered)
        return evolve(self._result(outcome), without_guard=guard.name, missing_in=lacking, report=guard.report)

    def _needed_on(self, guard: Guard, release: Release) -> Outcome:
        """A refutation that needs `guard` dropped. Other guards that the release lacks may cover for it."""
        others = sorted(self._subject.lacked_by(release) - {guard.name})
        for size in range(len(others) + 1):
            for also in map(frozenset, combinations(others, size)):
                if also and self._settle(also, (release,)).verdict is not Verdict.PROVED:
                    continue
                outcome = self._settle(also | {guard.name}, (release,))
                if outcome.verdict is not Verdict.PROVED:
                    together = f" (with {', '.join(sorted(also))} dropped too)" if also else ""
                    return evolve(outcome, reason=f"{outcome.reason}{together}")
        return Outcome(Verdict.ERROR, f"the guard is said to be missing in {release}, but no fault there needs it")
