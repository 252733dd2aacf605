"""The strategies for a problem whose types are all known: bit-vectors, sweeping, induction, unrolling and trial inputs.

Cheap steps come first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, islice, takewhile
from math import inf

from attrs import evolve

from verify.base.faults import Claim
from verify.base.needs import Need
from verify.base.unknowns import key_of
from verify.prove.budgets import SURVEY_SECONDS, Budget
from verify.prove.candidates import (
    Unknowns,
    infinite_inputs,
    looping_inputs,
    rounding_inputs,
    solved,
    trial_inputs,
    value_on,
    with_elements,
)
from verify.prove.confirmation import ConcreteRun
from verify.prove.modes import CLOSED, PLAIN, UNROLLED, Modes
from verify.prove.problem import Problem, S
from verify.prove.results import Outcome, Verdict
from verify.prove.search import NO_ANSWER, Found, Search, seek_plainer
from verify.prove.shrinking import shrunk
from verify.semantics.iteration.loop import COUNTER_OVERFLOWS
from verify.semantics.mode import Mode
from verify.smt.solvers.portfolio import QUICK
from verify.smt.terms import dag as t
from verify.smt.terms.allowance import PER_STEP, AllowanceSpent, allowance
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model

_LONG = 48
"""Ops on the two sides, beyond which they are swept."""
_TRIALS, _FURTHER_TRIALS = 40, 4
_STEPS_TO_SHRINK = 2_000
_STEPS_PER_OP = 10
"""What each op adds to the allowance, so that mere length does not use it up."""
_STEPS_TO_START = 40
"""What a run costs before it has worked out any element."""


class ModeSearch(Search[S, Found]):
    """Tries the modes for a proof, and inputs for a counterexample."""

    def __init__(
        self,
        problem: Problem[S],
        exhibit: Callable[[ConcreteRun[S]], Found],
        budget: Budget,
        size: int,
        longest_constant: int,
        can_run: bool = True,
    ) -> None:
        """`size` counts the ops of both sides, and `longest_constant` the elements of a constant that lists them.

        Without `can_run`, some op has no model, so no input can be tried.
        """
        super().__init__(problem, exhibit)
        self.modes, self._budget, self._size = Modes(problem, budget, longest_constant), budget, size
        self._steps, self._differs_by_order = 0, False
        self._can_run = can_run
        """It ends once an input of the only size that there is has proved too large."""
        self._harmless: dict[Hashable, int] = {}
        """The runs that have shown no fault, with their steps. Trials and shrinking often come back to an input."""

    @cached_property
    def _unknowns(self) -> Unknowns:
        worlds = self.modes.worlds
        return Unknowns(
            {key_of(name): type_ for world in worlds for name, (type_, _) in world.unknowns.items()},
            {key: width.concrete() for world in worlds for key, width in world.choices.items()},
        )

    def _run(self, inputs: Model, wanted: str | None = None, compares: bool = True) -> ConcreteRun[S]:
        run = ConcreteRun(self.problem, inputs, self.problem.releases[0], wanted, compares, self._budget.run_steps)
        self._steps += run.steps + _STEPS_TO_START
        self._can_run &= not run.is_too_large or self._unknowns.has_open_sizes
        self._differs_by_order |= bool(run.trial.comparison and run.trial.comparison.source.differs_by_order)
        return run

    def _failing_run(self, inputs: Model, wanted: str | None) -> ConcreteRun[S] | None:
        """One that is spared counts against the budget all the same, so that every search ends."""
        key = frozenset(inputs.values.items()), frozenset(inputs.usual.items()), inputs.variety, wanted
        if key in self._harmless:
            self._steps += self._harmless[key]
            return None
        before, run = self._steps, self._run(inputs, wanted)
        if run.violation is None:
            self._harmless[key] = self._steps - before
        return run if run.violation else None

    def _is_defined(self, inputs: Model) -> bool:
        run = self._run(inputs, compares=False)
        steps, is_defined = run.steps, run.source_is_defined()
        self._steps += run.steps - steps
        return is_defined

    def _may_run(self, limit: float = inf) -> bool:
        return self._can_run and self._steps < min(limit, self._budget.all_steps)

    def _trial_inputs(self, *kinds: Callable[[Unknowns], Iterator[Model]]) -> Iterator[Model]:
        limit = self._steps + self._budget.trial_steps
        inputs = chain.from_iterable(kind(self._unknowns) for kind in kinds or [trial_inputs])
        return takewhile(lambda _: self._may_run(limit), islice(inputs, _TRIALS))

    def _candidates(self, formulas: Iterable[Term], effort: int) -> Iterator[Model]:
        """A model says little of a reduction or an approximated op, but the source can run on its shapes."""
        tried: set[Term] = set()
        for formula in formulas if self._may_run() else ():
            if formula in tried or self.modes.is_impossible(formula, QUICK):
                continue
            tried.add(formula)
            for number, inputs in enumerate(solved(formula, self._unknowns, effort)):
                yield inputs
                shapes = self._unknowns.shapes_of(inputs)
                yield from (with_elements(shapes, self._unknowns, trial) for trial in range(4 * (number == 0)))
                if self.modes.has_reductions and not self.modes.is_abstract and number == 0:
                    for trial in self.modes.trials(Mode(unrolls=UNROLLED, inputs=shapes, fixes_only_shapes=True)) or ():
                        for exact in trial.seen.formulas:
                            for found in islice(solved(exact, self._unknowns, effort), 1):
                                yield evolve(found, values={**found.values, **shapes.values})

    def _refuted(
        self, candidates: Iterable[Model], wanted: str | None = None, avoided: Collection[Need] = ()
    ) -> Found | None:
        for run in (self._failing_run(inputs, wanted) for inputs in takewhile(lambda _: self._may_run(), candidates)):
            if (
                run
                and run.violation
                and wanted in (None, run.violation.claim)
                and not any(need in avoided for need in run.needs)
            ):
                return self.keep(self._shrunk(run))
        return None

    @allowance(inf)
    def _shrunk(self, run: ConcreteRun[S]) -> ConcreteRun[S]:
        assert run.violation is not None
        claim, limit, best = run.violation.claim, self._steps + self._budget.shrinking_steps, run
        if run.steps > _STEPS_TO_SHRINK:
            # Time may run out before it has been shrunk.
            self.foretell(run)

        def still_refutes(simpler: Model) -> bool:
            nonlocal best
            other = self._failing_run(simpler, claim) if self._steps + best.steps < limit else None
            if other and other.violation and other.violation.claim == claim and {*other.needs} <= {*best.needs}:
                best = other
            return best is other

        shrunk(run.model, self._unknowns, still_refutes)
        return best

    def _with_other_faults(self) -> Outcome[Found]:
        """Seeks one for each other claim, and for each a plainer input."""
        for claim in Claim:
            formulas = [each.by_claim[claim] for each in self.modes.first] or [t.TRUE]
            if (None, claim) not in self.findings and not all(
                self.modes.is_impossible(each, QUICK) for each in formulas
            ):
                # To go behind a reduction takes the solver longer than a further fault is worth.
                models = (
                    () if self.modes.has_reductions or self.modes.is_abstract else self._candidates(formulas, QUICK)
                )
                candidates = chain(models, islice(self._trial_inputs(), _FURTHER_TRIALS))
                if not self._refuted(candidates, claim):
                    self.leave_open(None, f"no quick proof was found for: {claim}")
            if (found := self.findings.get((None, claim))) and found.needs:
                seek_plainer(found.needs, partial(self._without, claim))
        return self.outcome()

    def _without(self, claim: Claim, avoided: Collection[Need]) -> Found | None:
        if self.modes.is_abstract:
            return self._refuted(islice(self._trial_inputs(), _FURTHER_TRIALS), claim, avoided)
        formulas = (
            t.and_(trial.seen.by_claim[claim], trial.avoids(avoided)) for trial in self.modes.trials(PLAIN) or ()
        )
        return self._refuted(self._candidates(formulas, QUICK), claim, avoided)

    @allowance(inf)
    def _proved(self) -> Outcome[Found]:
        """Unless the source is undefined on every input."""
        if not self._budget.minds_vacuity:
            return self.outcome()
        formulas = [each.defined for each in self.modes.proof]
        plain = list(islice(trial_inputs(self._unknowns), 3))
        if any(value_on(formula, inputs) is t.TRUE for inputs in plain for formula in formulas):
            return self.outcome()
        if not self.modes.is_abstract and any(map(self._is_defined, plain)):
            return self.outcome()
        for effort in self._budget.efforts:
            found = (inputs for formula in formulas for inputs in solved(formula, self._unknowns, effort))
            # Where no run can show that it is defined, a model will do. The proof stands either way.
            if any(self.modes.is_abstract or self._is_defined(inputs) for inputs in found):
                return self.outcome()
            formulas = [formula for formula in formulas if not self.modes.is_impossible(formula, effort)]
            if not formulas:
                return self._vacuous()
            if self.modes.is_abstract or any(map(self._is_defined, self._trial_inputs())):
                return self.outcome()
        self.leave_open(None, "no fault is possible, but no input was found on which the source is defined")
        return self.outcome()

    def _vacuous(self) -> Outcome[Found]:
        if assumed := self.problem.bounds.get("assumed"):
            reason = f"no input on which the source is defined is left by the assumption: {assumed}"
            return Outcome(verdict=Verdict.VACUOUS, reason=reason)
        whys = dict.fromkeys(why for each in self.modes.proof for _, why in each.comparison.source_run.hazards)
        cause = f": {next(iter(whys))}" if len(whys) == 1 else self._certain_hazard()
        return Outcome(verdict=Verdict.VACUOUS, reason=f"the source is undefined on every input{cause}")

    def _certain_hazard(self) -> str:
        hazards = (pair for each in self.modes.proof for pair in each.comparison.source_run.hazards)
        return next((f": {why}" for holds, why in hazards if self.modes.is_impossible(t.not_(holds.term), QUICK)), "")

    def _why_unknown(self) -> str:
        modes = self.modes
        if modes.gained_flags:
            return f"the target gains the fast-math flag {modes.gained_flags[0]}"
        if any(each.is_inexact for each in modes.first):
            return "no proof was found that the rewrite is exact, and its fast-math flags allow it not to be"
        if not modes.has_open_loops:
            return NO_ANSWER
        cause = modes.no_proof or "no proof was found for any number of iterations"
        far = f"there is no counterexample within {modes.looked_to} iterations of each loop"
        return f"{cause}; {far if modes.looked_to else 'no counterexample was found on small inputs'}"

    def _holds_unless_huge(self) -> bool:
        """A tiled loop's counter overflows only on sizes that are far too large to run."""
        hazards = (why for each in self.modes.first for _, why in each.comparison.target_run.hazards)
        may_overflow = any(why.startswith(COUNTER_OVERFLOWS) for why in hazards)
        return may_overflow and any(self.modes.proves(mode, QUICK, [Need.HUGE]) for mode in (PLAIN, CLOSED))

    def _undecided(self, reason: str, blocker: str = "") -> Outcome[Found]:
        self.leave_open(None, reason)
        return evolve(self.outcome(), blockers=(blocker,) if blocker and not self.findings else ())

    def settle(self) -> Outcome[Found]:
        try:
            with allowance(self._budget.allowance + _STEPS_PER_OP * PER_STEP * self._size):
                return self._settled()
        except AllowanceSpent:
            if not self._steps and self.modes.has_explored:
                self._refuted(islice(self._trial_inputs(), self._budget.last_trials))
            reason = f"it takes more work than a survey allows, and --timeout {SURVEY_SECONDS} lifts that limit"
            return self._undecided(reason, "the limit of a survey")

    def _is_proved_quickly(self, is_long: bool) -> bool:
        modes = self.modes
        if modes.proves_by_sweeping() if is_long else modes.proves(PLAIN, QUICK):
            return True
        return any(
            modes.proves(mode, QUICK)
            for mode in chain(modes.for_loops(), () if is_long else modes.for_folded_functions())
        )

    def _settled(self) -> Outcome[Found]:
        modes = self.modes
        is_long = self._size > _LONG and modes.is_comparable and any(each.formulas for each in modes.first)
        if self._is_proved_quickly(is_long):
            return self._proved()
        if modes.has_reductions and not modes.is_abstract:
            # To write out short reductions costs less than to run them on many inputs.
            if self._refuted(self._trial_inputs(rounding_inputs, infinite_inputs)):
                return self._with_other_faults()
            if not self._differs_by_order and modes.proves(modes.exact, QUICK):
                return self._proved()
        if self._refuted(self._trial_inputs()):
            return self._with_other_faults()
        if modes.has_open_loops and self._refuted(self._trial_inputs(looping_inputs)):
            return self._with_other_faults()
        if self._differs_by_order:
            # A proof takes each reduction in the order that has just given a difference.
            reason = "values differ where the order of a reduction may show, and it may take any"
            return self._undecided(reason, "the order of a reduction")
        if self._holds_unless_huge():
            reason = (
                "it holds unless a size or an index is huge, where a counter may overflow; --assume-no huge proves it"
            )
            return self._undecided(reason, "a counter that may overflow")
        for effort in self._budget.efforts:
            if any(modes.proves(mode, effort) for mode in modes.for_proofs()):
                return self._proved()
            if effort == QUICK and not is_long and modes.proves_by_sweeping():
                return self._proved()
            paths = (each for mode in modes.for_searches() for each in modes.paths(mode) or ())
            formulas = (formula for each in paths for formula in each.formulas)
            if self._refuted(self._candidates(formulas, effort)):
                return self._with_other_faults()
        return self._undecided(self._why_unknown(), "fast-math flags" * any(each.is_inexact for each in modes.first))
