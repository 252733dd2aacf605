"""`verify check`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--since",
    metavar="REV",
    help="Check only the C++ that has changed since that Git revision, and fail only on new faults.",
)
@options.dialects
@options.keyword
@options.compiler
@options.proving
@options.cross_check
@options.max_rank
@options.assume_no
@options.suggest
@options.shard
@options.min_decided
@options.reporting
def check(
    files: tuple[str, ...],
    since: str | None,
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
    shard: Shard,
    **reporting: Any,
) -> None:
    """Check your own folds and patterns: in C++, DRR (.td), PDLL, PDL (.mlir) or Python, which this runs."""
    from verify.cli import proving
    from verify.cli.loading import prepared
    from verify.cpp.source.files import SOURCE_SUFFIXES
    from verify.report import terminal
    from verify.run.discovery import discover

    if not files and since is None:
        raise click.UsageError("Missing argument 'FILE...'.")
    how = proving.settings(workers, timeout, no_cache, cross_check=cross_check, max_rank=max_rank, assume_no=assume_no)
    changes = None if since is None else proving.changes_since(since, files)
    names = changes.files_to_check(files) if changes else files
    known, errors = proving.rule_files(names, (*SOURCE_SUFFIXES, ".py", ".td", ".pdll", ".mlir"))
    named = {file.path.resolve() for file in known}
    known, unread = prepared(known, ops, mlir_opt, includes)
    compiler = next((file.compiler for file in known if file.compiler), None)
    found, unloaded = discover(known, how.workers, how.timeout, how.uses_cache, terminal.print_note)
    errors += [*unread, *unloaded]
    rules = [each for each in found if each.file.path.resolve() in named]
    if changes is None:
        errors += proving.without_entry_points(known, rules, errors)
        results = proving.prove(shard.own(proving.matching(rules, keyword, errors)), how, suggest)
    else:
        results = proving.prove_changes(
            [each for each in rules if keyword in each.info.name], changes, shard, how, suggest
        )
    proving.finish(shard.own(errors) + results, explain=True, compiler=compiler, **reporting)
