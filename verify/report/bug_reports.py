"""A bug report, as a maintainer wants it, and its Markdown. `--export` and the findings both write these."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from attrs import field, frozen

from verify.base.faults import Fault
from verify.report.markdown import code, prose, span

NO_REPORT = "no report found"
NOT_SEARCHED = "not searched"

_ADDRESS = re.compile(r"https?://[\w./#?=%+-]+", re.ASCII)
_OF_LLVM = re.compile(r"https://github\.com/llvm/llvm-project/(?:issues|pull)/(\d+)")


@frozen
class Behaviour:
    """What the reproducer should do and what it does, each to follow a colon."""

    right: str
    wrong: str
    inputs: str = ""

    @staticmethod
    def of(kind: Fault, reason: str, execution: Sequence[str] = ()) -> Behaviour:
        """`execution` has the inputs, a line on the source, one on the target, and perhaps where they differ."""
        target = next((number for number, line in enumerate(execution) if line.startswith("the target")), 0)
        if target:
            return Behaviour(execution[target - 1], "; ".join(execution[target:]), ", ".join(execution[: target - 1]))
        converges = kind is Fault.NO_CONVERGENCE
        return Behaviour("the rewrites come to an end" if converges else "the compiler ends, with valid IR", reason)


@frozen(kw_only=True)
class BugReport:
    """What is known of one fault. A field that is empty is not known, and the text does not guess at it.

    Backticks mark code in `title`, `cause`, `where`, `compilers`, `needs`, `guard`, `remarks` and `to_do`, so a
    user's words must get there through `span`. The other fields are shown as they are.
    """

    title: str
    kind: Fault
    cause: str = ""
    where: str = ""
    """The function and its file."""
    compilers: Mapping[str, str] = field(factory=dict)
    """What each release did, to follow its name."""
    needs: tuple[str, ...] | None = None
    file_name: str
    test: str
    """The text of the lit test."""
    runs_a_pass: bool = True
    """If not, the test holds both functions, and its RUN line only parses them."""
    behaviour: Behaviour
    rewritten: str = ""
    """The wrong IR."""
    remarks: tuple[str, ...] = ()
    """Further sentences on the reproducer."""
    guard: str = ""
    guard_code: str = ""
    """In C++."""
    reports: tuple[str, ...] = ()
    is_searched: bool = False
    related: tuple[str, ...] = ()
    to_do: tuple[str, ...] = ()
    """What a person must do before it is filed."""


def _link(address: str) -> str:
    if found := _OF_LLVM.fullmatch(address):
        return f"[llvm#{found[1]}]({address})"
    return f"<{address}>" if _ADDRESS.fullmatch(address) else span(address)


def upstream_text(report: BugReport) -> str:
    return ", ".join(map(_link, report.reports)) or (NO_REPORT if report.is_searched else NOT_SEARCHED)


def _command(report: BugReport) -> str:
    """The RUN line, as one would type it."""
    line = report.test.partition("\n")[0].removeprefix("// RUN: ").removesuffix(" | FileCheck %s")
    # A name that begins with a dash would be taken for a flag.
    name = shlex.quote(re.sub("^-", "./-", report.file_name))
    return re.sub("%[%st]", lambda found: {"%%": "%", "%s": name, "%t": "step"}[found[0]], line)


def _program(test: str) -> list[str]:
    """Without the comments above it, which are for lit and for this tool."""
    lines = test.rstrip("\n").split("\n")
    return lines[next((n for n, line in enumerate(lines) if line.strip() and not line.startswith("//")), 0) :]


def _listed(facts: Mapping[str, str]) -> str:
    return "\n".join(f"- **{name}:** {value}" for name, value in facts.items() if value)


def _facts(report: BugReport) -> str:
    compilers = "; ".join(f"{release} {outcome}" for release, outcome in report.compilers.items())
    return _listed(
        {
            "Kind": report.kind,
            "Where": prose(report.where) or "not known",
            "Compilers": prose(compilers) or "none was run",
            "Needs": "" if report.needs is None else prose(", ".join(report.needs)) or "nothing odd",
            "Upstream": upstream_text(report),
            "Related": ", ".join(map(_link, report.related)),
        }
    )


def blocks_of(report: BugReport) -> Iterator[str]:
    yield from (f"# {prose(report.title)}", prose(report.cause), _facts(report))
    yield from ("## Reproducer", code(_program(report.test), "mlir"))
    if report.runs_a_pass:
        yield code([_command(report)], "sh")
    if report.rewritten:
        yield from ("It becomes:", code([report.rewritten], "mlir"))
    behaviour = report.behaviour
    results = {"Input": behaviour.inputs, "Right": behaviour.right, "Wrong": behaviour.wrong}
    yield _listed({name: text and span(text) for name, text in results.items()})
    yield from map(prose, report.remarks)
    if report.guard:
        yield from ("## Guard", prose(report.guard), report.guard_code and code([report.guard_code], "cpp"))
    if report.to_do:
        yield from ("## Before you file this", "\n".join(f"- [ ] {prose(step)}" for step in report.to_do))
