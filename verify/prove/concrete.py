"""Runs a rule on a model, without the solver. Only what such a run shows is reported."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from verify.asm.printer import Printer, joined, lane_text, nested
from verify.base.context import Verifying, entered, ir_context, verifying
from verify.base.faults import Fault, Obligation
from verify.base.releases import RELEASE, Release, ordinal
from verify.frontends.rules.examples import example_of
from verify.frontends.rules.trial import Subject, Trial
from verify.ir.types import Type
from verify.prove.refinement import Comparison, Difference
from verify.prove.results import Counterexample, Example
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms import dag as t
from verify.smt.terms.paths import StepKind, resumed, run_concretely
from verify.smt.terms.symbols import Model

VARIETIES = range(3)
_MAX_SHOWN_ELEMENTS = 64


class ConcreteRun:
    def __init__(self, subject: Subject, dropped: frozenset[str], model: Model, release: Release) -> None:
        self.model, self.release, self._dropped = model, release, dropped
        model = evolve(model, values={**model.values, (RELEASE.name, ()): ordinal(release)})
        path = run_concretely(self._trial(subject, dropped), model)
        self.trial = path.result
        broken = (step.note for step in path.steps if step.kind is StepKind.CHECK and step.condition is t.FALSE)
        note = next(broken, None)
        self.violation = note if isinstance(note, Obligation) else None
        comparison = self.trial.comparison
        if comparison and comparison.source.shared.free_choices:
            # Another choice of the source's might have matched the target.
            self.violation = None

    def _trial(self, subject: Subject, dropped: frozenset[str]) -> Trial:
        return Trial(subject, dropped)

    @contextmanager
    def reopened(self) -> Iterator[None]:
        """Inside, its IR can be looked at."""
        assert self.trial.run is not None
        with resumed(self.trial.run), entered(self.trial.context), verifying(Verifying.TARGET):
            yield

    def example(self) -> Example:
        with self.reopened():
            return example_of(self.trial.application, Printer())

    def counterexample(self) -> Counterexample:
        violation, comparison, printer = self.violation, self.trial.comparison, Printer()
        assert violation is not None
        with self.reopened():
            example = example_of(self.trial.application, printer)
            is_miscompile = violation.fault is Fault.MISCOMPILE and comparison is not None
            execution = tuple(_execution(printer, comparison)) if is_miscompile and comparison else ()
            latent = bool(violation.latent)
            return Counterexample(
                violation.fault, violation.reason, latent, example, (), execution, self.model, self._dropped
            )


def _contents(tensor: Tensor, type_: Type) -> str:
    sizes = [size.term.param for size in tensor.shape.exact_sizes()]
    if not 0 < tensor.shape.count.term.param <= _MAX_SHOWN_ELEMENTS:
        return f"a tensor of shape {'x'.join(map(str, sizes))}"
    return nested([lane_text(tensor.at(position), type_.element) for position in tensor.shape.positions()], sizes)


def _place(position: Position, shape: Shape) -> str:
    return f"[{joined(position.coordinates_in(shape))}]" if shape.rank else ""


def _taken_from(printer: Printer, lane: Lane) -> str:
    origin = lane.origin
    assert origin is not None
    return printer.name(origin.value) + _place(origin.position, origin.shape)


def _first_difference(printer: Printer, difference: Difference) -> str:
    old, new = (
        f"{lane_text(lane, difference.element)} from {_taken_from(printer, lane)}"
        for lane in (difference.old, difference.new)
    )
    place = _place(difference.position, difference.shape)
    return f"they first differ at {place}: the source has {old}, and the target {new}"


def _execution(printer: Printer, comparison: Comparison) -> Iterator[str]:
    if ir_context().index_width < 64:
        yield "a 32-bit index"
    for value in printer.arguments:
        yield f"{printer.name(value)} = {_contents(comparison.source[value], value.type)}"
    types = [result.type for result in comparison.replaced.results]
    if comparison.replaced.exists:
        yield f"the source gives {', '.join(map(_contents, comparison.before, types))}"
    else:
        yield "%runs = false, so the source is defined"
    why = next((why for condition, why in comparison.target.hazards if condition), None)
    yield (
        f"the target is undefined: {why}"
        if why
        else f"the target gives {', '.join(map(_contents, comparison.after, types))}"
    )
    if (difference := comparison.difference) and difference.shape.rank:
        yield _first_difference(printer, difference)
