"""Makes the inputs on which a rule is compared with the real compiler."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest

from attrs import evolve, frozen

from verify.base.releases import Release, on_release
from verify.frontends.rules.application import Application
from verify.frontends.rules.variant import Subject
from verify.generate.guessing import Guesser, multiplies_constants, with_boundary_constants
from verify.generate.neighbours import (
    Variation,
    constant_widths,
    odd_neighbours,
    one_decision_away,
    plain_neighbours,
    with_distinct_constants,
)
from verify.prove.breakage import Breakage
from verify.prove.prover import Prover
from verify.prove.trial import Trial
from verify.reproduce.prediction import Prediction, predict
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.search import candidate, last_stages, quick_stages
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import uses_floats
from verify.smt.terms.paths import ExplorationError, Path, Step, StepKind, feasible

MAX_PATHS = 32
MAX_FLOAT_PATHS = 8
"""Where floats are involved, each takes the solver about a second."""
MAX_STRUCTURED_PATHS = 12
"""Most paths of a structured op differ only in rank or grouping."""
CPP_FACTOR = 6
"""A function in C++ holds several rules."""
MAX_NEIGHBOURS = 80
MAX_EXPLORED = 1000
"""Paths are chosen among the first so many."""


@frozen(eq=False)
class Sample:
    """A concrete input, and what the rule says becomes of it."""

    model: Variation
    prediction: Prediction
    plain: bool
    """It has no special constant but those that its path needs, so other folds are unlikely to take it."""


def _rest_of_a_match(declining: Sequence[Step], rewriting: Sequence[Sequence[Step]]) -> Term:
    """What the nearest rewriting path goes on to ask, after the decision at which `declining` leaves it."""

    def shared(steps: Sequence[Step]) -> int:
        return next(
            (i for i, (a, b) in enumerate(zip(declining, steps, strict=False)) if a.condition is not b.condition), 0
        )

    nearest = max(rewriting, key=shared, default=())
    rest = [step for step in nearest[shared(nearest) + 1 :] if step.kind is not StepKind.CHECK]
    return feasible(rest) if any(step.kind is StepKind.BRANCH for step in rest) else t.TRUE


class Sampler:
    """Finds inputs for each path of one rule, in one release."""

    def __init__(self, subject: Subject, release: Release) -> None:
        self._subject, self._release = subject, release
        self._prover = Prover()
        self._samples: dict[object, Sample] = {}
        self._near, self._boundary = Guesser(), Guesser()
        self._rewriting: list[Sequence[Step]] = []
        self.paths = self.paths_reached = 0
        self.breakage: Breakage | None = None

    def samples(self) -> list[Sample]:
        """An input for each path, then the neighbours of the first that is rewritten."""
        base = with_constants = None
        for path, formula in self._chosen_paths():
            if path.result.breakage and not self._prover.refutes(formula):
                self.breakage = self.breakage or path.result.breakage
                if self._subject.rule.declaration is None:
                    return []
                continue
            # An input that fails one condition and meets the others shows whether the compiler has that one.
            rest = t.TRUE if path.result.fired else self._in_release(_rest_of_a_match(path.steps, self._rewriting))
            sample = None if rest is t.TRUE else self._reach(t.and_(formula, rest), False, thoroughly=False)
            if sample := sample or self._reach(
                formula, path.result.fired, thoroughly=path.result.fired and base is None
            ):
                self.paths_reached += 1
                self._near.add(one_decision_away(sample.model))
                if sample.prediction.target:
                    base = base or sample
                    self._rewriting.append(path.steps)
                    if with_constants is None and len(constant_widths(sample.model)) > 1:
                        with_constants = sample
                        self._boundary.add(with_boundary_constants(sample.model))
            elif not (multiplies_constants(formula) or uses_floats(formula)) and self._prover.refutes(formula):
                self.paths -= 1
        if base is not None:
            plain = ((model, True) for model in plain_neighbours(base.model))
            odd = ((model, False) for model in odd_neighbours(base.model))
            mixed = filter(None, chain(*zip_longest(plain, odd)))
            for model, is_plain in islice((pair for pair in mixed if not pair[0].reads_as(base.model)), MAX_NEIGHBOURS):
                self._keep(self._sample(model, is_plain))
        # Of C++, the paths that have a model are still compared.
        self.breakage = None if base else self.breakage
        return list(self._samples.values())

    def _in_release(self, formula: Term) -> Term:
        return on_release(formula, self._release)

    def _explored(self) -> Iterator[Path[Trial[Application]]]:
        """C++ that compiles is never a broken rule, so the paths before one that does not end are still compared."""
        with suppress(*[ExplorationError] * (self._subject.rule.declaration is not None)):
            yield from Explorer(self._prover.proves).paths(lambda: Trial(self._subject.variant(), examine=None)())

    def _chosen_paths(self) -> Iterator[tuple[Path[Trial[Application]], Term]]:
        """No guard is dropped here, so that each has a path on both of its sides."""
        formulas = ((path, self._in_release(feasible(path.steps))) for path in islice(self._explored(), MAX_EXPLORED))
        paths = [(path, formula) for path, formula in formulas if formula is not t.FALSE]
        self.paths = len(paths)
        yield from (pair for pair in paths if pair[0].result.breakage)
        limit = MAX_PATHS if self._subject.bounds.get("rank", "any") == "any" else MAX_STRUCTURED_PATHS
        limit = MAX_FLOAT_PATHS if any(uses_floats(formula) for _, formula in paths) else limit
        limit *= CPP_FACTOR if self._subject.rule.declaration else 1
        for fired in (True, False):
            alike = [pair for pair in paths if pair[0].result.fired == fired and not pair[0].result.breakage]
            others = len(paths) - len(alike)
            share = min(len(alike), max(limit // 2, limit - others))
            yield from (alike[number * len(alike) // share] for number in range(share))

    def _models(self, formula: Term, thoroughly: bool) -> Iterator[Variation]:
        if guessed := self._near.model_of(formula):
            yield guessed
        stages = quick_stages(formula)
        if multiplies_constants(formula):
            # Wide dividers take the solver minutes, above all on a path that no input reaches.
            narrow = (stage for stage in stages if stage.widths or stage is stages[0])
            stages = tuple(evolve(stage, widths=stage.widths[:1]) for stage in narrow)
            if guessed := self._boundary.model_of(formula):
                yield guessed
        for stage in dict.fromkeys((*stages, *(last_stages(formula) if thoroughly else ()))):
            if found := candidate(formula, stage):
                yield (model := Variation(found.values))
                # It was run and missed the path, as it may where an operator was opaque to the solver.
                yield from with_boundary_constants(model)

    def _reach(self, formula: Term, fires: bool, thoroughly: bool) -> Sample | None:
        samples = filter(None, (self._sample(model, True) for model in self._models(formula, thoroughly)))
        # The solver's model is only a candidate, and may take another path when it is run.
        sample = next((each for each in samples if each.prediction.fired or not fires), None)
        if sample and sample.prediction.target:
            spread = self._sample(with_distinct_constants(sample.model), plain=True)
            if spread and spread.prediction.target:
                self._keep(spread)
                self._keep(evolve(sample, plain=False))
                return spread
        self._keep(sample)
        return sample

    def _sample(self, model: Variation, plain: bool) -> Sample | None:
        prediction = predict(self._subject, model, self._release)
        return Sample(model, prediction, plain) if prediction else None

    def _keep(self, sample: Sample | None) -> None:
        if sample is not None:
            source = sample.prediction.source
            self._samples.setdefault((source.arguments, source.source), sample)
