"""The strategies for a problem whose types are all known: bit-vectors, sweeping, induction, unrolling and trial inputs.

Cheap steps come first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice, pairwise, product
from math import inf

from attrs import evolve

from verify.base.errors import RuleError, Unsupported
from verify.base.needs import Need
from verify.base.unknowns import key_of
from verify.prove.candidates import (
    Unknowns,
    infinite_inputs,
    rounding_inputs,
    solved,
    trial_inputs,
    value_on,
    with_elements,
)
from verify.prove.confirmation import ConcreteRun
from verify.prove.problem import Problem, S
from verify.prove.prover import Prover
from verify.prove.restating import Stated, stated
from verify.prove.results import Outcome, Verdict
from verify.prove.search import NO_ANSWER, Found, Search, seek_plainer
from verify.prove.shrinking import shrunk
from verify.prove.sweeping import DEPTHS, Sweep
from verify.prove.trial import Trial
from verify.semantics.mode import Mode
from verify.semantics.refinement import Claim
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.portfolio import PATIENT, QUICK, THOROUGH, Question
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model
from verify.smt.terms.paths import Run, TooLarge

_LONG = 48
"""Ops on the two sides, beyond which they are swept."""
_UNROLLED, _MAX_ENUMERATED = 128, 1 << 16
_COPIES, _TRIPS = (1, 16, 256), 4
"""Of the body of a static loop, and the iterations of any other, that are written out."""
_UNROLLING_STEPS, _LOOP_STEPS = 4_000, 20_000
_TRIALS, _FURTHER_TRIALS = 40, 4
_TRIAL_STEPS, _SHRINKING_STEPS = 20_000, 30_000


class ModeSearch(Search[S, Found]):
    """A proof in any one mode will do. An error on any path ends it, since no path here depends on a value."""

    def __init__(
        self,
        problem: Problem[S],
        exhibit: Callable[[ConcreteRun[S]], Found],
        size: int,
        longest_constant: int,
        can_run: bool = True,
    ) -> None:
        """`size` counts the ops of both sides, and `longest_constant` the elements of a constant that lists them.

        Without `can_run`, some op has no model, so no input can be tried.
        """
        super().__init__(problem, exhibit)
        self._size, self._longest_constant = size, longest_constant
        self._explorer = Explorer(Prover().proves)
        self._questions: dict[Term, Question] = {}
        self._trials_by_mode: dict[Mode, list[Trial[S]] | None] = {}
        self._steps, self._differs_by_order = 0, False
        self._proof: list[Stated] = []
        self._can_run = can_run
        self._first = self._in(Mode()) or []
        trials = self._trials_by_mode[Mode()] or []
        worlds = [trial.world for trial in trials if trial.world]
        self.no_proof = next(filter(None, (trial.no_proof for trial in trials)), None)
        """What keeps the two sides from being compared at all, with their loops as they are."""
        self.unrelated = sorted({name for world in worlds for name in world.unrelated})
        self._has_loops = any(world.has_loops for world in worlds)
        self._is_abstract = any(world.is_abstract for world in worlds)
        self._looked_to = 0
        """Within this many iterations of each loop, there is no fault."""
        self._unknowns = Unknowns(
            {key_of(name): type_ for world in worlds for name, (type_, _) in world.unknowns.items()},
            {key: width.concrete() for world in worlds for key, width in world.choices.items()},
        )
        self._gained = sorted(frozenset[str]().union(*(each.gained_flags for each in self._first)))
        self._has_reductions = any(
            each.comparison.source.reductions or each.comparison.target.reductions for each in self._first
        )

    def _explored(self, mode: Mode) -> list[Trial[S]] | None:
        start = Run(mode.inputs, leaves_open=mode.leaves_open)
        try:
            trials = [path.result for path in self._explorer.paths(lambda: Trial(self.problem, stated, mode)(), start)]
        except TooLarge:
            return None
        for broken in filter(None, (trial.breakage for trial in trials)):
            raise (Unsupported if broken.unsupported else RuleError)(broken.message)
        return [trial for trial in trials if trial.seen or trial.no_proof]

    def _in(self, mode: Mode) -> list[Stated] | None:
        if mode not in self._trials_by_mode:
            self._trials_by_mode[mode] = self._explored(mode)
        trials = self._trials_by_mode[mode]
        return None if trials is None or any(trial.no_proof for trial in trials) else [trial.seen for trial in trials]

    def _is_impossible(self, formula: Term, effort: int) -> bool:
        return self._questions.setdefault(formula, Question(formula)).is_impossible(effort)

    @property
    def _exact_mode(self) -> Mode:
        return Mode(unrolls=_UNROLLED, enumerates=max(min(self._longest_constant, _MAX_ENUMERATED), 16))

    def _modes(self) -> Iterator[Mode]:
        plain, exact = Mode(), self._exact_mode
        yield plain
        yield from self._loop_modes()
        if self._has_reductions or self._longest_constant:
            yield exact
        yield from self._folding_modes()
        if any(each.comparison.source.has_chosen for each in self._first):
            for mode, mirrors in product((plain, exact), (True, False)):
                yield evolve(mode, mirrors_choices=mirrors, opens_choices=True)
        if self._has_reductions:
            yield Mode(relates_all_reductions=True)

    def _folding_modes(self) -> Iterator[Mode]:
        if any(each.comparison.source.has_approximated for each in self._first):
            mode = self._exact_mode if self._longest_constant else Mode()
            yield from (evolve(mode, mirrors_choices=mirrors, folds_approximations=True) for mirrors in (True, False))

    def _loop_modes(self) -> Iterator[Mode]:
        """Each is tried only if it does something that those before it have not."""
        if not (self._has_loops and self._is_abstract):
            return
        yield Mode(closes_loops=True)
        counts = [count for trial in self._trials_by_mode[Mode()] or () if trial.world for count in trial.world.counts]
        for fewest, copies in pairwise(_COPIES):
            if any(fewest < count <= copies for count in counts) or (
                fewest > 1 and any(count <= copies for count in counts)
            ):
                yield Mode(copies=copies, unrolls=_UNROLLED, enumerates=16, max_steps=_UNROLLING_STEPS)
        if any(count == inf for count in counts):
            yield Mode(copies=_TRIPS, trips=_TRIPS, unrolls=_UNROLLED, max_steps=_UNROLLING_STEPS)

    def _proves(self, mode: Mode, effort: int) -> bool:
        paths = self._in(mode)
        if self._gained or paths is None or any(each.gained_flags for each in paths):
            return False
        if not all(self._is_impossible(formula, effort) for each in paths for formula in each.formulas):
            return False
        self._looked_to, self._proof = max(self._looked_to, mode.trips), paths
        return all(self._is_impossible(each.beyond, effort) for each in paths)

    def _seeking(self) -> Iterator[Mode]:
        """The modes whose formulas say most about real runs."""
        if not self._is_abstract:
            yield from self._modes()
            return
        yield Mode(seeks=True, copies=_COPIES[1], trips=_TRIPS, unrolls=_UNROLLED, max_steps=_UNROLLING_STEPS)

    def _proves_by_sweeping(self) -> bool:
        paths = None if self._gained else self._in(Mode(sweeps=True))
        self._proof = paths or []
        return paths is not None and all(
            isinstance(sweep, Sweep) and any(self._is_impossible(sweep.cut(formula, depth), QUICK) for depth in DEPTHS)
            for each in paths
            for sweep in [each.comparison.world.sweeper]
            for formula in each.formulas
        )

    @property
    def _max_steps(self) -> int:
        return _LOOP_STEPS if self._has_loops else Mode().max_steps

    def _run(self, inputs: Model, wanted: str | None = None) -> ConcreteRun[S]:
        run = ConcreteRun(self.problem, inputs, self.problem.releases[0], wanted, max_steps=self._max_steps)
        self._steps += run.steps
        self._differs_by_order |= bool(run.trial.comparison and run.trial.comparison.source.differs_by_order)
        return run

    def _is_defined(self, inputs: Model) -> bool:
        run = ConcreteRun(self.problem, inputs, self.problem.releases[0], compares=False, max_steps=self._max_steps)
        is_defined = run.source_is_defined()
        self._steps += run.steps
        return is_defined

    def _trial_inputs(self) -> Iterator[Model]:
        limit = self._steps + _TRIAL_STEPS
        for number, inputs in enumerate(islice(trial_inputs(self._unknowns), _TRIALS * self._can_run)):
            if number < 3 or self._steps < limit:
                yield inputs

    def _candidates(self, formulas: Iterable[Term], effort: int) -> Iterator[Model]:
        """A model says little of a reduction or an approximated op, but the source can run on its shapes."""
        for formula in dict.fromkeys(formulas):
            if self._is_impossible(formula, QUICK):
                continue
            for number, inputs in enumerate(solved(formula, self._unknowns, effort)):
                yield inputs
                shapes = self._unknowns.shapes_of(inputs)
                yield from (with_elements(shapes, self._unknowns, trial) for trial in range(4 * (number == 0)))
                if self._has_reductions and number == 0:
                    for trial in self._explored(Mode(unrolls=_UNROLLED, inputs=shapes, fixes_only_shapes=True)) or ():
                        for exact in trial.seen.formulas:
                            for found in islice(solved(exact, self._unknowns, effort), 1):
                                yield evolve(found, values={**found.values, **shapes.values})

    def _refuted(
        self, candidates: Iterable[Model], wanted: str | None = None, avoided: Collection[Need] = ()
    ) -> Found | None:
        for run in (self._run(inputs, wanted) for inputs in candidates):
            if (
                run.violation
                and wanted in (None, run.violation.claim)
                and not any(need in avoided for need in run.needs)
            ):
                return self.keep(self._shrunk(run))
        return None

    def _shrunk(self, run: ConcreteRun[S]) -> ConcreteRun[S]:
        assert run.violation is not None
        claim, limit, best = run.violation.claim, self._steps + _SHRINKING_STEPS, run

        def still_refutes(simpler: Model) -> bool:
            nonlocal best
            other = self._run(simpler, claim) if self._steps < limit else None
            if other and other.violation and other.violation.claim == claim and {*other.needs} <= {*best.needs}:
                best = other
            return best is other

        shrunk(run.model, self._unknowns, still_refutes)
        return best

    def _with_other_faults(self) -> Outcome[Found]:
        """Seeks one for each other claim, and for each a plainer input."""
        for claim in Claim:
            formulas = [each.by_claim[claim] for each in self._first] or [t.TRUE]
            if (None, claim) not in self.findings and not all(self._is_impossible(each, QUICK) for each in formulas):
                # To go behind a reduction takes the solver longer than a further fault is worth.
                models = () if self._has_reductions or self._is_abstract else self._candidates(formulas, QUICK)
                candidates = chain(models, islice(self._trial_inputs(), _FURTHER_TRIALS))
                if not self._refuted(candidates, claim):
                    self.leave_open(None, f"no quick proof was found for: {claim}")
            if (found := self.findings.get((None, claim))) and found.needs:
                seek_plainer(found.needs, partial(self._without, claim))
        return self.outcome()

    def _without(self, claim: Claim, avoided: Collection[Need]) -> Found | None:
        if self._is_abstract:
            return self._refuted(islice(self._trial_inputs(), _FURTHER_TRIALS), claim, avoided)
        formulas = (
            t.and_(trial.seen.by_claim[claim], trial.avoids(avoided)) for trial in self._trials_by_mode[Mode()] or ()
        )
        return self._refuted(self._candidates(formulas, QUICK), claim, avoided)

    def _proved(self) -> Outcome[Found]:
        """Unless the source is undefined on every input."""
        formulas = [each.defined for each in self._proof]
        plain = list(islice(trial_inputs(self._unknowns), 3))
        if any(value_on(formula, inputs) is t.TRUE for inputs in plain for formula in formulas):
            return self.outcome()
        if self._is_abstract and not all(self._is_impossible(formula, QUICK) for formula in formulas):
            # No run can show that it is defined, and the proof stands either way.
            return self.outcome()
        if not self._is_abstract and any(map(self._is_defined, plain)):
            return self.outcome()
        for effort in (QUICK, PATIENT, THOROUGH):
            formulas = [formula for formula in formulas if not self._is_impossible(formula, effort)]
            if not formulas:
                if assumed := self.problem.bounds.get("assumed"):
                    reason = f"no input on which the source is defined is left by the assumption: {assumed}"
                    return Outcome(verdict=Verdict.VACUOUS, reason=reason)
                whys = dict.fromkeys(why for each in self._proof for holds, why in each.comparison.source_run.hazards)
                cause = f": {next(iter(whys))}" if len(whys) == 1 else self._certain_hazard()
                return Outcome(verdict=Verdict.VACUOUS, reason=f"the source is undefined on every input{cause}")
            found = (inputs for formula in formulas for inputs in solved(formula, self._unknowns, effort))
            if any(map(self._is_defined, chain(found, self._trial_inputs()))):
                return self.outcome()
        self.leave_open(None, "no fault is possible, but no input was found on which the source is defined")
        return self.outcome()

    def _certain_hazard(self) -> str:
        hazards = (pair for each in self._proof for pair in each.comparison.source_run.hazards)
        return next((f": {why}" for holds, why in hazards if self._is_impossible(t.not_(holds.term), QUICK)), "")

    def _why_unknown(self) -> str:
        if self._gained:
            return f"the target gains the fast-math flag {self._gained[0]}"
        if any(each.is_inexact for each in self._first):
            return "no proof was found that the rewrite is exact, and its fast-math flags allow it not to be"
        if self._has_loops and self._is_abstract:
            cause = self.no_proof or "no proof was found for any number of iterations"
            far = f"there is no fault within {self._looked_to} iterations of each loop"
            return f"{cause}; {far if self._looked_to else 'no counterexample was found on small inputs'}"
        return NO_ANSWER

    def settle(self) -> Outcome[Found]:
        is_long = self._size > _LONG and any(each.formulas for each in self._first)
        if self._proves_by_sweeping() if is_long else self._proves(Mode(), QUICK):
            return self._proved()
        if self._has_loops and any(self._proves(mode, QUICK) for mode in self._loop_modes()):
            return self._proved()
        if not is_long and any(self._proves(mode, QUICK) for mode in self._folding_modes()):
            return self._proved()
        if self._has_reductions and not self._is_abstract:
            # To write out short reductions costs less than to run them on many inputs.
            if self._refuted(chain(rounding_inputs(self._unknowns), infinite_inputs(self._unknowns))):
                return self._with_other_faults()
            if not self._differs_by_order and self._proves(self._exact_mode, QUICK):
                return self._proved()
        if self._refuted(self._trial_inputs()):
            return self._with_other_faults()
        if self._differs_by_order:
            # A proof takes each reduction in the order that has just given a difference.
            self.leave_open(None, "values differ where a float reduction rounds, which it may do in any order")
            return self.outcome()
        for effort in (QUICK, PATIENT, THOROUGH)[: 1 if self._is_abstract else None]:
            if any(self._proves(mode, effort) for mode in self._modes()):
                return self._proved()
            if effort == QUICK and not is_long and self._proves_by_sweeping():
                return self._proved()
            formulas = (
                formula for mode in self._seeking() for each in self._in(mode) or () for formula in each.formulas
            )
            if self._can_run and self._refuted(self._candidates(formulas, effort)):
                return self._with_other_faults()
        self.leave_open(None, self._why_unknown())
        return self.outcome()
