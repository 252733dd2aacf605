"""Answers the small questions that come up while the loops and unknown ops of two functions are related."""

from __future__ import annotations

from verify.prove.induction import inductions
from verify.semantics.scopes import NoProof
from verify.semantics.sides import Side
from verify.smt.solvers.portfolio import QUICK, Question
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import current, feasible
from verify.smt.terms.values import Bool, Int

_MAX_MISSES = 40
"""Questions in a row that get no proof. Past that, the two functions are too far apart."""
_MAX_FACTS = 150


class SolverOracle:
    """For one run. It may take for granted that the source is defined, as far as that has run."""

    def __init__(self, source: Side, target: Side) -> None:
        self._source, self._target = source, target
        self._iterations: list[tuple[Int, Int]] = []
        self._needs_corners = False
        self._corners: dict[Term, list[Term]] = {}
        self._answers: dict[Term, bool] = {}
        self._misses = 0

    def note_iteration(self, is_source: bool, number: Int, count: Int) -> None:
        if is_source:
            self._iterations.append((number, count))
        else:
            self._needs_corners = True

    def _at_corners(self, hazard: Term) -> list[Term]:
        first = last = hazard
        # An inner loop comes first, and its count may depend on the iteration of an outer one.
        for number, count in self._iterations:
            if first.support & number.term.support:
                first = t.substitute(first, {number.term: t.ZERO})
            if last.support & number.term.support:
                last = t.substitute(last, {number.term: (count - 1).max(0).term})
        return [] if first is hazard else [t.not_(first), t.not_(last)]

    def corners(self) -> list[Term]:
        """The source is defined at its first and last iterations. That bounds a loop that follows none of its."""
        hazards = [hazard.term for hazard, _ in self._source.scope.hazards] if self._needs_corners else []
        for hazard in hazards:
            if hazard not in self._corners:
                self._corners[hazard] = self._at_corners(hazard)
        return [fact for hazard in hazards for fact in self._corners[hazard]]

    def _is_impossible(self, formula: Term) -> bool:
        if formula not in self._answers:
            self._answers[formula] = Question(formula).is_impossible(QUICK)
        return self._answers[formula]

    def proves(self, claim: Bool) -> bool:
        goal = t.not_(claim.term)
        goal = t.and_(goal, *inductions(self._source, self._target, goal))
        facts = [
            *t.conjuncts(feasible(current().steps)),
            *(t.not_(hazard.term) for hazard, _ in self._source.scope.hazards),
        ]
        # Those that bring in the fewest other unknowns come first, so that a long function asks no larger questions.
        near = (fact for fact in dict.fromkeys([*facts, *self.corners()]) if fact.support & goal.support)
        nearest = sorted(near, key=lambda fact: (fact.support & ~goal.support).bit_count())[:_MAX_FACTS]
        if self._is_impossible(t.and_(*nearest, goal)):
            self._misses = 0
            return True
        self._misses += 1
        if self._misses > _MAX_MISSES:
            raise NoProof("the loops and regions of the two sides could not be related", "loops that differ")
        return False
