"""`verify tv`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard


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
    no_cache: bool,
    max_rank: int | None,
    ignored: tuple[str, ...],
    assume_no: frozenset[Need],
    ops: tuple[str, ...],
    includes: tuple[str, ...],
    expect: str | None,
    shard: Shard,
    **reporting: Any,
) -> None:
    """Check that each function of TGT refines the one of the same name in SRC.

    Each is text or bytecode, and one may be - for standard input.
    """
    if source == target == "-":
        raise click.UsageError("only one of the files can be standard input")
    with options.starting(mlir_opt, timeout) as (compiler, wait):
        # Reading needs little of the engine, so the compiler runs while the rest is imported.
        from verify.run.functions.tv import paired, read_files
        from verify.toolchain.background import Background

        files = Background(lambda: list(read_files((source, target), compiler, ignored)))

        from verify.cli import validating
        from verify.cli.shares import Share
        from verify.prove.problem import Limits
        from verify.report import terminal

        wait()
        expected = validating.expectations(expect)
        with terminal.bars("Reading files", "Validating functions") as (reading, checking):
            reading.extend(2)
            reports = list(paired(*files.result()))
            reading.advance(2)
            limits = Limits(max_rank, assume_no)
            settings = validating.settings(workers, timeout, limits, ignored, ops, includes, no_cache, compiler)
            settled = validating.settle(shard.own(reports), compiler, settings, checking)
        validating.finish(settled, compiler, expected, Share.of_functions(shard, reports), **reporting)
