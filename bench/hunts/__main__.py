"""Prints the tables of hunts in `docs/reference/measurements.md`."""

from __future__ import annotations

from pathlib import Path

import click

from bench.hunts import hour, recall
from bench.measuring import program

_PARTS = ("recall", "rate", "hour")


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", "parts", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
@click.option("--llvm", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A checkout, for seeds.")
@click.option("--mlir-opt", default="mlir-opt-22", metavar="PATH")
@click.option("--seed", default=0)
@click.option("--minutes", default=60.0, help="For `hour`.")
@click.option("-k", "keyword", default="", metavar="TEXT", help="Only the cases, or hunts, whose name has TEXT.")
def main(
    folder: Path, parts: tuple[str, ...], llvm: Path | None, mlir_opt: str, seed: int, keyword: str, minutes: float
) -> None:
    """FOLDER gets what is found."""
    folder.mkdir(parents=True, exist_ok=True)
    if "recall" in parts:
        recall.run(program(mlir_opt), folder, seed, keyword)
    if "rate" in parts:
        hour.rate(program(mlir_opt), seed)
    if "hour" in parts:
        hour.run(program(mlir_opt), folder, llvm, seed, keyword, minutes)


main()
