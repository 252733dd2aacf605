"""Settles one pair of functions. Cheap steps come first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product

from attrs import evolve, frozen

from verify.frontends.functions.witness import Witness, witness_of
from verify.prove.best_choices import with_best_choices
from verify.prove.functions.comparison import Comparison, Kind
from verify.prove.functions.evaluating import Evaluator
from verify.prove.functions.inputs import Inputs
from verify.prove.functions.mode import Mode, TooLarge
from verify.prove.functions.subject import Subject
from verify.prove.goals import feasible
from verify.prove.induction import inductions
from verify.prove.results import Verdict
from verify.prove.shrinking import shrunk
from verify.prove.sweeping import DEPTHS
from verify.prove.trials import Unknowns, solved, trials, with_elements
from verify.smt.solvers.portfolio import PATIENT, QUICK, THOROUGH, Goal
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import current

_LONG = 48
"""Ops in the two functions, beyond which they are swept."""
_UNROLLED, _MAX_ENUMERATED = 128, 1 << 16
_MAX_SEPARATE_GOALS = 8
_TRIALS, _TRIAL_STEPS, _SHRINKING_STEPS = 40, 20_000, 30_000


@frozen
class Outcome:
    verdict: Verdict
    reason: str | None = None
    witness: Witness | None = None


@frozen(eq=False)
class _Stated:
    """One path in one mode."""

    comparison: Comparison
    defined: Term
    formulas: Sequence[Term]
    """The target refines the source if none has a model."""
    gained_flags: frozenset[str]
    is_inexact: bool


def _state(comparison: Comparison) -> _Stated:
    faults, mode = list(comparison.faults()), comparison.mode
    flags = [fault.output.inexact_flags for fault in faults if fault.output]
    faults = [fault for fault in faults if fault.happens.is_possible]
    lemmas = inductions(comparison.source.folds, comparison.target.folds, mode.relates_all_folds) if faults else []
    defined = t.and_(feasible(current().steps), (comparison.is_legal & ~comparison.undefined).term)
    first = t.or_(*(fault.happens.term for fault in faults if fault.element is None))
    facts = t.and_(defined, *(lemma.term for lemma in lemmas))
    elements = [fault for fault in faults if fault.element]
    # An abstracted fold hides the choices that it reads.
    if mode.opens_choices and not comparison.source.folds:
        later = with_best_choices(elements, defined)
    else:
        later = [fault.happens.term for fault in elements]
    later = [t.or_(*later)] if len(later) > _MAX_SEPARATE_GOALS else later
    formulas = [t.and_(facts, first), *(t.and_(facts, t.not_(first), each) for each in later)]
    gained = frozenset[str]().union(*(new - old for old, new in flags))
    return _Stated(
        comparison, defined, [each for each in formulas if each is not t.FALSE], gained, any(map(any, flags))
    )


class _Validator:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._evaluator = subject, Evaluator(subject)
        self._goals: dict[Term, Goal] = {}
        self._stated: dict[Mode, list[_Stated] | None] = {}
        first = self._in(Mode(pairs_choices=True))
        assert first is not None
        self._first = first
        runs = [each.comparison for each in first]
        self._unknowns = Unknowns(
            {name: type_ for run in runs for name, (type_, _) in run.unknowns.items()},
            {name: width for run in runs for name, width in run.choices.items()},
        )
        self._gained = sorted(frozenset[str]().union(*(each.gained_flags for each in first)))

    def _paths(self, mode: Mode) -> list[_Stated] | None:
        try:
            return [path.result for path in self._subject.paths(mode, _state) if path.result]
        except TooLarge:
            return None

    def _in(self, mode: Mode) -> list[_Stated] | None:
        if mode not in self._stated:
            self._stated[mode] = self._paths(mode)
        return self._stated[mode]

    def _is_impossible(self, formula: Term, effort: int) -> bool:
        return self._goals.setdefault(formula, Goal(formula)).is_impossible(effort)

    def _modes(self) -> Iterator[Mode]:
        runs, plain = [each.comparison for each in self._first], Mode(pairs_choices=True)
        has_folds = any(run.source.folds or run.target.folds for run in runs)
        longest = min(self._subject.longest_constant, _MAX_ENUMERATED)
        exact = evolve(plain, unrolls=_UNROLLED, enumerates=max(longest, 16))
        yield plain
        if has_folds or longest:
            yield exact
        if any(run.source.has_chosen for run in runs):
            for mode, pairs in product((plain, exact), (True, False)):
                yield evolve(mode, pairs_choices=pairs, opens_choices=True)
        if has_folds:
            yield evolve(plain, relates_all_folds=True)

    def _proves(self, mode: Mode, effort: int) -> bool:
        paths = None if self._gained else self._in(mode)
        return paths is not None and all(self._is_impossible(f, effort) for each in paths for f in each.formulas)

    def _proves_by_sweeping(self) -> bool:
        paths = None if self._gained else self._in(Mode(pairs_choices=True, sweeps=True))
        return paths is not None and all(
            sweep is not None and any(self._is_impossible(sweep.cut(formula, depth), QUICK) for depth in DEPTHS)
            for each in paths
            for sweep in [each.comparison.sweep]
            for formula in each.formulas
        )

    def _trials(self) -> Iterator[Inputs]:
        limit = self._evaluator.steps + _TRIAL_STEPS
        for number, inputs in enumerate(islice(trials(self._unknowns), _TRIALS)):
            if number < 3 or self._evaluator.steps < limit:
                yield inputs

    def _candidates(self, effort: int) -> Iterator[Inputs]:
        """A model says little of a fold or an approximated op, but its shapes are ones on which the source runs."""
        formulas = (formula for mode in self._modes() for each in self._in(mode) or () for formula in each.formulas)
        is_abstract = any(each.comparison.source.folds or each.comparison.target.folds for each in self._first)
        for formula in dict.fromkeys(formulas):
            if self._is_impossible(formula, QUICK):
                continue
            for number, inputs in enumerate(solved(formula, self._unknowns, effort)):
                yield inputs
                shapes = self._unknowns.shapes_of(inputs)
                yield from (with_elements(shapes, self._unknowns, trial) for trial in range(4 * (number == 0)))
                if is_abstract and number == 0:
                    for each in self._paths(Mode(unrolls=_UNROLLED, inputs=shapes, fixes_only_shapes=True)) or ():
                        for exact in each.formulas:
                            for found in islice(solved(exact, self._unknowns, effort), 1):
                                yield evolve(found, listed={**found.listed, **shapes.listed})

    def _refuted(self, candidates: Iterable[Inputs]) -> Outcome | None:
        for inputs in candidates:
            if (kind := self._evaluator.refutes(inputs)) is not None:
                return self._shrunk(inputs, kind)
        return None

    def _shrunk(self, inputs: Inputs, kind: Kind) -> Outcome:
        evaluator, limit = self._evaluator, self._evaluator.steps + _SHRINKING_STEPS

        def still_refutes(simpler: Inputs) -> bool:
            # A wrong value is better than poison, since a program can print it.
            nonlocal kind
            found = evaluator.refutes(simpler) if evaluator.steps < limit else None
            kind = Kind.VALUE if found is Kind.VALUE else kind
            return found is kind

        witness = evaluator.run(shrunk(inputs, self._unknowns, still_refutes), witness_of)
        assert witness is not None
        return Outcome(Verdict.REFUTED, witness.reason, witness)

    def _proved(self) -> Outcome:
        """Unless the source is undefined on every input."""
        formulas = [each.defined for each in self._first]
        if t.TRUE in formulas or any(map(self._evaluator.is_defined, islice(self._trials(), 3))):
            return Outcome(Verdict.PROVED)
        for effort in (QUICK, PATIENT, THOROUGH):
            formulas = [formula for formula in formulas if not self._is_impossible(formula, effort)]
            if not formulas:
                return Outcome(Verdict.VACUOUS, "the source is undefined on every input")
            found = (inputs for formula in formulas for inputs in solved(formula, self._unknowns, effort))
            if any(map(self._evaluator.is_defined, chain(found, self._trials()))):
                return Outcome(Verdict.PROVED)
        return Outcome(Verdict.UNKNOWN, "no fault is possible, but no input was found on which the source is defined")

    def _unknown(self) -> Outcome:
        if self._gained:
            reason = f"the target gains the fast-math flag {self._gained[0]}"
        elif any(each.is_inexact for each in self._first):
            reason = "no proof was found that the rewrite is exact, and its fast-math flags allow it not to be"
        else:
            reason = "neither a proof nor a counterexample was found"
        return Outcome(Verdict.UNKNOWN, reason)

    def settle(self) -> Outcome:
        is_long = self._subject.size > _LONG and any(each.formulas for each in self._first)
        if self._proves_by_sweeping() if is_long else self._proves(Mode(pairs_choices=True), QUICK):
            return self._proved()
        if refuted := self._refuted(self._trials()):
            return refuted
        for effort in (QUICK, PATIENT, THOROUGH):
            if any(self._proves(mode, effort) for mode in self._modes()):
                return self._proved()
            if effort == QUICK and not is_long and self._proves_by_sweeping():
                return self._proved()
            if refuted := self._refuted(self._candidates(effort)):
                return refuted
        return self._unknown()


def validated(subject: Subject) -> Outcome:
    with subject.between_runs():
        return _Validator(subject).settle()
