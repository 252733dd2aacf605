"""What has become of the faults of a rule between two revisions.

Lines move, so a fault is known by its inputs. It is new if the old code does not fail that way on one of them, and
fixed if the new code does not.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from attrs import evolve

from verify.base.errors import Location
from verify.frontends.rules.application import Application
from verify.frontends.rules.counterexamples import counterexample_from
from verify.frontends.rules.results import Counterexample, Result
from verify.frontends.rules.variant import Subject
from verify.prove.confirmation import ConcreteRun
from verify.prove.goals import GoalCollector
from verify.prove.open_types import PathSearch
from verify.prove.prover import Prover
from verify.prove.results import Change
from verify.prove.trial import Trial
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.search import quick_stages
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import ExplorationError, Path, TooLarge, TooManyPaths, feasible

_MAX_PATHS, _MAX_QUESTIONS, _MAX_SEARCHES = 400, 200, 6
"""In the search for a further input of one fault, on which the revisions differ."""
_Identity = tuple[Location | None, str]
_NOT_RUN: _Identity = None, ""
"""The code has no model for that input."""


class _Revision:
    def __init__(self, subject: Subject, prover: Prover) -> None:
        self._search = PathSearch(subject.variant(), counterexample_from, Explorer(prover.proves), prover)
        self._release = subject.rule.releases[0]

    def breaks(self, fault: Counterexample) -> _Identity | None:
        """What it does on the input of a fault of the other revision."""
        run = ConcreteRun(self._search.problem, fault.model, self._release, fault.claim)
        if run.violation is not None:
            return run.violation.site, str(run.violation.claim)
        return _NOT_RUN if run.trial.breakage or run.trial.run is None else None

    @cached_property
    def _paths(self) -> list[Path[Trial[Application]]]:
        paths: list[Path[Trial[Application]]] = []
        with suppress(ExplorationError, TooLarge, TooManyPaths):
            paths.extend(islice(self._search.explorer.paths(lambda: Trial(self._search.problem)()), _MAX_PATHS))
        return paths

    @cached_property
    def _sound_paths(self) -> list[Term]:
        return [feasible(path.steps) for path in self._paths if not path.result.breakage]

    def _violations(self, fault: Counterexample) -> Iterator[Term]:
        collector = GoalCollector()
        goals = (part for path in self._paths for goal in collector.new_goals(path.steps) for part in goal.split())
        return (each.violated() for each in goals if each.obligation(min(each.members)).identity == fault.identity)

    def unshared(self, fault: Counterexample, other: _Revision) -> Counterexample | None:
        """The same fault, on an input that `other` gets right. Both name the unknowns of an input alike."""
        pairs = (t.and_(own, theirs) for own in self._violations(fault) for theirs in other._sound_paths)
        asked = islice((each for each in pairs if each is not t.FALSE), _MAX_QUESTIONS)
        for formula in islice((each for each in asked if not self._search.prover.refutes_at_once(each)), _MAX_SEARCHES):
            for run in self._search.runs(formula, quick_stages, fault.claim):
                found = run.violation and counterexample_from(run)
                if found and found.identity == fault.identity and other.breaks(found) is None:
                    return evolve(found, releases=fault.releases)
        return None


def all_new(result: Result) -> Result:
    """A variant without a guard is meant to have a fault."""
    faults = tuple(evolve(each, change=Change.NEW) for each in result.faults)
    return result if result.without_guard else evolve(result, faults=faults)


def _marked(new: Result, old: Result, faults: list[Counterexample], fixed: list[Counterexample]) -> Result:
    ordered = tuple(sorted(faults, key=lambda each: each.change is Change.KEPT))
    gone = tuple(evolve(each, change=Change.FIXED) for each in fixed)
    return evolve(
        new, faults=ordered, reason=ordered[0].reason if ordered else new.reason, fixed=gone, earlier=old.verdict
    )


def compared(new: Result, old: Result, subjects: tuple[Subject, Subject]) -> Iterator[Result]:
    """`new`, with each fault marked. It is given again whenever a further input has been sought."""
    prover = Prover()
    now, then = (_Revision(each, prover) for each in subjects)
    claims, faults, remaining = {each.claim for each in old.faults}, [], set()
    for fault in new.faults:
        earlier = then.breaks(fault)
        is_same = earlier is not None and earlier[1] == fault.claim
        # Another fault may have come first on that input, and hidden this one.
        is_kept = is_same or (earlier not in (None, _NOT_RUN) and fault.claim in claims)
        faults.append(evolve(fault, change=Change.KEPT if is_kept else Change.NEW))
        remaining |= {earlier} if is_same else set()
    later = {id(each): now.breaks(each) for each in old.faults if each.identity not in remaining}
    fixed = [
        each for each in old.faults if (own := later.get(id(each), _NOT_RUN)) is None or own[1] not in ("", each.claim)
    ]
    yield _marked(new, old, faults, fixed)
    for number, fault in enumerate(faults):
        if fault.change is Change.KEPT:
            faults[number] = evolve(found, change=Change.NEW) if (found := now.unshared(fault, then)) else fault
            yield _marked(new, old, faults, fixed)
    for fault in (each for each in old.faults if not any(each is own for own in fixed)):
        fixed += filter(None, [then.unshared(fault, now)])
        yield _marked(new, old, faults, fixed)
