"""Runs a problem on one input. A solver's model is only a candidate: what such a run shows is all that is reported."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Generic

from attrs import evolve

from verify.base.context import entered
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import Claim, Fault, Obligation
from verify.base.needs import Need
from verify.base.releases import RELEASE, Release, ordinal
from verify.ir.elements import Element
from verify.prove.problem import Problem, S
from verify.prove.prover import Prover
from verify.prove.results import Finding
from verify.prove.trial import Examine, Trial, assume_defined
from verify.semantics.approximation import NUDGES
from verify.semantics.comparison import Comparison
from verify.semantics.estimates import are_close
from verify.semantics.mode import Mode
from verify.semantics.refinement import Violation
from verify.semantics.tensors import Lane
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.portfolio import PATIENT, Question
from verify.smt.terms import dag as t
from verify.smt.terms.models import Model
from verify.smt.terms.paths import ExplorationError, PathEnds, Run, StepKind, TooLarge, followed, resumed
from verify.smt.terms.values import Bool, any_of

_MAX_UNROLLED = 1 << 15


def _is_false(condition: Bool) -> bool:
    """A constant needs no solver. A statement about each element of a large tensor does."""
    return Question(condition.term).is_impossible(PATIENT)


def _are_close(a: Lane, b: Lane, element: Element) -> bool:
    return are_close(a.bits, b.bits, element)


def _assume_defined(comparison: Comparison) -> None:
    assume_defined(_is_false(~comparison.is_defined))


def _is_about_buffers(violation: Violation) -> bool:
    """Whether it turns on which buffer a memref views."""
    if violation.output is None:
        return violation.claim in (Claim.VALUE, Claim.SHAPE)
    return bool(violation.output.buffer)


def _counts(comparison: Comparison, violation: Violation) -> bool:
    """Flags that allow inexact results have no formal meaning, so no refutation rests on such a value."""
    if comparison.source.has_guessed or comparison.target.has_guessed:
        return False
    if comparison.source.may_share_buffers and _is_about_buffers(violation):
        return False
    # The target has the source's leave to use the buffer, and that is not to say that it does.
    if comparison.source.lends_writable and comparison.target.lends_writable and violation.claim is Claim.POISON:
        return False
    # Under `nnan` or `ninf`, the order of a reduction also decides whether it is poison.
    if comparison.source.has_reordered and violation.output is not None and violation.element is not None:
        comparison.source.differs_by_order |= violation.happens.term is t.TRUE
        return False
    if violation.claim is not Claim.VALUE or violation.output is None:
        return True
    flags = violation.output.inexact_flags[0]
    return not (comparison.source.is_inexact if flags is None else flags)


def _has_approximated(comparison: Comparison) -> bool:
    return comparison.source.has_approximated or comparison.target.has_approximated


def _is_seen(comparison: Comparison, violation: Violation) -> bool:
    if violation.happens.term is not t.TRUE or not _counts(comparison, violation):
        return False
    element = violation.element
    if violation.claim is not Claim.VALUE or element is None:
        return True
    is_rounding = _has_approximated(comparison) and _are_close(element.old, element.new, element.output.type.element)
    return not is_rounding and element.new.poison.term is not t.TRUE


def _first_violation(wanted: str | None, comparison: Comparison) -> Violation | None:
    """One of the `wanted` claim if there is one. The elements of an undefined or misshapen target do not count."""
    _assume_defined(comparison)
    first = None
    for violation in filter(partial(_is_seen, comparison), comparison.violations()):
        first = first or violation
        if wanted in (None, violation.claim) or violation.element is None:
            first = violation
            break
    # The target's calls may have brought in further inputs.
    return first if first and _is_false(~comparison.is_defined) else None


def _stays(seen: Violation, comparison: Comparison) -> bool:
    violation = _first_violation(seen.claim, comparison)
    if violation is None or (violation.claim, violation.text) != (seen.claim, seen.text):
        return False
    if seen.claim is not Claim.VALUE or seen.element is None or violation.element is None:
        return True
    pairs = ((seen.element.old, violation.element.old), (seen.element.new, violation.element.new))
    return all(_are_close(*pair, seen.element.output.type.element) for pair in pairs)


def _no_choice_escapes(comparison: Comparison) -> bool:
    fails = any_of(each.happens for each in comparison.violations() if _counts(comparison, each))
    return _is_false(comparison.source_run.undefined | ~fails)


class ConcreteRun(Generic[S]):
    """Its `violation` is one that no choice of the source's avoids, and that rounding does not explain."""

    def __init__(
        self,
        problem: Problem[S],
        model: Model,
        release: Release,
        wanted: str | None = None,
        compares: bool = True,
        max_steps: int = Mode().max_steps,
    ) -> None:
        """Among several claims of refinement that fail, it takes the `wanted` one."""
        self.problem, self.model, self.release = problem, model, release
        self._max_steps, self.steps = max_steps, 0
        """How many elements it has worked out."""
        self.trial = self._tried(partial(_first_violation, wanted) if compares else None)
        self.is_too_large = self.trial.run is None
        self.difference: Violation | None = self.trial.seen
        steps = self.trial.run.steps if self.trial.run else []
        broken = (step.note for step in steps if step.kind is StepKind.CHECK and step.condition is t.FALSE)
        self.violation = next((note for note in broken if isinstance(note, Obligation)), None)
        if self.difference and self._is_firm(self.difference):
            self.violation = Obligation(Fault.MISCOMPILE, self.difference.claim, site=self.trial.context.site)

    def _tried(self, examine: Examine | None, **options: Any) -> Trial[S]:
        """One that is not run, if the input is too large or leaves a branch open."""
        problem, model = self.problem, self.model.with_value((RELEASE.key, ()), ordinal(self.release))
        mode = evolve(
            Mode(unrolls=_MAX_UNROLLED, enumerates=problem.enumerated_elements, inputs=model),
            max_steps=self._max_steps,
            **options,
        )
        start, trials = Run(model, leaves_open=mode.leaves_open), list[Trial[S]]()

        def run() -> None:
            trials.append(Trial(problem, examine, mode))
            trials[-1]()

        try:
            # A tensor of a known type may be too large to go through, and then a solver speaks for its elements.
            followed(start, run) if problem.has_open_types else list(Explorer(Prover().proves).paths(run, start))
            is_whole = len(trials) == 1
        except TooLarge:
            is_whole = False
        except ExplorationError:
            if not mode.opens_choices:
                raise
            is_whole = False
        self.steps += 1 + sum(trial.world.steps for trial in trials if trial.world)
        return trials[0] if is_whole else Trial(problem, examine, mode)

    def _is_firm(self, seen: Violation) -> bool:
        comparison = self.trial.comparison
        assert comparison is not None
        nudged = (self._tried(partial(_stays, seen), nudge=nudge).seen for nudge in NUDGES)
        if _has_approximated(comparison) and not all(nudged):
            return False
        orders = range(1, comparison.source.other_orders + 1)
        if not all(self._tried(partial(_stays, seen), order=order).seen for order in orders):
            return False
        has_chosen = comparison.source.has_chosen or comparison.world.matching.has_shaped_poison
        # An op of the source need not choose what its like in the target does.
        return not has_chosen or bool(self._tried(_no_choice_escapes, opens_choices=True, mirrors_choices=False).seen)

    def source_is_defined(self) -> bool:
        """For a run that has not compared. It seldom depends on what a long reduction gives."""
        return self._tried(_assume_defined, unrolls=1).fired or self._tried(_assume_defined).fired

    @cached_property
    def needs(self) -> tuple[Need, ...]:
        found = {need for need, holds in self.trial.oddities.items() if holds is t.TRUE}
        if self.violation and self.violation.fault is not Fault.MISCOMPILE and self._source_is_undefined():
            found.add(Need.UNDEFINED_SOURCE)
        return tuple(need for need in Need if need in found)

    def _source_is_undefined(self) -> bool:
        trial = self.trial
        assert trial.run is not None
        with (
            trial.reopened(),
            resumed(trial.run.continued(None)),
            entered(trial.context.aside()),
            suppress(PathEnds, Unsupported, RuleError, TooLarge),
        ):
            return trial.statement.source_is_undefined().term is t.TRUE
        return False

    def finding(self) -> Finding:
        """Its violation, with nothing yet to show for it."""
        violation = self.violation
        assert violation is not None
        return Finding(
            kind=violation.fault,
            reason=violation.reason,
            claim=str(violation.claim),
            site=violation.site,
            needs=self.needs,
            latent=violation.latent.term is t.TRUE,
            model=self.model,
        )
