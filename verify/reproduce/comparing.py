"""Compares a rule's predictions with the compiler, whose other folds may fire first or afterwards."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import StrEnum

from attrs import frozen

from verify.base.releases import Release
from verify.frontends.rules.results import Example
from verify.frontends.rules.rule import Style
from verify.frontends.rules.variant import Subject
from verify.reproduce.cascade import RulesFor, leads_to_fault
from verify.reproduce.observing import Observation, Observer, same, text_of
from verify.reproduce.prediction import Prediction, predict
from verify.reproduce.replay import CRASH_ATTEMPTS
from verify.reproduce.sampling import Sample
from verify.toolchain.batch import Failed
from verify.toolchain.dataflow import CONSTANTS, Dataflow

_UNREADABLE = re.compile(r"dense<\w*> : \w+<[su]?i0>")
"""MLIR crashes on the very text of a dense constant of `i0` that has no axes."""
LEFT_ALONE = "the rule rewrites, and the compiler does not"
_INPUTS_PER_FAULT = 2
"""Each may crash the compiler, and so needs a run of its own."""


class Match(StrEnum):
    """How the compiler's output for one input relates to the prediction."""

    FIRED = "fired"
    """The output is the rule's target, or the pass went on from there and kept the ops that the rule built."""
    CONSISTENT = "consistent"
    """Both leave the op alone, both end in the same IR after further folds, or both crash or build invalid IR."""
    MASKED = "masked"
    """It says nothing of this rule: other code may have rewritten it first, the predicted fault is latent, or the
    index dialect cannot make a constant of the folded type."""
    REJECTED = "rejected"
    """The compiler does not accept the input."""
    DIFFERING = "differing"
    """Only one of the two rewrites it, their results differ, or the compiler fails and no rule predicts that."""


@frozen
class Compared:
    """A sample, and what the compiler made of it."""

    sample: Sample
    match: Match
    reason: str = ""
    breaks_on: Example | None = None
    """The input on which the compiler crashes or builds invalid IR, where no rule predicts that."""


def _outlines(observed: Observation) -> tuple[str, ...]:
    return tuple(flow.outline for flow in (observed.before, observed.after) if isinstance(flow, Dataflow))


def _has_ops_of_neither(source: Observation, target: Observation) -> bool:
    """Whether the output has a kind of op that only some other pattern can have brought in."""
    known = [flow.ops for flow in (source.before, target.before, target.after) if isinstance(flow, Dataflow)]
    return isinstance(source.after, Dataflow) and bool(source.after.ops.difference(CONSTANTS, *known))


