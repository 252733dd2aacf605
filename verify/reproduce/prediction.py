"""What a rule says that one release of the compiler does with one input."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from attrs import evolve, frozen

from verify.asm.printer import Printer
from verify.base.faults import Obligation
from verify.base.releases import Release
from verify.frontends.rules.examples import example_of
from verify.frontends.rules.rule import Rule, Style
from verify.frontends.rules.trial import Subject, Trial
from verify.generate.neighbours import Variation
from verify.prove.concrete import ConcreteRun
from verify.prove.results import Example, Program
from verify.reproduce.completion import completing
from verify.smt.terms import dag as t
from verify.smt.terms.paths import StepKind

T = TypeVar("T")


@frozen
class Prediction:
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


class RewriteOnly(Trial):
    """Leaves out what the programs mean, which the compiler does not ask either."""

    def _apply_and_compare(self) -> None:
        self.application.run()
        self.fired = self.application.replacements is not None


class _Run(ConcreteRun):
    def _trial(self, subject: Subject, dropped: frozenset[str]) -> Trial:
        return RewriteOnly(subject, dropped)

    def prediction(self) -> Prediction | None:
        trial, application = self.trial, self.trial.application
        assert trial.run is not None
        steps = trial.run.steps
        ruled_out = bool(steps) and steps[-1].condition is t.FALSE and steps[-1].kind is not StepKind.CHECK
        if trial.breakage or application.root is None or ruled_out:
            return None
        fault = self.violation
        with self.reopened():
            example = example_of(application, Printer())
        target = None
        if example.target is not None and fault is None:
            whole = Program(example.prelude.lines + example.target.lines, example.target.results)
            target = evolve(example, source=whole, target=None)
        operands = evolve(example, source=example.prelude, target=None)
        fired = fault is None and application.replacements is not None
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
    return as_released(subject, release, lambda dropped: _Run(subject, dropped, model, release), unguarded).prediction()
