"""`verify opt`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard


@click.command(cls=options.WithFlags)
@click.argument("files", nargs=-1, required=True, metavar="FILE... [-- FLAGS]")
@options.validating
@options.reporting
def opt(
    files: tuple[str, ...],
    flags: list[str],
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
    """Check what the compiler does to each function of some lit tests.

    A FILE may be a folder, bytecode, or - for standard input. Without FLAGS, they come from each file's RUN lines.
    """
    # Bytecode has no RUN lines.
    found = dict(options.files_in(files, (".mlir", ".mlirbc") if flags else (".mlir",)))
    if not found:
        raise options.Failure("nothing to check: no .mlir file there")
    with options.running(mlir_opt, timeout) as compiler:
        from verify.cli import validating
        from verify.cli.suites import Suite
        from verify.prove.problem import Limits
        from verify.run.functions.opt import given_command

        expected, limits = validating.expectations(expect), Limits(max_rank, assume_no)
        settings = validating.settings(workers, timeout, limits, ignored, ops, includes, no_cache, compiler)
        command = given_command(flags, compiler) if flags else None
        reports, share = Suite(found, command, compiler, settings).checked(shard)
        validating.finish(reports, compiler, expected, share, **reporting)
