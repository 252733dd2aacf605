"""How much of a run has a verdict, and what kept the rest from one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from verify.base.errors import Location
from verify.frontends.functions.results import FunctionResult
from verify.frontends.rules.results import Result
from verify.prove.results import Verdict

_DECIDED = (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS)
_UNNAMED = {Verdict.UNKNOWN: "no proof found", Verdict.UNSUPPORTED: "other unsupported", Verdict.ERROR: "error"}


@frozen
class Blocker:
    """An op, or another obstacle, and where the results are that it leaves undecided."""

    name: str
    locations: Sequence[Location]


def blockers_of(result: FunctionResult | Result) -> tuple[str, ...]:
    if result.verdict not in _UNNAMED:
        return ()
    return tuple(dict.fromkeys(result.blockers)) or (_UNNAMED[result.verdict],)


@frozen
class Tally:
    """Of the results that a run could have decided."""

    noun: str
    """For one of them."""
    counted: Sequence[FunctionResult | Result]
    unchecked: Sequence[Location] = ()
    """Where something else is unsupported, such as a RUN line, so there may have been more to count."""

    @classmethod
    def of_functions(cls, results: Sequence[FunctionResult]) -> Tally:
        noun = "changed function" if any(each.command for each in results) else "function"
        unchecked = [each.location for each in results if each.verdict is Verdict.UNSUPPORTED and not each.is_changed]
        return cls(noun, [each for each in results if each.is_changed], unchecked)

    @classmethod
    def of_rules(cls, results: Sequence[Result]) -> Tally:
        return cls("rule", [each for each in results if each.without_guard is None])

    @property
    def decided(self) -> int:
        return sum(each.verdict in _DECIDED for each in self.counted)

    @property
    def blockers(self) -> list[Blocker]:
        """The one that blocks most comes first. A result counts for each of its own."""
        found: dict[str, list[Location]] = {}
        for result in self.counted:
            for name in blockers_of(result):
                found.setdefault(name, []).append(result.location)
        return [Blocker(*each) for each in sorted(found.items(), key=lambda each: (-len(each[1]), each[0]))]

    def __str__(self) -> str:
        """The share is rounded down, so that it never seems to reach a minimum that it misses."""
        total = len(self.counted)
        share = f" ({self.decided * 1000 // total / 10:g}%)" if total else ""
        return f"{self.decided} of {total} {self.noun}{'s' * (total != 1)} decided{share}"

    def shortfall(self, minimum: float | None) -> str | None:
        """Why it does not reach `minimum` percent, if it does not."""
        total = len(self.counted) or len(self.unchecked)
        if minimum is None or not total or self.decided * 100 / total >= minimum:
            return None
        return f"{self}, and --min-decided asks for {minimum:g}%"

    def entry(self) -> dict[str, Any]:
        """As JSON has it."""
        blockers = [{"name": each.name, "count": len(each.locations)} for each in self.blockers]
        return {"total": len(self.counted), "decided": self.decided, "blockers": blockers}
