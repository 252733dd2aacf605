"""What checking a function gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import evolve, frozen

from verify.base.errors import Location
from verify.frontends.functions.commands import Command
from verify.frontends.functions.program import Entry, Key, Program
from verify.prove.results import Finding, Outcome, Verdict

if TYPE_CHECKING:
    from verify.frontends.functions.difference import Difference

SIGNATURE_CHANGE = "signature change"
"""A blocker."""


@frozen(eq=False)
class Function:
    """One function, with the program that it is in."""

    program: Program
    entry: Entry


@frozen(eq=False)
class Pair:
    """A function before a pass, and after it."""

    source: Function
    target: Function
    trusted: frozenset[Key] = frozenset()
    """The callees that are taken to refine their sources, and so are not read."""


@frozen(kw_only=True)
class Witness(Finding):
    """A miscompile of a function, with the inputs that show it."""

    arguments: tuple[str, ...]
    conditions: tuple[str, ...]
    """What else must be so, in words."""
    outcomes: tuple[str, str]
    """What each function does, in words."""
    difference: Difference | None


@frozen(eq=False)
class FunctionResult(Outcome[Finding]):
    """Of one function under one command. A compiler that fails on it is a fault with no witness."""

    name: str
    """The function's, or the file's where the result is about no one function."""
    location: Location
    verdict: Verdict
    reason: str | None = None
    command: Command | None = None
    pair: Pair | None = None
    code: str = ""
    """The text that the compiler was given."""
    argument_names: tuple[str, ...] = ()
    is_changed: bool = False
    """It is about a function that the pass changed or failed on, or that both files of `tv` have."""
    is_xfail: bool = False
    """Its test says that it is expected to fail."""
    is_expected: bool = False
    where: str = ""
    """The innermost function that the stack of a crash names."""

    @property
    def witness(self) -> Witness | None:
        return self.counterexample if isinstance(self.counterexample, Witness) else None

    def unburdened(self) -> FunctionResult:
        """Once it is settled, only a fault needs the programs."""
        return self if self.faults else evolve(self, pair=None, code="")


@frozen
class Skipped:
    """Something that was not checked, and does not count against the run."""

    location: Location
    reason: str
    is_by_lit: bool = False
    """lit would not run it here either, or may not."""


Report = FunctionResult | Skipped


def story(result: FunctionResult, is_reprinted: bool = False) -> list[str]:
    """The inputs, and what each function does with them. Reprinted code has the compiler's names for them."""
    witness = result.witness
    if witness is None:
        return []
    numbered = [f"%arg{number}" for number in range(len(witness.arguments))]
    names = result.argument_names if len(result.argument_names) == len(numbered) else numbered
    inputs = [
        f"{printed} ({own}) = {value}" if is_reprinted and printed != own else f"{own} = {value}"
        for printed, own, value in zip(numbered, names, witness.arguments, strict=True)
    ]
    return [*inputs, *witness.conditions, f"the source {witness.outcomes[0]}", f"the target {witness.outcomes[1]}"]


def file_result(location: Location, reason: str, verdict: Verdict = Verdict.ERROR) -> FunctionResult:
    return FunctionResult(location.file, location, verdict, reason)


def file_error(file: str, line: int, reason: str, verdict: Verdict = Verdict.ERROR) -> FunctionResult:
    return file_result(Location(file, line), reason, verdict)
