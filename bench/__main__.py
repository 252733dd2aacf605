"""Prints the tables of `docs/speed.md`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bench import against, catalogue, functions, mlir_tv, scaling, xdsl_smt
from bench.pairs import own_pairs

_NEEDS = {
    "xdsl-smt": "--peer",
    "mlir-tv": "--mlir-tv",
    "against-tv": "--against",
    "against-catalogue": "--against",
    "against-suggest": "--against",
    "catalogue": None,
    "functions": None,
    "scaling": None,
}
"""Each part, with the option that it cannot run without."""
_PROGRAM = click.Path(exists=True, dir_okay=False, executable=True, path_type=Path)


@click.command()
@click.option("--against", "revision", metavar="REV", help="A Git revision of this project to compare with.")
@click.option("--mlir-tv", "validator", type=_PROGRAM, help="The program mlir-tv, to compare with.")
@click.option(
    "--peer",
    "checkout",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of xdsl-smt to compare with. This takes many minutes.",
)
@click.option(
    "--verify-pdl", type=_PROGRAM, help="The peer's tool. [default: in the checkout's .venv or venv, or on the path]"
)
@click.option(
    "--only",
    type=click.Choice(list(_NEEDS)),
    multiple=True,
    help="A part to run. [default: all that the other options allow]",
)
def main(
    revision: str | None, validator: Path | None, checkout: Path | None, verify_pdl: Path | None, only: tuple[str, ...]
) -> None:
    if verify_pdl and not checkout:
        raise click.UsageError("--verify-pdl needs --peer")
    with TemporaryDirectory() as name:
        folder = Path(name)
        parts: dict[str, Callable[[], None]] = {
            "catalogue": lambda: catalogue.run(folder),
            "functions": lambda: functions.run(folder),
            "scaling": lambda: scaling.run(folder),
        }
        if revision:
            # Made first, so that a wrong revision is found before the long parts and not after them.
            sides = against.Sides.copied(revision, folder)
            parts["against-tv"] = lambda: against.tv(sides)
            parts["against-catalogue"] = lambda: against.catalogue(sides)
            parts["against-suggest"] = lambda: against.suggest(sides)
        if validator:
            parts["mlir-tv"] = lambda: mlir_tv.run(validator.absolute(), own_pairs(), folder)
        if checkout:
            parts["xdsl-smt"] = lambda: xdsl_smt.run(checkout, verify_pdl)
        for part in only:
            if part not in parts:
                raise click.UsageError(f"--only {part} needs {_NEEDS[part]}")
        for part in only or [part for part in _NEEDS if part in parts]:
            parts[part]()


main()
