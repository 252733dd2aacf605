"""The results of `tv` and `opt`, for a terminal and as JSON."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from verify.frontends.functions.results import FunctionResult, Skipped, story
from verify.prove.results import Verdict
from verify.report.causes import Cause
from verify.report.json_output import outcome_entry
from verify.report.status import OK, UNDECIDED, function_status
from verify.report.tally import Tally, blockers_of
from verify.report.terminal import print_diagnostic, print_line, print_lines
from verify.report.text import fault_text, needs_lines, scope_text, undecided_lines
from verify.run.functions.expecting import Expectation

_MAX_SHOWN_LINES = 40
_LARGE_RUN = 50
"""With more results than this, a terminal gets only those that need attention."""
_MAX_LISTED = 10
"""Blockers in a summary. In a large run also undecided results, and failures of one cause."""


def subject(result: FunctionResult) -> str:
    return "" if result.name == result.location.file else f"@{result.name}"


def under(result: FunctionResult) -> str:
    return f", under {result.command}" if result.command and str(result.command) else ""


def _print_result(result: FunctionResult, names_command: bool) -> None:
    outcome = fault_text(result) if result.kind else result.reason or scope_text(result.scope)
    colour = "red" if function_status(result) != OK else "green" if result.verdict is Verdict.PROVED else "cyan"
    notes = [f"under {result.command}"] * (names_command and bool(result.command)) + ["expected"] * result.is_expected
    about = " ".join(filter(None, (str(result.location), subject(result), *(f"[{note}]" for note in notes))))
    print_line(result.verdict, colour, about, outcome)


def code_lines(text: str) -> list[str]:
    lines = text.split("\n")
    rest = [f"… ({len(lines) - _MAX_SHOWN_LINES} more lines)"] * (len(lines) > _MAX_SHOWN_LINES)
    return [line and f"  {line}" for line in (*lines[:_MAX_SHOWN_LINES], *rest)]


def _headline(result: FunctionResult) -> str:
    about = f" in {subject(result)}" if subject(result) else ""
    return f"{result.location}: {result.kind or result.verdict}{about}{under(result)}"


def diagnostic(result: FunctionResult, rewrite: tuple[str, str] | None) -> list[str]:
    """The first line is the headline."""
    headline, lines = _headline(result), [""]
    if result.witness is None:
        headline, lines = f"{headline}: {result.reason}", []
    else:
        *inputs, source, target = story(result, is_reprinted=bool(rewrite))
        lines += [*code_lines(rewrite[0]), "becomes", *code_lines(rewrite[1]), ""] if rewrite else []
        lines += [f"with {', '.join(inputs)} " * bool(inputs) + f"{source}, and {target}", str(result.reason)]
        lines += needs_lines(result.witness)
    for fault in result.faults[1:]:
        *inputs, _, _ = story(result.about(fault), is_reprinted=bool(rewrite))
        lines += ["", f"Also{' with ' * bool(inputs)}{', '.join(inputs)}: {fault.reason}", *needs_lines(fault)]
    return [headline, *lines, *undecided_lines(result)]


def _and_more(count: int) -> list[str]:
    return [f"  … and {count} more"] * (count > 0)


def _group_lines(cause: Cause | None, others: Sequence[FunctionResult], is_brief: bool) -> Iterator[str]:
    if cause and others:
        listed = others[: _MAX_LISTED if is_brief else None]
        yield from ("", f"{len(others)} more with {cause.words}:")
        yield from (f"  {_headline(each)}: {each.reason}" for each in listed)
        yield from _and_more(len(others) - len(listed))


def _summary_lines(results: Sequence[FunctionResult], skipped: int, tally: Tally) -> Iterator[str]:
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    extras = ((sum(result.is_expected for result in results), "expected"), (skipped, "skipped"))
    rest = "".join(f" {number} {word}." for number, word in extras if number)
    yield f"{len(results)} result{'s' * (len(results) != 1)}{verdicts and ': '}{verdicts}.{rest}"
    if tally.counted:
        blockers = tally.blockers
        listed = blockers[:_MAX_LISTED]
        yield f"{tally}." + " What blocked the rest:" * bool(blockers)
        for each in listed:
            number = str(len(each.locations)).rjust(len(str(len(listed[0].locations))))
            name = each.name.ljust(max(len(other.name) for other in listed))
            yield f"  {number}  {name}  {'first ' * (len(each.locations) > 1)}at {each.locations[0]}"
        yield from _and_more(len(blockers) - len(listed))


def print_results(
    results: Sequence[FunctionResult],
    groups: Sequence[tuple[Cause | None, Sequence[FunctionResult]]],
    rewrites: Mapping[FunctionResult, tuple[str, str] | None],
    skipped: Sequence[Skipped],
    allowed: Collection[Verdict],
) -> None:
    """`groups` has the results that deserve a diagnostic, and `rewrites` the first of each group."""
    is_brief = sys.stdout.isatty() and len(results) + len(skipped) > _LARGE_RUN
    commands = Counter(file for file, _ in {(each.location.file, each.command) for each in results if each.command})
    undecided = [each for each in results if function_status(each, allowed) == UNDECIDED]
    # The others that count against the run get a diagnostic, but for a vacuous function.
    vacuous = [each for each in results if each.verdict is Verdict.VACUOUS and function_status(each) != OK]
    for result in [*vacuous, *undecided[:_MAX_LISTED]] if is_brief else results:
        _print_result(result, commands[result.location.file] > 1)
    print_lines(_and_more(len(undecided) - _MAX_LISTED) if is_brief else ())
    for each in () if is_brief else skipped:
        print_line("skipped", "cyan", str(each.location), each.reason)
    for cause, (first, *others) in groups:
        print_diagnostic([*diagnostic(first, rewrites.get(first)), *_group_lines(cause, others, is_brief)])
    print_lines(["", *_summary_lines(results, len(skipped), Tally.of_functions(results))])
    print_lines(["Pipe the output, or use --json, to see every result."] * is_brief)


def print_stale(entries: Sequence[Expectation], as_json: bool) -> None:
    for entry in entries:
        print_lines([f"{entry.location}: {entry.text} no longer fails; take it off the list"], err=as_json)


def result_entry(result: FunctionResult, exported: Sequence[tuple[Path, Path | None]]) -> dict[str, Any]:
    main = exported[0][1] if exported else None
    return {
        "name": result.name,
        "upstream": None,
        "location": str(result.location),
        "without_guard": None,
        "missing_in": [],
        **outcome_entry(result, [test for test, _ in exported]),
        "suggested_guard": None,
        "flags": result.command and str(result.command),
        "execution": story(result),
        "main": main and str(main),
        "expected": result.is_expected,
        "changed": result.is_changed,
        "blockers": blockers_of(result) if result.is_changed else (),
    }
