"""Picks clauses that refuse the inputs known to be faulty, and admit as many sound ones as they can."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_, or_

from attrs import frozen

from verify.suggest.guard import Clause, Literal

_BEST_OF_A_SIZE = 40


@frozen
class Evidence:
    """Each set of inputs is a bit mask."""

    admitted: Mapping[Literal, int]
    """The plainest come first."""
    faulty: int
    sound: int

    def admitted_by(self, clause: Clause) -> int:
        return reduce(or_, (self.admitted[literal] for literal in clause))

    def kept_by(self, clauses: Sequence[Clause]) -> int:
        return reduce(and_, map(self.admitted_by, clauses), self.sound)


def _clauses(evidence: Evidence, literals: Sequence[Literal], size: int, sound: int) -> Iterator[Clause]:
    level: list[Clause] = [(literal,) for literal in literals]
    for _ in range(size):
        yield from level
        best = sorted(level, key=lambda clause: -(evidence.admitted_by(clause) & sound).bit_count())[:_BEST_OF_A_SIZE]
        level = [
            (*clause, literal)
            for clause in best
            for own in [evidence.admitted_by(clause)]
            for literal in literals
            if evidence.admitted[literal] & sound & ~own
        ]


def learned(evidence: Evidence, size: int, avoided: set[Literal]) -> list[Clause] | None:
    """With at most `size` literals in each. None if no sound input would be left."""
    distinct = {mask: literal for literal, mask in [*evidence.admitted.items()][::-1] if literal not in avoided}
    literals = [literal for literal in evidence.admitted if distinct.get(evidence.admitted[literal]) == literal]
    clauses, faulty, sound = list[Clause](), evidence.faulty, evidence.sound

    def merit(clause: Clause) -> tuple[int, int, int]:
        mask = evidence.admitted_by(clause)
        return (mask & sound).bit_count(), -len(clause), (faulty & ~mask).bit_count()

    while faulty:
        first = faulty & -faulty
        refusing = [literal for literal in literals if not evidence.admitted[literal] & first]
        best = max(_clauses(evidence, refusing, size, sound), key=merit, default=None)
        if best is None or not merit(best)[0]:
            return None
        clauses.append(best)
        faulty, sound = faulty & evidence.admitted_by(best), sound & evidence.admitted_by(best)
    for clause in list(clauses):
        others = [each for each in clauses if each is not clause]
        if not reduce(and_, map(evidence.admitted_by, others), evidence.faulty):
            clauses = others
    return clauses
