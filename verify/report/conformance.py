"""Prints how rules compare with the real compiler."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from textwrap import indent

import click

from verify.report.status import OK, conformance_status
from verify.report.terminal import print_line
from verify.run.comparing import Match
from verify.run.conformance import Conformance, Conforms

_VERDICT_COLUMN = 16


def _outcome(result: Conformance) -> str:
    if not result.inputs:
        return result.reason or ""
    counts = ", ".join(f"{result.inputs[match]} {match}" for match in Match if match in result.inputs)
    coverage = f"{result.paths_reached} of {result.paths} paths; inputs: {counts}"
    return f"{result.reason}; {coverage}" if result.reason else coverage


def _print_diagnostic(result: Conformance) -> None:
    about = "" if result.rule.name == result.location.file else f" in {result.rule.name}"
    kind = "difference" if result.difference else result.verdict
    click.secho(f"\n{result.location}: {kind}{about}: {result.reason}", bold=True)
    if found := result.difference:
        parts = {"on": found.input, "the rule gives": found.predicted, "the compiler gives": found.actual}
        for lead, text in parts.items():
            if text:
                click.echo(f"{lead}\n{indent(text.rstrip(), '  ')}")


def print_results(results: Sequence[Conformance]) -> None:
    for result in results:
        passing = "green" if result.verdict is Conforms.AGREEING else "cyan"
        line = f"{result.rule.name}  {click.style(_outcome(result), dim=True)}"
        print_line(result.verdict, passing if conformance_status(result) == OK else "red", line, _VERDICT_COLUMN)
    for result in results:
        if conformance_status(result) != OK:
            _print_diagnostic(result)
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Conforms if counts[verdict])
    click.echo(f"\n{len(results)} rule{'s' * (len(results) != 1)}: {verdicts}.")
