"""Groups the obligations on a path into formulas whose models are faults."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from verify.base.faults import Fault, Obligation
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Step, StepKind

_CHEAPEST_FIRST = (Fault.CRASH, Fault.INVALID_IR, Fault.MISCOMPILE)


@frozen(eq=False)
class Goal:
    """Some obligations of one kind, on one path."""

    fault: Fault
    steps: Sequence[Step]
    members: frozenset[int]
    """Their positions among the steps."""

    def violated(self, visibly: bool = False) -> Term:
        """Some member fails and the steps before it hold. With `visibly`, its fault is not latent."""
        formula = t.FALSE
        holding: list[Term] = []
        for index in reversed(range(max(self.members) + 1)):
            step = self.steps[index]
            if index in self.members:
                assert isinstance(step.note, Obligation)
                fails = t.and_(t.not_(step.condition), t.not_(step.note.latent.term) if visibly else t.TRUE)
                formula, holding = t.or_(fails, t.and_(step.condition, *reversed(holding), formula)), []
            else:
                holding.append(step.condition)
        return t.and_(*reversed(holding), formula)

    def obligation(self, member: int) -> Obligation:
        note = self.steps[member].note
        assert isinstance(note, Obligation)
        return note

    def only(self, members: Iterable[int]) -> Goal:
        return Goal(self.fault, self.steps, frozenset(members))

    def split(self) -> list[Goal]:
        return [self.only([member]) for member in sorted(self.members)]


class GoalCollector:
    """Paths share their first steps. An obligation among those goes into the first path's goal alone."""

    def __init__(self) -> None:
        self._prefixes: dict[tuple[int, Term, object], int] = {}

    def new_goals(self, steps: Sequence[Step]) -> Iterator[Goal]:
        members: dict[Fault, set[int]] = {fault: set() for fault in Fault}
        prefix = -1
        for index, step in enumerate(steps):
            key = (prefix, step.condition, step.kind)
            if key not in self._prefixes and step.kind is StepKind.CHECK and step.condition is not t.TRUE:
                assert isinstance(step.note, Obligation)
                members[step.note.fault].add(index)
            prefix = self._prefixes.setdefault(key, len(self._prefixes))
        return (Goal(fault, steps, frozenset(members[fault])) for fault in _CHEAPEST_FIRST if members[fault])
