"""Prints the tables of `docs/speed.md`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bench import catalogue, functions, peer, scaling

_PARTS: dict[str, Callable[[Path], None]] = {
    "catalogue": catalogue.run,
    "functions": functions.run,
    "scaling": scaling.run,
}


@click.command()
@click.option(
    "--peer",
    "checkout",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of xdsl-smt to compare with. This takes many minutes.",
)
@click.option(
    "--verify-pdl",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The peer's tool. [default: in the checkout's .venv or venv, or on the path]",
)
@click.option("--only", "parts", type=click.Choice(list(_PARTS)), multiple=True, default=list(_PARTS))
def main(checkout: Path | None, verify_pdl: Path | None, parts: tuple[str, ...]) -> None:
    if verify_pdl and not checkout:
        raise click.UsageError("--verify-pdl needs --peer")
    if checkout:
        peer.run(checkout, verify_pdl)
    with TemporaryDirectory() as folder:
        for part in parts:
            _PARTS[part](Path(folder))


main()
