"""`verify conform`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard

_COMPILER_TIMEOUT = 10.0


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.dialects
@options.keyword
@options.compiler
@options.workers
@options.timeout(options.DEFAULT_TIMEOUT, "each rule")
@options.shard
@options.as_json
def conform(
    files: tuple[str, ...],
    ops: tuple[str, ...],
    includes: tuple[str, ...],
    keyword: str,
    mlir_opt: str | None,
    workers: int | None,
    timeout: float,
    shard: Shard,
    as_json: bool,
) -> None:
    """Test that rules or C++ do what the real compiler does. Without FILEs, it takes the catalogue."""
    from verify.cli import proving
    from verify.cli.loading import prepared
    from verify.cpp.source.files import SOURCE_SUFFIXES
    from verify.report import conformance as report
    from verify.report import terminal
    from verify.report.json_output import print_json
    from verify.report.status import worst
    from verify.run import conformance
    from verify.run.discovery import catalogue, discover
    from verify.toolchain.compiler import ToolError, find_compiler

    try:
        compiler = find_compiler(mlir_opt, _COMPILER_TIMEOUT)
        release, dialects = compiler.release, compiler.dialects
    except ToolError as error:
        raise options.Failure(str(error)) from None
    how = proving.settings(workers, timeout, no_cache=True)
    rule_files, errors = proving.rule_files(files, (*SOURCE_SUFFIXES, ".py")) if files else (catalogue(), [])
    rule_files, unread = prepared(rule_files, ops, mlir_opt, includes)
    known, unloaded = discover(rule_files, how.workers, how.timeout, on_note=terminal.print_note)
    errors += [*unread, *unloaded]
    errors += proving.without_entry_points(rule_files, known, errors)
    chosen = proving.matching(known, keyword, errors)
    rules = shard.own(chosen)
    with terminal.progress("Comparing", len(rules)) as advance:
        results = [
            *map(conformance.unloaded, shard.own(errors)),
            *conformance.conform(rules, known, compiler, how, bool(files), advance),
        ]
    if as_json:
        print_json((report.conformance_entry(result, release) for result in results), compiler)
    else:
        terminal.print_release(compiler)
        report.print_results(results)
    # One shard may well get only rules that the compiler lacks.
    others = [found for found in chosen if found not in rules and found.root.partition(".")[0] in dialects]
    others_have_work = errors or any(compiler.modelled_as in found.info.releases for found in others)
    if {result.verdict for result in results} == {conformance.Conforms.NOT_APPLICABLE} and not others_have_work:
        raise options.Failure(f"nothing to check: this build of release {release} has none of these rules")
    sys.exit(worst(map(report.conformance_status, results)))
