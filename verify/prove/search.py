"""What every strategy shares: a candidate counts only once it is confirmed, and each fault is kept once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Generic, TypeVar

from verify.base.errors import Location
from verify.base.needs import Need
from verify.prove.confirmation import ConcreteRun
from verify.prove.problem import Problem, S
from verify.prove.results import Finding, Outcome, Undecided, Verdict

Found = TypeVar("Found", bound=Finding)
NO_ANSWER = "neither a proof nor a counterexample was found"


class Search(ABC, Generic[S, Found]):
    """Settles one problem. A subclass proves what it can, and proposes inputs for the rest."""

    def __init__(self, problem: Problem[S], exhibit: Callable[[ConcreteRun[S]], Found]) -> None:
        """`exhibit` writes down what a run that has a violation shows."""
        self.problem, self._exhibit = problem, exhibit
        self.findings: dict[tuple[Location | None, str], Found] = {}
        self.undecided: dict[Undecided, None] = {}
        self.on_fault: Callable[[Outcome[Found]], None] = lambda _: None
        """Hears of the outcome so far, which stands if the search is cut short."""

    @abstractmethod
    def settle(self) -> Outcome[Found]: ...

    def keep(self, run: ConcreteRun[S]) -> Found:
        """The fault of `run`. It takes the place of an earlier input that shows the same one less well."""
        found = self._exhibit(run)
        known = self.findings.get(found.identity)
        if known is None or found.drawbacks < known.drawbacks:
            self.findings[found.identity] = found
            self.on_fault(self.outcome())
        return found

    def foretell(self, run: ConcreteRun[S]) -> None:
        """Of a first fault that is not yet kept, since a plainer input for it is still to be sought."""
        if not self.findings:
            found = self._exhibit(run)
            self.on_fault(Outcome(verdict=Verdict.REFUTED, reason=found.reason, faults=(found,)))

    def leave_open(self, site: Location | None, reason: str, verdict: Verdict = Verdict.UNKNOWN) -> None:
        self.undecided[Undecided(site, verdict, reason)] = None

    def outcome(self) -> Outcome[Found]:
        faults = tuple(sorted(self.findings.values(), key=lambda found: found.rank))
        undecided = tuple(sorted(self.undecided, key=lambda part: part.verdict is not Verdict.UNSUPPORTED))
        if faults:
            return Outcome(verdict=Verdict.REFUTED, reason=faults[0].reason, faults=faults, undecided=undecided)
        if undecided:
            return Outcome(verdict=undecided[0].verdict, reason=undecided[0].reason, undecided=undecided)
        return Outcome(verdict=Verdict.PROVED)


def seek_plainer(needs: Sequence[Need], without: Callable[[Collection[Need]], Finding | None]) -> None:
    """`without` searches among the inputs that have none of some needs. What it finds may bring in others."""
    avoided = set(needs)
    while (found := without(avoided)) and not avoided.issuperset(found.needs):
        avoided.update(found.needs)
    if found is None and len(needs) > 1:
        dropped: list[Need] = []
        for need in needs:
            dropped += [need] * (len(dropped) + 1 < len(needs) and without([*dropped, need]) is not None)
