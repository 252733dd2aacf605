"""The report that `--export` writes for a fault. It holds what the run has shown, and leaves the rest to a person."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from verify.base.faults import Fault
from verify.base.releases import MAIN
from verify.frontends.functions.results import FunctionResult, story
from verify.frontends.rules.results import Counterexample, Result
from verify.report.bug_reports import Behaviour, BugReport
from verify.report.markdown import span
from verify.report.text import scope_text
from verify.reproduce.reproducer import return_line

_LAST_STEP = "Check the results above, and say the cause in your own words. Then delete this list."


def _kind_words(kind: Fault) -> str:
    return kind.replace("-", " ").capitalize().replace(" ir", " IR")


def _search_step(reports: tuple[str, ...] = ()) -> str:
    if reports:
        return "Read the upstream report, which the rule names. It may cover this already."
    return "Search the tracker. The tool has not looked for a report of this."


def _replay_step(name: str, which: str) -> str:
    return f"Try it on {which}: {span(f'verify replay {name} --mlir-opt PATH')}."


def _place(result: Result, found: Counterexample) -> str:
    """Of a rule, the upstream function is only what its author says that it models."""
    if found.calls:
        return f"{span(found.calls[-1].function)}, at {span(found.site or result.location)}"
    modelled = f"{span(result.rule.upstream)}, as modelled " if result.rule.upstream else ""
    return f"{modelled}at {span(found.site or result.location)}"


def _guard(result: Result) -> tuple[str, str]:
    """In words, and in C++."""
    if found := result.suggestion:
        scope = span(scope_text(found.scope)) if found.scope else "all inputs"
        if found.before:
            place = span(found.before) + ", in braces with that statement" * found.needs_braces
            return f"Put this before {place}. The inputs that pass it are proved from there on, for {scope}.", found.cpp
        return f"The rule is proved under this guard, for {scope}.", found.cpp
    return f"It is the rule's guard {span(result.without_guard)} that was left out." * bool(result.without_guard), ""


def _rule_remarks(result: Result, found: Counterexample) -> Iterator[str]:
    if found.releases:
        source = "The guard says that the fault is in" if result.without_guard else "It was found in the model of"
        yield f"{source} MLIR {', '.join(found.releases)}."
    if found.latent:
        yield "A build without assertions may survive it."


def rule_report(result: Result, name: str, test: str) -> BugReport:
    found = result.counterexample
    assert found is not None
    example, reports = found.example, (result.report,) if result.report else ()
    guard, guard_code = _guard(result)
    without = f", without the guard {span(result.without_guard)}" if result.without_guard else ""
    return BugReport(
        title=f"{_kind_words(found.kind)} in {span(result.rule.name)}{without}",
        kind=found.kind,
        cause=f"The claim that fails: {span(found.reason)}",
        where=_place(result, found),
        needs=found.needs,
        file_name=name,
        test=test,
        behaviour=Behaviour.of(found.kind, found.reason, found.execution),
        rewritten="\n".join((*example.target.lines, return_line(example.target))) if example.target else "",
        remarks=tuple(_rule_remarks(result, found)),
        guard=guard,
        guard_code=guard_code,
        reports=reports,
        to_do=(_replay_step(name, "a real compiler, built from `main`"), _search_step(reports), _LAST_STEP),
    )


def _function_steps(result: FunctionResult, name: str, release: str) -> Iterator[str]:
    if result.command is None:
        yield "Name the pass that made the target, and try it on a build of `main`."
    else:
        yield _replay_step(name, "today's `main`, as this snapshot may be older" if release == MAIN else "`main`")
    yield _search_step()
    yield from ["Find the function that is at fault."] * (not result.where)
    yield _LAST_STEP


def function_report(
    result: FunctionResult, name: str, test: str, release: str, rewrite: tuple[str, str] | None, main: Path | None
) -> BugReport:
    """`rewrite` has both functions of a miscompile, and `main` is the file that runs them."""
    found, command = result.counterexample, result.command
    assert found is not None
    subject = result.name if result.name == result.location.file else f"@{result.name}"
    remarks = [f"{span(main.name)} has a `main` for `mlir-runner`, and its command."] if main else []
    if command is None and result.pair:
        remarks.insert(0, "`@source` is the function before the change, and `@target` after it.")
    return BugReport(
        title=f"{_kind_words(found.kind)} in {span(subject)}" + f", under {span(command)}" * bool(str(command or "")),
        kind=found.kind,
        cause=f"What was seen: {span(found.reason)}" if result.witness else "",
        where=result.where and f"{span(result.where)}, the innermost named function on the stack",
        compilers={release: "shows it"} if command else {},
        # Only a miscompile's inputs are searched for ones that are less odd.
        needs=found.needs if result.witness else None,
        file_name=name,
        test=test,
        runs_a_pass=command is not None or result.pair is None,
        behaviour=Behaviour.of(found.kind, found.reason, story(result)),
        rewritten=rewrite[1].rstrip("\n") if rewrite and command else "",
        remarks=tuple(remarks),
        to_do=tuple(_function_steps(result, name, release)),
    )
