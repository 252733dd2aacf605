"""What a hunt has found so far: the best finding of each cause, and its counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence

from attrs import Factory, define, evolve, frozen

from verify.base.faults import Fault
from verify.frontends.functions.results import FunctionResult
from verify.hunt.causes import Cause
from verify.run.functions.expecting import Expectation


@frozen(eq=False)
class Find:
    """A fault that a fresh run has confirmed."""

    result: FunctionResult
    cause: Cause
    seed: str | None
    """The function of a test that it is a mutant of."""
    ops: int
    is_reduced: bool
    ticket: Hashable
    """The reduced find has the ticket of the one that it replaces."""

    @property
    def rank(self) -> tuple[bool, bool, int, int]:
        """The lowest is shown first: an ordinary input, the most serious kind, and the fewest ops."""
        fault = self.result.faults[0]
        return not self.is_reduced, bool(fault.needs), list(Fault).index(fault.kind), self.ops


@define(eq=False)
class Entry:
    """One root cause."""

    best: Find
    causes: list[Cause]
    """Of each find that was merged into it."""
    is_expected: bool = False


@define
class Ledger:
    """A worker has a copy from when it began, and adds its own finds to that."""

    known: Sequence[Cause] = ()
    """Those of the tests that `--expect` lists."""
    expected: Sequence[Expectation] = ()
    entries: list[Entry] = Factory(list)
    counts: Counter[str] = Factory(Counter)
    examined: set[Cause] = Factory(set)
    """Of programs as they were before they were reduced."""
    _unreduced: dict[Hashable, Find] = Factory(dict)

    def explains(self, cause: Cause) -> bool:
        return any(each.may_explain(cause) for own in (self.known, *(e.causes for e in self.entries)) for each in own)

    def has_only_odd(self, cause: Cause) -> bool:
        """Whether the entry that may explain it still lacks an ordinary input."""
        own = (entry for entry in self.entries if any(each.may_explain(cause) for each in entry.causes))
        return any(entry.best.result.faults[0].needs and not entry.is_expected for entry in own)

    def _is_expected(self, find: Find) -> bool:
        """A list that was written for `opt` names the seed."""
        results = [find.result, *(evolve(find.result, name=name) for name in filter(None, [find.seed]))]
        is_listed = any(each.covers(result) for each in self.expected for result in results)
        return is_listed or any(each.is_same_as(find.cause) for each in self.known)

    def add(self, find: Find) -> Entry | None:
        """The entry, if the find is now its best."""
        if not find.is_reduced:
            self._unreduced[find.ticket] = find
            return None
        self._unreduced.pop(find.ticket, None)
        entry = self._merged(find)
        return entry if entry.best is find else None

    def _merged(self, find: Find) -> Entry:
        """No two entries have one name, since that is the name of an exported file."""
        entry = next((each for each in self.entries if each.best.cause.is_same_as(find.cause)), None)
        entry = entry or next((each for each in self.entries if each.best.result.name == find.result.name), None)
        if entry is None:
            self.entries.append(entry := Entry(find, []))
        entry.causes.append(find.cause)
        entry.is_expected |= self._is_expected(find)
        entry.best = min(entry.best, find, key=lambda each: each.rank)
        return entry

    def close(self) -> None:
        """A find that there was no time to reduce stands as it is, unless a reduced one may explain it."""
        for find in self._unreduced.values():
            if not self.explains(find.cause):
                self._merged(find)
        self._unreduced.clear()
        self.entries.sort(key=lambda entry: (entry.is_expected, entry.best.rank, entry.best.result.name))
