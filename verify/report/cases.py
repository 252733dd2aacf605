"""What JUnit and SARIF need to know of a result, whether it is a rule's or a function's."""

from __future__ import annotations

from collections.abc import Collection
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from verify.base.errors import Location
from verify.frontends.rules.results import Counterexample, Result
from verify.prove.results import Change, Verdict
from verify.report import text
from verify.report.status import OK, UNDECIDED, function_status, status_of
from verify.report.tally import Tally
from verify.reproduce.escaping import printable

if TYPE_CHECKING:
    from verify.frontends.functions.results import FunctionResult, Skipped

_SETTLED = (Verdict.PROVED, Verdict.UNCHANGED)


@frozen
class Case:
    """One result, as a test case or a diagnostic."""

    name: str
    location: Location
    status: int
    """The exit status that it would give alone."""
    label: str
    """The kind of fault, or else the verdict."""
    reason: str
    details: tuple[str, ...] = ()
    """The lines of its diagnostic, after the headline."""
    is_excused: bool = False
    """It shows nothing to be right, and yet does not count against the run."""
    seconds: float = 0.0
    flow: tuple[tuple[Location, str], ...] = ()
    """The way through some C++ to its fault."""

    @property
    def message(self) -> str:
        """It has the details too. Only its own newlines are left."""
        return "\n".join(map(printable, (f"{self.label} in {self.name}: {self.reason}", *self.details)))


def _rule_case(result: Result, allowed: Collection[Verdict]) -> Case:
    status = status_of(result, allowed)
    return Case(
        text.subject(result),
        result.location,
        status,
        result.kind or result.verdict,
        result.reason or "",
        tuple(text.diagnostic(result)[1:]),
        # To be refuted is what an unguarded variant is for.
        status == OK and result.verdict not in (*_SETTLED, Verdict.REFUTED),
        result.seconds,
    )


def _flow(fault: Counterexample) -> tuple[tuple[Location, str], ...]:
    """A call stands before the first branch that was taken inside it."""
    steps, entered = [], 1
    for branch in (*fault.branches, None):
        depth = len(fault.calls) if branch is None else sum(takewhile(bool, map(eq, branch.calls, fault.calls)))
        steps += [(call.site, f"calls {call.function}") for call in fault.calls[entered:depth]]
        steps.append((fault.site, fault.reason) if branch is None else (branch.site, text.branch_text(branch)))
        entered = max(entered, depth)
    return tuple((site, printable(words)) for site, words in steps if site)


def rule_cases(result: Result, allowed: Collection[Verdict]) -> list[Case]:
    """Each fault of C++ that counts is one of its own, at its line."""
    faults = [each for each in result.faults if each.calls and each.change is not Change.KEPT]
    own = (
        evolve(_rule_case(result.about(each), allowed), location=text.place_of(result, each), flow=_flow(each))
        for each in faults
    )
    return list(own) or [_rule_case(result, allowed)]


def function_case(result: FunctionResult, rewrite: tuple[str, str] | None, allowed: Collection[Verdict]) -> Case:
    from verify.report import functions

    status = function_status(result, allowed)
    return Case(
        (functions.subject(result) or result.name) + functions.under(result),
        result.location,
        status,
        result.kind or result.verdict,
        (result.reason or "") + " (expected)" * result.is_expected,
        tuple(functions.diagnostic(result, rewrite)[1:]),
        status == OK and result.verdict not in _SETTLED,
        result.seconds,
    )


def shortfall_cases(tally: Tally, minimum: float | None) -> list[Case]:
    """One if too few results are decided. It stands at the first that the worst blocker holds up."""
    if (reason := tally.shortfall(minimum)) is None:
        return []
    place = tally.blockers[0].locations[0] if tally.counted else tally.unchecked[0]
    return [Case("--min-decided", place, UNDECIDED, Verdict.UNKNOWN, reason)]


def skipped_case(skipped: Skipped) -> Case:
    return Case(str(skipped.location), skipped.location, OK, "skipped", skipped.reason, is_excused=True)
