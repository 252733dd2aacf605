"""Prints to a terminal in colour, and to a pipe as plain text. Whatever a user wrote is escaped here."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from verify.frontends.rules.results import Result
from verify.prove.results import Change, Verdict
from verify.report import text
from verify.report.status import OK, UNDECIDED, status_of
from verify.report.tally import Tally
from verify.reproduce.escaping import printable
from verify.toolchain.compiler import Compiler

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_VERDICT_COLUMN = 12
_CHANGE_COLOURS = {Change.NEW: "red", Change.KEPT: "cyan", Change.FIXED: "green"}


class Bar:
    """One row of a display of progress. Without a display it shows nothing."""

    def __init__(self, display: Progress | None, description: str) -> None:
        self._display, self._description, self._total = display, description, 0
        self._task: TaskID | None = None

    def extend(self, steps: int) -> None:
        """There is that much more to do. It is not shown until there is something."""
        self._total += steps
        if self._display and self._task is not None:
            self._display.update(self._task, total=self._total, refresh=True)
        elif self._display and steps:
            self._task = self._display.add_task(self._description, total=self._total)

    def advance(self, steps: int = 1) -> None:
        if self._display and self._task is not None:
            self._display.update(self._task, advance=steps, refresh=True)


@contextmanager
def bars(*descriptions: str) -> Iterator[list[Bar]]:
    if not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield [Bar(None, each) for each in descriptions]
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No refresh thread: workers are forked while the bar is up.
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    options = {"redirect_stdout": False, "redirect_stderr": False, "auto_refresh": False, "transient": True}
    with Progress(*columns, console=Console(stderr=True), **options) as display:  # type: ignore[arg-type]
        yield [Bar(display, each) for each in descriptions]


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that advances the bar."""
    with bars(description) as [bar]:
        bar.extend(total)
        yield bar.advance


def print_lines(lines: Iterable[str], bold: bool = False, err: bool = False) -> None:
    """Each stays one line, whatever it holds."""
    for line in map(printable, lines):
        click.echo(click.style(line, bold=True) if bold else line, err=err)


def print_line(verdict: str, colour: str, subject: str, outcome: str = "", width: int = _VERDICT_COLUMN) -> None:
    rest = outcome and f"  {click.style(printable(outcome), dim=True)}"
    click.echo(f"{click.style(printable(verdict).ljust(width), fg=colour)}{printable(subject)}{rest}")


def print_diagnostic(lines: Sequence[str]) -> None:
    """The first line is the headline."""
    print_lines([""])
    print_lines(lines[:1], bold=True)
    print_lines(lines[1:])


def print_note(note: str) -> None:
    print_lines([f"note: {note}"], err=True)


def judge_share(tally: Tally, minimum: float | None, as_json: bool) -> int:
    """The exit status that `--min-decided` gives. It says why, if that is not 0."""
    shortfall = tally.shortfall(minimum)
    print_lines([f"Only {shortfall}."] * bool(shortfall), bold=True, err=as_json)
    return UNDECIDED if shortfall else OK


def print_release(compiler: Compiler) -> None:
    stands_in = f", which has no model; {compiler.modelled_as} stands in" * (compiler.modelled_as != compiler.release)
    print_lines([f"{compiler.path} is release {compiler.release}{stands_in}"])


def print_stand_in(compiler: Compiler) -> None:
    """For the commands that otherwise do not mention their compiler."""
    if compiler.modelled_as != compiler.release:
        print_release(compiler)


def print_result(result: Result) -> None:
    colour = "red" if status_of(result) != OK else "green" if result.verdict is Verdict.PROVED else "cyan"
    name = f"  without {result.without_guard}" if result.without_guard else result.rule.name
    releases = f" [missing in {', '.join(result.missing_in)}]" if result.missing_in else ""
    outcome = text.outcome(result)
    if result.cross_check:
        outcome += f"; {text.cross_check_text([result.cross_check])}"
    print_line(result.verdict, colour, name + releases, outcome)
    for fault in (*result.faults, *result.fixed):
        if fault.change:
            print_line(f"  {fault.change}", _CHANGE_COLOURS[fault.change], str(fault.site), text.fault_summary(fault))


def print_results(results: Sequence[Result], explain_variants: bool = False) -> None:
    for result in results:
        print_result(result)
    for result in results:
        if (
            status_of(result) != OK
            or (explain_variants and any(each.change is not Change.KEPT for each in result.faults))
            or result.suggestion
            or result.no_suggestion
        ):
            print_diagnostic(text.diagnostic(result))
    print_lines(text.unreached_lines(results))
    print_lines(["", text.summary(results) or "Nothing to check."])
