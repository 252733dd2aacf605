"""`verify opt`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard


class _WithFlags(click.Command):
    """What follows `--` is for the compiler."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["flags"] = args[end + 1 :]
        return rest


def _files(names: Sequence[str], suffixes: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each with whether it was named itself."""
    for name in names:
        if name != "-" and Path(name).is_dir():
            paths = sorted(path for suffix in suffixes for path in Path(name).rglob(f"*{suffix}"))
            yield from ((str(path), False) for path in paths if not path.is_dir())
        else:
            yield name, True


@click.command(cls=_WithFlags)
@click.argument("files", nargs=-1, required=True, metavar="FILE... [-- FLAGS]")
@options.validating
@options.reporting
def opt(
    files: tuple[str, ...],
    flags: list[str],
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
    """Check what the compiler does to each function of some lit tests.

    A FILE may be a folder, bytecode, or - for standard input. Without FLAGS, they come from each file's RUN lines.
    """
    # Bytecode has no RUN lines.
    found = dict(_files(files, (".mlir", ".mlirbc") if flags else (".mlir",)))
    if not found:
        raise options.Failure("nothing to check: no .mlir file there")
    with options.running(mlir_opt, timeout) as compiler:
        from concurrent.futures import ThreadPoolExecutor

        from verify.cli import validating
        from verify.cli.shares import Share
        from verify.prove.problem import Limits
        from verify.run.functions.changes import rechecked
        from verify.run.functions.opt import given_command, run_file

        expected, settings = (
            validating.expectations(expect),
            validating.settings(workers, timeout, Limits(max_rank, assume_no), ignored, ops, includes, compiler),
        )
        command = given_command(flags, compiler) if flags else None
        # To deal out functions, each shard must compile every file. That pays only if the files do not go round.
        deals_files = len(found) >= shard.count
        names = shard.own(list(found)) if deals_files else list(found)
        with ThreadPoolExecutor(settings.workers) as pool:
            by_file = list(pool.map(lambda name: run_file(name, command, compiler, ignored, found[name]), names))
        reports = [report for own in by_file for report in own]
        share = Share.of_files(shard, list(found)) if deals_files else Share.of_functions(shard, reports)
        reports = validating.settle(reports if deals_files else shard.own(reports), compiler, settings)
        reports = rechecked(reports, compiler, lambda again: validating.settle(again, compiler, settings))
        validating.finish(reports, compiler, expected, share, **reporting)
