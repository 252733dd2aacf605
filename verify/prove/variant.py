"""Settles one variant of a rule: the rule as written, or with some guards dropped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import define, evolve, field

from verify.base.faults import Obligation
from verify.base.releases import RELEASE, Releases, ordinal
from verify.base.restrictions import Restriction
from verify.frontends.rules.trial import Breakage, Subject, Trial
from verify.prove.concrete import VARIETIES, ConcreteRun
from verify.prove.goals import Goal, GoalCollector, feasible, on_release
from verify.prove.prover import Prover
from verify.prove.results import Counterexample, Example, Verdict
from verify.smt.solvers.search import Stages, candidate, last_stages, quick_stages
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Explorer, Path, Step
from verify.smt.terms.symbols import Model

_PATIENCE = 10
"""After a latent fault in an unguarded variant, how many more goals are searched for one that shows."""


@define
class Outcome:
    verdict: Verdict
    reason: str | None = None
    counterexample: Counterexample | None = None
    model: Model | None = None
    masked: bool = False
    """Another guard that the release lacks fails first on this counterexample."""
    breakage: Breakage | None = None
    paths: list[Path[Trial]] = field(factory=list)
    """All of them, or those up to the one that settled it."""


class Variant:
    def __init__(
        self,
        subject: Subject,
        explorer: Explorer,
        prover: Prover,
        dropped: frozenset[str],
        releases: Releases,
        stops_at_any: bool = False,
    ) -> None:
        """With `stops_at_any`, a fault that is latent or masked will do."""
        self._stops_at_any = stops_at_any
        self._subject, self._explorer, self._prover = subject, explorer, prover
        self._dropped, self._releases = dropped, releases
        self._doubtful: list[Goal] = []
        self._masked: Outcome | None = None
        self._latent: Outcome | None = None

    def _on_own_release(self) -> Term:
        return t.or_(*(t.eq(t.apply(RELEASE), t.const(ordinal(release))) for release in self._releases))

    def _is_impossible(self, formula: Term) -> bool:
        return self._prover.refutes(t.and_(self._on_own_release(), formula))

    def _is_moot(self, step: Step) -> bool:
        """Once a latent fault is known, only one that may show can replace it."""
        return self._latent is not None and isinstance(step.note, Obligation) and step.note.latent.term is t.TRUE

    def settle(self) -> Outcome:
        paths: list[Path[Trial]] = []
        return evolve(self._settle(paths), paths=paths)

    def _settle(self, paths: list[Path[Trial]]) -> Outcome:
        """Cheap steps come first. On one path, the most direct fault is the one reported."""
        collector, patience = GoalCollector(), _PATIENCE
        for path in self._explorer.paths(lambda: Trial(self._subject, self._dropped)()):
            paths.append(path)
            if (broken := path.result.breakage) and not self._is_impossible(feasible(path.steps)):
                return Outcome(
                    Verdict.UNSUPPORTED if broken.unsupported else Verdict.ERROR, broken.message, breakage=broken
                )
            for goal in collector.new_goals(path.steps):
                if found := self._examine(goal):
                    return found
                if self._stops_at_any and (found := self._masked or self._latent):
                    return found
                patience -= self._latent is not None
            if self._latent and patience <= 0 and self._dropped:
                return self._masked or self._latent
        return self._masked or self._settle_doubtful() or Outcome(Verdict.PROVED)

    def _examine(self, goal: Goal) -> Outcome | None:
        """The first member that is not proved is often refuted, which spares the attempts at the others."""
        unproved = self._prover.unproved(goal, self._on_own_release(), self._is_moot)
        for members in map(frozenset, (islice(unproved, 1), unproved)):
            if not members:
                break
            part = evolve(goal, members=members)
            found = self._refute(part, quick_stages, visibly=True)
            if found and not found.masked:
                return found
            self._masked = self._masked or found
            if found is None:
                self._doubtful.append(part)
                if self._latent is None and part.violated(visibly=True) is not part.violated():
                    self._latent = self._refute(part, quick_stages, visibly=False)
        return None

    def _settle_doubtful(self) -> Outcome | None:
        undecided = None
        for goal in (part for whole in self._doubtful for part in whole.split()):
            visibly = self._latent is not None
            if self._is_impossible(goal.violated(visibly)):
                continue
            found = self._refute(goal, last_stages, visibly)
            if found and found.counterexample and not found.counterexample.latent:
                return found
            self._latent, undecided = self._latent or found, undecided or goal
        if self._latent or undecided is None:
            return self._latent
        claim = getattr(undecided.steps[min(undecided.members)].note, "claim", "")
        return Outcome(Verdict.UNKNOWN, f"neither a proof nor a counterexample was found for: {claim}")

    def runs(self, formula: Term, stages: Stages) -> Iterator[ConcreteRun]:
        """Concrete runs on a model of `formula`: one for all the releases if possible, else for the newest."""
        by_release = {release: on_release(formula, release) for release in reversed(self._releases)}
        attempts = {t.and_(*dict.fromkeys(by_release.values())): self._releases[-1]}
        for release, own in by_release.items():
            attempts.setdefault(own, release)
        for stage in stages(formula):
            for number, (attempt, release) in enumerate(attempts.items()):
                if found := candidate(attempt, stage):
                    for variety in VARIETIES:
                        yield ConcreteRun(self._subject, self._dropped, evolve(found, variety=variety), release)
                elif number == 0 and (len(attempts) == 1 or not candidate(t.or_(*attempts), stage)):
                    break

    def _refute(self, goal: Goal, stages: Stages, visibly: bool) -> Outcome | None:
        for run in self.runs(goal.violated(visibly), stages):
            if run.violation is not None:
                found = run.counterexample()
                dropped = self._dropped | self._subject.lacked_by(run.release)
                shipped = ConcreteRun(self._subject, dropped, run.model, run.release).violation
                masked = shipped is None or shipped.claim != run.violation.claim
                return Outcome(Verdict.REFUTED, found.reason, found, run.model, masked=masked and bool(self._dropped))
        return None

    def witness(self, paths: Sequence[Path[Trial]]) -> Example | Outcome:
        """An input on which the rule fires and the source is defined, or why there is none."""
        remaining = [feasible(path.steps) for path in paths if path.result.fired]
        for stages in (quick_stages, last_stages):
            for formula in remaining:
                for run in self.runs(formula, stages):
                    if run.violation is not None:
                        found = run.counterexample()
                        return Outcome(Verdict.REFUTED, found.reason, found, run.model)
                    if run.trial.fired:
                        return run.example()
            remaining = [formula for formula in remaining if not self._prover.refutes(formula)]
        if remaining:
            return Outcome(Verdict.UNKNOWN, "no fault is possible, but no input was found on which the rule fires")
        if restriction := next((s.note for p in paths for s in p.steps if isinstance(s.note, Restriction)), None):
            return Outcome(Verdict.UNSUPPORTED, f"the rule fires on no input that has a model: {restriction.lacking}")
        return Outcome(Verdict.VACUOUS, "no valid input on which the source is defined reaches the rewrite")
