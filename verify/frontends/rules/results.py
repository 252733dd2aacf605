"""What checking a rule gives. These are plain data, so that they can leave a worker process."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum

from attrs import frozen

from verify.base.context import Call, Test
from verify.base.errors import Location
from verify.base.releases import Releases
from verify.explain.arguments import Explanation
from verify.frontends.rules.rule import Coverage, Style
from verify.prove.results import Finding, Outcome, Verdict
from verify.smt.solvers.query import Query


@frozen
class Program:
    """The body of a function, without its `return`."""

    lines: tuple[str, ...]
    results: tuple[tuple[str, str], ...]
    """The name and type of each returned value."""


@frozen
class Example:
    """Concrete IR that a rule was run on."""

    arguments: tuple[tuple[str, str], ...]
    source: Program
    target: Program | None
    """None if the rule stopped before it had a replacement."""
    resources: Mapping[str, str]
    prelude: Program = Program((), ())
    """The first lines of the source, which the target follows too. It returns the operands."""
    declarations: tuple[tuple[str, str], ...] = ()
    """The name and type of each function that it calls."""


@frozen
class Suggestion:
    """A precondition under which a refuted rule is proved."""

    cpp: str
    python: str
    drr: str | None
    example: Example
    """An input on which the rule still fires."""
    scope: Mapping[str, str]
    before: Location | None = None
    """In C++, the statement that it goes before. It is about the inputs that reach that."""
    needs_braces: bool = False
    """That statement stands alone under an `if` or an `else`."""


class Detail(IntEnum):
    """How much a result carries. Each level has all that the one before has."""

    VERDICT = 0
    QUERIES = 1
    ARGUMENT = 2


@frozen
class CrossCheck:
    """How many queries of a proof got each answer from a second solver."""

    confirmed: int = 0
    undecided: int = 0
    disputed: int = 0
    """It rejected them, or found a model."""


@frozen
class RuleInfo:
    """What is known of a rule before it is run."""

    name: str
    location: Location
    style: Style = Style.FOLD
    description: str = ""
    upstream: str | None = None
    releases: Releases = ()
    flags: tuple[str, ...] = ()
    source: str = ""
    root: str = ""
    """The op that it matches."""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]


@frozen(kw_only=True)
class Counterexample(Finding):
    """A fault of a rule, with the IR that shows it."""

    example: Example
    releases: Releases = ()
    """Those on which the model says that it shows."""
    execution: tuple[str, ...] = ()
    """For a miscompile: the inputs and both results, a line each."""
    dropped: frozenset[str] = frozenset()
    """The guards that the rule ran without."""
    calls: tuple[Call, ...] = ()
    """Of C++: those that lead to its site, the outermost first."""
    branches: tuple[Test, ...] = ()
    """Of C++: those taken on the way, in their order."""


@frozen
class Result(Outcome[Counterexample]):
    """Of a rule as it is written, or without one of its guards."""

    rule: RuleInfo
    verdict: Verdict
    reason: str | None = None
    without_guard: str | None = None
    missing_in: Releases = ()
    report: str | None = None
    queries: tuple[Query, ...] = ()
    """Of its proof. This and the next two are there only as far as a `Detail` asks for them."""
    explanation: Explanation | None = None
    """Of the paths that are proved, which a refuted rule may have too."""
    example: Example | None = None
    error_location: Location | None = None
    cross_check: CrossCheck | None = None
    suggestion: Suggestion | None = None
    no_suggestion: str | None = None
    """Why there is none, if one was asked for."""
    coverage: Coverage | None = None
    earlier: Verdict | None = None
    """Under `--since`, its verdict at that revision, if it was there."""
    fixed: tuple[Counterexample, ...] = ()
    """The faults that it had then, and has no more."""

    @property
    def location(self) -> Location:
        return self.error_location or self.rule.location
