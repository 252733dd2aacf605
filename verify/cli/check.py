"""`verify check`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.dialects
@options.keyword
@options.compiler
@options.proving
@options.cross_check
@options.max_rank
@options.assume_no
@options.suggest
@options.shard
@options.reporting
def check(
    files: tuple[str, ...],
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
    """Check your own rules, in Python, DRR (.td), PDLL or PDL (.mlir). This runs the Python files."""
    from verify.cli import proving
    from verify.run.discovery import discover

    how = proving.settings(workers, timeout, no_cache, cross_check=cross_check, max_rank=max_rank, assume_no=assume_no)
    known, errors = proving.rule_files(files, (".py", ".td", ".pdll", ".mlir"))
    named, compiler = {file.path.resolve() for file in known}, None
    defining, misnamed = proving.rule_files(ops, (".py", ".td"))
    known, ods = [*known, *(file for file in defining if file.is_python)], [f for f in defining if not f.is_python]
    errors += misnamed
    if ods or not all(file.is_python for file in known):
        from verify.run.pattern_files import with_patterns

        known, unread = with_patterns(known, mlir_opt, includes, ods)
        errors += unread
        compiler = next((file.compiler for file in known if file.compiler), None)
    found, unloaded = discover(known, how.workers, how.timeout, how.uses_cache)
    errors += unloaded
    rules = proving.matching([each for each in found if each.file.path.resolve() in named], keyword, errors)
    results = shard.own(errors) + proving.prove(shard.own(rules), how, suggest)
    proving.finish(results, explain=True, compiler=compiler, **reporting)
