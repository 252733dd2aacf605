"""Prints the tables of `docs/cpp.md`."""

from __future__ import annotations

import os
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bench.upstream import fixes, slips, speed, verdicts
from bench.upstream.checkout import ARITH, copy_here

_PARTS = ("speed", "verdicts", "fixes", "slips", "conform")


@click.command()
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option(
    "--mlir-opt", type=click.Path(exists=True, resolve_path=True, path_type=Path), help="The binary of 21.1.8."
)
@click.option("--only", "parts", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
def main(checkout: Path, mlir_opt: Path | None, parts: tuple[str, ...]) -> None:
    if not (checkout / ARITH).is_file():
        raise click.UsageError(f"{checkout} has no {ARITH}; name a checkout of llvm-project, as in LLVM=PATH")
    with TemporaryDirectory() as copy, TemporaryDirectory() as cache, chdir(copy):
        os.environ["VERIFY_CACHE"] = str(Path(cache, "cache"))
        copy_here(checkout)
        if "speed" in parts:
            speed.run()
        if "verdicts" in parts:
            verdicts.agreement(verdicts.coverage())
        if "fixes" in parts:
            fixes.run()
        if "slips" in parts:
            slips.run()
        if "conform" in parts:
            verdicts.conformance(mlir_opt) if mlir_opt else print("\n`conform` was not run: it needs --mlir-opt.")


main()
