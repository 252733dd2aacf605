"""`verify show`."""

from __future__ import annotations

import sys
from difflib import get_close_matches
from typing import Any

import click

from verify.cli import options


@click.command()
@click.argument("rule")
@click.option("--smt2", is_flag=True, help="Print the queries of the proof instead. Each is unsatisfiable.")
@options.proving
@options.cross_check
@options.max_rank
@options.suggest
@options.reporting
def show(
    rule: str,
    smt2: bool,
    workers: int | None,
    timeout: float,
    no_cache: bool,
    cross_check: bool,
    max_rank: int | None,
    suggest: bool,
    **reporting: Any,
) -> None:
    """Show a catalogue rule's formulas, verdicts and counterexamples."""
    from verify.cli import proving
    from verify.report import terminal
    from verify.report.status import status_of, worst
    from verify.run.discovery import catalogue

    if smt2 and (cross_check or any(reporting[name] for name in ("as_json", "export", "junit", "sarif"))):
        raise click.UsageError("--smt2 goes with none of --json, --export, --junit, --sarif and --cross-check")
    how = proving.settings(workers, timeout, no_cache, detailed=True, cross_check=cross_check, max_rank=max_rank)
    rules = {found.info.name: found for found in proving.select(catalogue(), "", how)[0]}
    if rule not in rules:
        close = get_close_matches(rule, rules, n=1) or [name for name in rules if rule in name]
        raise options.Failure(f'no rule "{rule}"; ' + (f'did you mean "{close[0]}"?' if close else "see `verify list`"))
    results = proving.prove([rules[rule]], how, suggest)
    proof = results[0].proof
    if smt2 and proof is not None:
        scripts = [query.script for query in proof.queries]
        click.echo("(reset)\n".join(scripts) or "; every obligation is true by the way its terms are built\n", nl=False)
        sys.exit(worst(map(status_of, results)))
    if not reporting["as_json"]:
        terminal.print_proof(results[0])
    proving.finish(results, explain=True, **reporting)
