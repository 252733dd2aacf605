"""`verify docs`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from verify.cli import options


@click.command()
@click.option("--check", "only_check", is_flag=True, help="Write nothing, and fail if the pages are stale.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="proofs",
    metavar="DIR",
    help="The folder of the pages. [default: proofs]",
)
@options.proving
def docs(only_check: bool, output: Path, workers: int | None, timeout: float, no_cache: bool) -> None:
    """Write the proof pages of the catalogue."""
    from verify.cli import proving
    from verify.report.folder import stale_files, write_folder
    from verify.report.pages import proof_pages
    from verify.report.status import FAILED, OK, status_of
    from verify.report.terminal import print_lines
    from verify.run.discovery import catalogue

    how = proving.settings(workers, timeout, no_cache, detailed=True)
    rules, errors = proving.select(catalogue(), "", how)
    results = errors + proving.prove(rules, how)
    if any(status_of(result) != OK for result in results):
        proving.finish(results)
    pages = proof_pages(results)
    if not only_check:
        with options.writing(output):
            write_folder(output, pages)
        print_lines([f"Wrote {len(pages)} files to {output}"])
    elif stale := stale_files(output, pages):
        print_lines([*(f"{path}: stale" for path in stale), "Run `verify docs` to bring them up to date."])
        sys.exit(FAILED)
    else:
        print_lines([f"{output} is up to date"])
