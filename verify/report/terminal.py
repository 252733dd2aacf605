"""Prints to a terminal in colour, and to a pipe as plain text."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from verify.prove.results import Result, Verdict
from verify.report import text
from verify.report.status import OK, status_of

_VERDICT_COLUMN = 12


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that advances the bar."""
    if not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No refresh thread: workers are forked while the bar is up.
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    options = {"redirect_stdout": False, "redirect_stderr": False, "auto_refresh": False, "transient": True}
    with Progress(*columns, console=Console(stderr=True), **options) as bar:  # type: ignore[arg-type]
        task = bar.add_task(description, total=total)
        yield lambda: bar.update(task, advance=1, refresh=True)


def print_line(verdict: str, colour: str, rest: str, width: int = _VERDICT_COLUMN) -> None:
    click.echo(f"{click.style(verdict.ljust(width), fg=colour)}{rest}")


def print_diagnostic(result: Result) -> None:
    headline, *rest = text.diagnostic(result)
    click.echo("\n".join(["", click.style(headline, bold=True), *rest]))


def print_result(result: Result) -> None:
    colour = "red" if status_of(result) != OK else "green" if result.verdict is Verdict.PROVED else "cyan"
    name = f"  without {result.without_guard}" if result.without_guard else result.rule.name
    releases = f" [missing in {', '.join(result.missing_in)}]" if result.missing_in else ""
    outcome = text.outcome(result)
    if result.cross_check:
        outcome += f"; {text.cross_check_text([result.cross_check])}"
    print_line(result.verdict, colour, f"{name}{releases}  {click.style(outcome, dim=True)}")


def print_results(results: Sequence[Result], explain_variants: bool = False) -> None:
    for result in results:
        print_result(result)
    for result in results:
        if (
            status_of(result) != OK
            or (explain_variants and result.counterexample)
            or result.suggestion
            or result.no_suggestion
        ):
            print_diagnostic(result)
    click.echo(f"\n{text.summary(results) or '0 rules.'}")


def print_proof(result: Result) -> None:
    rule, proof = result.rule, result.proof
    click.echo(f"{click.style(rule.name, bold=True)}  {rule.location}\n\n{rule.source}\n")
    if proof is not None:
        click.echo(f"{proof.rewriting_paths} of its {proof.paths} paths rewrite. One of them:\n")
        for formula in proof.formulas:
            lead = {"given": "given", "path": "on this path"}.get(formula.role, f"no {formula.role}")
            click.echo(click.style(f"{lead}: {formula.description}".rstrip(": "), bold=True))
            click.echo("".join(f"    {line}\n" for line in text.formula_lines(formula)), nl=False)
        click.echo()
