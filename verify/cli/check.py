"""`verify check`."""

from __future__ import annotations

from typing import Any

import click

from verify.cli import options


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.keyword
@options.proving
@options.cross_check
@options.max_rank
@options.reporting
def check(
    files: tuple[str, ...],
    keyword: str,
    workers: int | None,
    timeout: float,
    cross_check: bool,
    max_rank: int | None,
    **reporting: Any,
) -> None:
    """Check your own rules, in Python files. This runs the files."""
    from verify.cli import proving

    how = proving.settings(workers, timeout, cross_check=cross_check, max_rank=max_rank)
    python, errors = proving.rule_files(files)
    rules, unloaded = proving.select(python, keyword, how) if python else ([], [])
    proving.finish(errors + unloaded + proving.prove(rules, how), explain=True, **reporting)
