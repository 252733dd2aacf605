"""`verify hunt`."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard

_DEFAULT_SECONDS, _MAX_SECONDS = 60, 1e7


@click.command(cls=options.WithFlags)
@click.argument("seeds", nargs=-1, metavar="[SEED...] [-- FLAGS]")
@click.option(
    "--dialect",
    "names",
    multiple=True,
    metavar="NAME",
    help="Generate programs from the ops of this dialect, or take only the seeds that use it. [default: all]",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, _MAX_SECONDS, min_open=True),
    metavar="N",
    help=f"Stop trying new programs after N seconds. [default: {_DEFAULT_SECONDS}, or no limit with --programs]",
)
@click.option("--programs", type=click.IntRange(1), metavar="N", help="Stop after at most N programs.")
@click.option(
    "--seed",
    type=int,
    default=0,
    metavar="N",
    help="The random seed. The same one gives the same programs. [default: 0]",
)
@options.compiler
@options.workers
@options.timeout(5, "each run of the compiler, and each query that confirms a finding")
@options.shard
@options.judging
@options.outputs
def hunt(
    seeds: tuple[str, ...],
    flags: list[str],
    names: tuple[str, ...],
    seconds: float | None,
    programs: int | None,
    seed: int,
    mlir_opt: str | None,
    workers: int | None,
    timeout: float,
    shard: Shard,
    ignored: tuple[str, ...],
    assume_no: frozenset[Need],
    ops: tuple[str, ...],
    includes: tuple[str, ...],
    expect: str | None,
    **outputs: Any,
) -> None:
    """Find a compiler's bugs with generated or mutated programs.

    With no SEED they are made from the schemas of ops, and without FLAGS the pass is --canonicalize.
    A SEED is a lit test or a folder of them. It is mutated, and without FLAGS its RUN lines say what to run.
    """
    found = dict(options.files_in(seeds, (".mlir", ".mlirbc") if flags else (".mlir",)))
    if seeds and not found:
        raise options.Failure("nothing to hunt: no .mlir file there")
    with options.running(mlir_opt, timeout) as compiler:
        from verify.cli import hunting, validating
        from verify.hunt.hunting import Hunt
        from verify.hunt.known import ledger_for, missing_tests
        from verify.prove.problem import Limits
        from verify.report.hunts import print_idle_entries
        from verify.run.functions.opt import given_command

        expected = validating.expectations(expect)
        settings = validating.settings(
            workers, timeout, Limits(None, assume_no), ignored, ops, includes, True, compiler
        )
        schemas = hunting.schemas_of(compiler, ops, includes)
        plan = Hunt(
            compiler,
            settings,
            schemas,
            given_command(flags or ["--canonicalize"], compiler) if flags or not seeds else None,
            hunting.read_seeds(found),
            hunting.chosen_dialects(names, schemas, compiler, bool(seeds)),
            seed,
            range(shard.number - 1, 1 << 62, shard.count),
            seconds or (inf if programs else _DEFAULT_SECONDS),
            programs or inf,
        )
        ledger, stale = ledger_for(expected, compiler, settings)
        print_idle_entries(missing_tests(expected, found), stale)
        hunting.Session(plan, ledger, **outputs).run()
