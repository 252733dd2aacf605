"""`verify check`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from verify.cli import options


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.keyword
@options.proving
@options.reporting
def check(files: tuple[str, ...], keyword: str, workers: int | None, timeout: float, **reporting: Any) -> None:
    """Check your own rules, in Python files. This runs the files."""
    from verify.cli import proving
    from verify.rewrite.rule import Location
    from verify.run.loader import RuleFile, file_error

    how = proving.settings(workers, timeout)
    python = [RuleFile(Path(file), file) for file in files if file.endswith(".py")]
    errors = [file_error(Location(file, 1), "a rule file ends in .py") for file in files if not file.endswith(".py")]
    rules, unloaded = proving.select(python, keyword, how) if python else ([], [])
    proving.finish(errors + unloaded + proving.prove(rules, how), explain=True, **reporting)