class Comparer:
    """Compares one rule with one compiler."""

    def __init__(self, subject: Subject, release: Release, observer: Observer, rules_for: RulesFor) -> None:
        self._subject, self._release, self._observer, self._rules_for = subject, release, observer, rules_for
        self._seen: set[tuple[str, ...]] = set()
        """The outlines of the source and the output, wherever the rule was seen to fire."""

    def compare(self, samples: Sequence[Sample]) -> list[Compared]:
        samples = [each for each in samples if not _UNREADABLE.search(text_of(each.prediction.source))]
        safe = [sample for sample in samples if not sample.prediction.fault]
        faulty: dict[str, list[Sample]] = {}
        for sample in samples:
            if sample.prediction.fault:
                faulty.setdefault(sample.prediction.fault.claim, []).append(sample)
        self._observer.observe(each for s in safe for each in (s.prediction.source, s.prediction.target))
        self._seen = {_outlines(self._observer[s.prediction.source]) for s in safe if self._fired(s.prediction)}
        chosen = safe + [sample for alike in faulty.values() for sample in alike[:_INPUTS_PER_FAULT]]
        return [self._unpredicted_failure(sample) or Compared(sample, *self._match(sample)) for sample in chosen]

    def _rivals(self) -> list[Subject]:
        rule = self._subject.rule
        return [other for other in self._rules_for(rule.root) if other.rule.name != rule.name]

    def _unpredicted_failure(self, sample: Sample) -> Compared | None:
        """Whichever code took the input, nothing but a rule that predicts a failure excuses it."""
        prediction = sample.prediction
        source, target = prediction.source, prediction.target
        is_read = isinstance(self._observer[source].before, Dataflow)
        if (prediction.fault and is_read) or self._subject.rule.style is Style.VERIFIER:
            return None
        # The pass may have gone on from the rule's rewrite, so what is predicted of that is predicted of the source.
        later = self._observer.breakdown(target) if target else None
        is_predicted_later = bool(target and later and self._leads_to_fault(target))
        how = self._observer.breakdown(source)
        if how and not (is_predicted_later or self._has_faulty_rival(sample) or self._leads_to_fault(source)):
            unguarded = predict(self._subject, sample.model, self._release, unguarded=True)
            is_stopped = not prediction.fired and unguarded and unguarded.fault
            does = "a guard stops the rule" if is_stopped else f"the rule {'rewrites' if target else 'declines'}"
            reason = f"{does}, and the compiler fails" if is_read else "the compiler fails to read a valid input"
            return Compared(sample, Match.DIFFERING, f"{reason}: {how}", source)
        if later and not how and not is_predicted_later:
            return Compared(sample, Match.DIFFERING, f"the compiler fails on what the rule gives: {later}", target)
        return None

    def _is_in_the_pass(self, other: Subject) -> bool:
        """Any pass may fold. One pass with other options has the same patterns."""
        own, others = ({flag.partition("=")[0] for flag in each.rule.flags} for each in (self._subject, other))
        return other.rule.style is not Style.PATTERN or others <= own

    def _has_faulty_rival(self, sample: Sample) -> bool:
        """Unlike a cascade, this covers the verifier and the rules that ask about uses."""
        predictions = (
            predict(rival, sample.model, self._release) for rival in filter(self._is_in_the_pass, self._rivals())
        )
        return any(each and each.fault and self._is_part_of(each.source, sample) for each in predictions)

    def _is_part_of(self, seen: Example, sample: Sample) -> bool:
        """A rival's source has only the ops that it asks for, and C++ asks for very different ones."""
        source = sample.prediction.source
        if text_of(seen) == text_of(source):
            return True
        own, whole = self._observer[seen].before, self._observer[source].before
        is_cpp = self._subject.rule.declaration is not None
        return is_cpp and isinstance(own, Dataflow) and isinstance(whole, Dataflow) and own.ops < whole.ops

    def _leads_to_fault(self, example: Example) -> bool:
        def rules_for(name: str) -> list[Subject]:
            rules = filter(self._is_in_the_pass, self._rules_for(name))
            return [each for each in rules if each.rule.style is not Style.VERIFIER]

        generic = self._observer[example].reading
        return bool(generic) and leads_to_fault(generic, self._subject.registry, rules_for, self._release)

    def _fired(self, prediction: Prediction) -> bool:
        if prediction.target is None:
            return False
        source, target = self._observer[prediction.source], self._observer[prediction.target]
        if not source.unchanged and same(source.after, target.before):
            return True
        if source.unchanged or not same(source.after, target.after):
            return False
        # The pass went on from the target. The rewrite still shows if the ops that it brought in are left.
        if isinstance(source.before, Failed) or isinstance(target.before, Failed) or isinstance(source.after, Failed):
            return False
        new = target.before.ops - source.before.ops - CONSTANTS
        return bool(new) and new <= source.after.ops

    def _match(self, sample: Sample) -> tuple[Match, str]:
        prediction = sample.prediction
        observed = self._observer[prediction.source]
        if self._subject.rule.style is Style.VERIFIER:
            return self._match_verifier(prediction, observed)
        if isinstance(observed.before, Failed):
            return Match.REJECTED, observed.before.reason
        if prediction.fault:
            return self._match_fault(sample, observed)
        if prediction.target:
            return self._match_rewrite(sample, observed, self._observer[prediction.target])
        return self._match_refusal(sample, observed)

    def _match_verifier(self, prediction: Prediction, observed: Observation) -> tuple[Match, str]:
        failure = observed.before if isinstance(observed.before, Failed) else None
        real = "accepts" if failure is None else "crashes on" if failure.crashed else "rejects"
        predicted = "crashes on" if prediction.fault else "accepts" if prediction.fired else "rejects"
        if real == predicted:
            return Match.FIRED if prediction.fired else Match.CONSISTENT, ""
        if prediction.fault and prediction.fault.latent:
            return Match.MASKED, ""
        return Match.DIFFERING, f"the rule {predicted} an op that the compiler {real}"

    def _match_fault(self, sample: Sample, observed: Observation) -> tuple[Match, str]:
        fault, source = sample.prediction.fault, sample.prediction.source
        assert fault is not None
        if isinstance(observed.after, Failed):
            return Match.CONSISTENT, ""
        if fault.latent or not observed.unchanged:
            return Match.MASKED, ""
        if any(not self._observer.again(source).unchanged for _ in range(CRASH_ATTEMPTS)):
            return Match.CONSISTENT, ""
        return Match.DIFFERING, f"the compiler leaves the op alone, and the rule predicts {fault.fault}: {fault.reason}"

    def _match_rewrite(self, sample: Sample, observed: Observation, target: Observation) -> tuple[Match, str]:
        if self._fired(sample.prediction):
            return Match.FIRED, ""
        if observed.unchanged and sample.prediction.discarded:
            return Match.MASKED, ""
        if observed.unchanged and not same(observed.before, target.before):
            return Match.DIFFERING, LEFT_ALONE
        if same(observed.after, target.after):
            return Match.CONSISTENT, ""
        # Where the rule fires on some inputs, others of another outline may well go to another fold.
        familiar = not self._seen or any(seen[0] == _outlines(observed)[0] for seen in self._seen)
        fails_later = isinstance(target.before, Dataflow) and isinstance(target.after, Failed)
        foreign = bool(self._seen) and _has_ops_of_neither(observed, target)
        is_predicted = self._observer.breakdown(sample.prediction.source) is not None
        if is_predicted or not familiar or foreign or fails_later or self._taken_by_others(sample, observed):
            return Match.MASKED, ""
        if isinstance(observed.after, Failed):
            return Match.DIFFERING, f"the rule rewrites, and the compiler fails: {observed.after.reason}"
        return Match.DIFFERING, "the compiler's result is not the rule's"

    def _match_refusal(self, sample: Sample, observed: Observation) -> tuple[Match, str]:
        if observed.unchanged:
            return Match.CONSISTENT, ""
        # A failure that gets here is another rule's, or an error of the pass.
        if not sample.plain or isinstance(observed.after, Failed):
            return Match.MASKED, ""
        unguarded = predict(self._subject, sample.model, self._release, unguarded=True)
        # A condition that is no named guard cannot be dropped, so there the rewrite is known by its outline.
        is_own = _outlines(observed) in self._seen or self._explains(unguarded, observed)
        if not is_own or self._taken_by_others(sample, observed):
            return Match.MASKED, ""
        return Match.DIFFERING, "the rule declines, and the compiler makes its rewrite"

    def _explains(self, prediction: Prediction | None, observed: Observation) -> bool:
        if prediction is None:
            return False
        if prediction.fault:
            return bool(prediction.fault.latent) or isinstance(observed.after, Failed)
        return prediction.target is not None and same(self._observer[prediction.target].after, observed.after)

    def _taken_by_others(self, sample: Sample, observed: Observation) -> bool:
        """Whether a special constant, a fold of an operand or another rule may account for what the compiler did."""
        if not sample.plain or not self._observer[sample.prediction.operands].unchanged:
            return True
        predictions = [(rival, predict(rival, sample.model, self._release)) for rival in self._rivals()]
        if any(self._explains(each, observed) for _, each in predictions):
            return True
        # The driver folds an op before it tries a pattern. The ops around it keep the outputs from being compared.
        folds = (each for rival, each in predictions if rival.rule.style is Style.FOLD and each and each.target)
        seen = (each.source for each in folds if text_of(each.source) != text_of(sample.prediction.source))
        return self._subject.rule.style is Style.PATTERN and any(self._is_part_of(each, sample) for each in seen)
