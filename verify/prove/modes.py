"""States a problem whose types are known in each mode that may suit it. A proof in any one will do."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product
from math import inf
from typing import Generic

from attrs import evolve

from verify.base.errors import RuleError, Unsupported
from verify.base.needs import Need
from verify.prove.budgets import Budget
from verify.prove.problem import Problem, S
from verify.prove.prover import Prover
from verify.prove.restating import Stated, stated
from verify.prove.sweeping import DEPTHS, Sweep
from verify.prove.trial import Trial
from verify.semantics.mode import Mode
from verify.semantics.scopes import NoProof
from verify.semantics.sides import World
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.portfolio import QUICK, Question
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Run, TooLarge

UNROLLED, _MAX_ENUMERATED = 128, 1 << 16
_FEW_COPIES, _ALL_COPIES, _TRIPS = 16, 256, 4
"""How far loops are written out for a proof: the short ones, whole static nests, and those that are not static."""
PLAIN, CLOSED = Mode(), Mode(closes_loops=True)


class Modes(Generic[S]):
    """An error on any path ends the problem, since no path here depends on a value."""

    def __init__(self, problem: Problem[S], budget: Budget, longest_constant: int) -> None:
        """`longest_constant` counts the elements of a constant that lists them."""
        self._problem, self._budget, self._longest_constant = problem, budget, longest_constant
        self._explorer = Explorer(Prover().proves)
        self._questions: dict[Term, Question] = {}
        self._trials: dict[Mode, list[Trial[S]] | None] = {}
        self.proof: list[Stated] = []
        """The paths of the mode that was last tried."""
        self.looked_to = 0
        """Within this many iterations of each loop, there is no counterexample."""

    def trials(self, mode: Mode) -> list[Trial[S]] | None:
        """None if it is too large in that mode."""
        if mode.inputs is not None:
            return self._explored(mode)
        if mode not in self._trials:
            self._trials[mode] = self._explored(mode)
        return self._trials[mode]

    def _explored(self, mode: Mode) -> list[Trial[S]] | None:
        start = Run(mode.inputs, leaves_open=mode.leaves_open)
        try:
            trials = [path.result for path in self._explorer.paths(lambda: Trial(self._problem, stated, mode)(), start)]
        except TooLarge:
            return None
        for broken in filter(None, (trial.breakage for trial in trials)):
            raise (Unsupported if broken.unsupported else RuleError)(broken.message)
        return [trial for trial in trials if trial.seen or trial.no_proof]

    def paths(self, mode: Mode) -> list[Stated] | None:
        """None if the two sides cannot be compared in that mode."""
        trials = self.trials(mode)
        return None if trials is None or any(trial.no_proof for trial in trials) else [trial.seen for trial in trials]

    @cached_property
    def first(self) -> list[Stated]:
        return self.paths(PLAIN) or []

    @cached_property
    def worlds(self) -> list[World]:
        """Those of the plain mode, which show what the two sides have."""
        return [trial.world for trial in self.trials(PLAIN) or () if trial.world]

    @property
    def has_explored(self) -> bool:
        """Whether the plain mode has been stated, so that the inputs are known."""
        return PLAIN in self._trials

    @property
    def no_proof(self) -> NoProof | None:
        """What keeps the two sides from being compared at all, with their loops as they are."""
        return next(filter(None, (trial.no_proof for trial in self._trials.get(PLAIN) or ())), None)

    @property
    def unrelated(self) -> list[str]:
        worlds = filter(None, (trial.world for trial in self._trials.get(PLAIN) or ()))
        return sorted({name for world in worlds for name in world.unrelated})

    @property
    def is_comparable(self) -> bool:
        """Whether each loop and unknown op of the target has its like in the source."""
        return bool(self.first) and not self.unrelated

    @property
    def is_abstract(self) -> bool:
        return any(world.is_abstract for world in self.worlds)

    @property
    def has_open_loops(self) -> bool:
        return any(world.counts for world in self.worlds)

    @cached_property
    def has_reductions(self) -> bool:
        return any(each.comparison.source.reductions or each.comparison.target.reductions for each in self.first)

    @cached_property
    def gained_flags(self) -> list[str]:
        return sorted(frozenset[str]().union(*(each.gained_flags for each in self.first)))

    @property
    def exact(self) -> Mode:
        return Mode(unrolls=UNROLLED, enumerates=max(min(self._longest_constant, _MAX_ENUMERATED), 16))

    def _written_out(self, **options: int) -> Mode:
        return evolve(Mode(unrolls=UNROLLED, max_steps=self._budget.unrolling_steps), **options)  # type: ignore[arg-type]

    def for_loops(self) -> Iterator[Mode]:
        if not self.has_open_loops:
            return
        yield CLOSED
        counts, totals = ([each[place] for world in self.worlds for each in world.counts] for place in (0, 1))
        if max(totals) <= _ALL_COPIES:
            yield self._written_out(copies=_ALL_COPIES, enumerates=16)
        elif min(counts) <= _FEW_COPIES:
            yield self._written_out(copies=_FEW_COPIES, enumerates=16)
        if inf in counts:
            yield self._written_out(copies=_TRIPS, trips=_TRIPS)

    def for_folded_functions(self) -> Iterator[Mode]:
        if self.is_comparable and any(each.comparison.source.has_approximated for each in self.first):
            mode = self.exact if self._longest_constant else PLAIN
            yield from (evolve(mode, mirrors_choices=mirrors, folds_approximations=True) for mirrors in (True, False))

    def for_proofs(self) -> Iterator[Mode]:
        yield PLAIN
        yield from self.for_loops()
        if not self.is_comparable:
            if self.has_open_loops and any(each.comparison.target.reductions for each in self.paths(CLOSED) or ()):
                yield evolve(CLOSED, unrolls=_FEW_COPIES)
            return
        if self.has_reductions or self._longest_constant:
            yield self.exact
        yield from self.for_folded_functions()
        if any(each.comparison.source.has_chosen for each in self.first) and not self.is_abstract:
            for mode, mirrors in product((PLAIN, self.exact), (True, False)):
                yield evolve(mode, mirrors_choices=mirrors, opens_choices=True)
        if self.has_reductions:
            yield Mode(relates_all_reductions=True)

    def for_searches(self) -> Iterator[Mode]:
        """Those whose formulas say most about real runs."""
        if not self.is_abstract:
            yield from self.for_proofs()
            return
        for trips in self._budget.trips:
            yield (mode := self._written_out(seeks=True, copies=_FEW_COPIES, trips=trips))
            if (paths := self.paths(mode)) is None:
                # Its loops are long, and static. Their closed forms still show where an element differs.
                yield CLOSED
                return
            if all(self.is_impossible(formula, QUICK) for each in paths for formula in each.formulas):
                self.looked_to = max(self.looked_to, trips)

    def is_impossible(self, formula: Term, effort: int) -> bool:
        return self._questions.setdefault(formula, Question(formula)).is_impossible(effort)

    def proves(self, mode: Mode, effort: int, without: Collection[Need] = ()) -> bool:
        """For the inputs that have none of the needs in `without`."""
        paths = None if self.gained_flags else self.paths(mode)
        if paths is None or any(each.gained_flags for each in paths):
            return False
        self.proof = paths
        return all(
            self.is_impossible(t.and_(trial.avoids(without), formula) if without else formula, effort)
            for trial in self.trials(mode) or ()
            for formula in (trial.seen.beyond, *trial.seen.formulas)
        )

    def proves_by_sweeping(self) -> bool:
        paths = None if self.gained_flags or not self.is_comparable else self.paths(Mode(sweeps=True))
        self.proof = paths or []
        return paths is not None and all(
            isinstance(sweep, Sweep) and any(self.is_impossible(sweep.cut(formula, depth), QUICK) for depth in DEPTHS)
            for each in paths
            for sweep in [each.comparison.world.sweeper]
            for formula in each.formulas
        )
