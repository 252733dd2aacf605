"""The progress and the findings of a hunt, for a terminal and as JSON."""

from __future__ import annotations

import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import Any

import click

from verify.frontends.functions.results import FunctionResult, Skipped
from verify.prove.results import Verdict
from verify.report.functions import code_lines, diagnostic
from verify.report.terminal import print_diagnostic, print_line, print_lines
from verify.report.text import needs_lines
from verify.run.functions.expecting import Expectation

_SECONDS_BETWEEN_LINES = {True: 0.2, False: 10}
"""On a terminal, and in a log."""
_MAX_SKIPPED = 10
_COUNTS = ("programs", "valid", "checked", "changed", "passed_over", *Verdict, "failing", "unconfirmed")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class ProgressLine:
    """On standard error. A terminal gets one line that is written over, and a log a new one now and then."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._is_live = seconds, sys.stderr.isatty()
        self._start = self._shown = time.monotonic()

    def clear(self) -> None:
        if self._is_live:
            click.echo("\r\x1b[K", err=True, nl=False)

    def announce(self, result: FunctionResult) -> None:
        self.clear()
        print_lines([f"found {result.name}: {result.reason}"], err=True)

    def update(self, counts: Counter[str], causes: int) -> None:
        if (now := time.monotonic()) - self._shown >= _SECONDS_BETWEEN_LINES[self._is_live]:
            self._shown, limit = now, f" of {self._seconds:g}" * (self._seconds < inf)
            done = f"{_counted(counts['programs'], 'program')}, {counts['changed']:,} changed"
            line = f"{now - self._start:.0f}{limit} s: {done}, {_counted(causes, 'root cause')}"
            self.clear()
            click.echo(line[: shutil.get_terminal_size().columns - 1], err=True, nl=not self._is_live)


@contextmanager
def progress_line(seconds: float) -> Iterator[ProgressLine]:
    line = ProgressLine(seconds)
    try:
        yield line
    finally:
        line.clear()


def print_idle_entries(missing: Sequence[Expectation], stale: Sequence[Expectation]) -> None:
    """Those of `--expect`. They come before the hunt, which may be long."""
    for entries, what in ((missing, "is no file, and no seed"), (stale, "shows no fault on this compiler")):
        print_lines([f"note: {each.location}: {each.text} {what}" for each in entries], err=True)


def print_findings(
    results: Sequence[FunctionResult], rewrites: Sequence[tuple[str, str] | None], skipped: Sequence[Skipped]
) -> None:
    """Each with its reproducer, so that nothing is lost if no file can be written."""
    for each in skipped[:_MAX_SKIPPED]:
        print_line("skipped", "cyan", str(each.location), each.reason)
    print_lines([f"  … and {len(skipped) - _MAX_SKIPPED} more"] * (len(skipped) > _MAX_SKIPPED))
    for result, rewrite in zip(results, rewrites, strict=True):
        if result.is_expected:
            print_line(result.verdict, "cyan", f"@{result.name} [expected]", result.reason or "")
        elif rewrite:
            print_diagnostic(diagnostic(result, rewrite))
        else:
            notes = [f"at the top of the stack: {result.where}"] * bool(result.where)
            notes += needs_lines(result.faults[0]) if result.witness is None else ()
            headline, *rest = diagnostic(result, None)
            print_diagnostic([headline, "", *code_lines(result.code.strip()), *[""] * bool(notes), *notes, *rest])


def summary_lines(results: Sequence[FunctionResult], counts: Counter[str], seed: int, seconds: float) -> Iterator[str]:
    kinds = Counter(result.kind for result in results if not result.is_expected)
    listed = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
    expected = len(results) - kinds.total()
    yield f"{_counted(kinds.total(), 'root cause')}{listed and ': '}{listed}." + f" {expected} expected." * bool(
        expected
    )
    share = f" ({100 * counts['valid'] // counts['programs']}% valid)" if counts["programs"] else ""
    yield (
        f"Seed {seed} gave {_counted(counts['programs'], 'program')}{share} in {seconds:.0f} s."
        f" The pass changed {counts['changed']:,}, and {counts['checked']:,} were checked."
    )
    if verdicts := ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict]):
        repeats = f" It was spared {counts['passed_over']:,} that show nothing new." * bool(counts["passed_over"])
        yield f"The solver's verdicts: {verdicts}.{repeats}"


def summary_entry(counts: Counter[str], seed: int, seconds: float) -> dict[str, Any]:
    return {
        "seed": seed,
        "seconds": round(seconds, 1),
        **{name: counts[name] for name in _COUNTS if name not in (Verdict.UNCHANGED, Verdict.VACUOUS)},
    }


def why_nothing(counts: Counter[str], skipped: Sequence[Skipped]) -> str:
    if counts["programs"]:
        return "the pass reports an error on every program" if counts["valid"] else "the compiler rejects every program"
    return f"{skipped[0].location}: {skipped[0].reason}" if skipped else "the time was up before the first program"
