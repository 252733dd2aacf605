"""`verify tv`."""

from __future__ import annotations

from typing import Any

import click

from verify.cli import options


@click.command()
@click.argument("source", metavar="SRC.mlir")
@click.argument("target", metavar="TGT.mlir")
@options.validating
@options.reporting
def tv(
    source: str,
    target: str,
    mlir_opt: str | None,
    workers: int | None,
    timeout: float,
    max_rank: int | None,
    ignored: tuple[str, ...],
    expect: str | None,
    **reporting: Any,
) -> None:
    """Check that each function of TGT refines the one of that name in SRC."""
    with options.running(mlir_opt, timeout) as compiler:
        from concurrent.futures import ThreadPoolExecutor

        from verify.cli import validating
        from verify.run.functions.tv import paired, read_file

        expected = validating.expectations(expect)
        with ThreadPoolExecutor(2) as pool:
            reports = list(paired(*pool.map(lambda name: read_file(name, compiler), (source, target))))
        settings = validating.settings(workers, timeout, max_rank, ignored)
        validating.finish(validating.settle(reports, compiler, settings), compiler, expected, **reporting)
