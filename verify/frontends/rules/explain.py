"""Writes down a proof for people to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.base.faults import Fault, Obligation
from verify.frontends.rules.application import Application
from verify.frontends.rules.results import Formula
from verify.prove.trial import Trial
from verify.smt.terms import dag as t
from verify.smt.terms import pretty
from verify.smt.terms.paths import Path, Step, StepKind


def claims(steps: Sequence[Step]) -> dict[tuple[Fault, str], None]:
    """Those that needed a proof, and were not true by the way in which their terms were built."""
    return {
        (step.note.fault, str(step.note.claim)): None
        for step in steps
        if isinstance(step.note, Obligation) and step.condition is not t.TRUE
    }


def most_telling_first(paths: Sequence[Path[Trial[Application]]]) -> list[Path[Trial[Application]]]:
    """The paths on which the rule fires, led by the first of those that need the most kinds of proof."""
    fired = [path for path in paths if path.result.fired]
    return sorted(fired, key=lambda path: -len(claims(path.steps)))


def formulas(steps: Sequence[Step]) -> Iterator[Formula]:
    for step in steps:
        if step.condition is t.TRUE or (step.kind in (StepKind.GIVEN, StepKind.PREFERENCE) and step.note is None):
            continue
        lines = tuple(pretty.lines(step.condition))
        if isinstance(step.note, Obligation):
            yield Formula(step.note.fault, str(step.note.claim), lines)
        else:
            yield Formula("given" if step.kind is StepKind.GIVEN else "path", str(step.note or ""), lines)
