"""A proof counts only if some input reaches the rewrite. This finds one, or says why there is none."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import evolve

from verify.base.restrictions import Restriction
from verify.prove.confirmation import ConcreteRun
from verify.prove.open_types import PathSearch
from verify.prove.problem import S
from verify.prove.results import Outcome, Verdict
from verify.prove.search import Found
from verify.prove.trial import Trial, is_about_definedness
from verify.smt.solvers.search import last_stages, positive_stages, quick_stages
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Path, feasible

_NEVER = "no valid input on which the source is defined reaches the rewrite"
_GUESSED_PATHS = 3


def firing_input(
    search: PathSearch[S, Found], paths: Sequence[Path[Trial[S]]], is_shown: bool
) -> ConcreteRun[S] | Outcome[Found]:
    """For a search that has proved every obligation. Its `paths` are tried in their order.

    An input that `is_shown` to people is the smallest, if the solver finds that. Otherwise any will do.
    """
    formulas = [feasible(path.steps) for path in paths if path.result.fired]
    found = _first_telling(filter(None, map(search.any_run, formulas[:_GUESSED_PATHS])))
    if found is None:
        return _solved_input(search, paths, formulas)
    if is_shown and found.violation is None:
        found = _first_telling(run for formula in formulas for run in search.runs(formula, quick_stages)) or found
    return _unless_faulty(search, found)


def _first_telling(runs: Iterable[ConcreteRun[S]]) -> ConcreteRun[S] | None:
    return next((run for run in runs if run.trial.fired or run.violation is not None), None)


def _unless_faulty(search: PathSearch[S, Found], run: ConcreteRun[S]) -> ConcreteRun[S] | Outcome[Found]:
    """A fault on a concrete input overrules the proof."""
    if run.violation is None:
        return run
    search.keep(run)
    return search.outcome()


def _solved_input(
    search: PathSearch[S, Found], paths: Sequence[Path[Trial[S]]], remaining: Sequence[Term]
) -> ConcreteRun[S] | Outcome[Found]:
    for stages in (quick_stages, last_stages, positive_stages):
        if found := _first_telling(run for formula in remaining for run in search.runs(formula, stages)):
            return _unless_faulty(search, found)
        remaining = [formula for formula in remaining if not search.prover.refutes(formula)]
    if remaining:
        search.leave_open(None, "no fault is possible, but no input was found on which the rule fires")
    elif restriction := next((s.note for p in paths for s in p.steps if isinstance(s.note, Restriction)), None):
        search.leave_open(
            None, f"the rule fires on no input that has a model: {restriction.lacking}", Verdict.UNSUPPORTED
        )
    else:
        limits = [f"{name}: {words}" for name, words in search.problem.bounds.items() if words.startswith("up to")]
        within = f" (with {'; '.join(limits)})" * bool(limits)
        return Outcome(verdict=Verdict.VACUOUS, reason=f"{_NEVER}{within}: {_obstacle(search, paths)}")
    return search.outcome()


def _obstacle(search: PathSearch[S, Found], paths: Sequence[Path[Trial[S]]]) -> str:
    for path in paths:
        place = next((n for n, step in enumerate(path.steps) if is_about_definedness(step)), None)
        comparison = path.result.comparison
        if comparison and place is not None and not search.is_impossible(feasible(path.steps[:place])):
            before = feasible(path.steps[:place])
            hazards = comparison.source_run.hazards
            whys = dict.fromkeys(why for holds, why in hazards if not search.is_impossible(t.and_(before, holds.term)))
            return f"the source is undefined wherever it fires ({'; '.join(whys)})"
    taken = [path.result.context.tests for path in paths if not search.prover.refutes_at_once(feasible(path.steps))]
    outcomes = {test for tests in taken for test in tests}
    # The run that got furthest was turned away by the last test that had no other way to go.
    for test in reversed(max(taken, key=len, default=[])):
        if evolve(test, outcome=not test.outcome) not in outcomes:
            text, place_text = " ".join(test.text.split()), f" at {test.site}" if test.site else ""
            return f"`{text}`{place_text} {'always' if test.outcome else 'never'} holds where it is tested"
    unmet = (step.note for path in paths for step in path.steps[-1:] if step.condition is t.FALSE and step.note)
    return next((f"no input meets: {note}" for note in unmet), "it declines every input")
