"""Learns a guard from counterexamples: first any that is proved, and then ever weaker ones.

It sees only what the rule does on inputs, and never the condition of a guard that was dropped.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from attrs import evolve

from verify.base.releases import Releases
from verify.frontends.rules.counterexamples import counterexample_from, example_from
from verify.frontends.rules.judge import RuleSearch
from verify.frontends.rules.results import Suggestion
from verify.frontends.rules.rule import Style
from verify.frontends.rules.scope import scope_of
from verify.frontends.rules.variant import Subject
from verify.ir.ssa import Operation, workspace
from verify.prove.open_types import PathSearch
from verify.prove.persistence import ANY_FAULT
from verify.prove.prover import Prover
from verify.prove.results import Outcome, Verdict
from verify.prove.trial import Trial
from verify.prove.vacuity import firing_input
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.search import brief_stages
from verify.smt.terms.models import Model
from verify.smt.terms.paths import ExplorationError, feasible
from verify.smt.terms.values import all_of, given
from verify.suggest.guard import Clause, Literal, Scope, as_cpp, as_drr, as_python, is_about_the_result
from verify.suggest.learning import learned
from verify.suggest.places import class_name
from verify.suggest.samples import Samples, replacement_in

_ROUNDS_TO_PROVE, _ROUNDS_TO_WEAKEN = 14, 8
_MAX_LITERALS = 3
_MAX_TESTS = 6
"""A guard is weakened only while it has no more literals than this, or than it had. Nobody would take a longer one."""
_PATHS_SAMPLED = 3
_BRIEF = partial(brief_stages, 2, 300_000)


def guarded(subject: Subject, clauses: Sequence[Clause], broken: Clause = ()) -> Subject:
    """The rule, on the inputs that meet `clauses` and do not meet `broken`."""

    def check(scope: Scope, is_after: bool) -> None:
        given(all_of(scope.meets(clause) for clause in clauses if is_about_the_result(clause) == is_after))
        if broken and is_about_the_result(broken) == is_after:
            given(~scope.meets(broken))

    def function(op: Operation, *rewriter: Any) -> Any:
        check(Scope(op), is_after=False)
        outcome = subject.rule.function(op, *rewriter)
        if outcome is not None:
            check(Scope(op, replacement_in(outcome), workspace().inserted), is_after=True)
        return outcome

    return evolve(subject, rule=evolve(subject.rule, function=function), bounds={})


def _length(clauses: Sequence[Clause]) -> int:
    return sum(map(len, clauses))


class Suggester:
    """Seeks the guard for one refuted variant."""

    def __init__(self, subject: Subject, dropped: frozenset[str], releases: Releases) -> None:
        self._subject, self._dropped, self._releases = subject, dropped, releases
        self._prover = Prover()
        self._explorer = Explorer(self._prover.proves)
        self._samples = Samples(subject, dropped, releases)
        self._avoided: set[Literal] = set()
        self._tried: set[frozenset[Clause]] = set()

    def _search(self, subject: Subject) -> RuleSearch:
        variant = subject.variant(self._dropped, self._releases)
        return PathSearch(variant, counterexample_from, self._explorer, self._prover, ANY_FAULT)

    def _sample(self, broken: Clause = ()) -> None:
        """Adds some inputs on which the rule fires."""
        search = self._search(guarded(self._subject, [], broken))
        paths = self._explorer.paths(lambda: Trial(search.problem)())
        for path in islice((path for path in paths if path.result.fired), _PATHS_SAMPLED):
            formula = feasible(path.steps)
            if run := search.any_run(formula) or next(search.runs(formula, _BRIEF), None):
                self._samples.add(run.model)

    def _attempt(self, clauses: Sequence[Clause]) -> Suggestion | None:
        """A failure is learnt from."""
        subject = guarded(self._subject, clauses)
        search = self._search(subject)
        try:
            outcome = search.settle()
        except ExplorationError:
            outcome = Outcome(verdict=Verdict.UNKNOWN)
        fired = [path for path in search.paths if path.result.fired]
        firing = firing_input(search, fired, is_shown=True) if outcome.verdict is Verdict.PROVED else outcome
        if not isinstance(firing, Outcome):
            cpp = as_cpp(clauses, "{}" if subject.rule.style is Style.FOLD else "failure()")
            drr = as_drr(clauses, class_name(subject.registry[subject.rule.root]))
            return Suggestion(cpp, as_python(clauses), drr, example_from(firing), scope_of(search, is_proved=True))
        if firing.counterexample and frozenset(clauses) not in self._tried:
            self._samples.add(firing.counterexample.model)
        else:
            self._avoided.update(clauses[-1][-1:])
        self._tried.add(frozenset(clauses))
        return None

    def suggestions(self, counterexample: Model) -> Iterator[Suggestion | None]:
        """Each admits more of the known sound inputs than the one before. None is a sign of life."""
        self._samples.add(counterexample)
        if not self._samples.evidence().sound:
            self._sample()
        best = None
        for _ in range(_ROUNDS_TO_PROVE):
            evidence = self._samples.evidence()
            clauses = learned(evidence, 1, self._avoided) or learned(evidence, _MAX_LITERALS, self._avoided)
            if not clauses:
                return
            yield (best := self._attempt(clauses))
            if best:
                yield from self._weaker_than(clauses)
                return

    def _weaker_than(self, best: list[Clause]) -> Iterator[Suggestion | None]:
        sampled: set[Clause] = set()
        for _ in range(_ROUNDS_TO_WEAKEN):
            for clause in (each for each in best if each not in sampled):
                sampled.add(clause)
                self._sample(broken=clause)
                yield None
            evidence = self._samples.evidence()
            kept = evidence.kept_by(best).bit_count()
            options = (learned(evidence, size, self._avoided) for size in range(1, _MAX_LITERALS + 1))
            short = (each for each in options if each and _length(each) <= max(_MAX_TESTS, _length(best)))
            weaker = max(short, key=lambda each: evidence.kept_by(each).bit_count(), default=None)
            if weaker is None or evidence.kept_by(weaker).bit_count() <= kept:
                return
            yield (found := self._attempt(weaker))
            best = weaker if found else best
