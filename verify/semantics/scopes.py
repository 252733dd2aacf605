"""What a run of a region knows of the loops and regions around it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from attrs import evolve, field, frozen

from verify.semantics.effects import Call, Footprint
from verify.smt.terms.dag import Term
from verify.smt.terms.values import TRUE, Bool, Int, integer

Hazard = tuple[Bool, str]
"""A condition under which a run is undefined, and why."""


class Purpose(Enum):
    """Why a region is run."""

    PROOF = "all that it does counts"
    PROBE = "only to see what it changes"
    REPLAY = "only for the value of an element, after a run for the proof"


class NoProof(BaseException):
    """The target has something that stands for nothing in the source, so this way of running it proves nothing.

    It is no `Exception`, so that a trial does not take it for a fault in an op.
    """

    def __init__(self, reason: str, blocker: str) -> None:
        super().__init__(reason)
        self.blocker = blocker


@frozen(eq=False)
class Scope:
    """A region that stands for many runs has unknowns of its own. Each is a function of `arguments`."""

    hazards: list[Hazard] = field(factory=list)
    calls: list[Call] = field(factory=list)
    footprints: list[Footprint] | None = None
    """Kept inside a parallel loop."""
    path: Bool = TRUE
    """When the region runs. `context()` says the rest, from its start on."""
    purpose: Purpose = Purpose.PROOF
    name: str = ""
    """Tells its unknowns from those of any other run of the same ops."""
    iteration: tuple[Int, ...] = ()
    """Tells one real run of it from another."""
    markers: tuple[Int, ...] = ()
    """One for each loop around it. An unknown that is given one may depend on all the state of that loop."""
    unrolled: tuple[int, ...] = ()
    """Which iteration it is of each loop around it that is written out."""
    copies: int = 1
    """How many times it is written out in all."""
    runs: float = 1
    """How many runs it stands for, at most."""
    summaries: list[Any] = field(factory=list)
    """The loops of the source that were not written out: its own, or in the target those that it may follow."""
    progress: dict[Any, Any] = field(factory=dict)
    """In the target: how far it has got through each of those."""
    plans: dict[str, Any] = field(factory=dict)
    """For each loop within, its closed form. The run for the proof finds them, and replays use them."""
    instance: Mapping[Term, Term] = field(factory=dict)
    """In a replay: which iteration it is, for each arbitrary one that the plans speak of."""

    def named(self, name: str) -> Scope:
        """For one more run of some ops that have run in this scope before."""
        return evolve(self, name=name, iteration=(*self.iteration, integer(-1)), unrolled=(*self.unrolled, -1))

    @property
    def depth(self) -> int:
        """How many regions that stand for many runs it is in."""
        return len(self.iteration) - len(self.unrolled)

    @property
    def arguments(self) -> Sequence[Int]:
        return (*self.iteration, *self.markers)
