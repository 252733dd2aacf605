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
    max_rank: int | None,
    ignored: tuple[str, ...],
    assume_no: frozenset[Need],
    ops: tuple[str, ...],
    includes: tuple[str, ...],
    expect: str | None,
    shard: Shard,
    **reporting: Any,
) -> None:
    """Check that each function of TGT refines its namesake in SRC.

    Each is text or bytecode, and one may be - for standard input.
    """
    if source == target == "-":
        raise click.UsageError("only one of the files can be standard input")
    with options.running(mlir_opt, timeout) as compiler:
        from concurrent.futures import ThreadPoolExecutor

        from verify.cli import validating
        from verify.cli.shares import Share
        from verify.prove.problem import Limits
        from verify.run.functions.tv import paired, read_file

        expected = validating.expectations(expect)
        with ThreadPoolExecutor(2) as pool:
            reports = list(paired(*pool.map(lambda name: read_file(name, compiler, ignored), (source, target))))
        settings = validating.settings(workers, timeout, Limits(max_rank, assume_no), ignored, ops, includes, compiler)
        settled = validating.settle(shard.own(reports), compiler, settings)
        validating.finish(settled, compiler, expected, Share.of_functions(shard, reports), **reporting)
