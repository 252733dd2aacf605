"""`verify show`."""

from __future__ import annotations

import sys
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.run.checking import Settings
    from verify.run.discovery import Found


def _of_the_catalogue(name: str, how: Settings) -> Found:
    from verify.cli import proving
    from verify.run.discovery import catalogue

    rules = {found.info.name: found for found in proving.select(catalogue(), "", how)[0]}
    if name not in rules:
        close = get_close_matches(name, rules, n=1) or [each for each in rules if name in each]
        raise options.Failure(f'no rule "{name}"; ' + (f'did you mean "{close[0]}"?' if close else "see `verify list`"))
    return rules[name]


@click.command()
@click.argument("subjects", nargs=-1, required=True, metavar="RULE|FILE...")
@click.option("--smt2", is_flag=True, help="Print the queries of the proof instead. Each is unsatisfiable.")
@options.dialects
@options.keyword
@options.compiler
@options.proving
@options.cross_check
@options.max_rank
@options.assume_no
@options.suggest
@options.reporting
def show(
    subjects: tuple[str, ...],
    smt2: bool,
    ops: tuple[str, ...],
    includes: tuple[str, ...],
    keyword: str,
    mlir_opt: str | None,
    workers: int | None,
    timeout: float,
    no_cache: bool,
    cross_check: bool,
    max_rank: int | None,
    assume_no: frozenset[Need],
    suggest: bool,
    **reporting: Any,
) -> None:
    """Show why a rule of the catalogue holds, or each rule, pattern or C++ entry point in some files."""
    from verify.cli import proving
    from verify.cli.loading import SUFFIXES, rules_in
    from verify.frontends.rules.results import Detail, Result
    from verify.prove.results import Verdict
    from verify.report.shown_proof import print_proof
    from verify.report.status import status_of, worst

    if smt2 and (cross_check or any(reporting[name] for name in ("as_json", "export", "junit", "sarif"))):
        raise click.UsageError("--smt2 goes with none of --json, --export, --junit, --sarif and --cross-check")
    detail = Detail.QUERIES if smt2 or reporting["as_json"] else Detail.ARGUMENT
    how = proving.settings(workers, timeout, no_cache, detail, cross_check, max_rank, assume_no)
    if len(subjects) == 1 and Path(subjects[0]).suffix.lower() not in SUFFIXES:
        rules, errors, compiler = [_of_the_catalogue(subjects[0], how)], list[Result](), None
    else:
        rules, errors, compiler = rules_in(subjects, ops, mlir_opt, includes, how)
    results = errors + proving.prove(proving.matching(rules, keyword, errors), how, suggest)
    own = [result for result in results[len(errors) :] if result.without_guard is None]
    if smt2 and not errors and all(result.verdict is Verdict.PROVED for result in own):
        scripts = [query.script for result in own for query in result.queries]
        click.echo("(reset)\n".join(scripts) or "; every obligation is true by the way its terms are built\n", nl=False)
        sys.exit(worst(map(status_of, results)))
    for result in () if reporting["as_json"] else own:
        print_proof(result)
    proving.finish(results, explain=True, compiler=compiler, **reporting)
