"""The results of `tv` and `opt`, for a terminal and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify.frontends.functions.results import FunctionResult, Skipped
from verify.prove.results import Verdict
from verify.report.json_output import outcome_entry
from verify.report.status import OK, function_status
from verify.report.terminal import print_diagnostic, print_line, print_lines
from verify.report.text import fault_text, needs_lines, scope_text, undecided_lines
from verify.reproduce.exhibits import story
from verify.run.functions.expecting import Expectation

_MAX_SHOWN_LINES = 40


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


def _cut(text: str) -> list[str]:
    lines = text.split("\n")
    rest = [f"… ({len(lines) - _MAX_SHOWN_LINES} more lines)"] * (len(lines) > _MAX_SHOWN_LINES)
    return [line and f"  {line}" for line in (*lines[:_MAX_SHOWN_LINES], *rest)]


def diagnostic(result: FunctionResult, rewrite: tuple[str, str] | None) -> list[str]:
    """The first line is the headline."""
    about = f" in {subject(result)}" if subject(result) else ""
    headline, lines = f"{result.location}: {result.kind or result.verdict}{about}{under(result)}", [""]
    if result.witness is None:
        headline, lines = f"{headline}: {result.reason}", []
    else:
        *inputs, source, target = story(result, is_reprinted=bool(rewrite))
        lines += [*_cut(rewrite[0]), "becomes", *_cut(rewrite[1]), ""] if rewrite else []
        lines += [f"with {', '.join(inputs)} " * bool(inputs) + f"{source}, and {target}", str(result.reason)]
        lines += needs_lines(result.witness)
    for fault in result.faults[1:]:
        *inputs, _, _ = story(result.about(fault), is_reprinted=bool(rewrite))
        lines += ["", f"Also{' with ' * bool(inputs)}{', '.join(inputs)}: {fault.reason}", *needs_lines(fault)]
    return [headline, *lines, *undecided_lines(result)]


def print_results(
    results: Sequence[FunctionResult],
    rewrites: dict[FunctionResult, tuple[str, str] | None],
    skipped: Sequence[Skipped],
) -> None:
    """`rewrites` has the results that deserve a diagnostic."""
    commands = Counter(file for file, _ in {(each.location.file, each.command) for each in results if each.command})
    for result in results:
        _print_result(result, commands[result.location.file] > 1)
    for each in skipped:
        print_line("skipped", "cyan", str(each.location), each.reason)
    for result, rewrite in rewrites.items():
        print_diagnostic(diagnostic(result, rewrite))
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    extras = ((sum(result.is_expected for result in results), "expected"), (len(skipped), "skipped"))
    rest = "".join(f" {number} {word}." for number, word in extras if number)
    print_lines(["", f"{len(results)} result{'s' * (len(results) != 1)}{verdicts and ': '}{verdicts}.{rest}"])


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
    }
