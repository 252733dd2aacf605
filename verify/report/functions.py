"""The results of `tv` and `opt`, for a terminal and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify.frontends.functions.results import FunctionResult, Skipped
from verify.prove.results import Verdict
from verify.report.status import OK, function_status
from verify.report.terminal import print_diagnostic, print_line, print_lines
from verify.report.text import scope_text
from verify.reproduce.exhibits import story
from verify.run.functions.expecting import Expectation

_MAX_SHOWN_LINES = 40


def subject(result: FunctionResult) -> str:
    return "" if result.name == result.location.file else f"@{result.name}"


def under(result: FunctionResult) -> str:
    return f", under {result.command}" if result.command and str(result.command) else ""


def _print_result(result: FunctionResult, names_command: bool) -> None:
    outcome = f"{result.kind}: {result.reason}" if result.kind else result.reason or scope_text(result.scope)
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
    return [headline, *lines]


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


def result_entry(result: FunctionResult, exported: Path | None, main: Path | None) -> dict[str, Any]:
    return {
        "name": result.name,
        "upstream": None,
        "location": str(result.location),
        "without_guard": None,
        "missing_in": [],
        "verdict": result.verdict,
        "kind": result.kind,
        "reason": result.reason,
        "scope": {"width": None, "rank": None, "size": None} | dict(result.scope),
        "counterexample": exported and str(exported),
        "suggested_guard": None,
        "seconds": round(result.seconds, 3),
        "flags": result.command and str(result.command),
        "execution": story(result),
        "main": main and str(main),
        "expected": result.is_expected,
    }
