"""What a rule says that one release of the compiler does with one input."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from attrs import evolve, frozen

from verify.base.faults import Obligation
from verify.base.releases import Release
from verify.frontends.rules.application import Application
from verify.frontends.rules.counterexamples import example_from
from verify.frontends.rules.results import Example, Program
from verify.frontends.rules.rule import Rule, Style
from verify.frontends.rules.variant import Subject
from verify.generate.neighbours import Variation
from verify.prove.confirmation import ConcreteRun
from verify.reproduce.completion import completing
from verify.smt.terms import dag as t
from verify.smt.terms.paths import StepKind

T = TypeVar("T")


@frozen
class Prediction:
    """The function before the rewrite, and what the compiler should make of it."""

    source: Example
    operands: Example
    """The source without its root op. It returns the root's operands."""
    target: Example | None
    """The source after the rewrite. None if the rule declines, or stops at a fault."""
    fault: Obligation | None
    """A crash or invalid IR. A miscompile is a rewrite like any other."""
    fired: bool
    discarded: bool
    """The fold gives an attribute that its dialect cannot make into a constant, so the driver keeps the op."""


def _is_discarded(rule: Rule, target: Program | None) -> bool:
    if target is None or rule.style is not Style.FOLD or not rule.root.startswith("index."):
        return False
    return bool(target.lines) and any(type_ not in ("index", "i1") for _, type_ in target.results)


def _prediction(run: ConcreteRun[Application]) -> Prediction | None:
    trial, application, fault = run.trial, run.trial.statement, run.violation
    steps = trial.run.steps if trial.run else []
    ruled_out = bool(steps) and steps[-1].condition is t.FALSE and steps[-1].kind is not StepKind.CHECK
    if trial.breakage or application.root is None or ruled_out:
        return None
    example, target = example_from(run), None
    if example.target is not None and fault is None:
        whole = Program(example.prelude.lines + example.target.lines, example.target.results)
        target = evolve(example, source=whole, target=None)
    operands = evolve(example, source=example.prelude, target=None)
    fired = fault is None and application.has_fired
    return Prediction(example, operands, target, fault, fired, _is_discarded(application.rule, example.target))


def as_released(subject: Subject, release: Release, run: Callable[[frozenset[str]], T], unguarded: bool = False) -> T:
    """What `run` gives without the guards that `release` lacks, or with `unguarded` without any."""
    while True:
        dropped = frozenset(subject.guards) if unguarded else subject.lacked_by(release)
        outcome = run(dropped)
        # A guard is known only once it is met, and dropping one may reach another.
        if dropped == (frozenset(subject.guards) if unguarded else subject.lacked_by(release)):
            return outcome


def predict(subject: Subject, model: Variation, release: Release, unguarded: bool = False) -> Prediction | None:
    """None if `model` is no valid input."""
    subject = evolve(subject, rule=completing(subject.rule, model.chosen))

    def run(dropped: frozenset[str]) -> ConcreteRun[Application]:
        """It leaves out what the programs mean, which the compiler does not ask either."""
        return ConcreteRun(subject.variant(dropped), model, release, compares=False)

    return _prediction(as_released(subject, release, run, unguarded))
