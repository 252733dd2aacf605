"""What checking a function gives."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import field, frozen

from verify.base.faults import Fault
from verify.frontends.functions.commands import Command
from verify.frontends.functions.program import Entry, Program
from verify.frontends.functions.witness import Witness
from verify.frontends.rules.rule import Location
from verify.prove.results import Verdict


@frozen(eq=False)
class Function:
    program: Program
    entry: Entry


@frozen(eq=False)
class Pair:
    source: Function
    target: Function


@frozen(eq=False)
class FunctionResult:
    name: str
    """The function's, or the file's where the result is about no one function."""
    location: Location
    verdict: Verdict
    reason: str | None = None
    kind: Fault | None = None
    command: Command | None = None
    scope: Mapping[str, str] = field(factory=dict)
    witness: Witness | None = None
    pair: Pair | None = None
    code: str = ""
    """The text that the compiler was given."""
    argument_names: tuple[str, ...] = ()
    is_xfail: bool = False
    """Its test says that it is expected to fail."""
    is_expected: bool = False
    seconds: float = 0.0


@frozen
class Skipped:
    location: Location
    reason: str
    is_by_lit: bool = False
    """lit would not run it here either, or may not."""


Report = FunctionResult | Skipped


def file_result(location: Location, reason: str, verdict: Verdict = Verdict.ERROR) -> FunctionResult:
    return FunctionResult(location.file, location, verdict, reason)


def file_error(file: str, line: int, reason: str, verdict: Verdict = Verdict.ERROR) -> FunctionResult:
    return file_result(Location(file, line), reason, verdict)
