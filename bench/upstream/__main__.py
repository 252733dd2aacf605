"""Prints the tables of C++ and of lit tests in `docs/reference/measurements.md`."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bench.measuring import program
from bench.upstream import coverage, downstream, fixes, guards, lit_tests, slips, speed, verdicts
from bench.upstream.checkout import ARITH, copy_here

_OF_CPP = ("speed", "verdicts", "guards", "fixes", "slips")
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def _expect(checkout: Path | None, part: Path, project: str, variable: str) -> Path:
    if checkout is None or not (checkout / part).exists():
        raise click.UsageError(f"name a checkout of {project} that has {part}, as in {variable}=PATH")
    return checkout


def _cpp(checkout: Path, mlir_opt: Path | None, parts: Collection[str], save: Path | None, timeout: int) -> None:
    with TemporaryDirectory() as copy, chdir(copy):
        copy_here(checkout)
        if "speed" in parts:
            speed.run()
        if "verdicts" in parts:
            verdicts.agreement(found := coverage.run(save, timeout))
            if mlir_opt:
                verdicts.conformance(mlir_opt, found)
            else:
                print("\n`conform` was not run: it needs --mlir-opt.")
        if "guards" in parts:
            guards.run()
        if "fixes" in parts:
            fixes.run()
        if "slips" in parts:
            slips.run()


@click.command()
@click.argument("checkout", type=_FOLDER, required=False)
@click.option(
    "--mlir-opt", type=click.Path(exists=True, resolve_path=True, path_type=Path), help="The binary of 21.1.8."
)
@click.option("--iree", type=_FOLDER, help="A checkout of IREE.")
@click.option("--circt", type=_FOLDER, help="A checkout of CIRCT.")
@click.option("--stablehlo", type=_FOLDER, help="A checkout of StableHLO.")
@click.option(
    "--only",
    "parts",
    type=click.Choice([*_OF_CPP, "lit", "iree", "downstream", "lowering"]),
    multiple=True,
    help="[default: all that there is a checkout for]",
)
@click.option("--mlir-opt-22", default="mlir-opt-22", metavar="PATH", help="For `lit`.")
@click.option("--iree-opt", default="iree-opt", metavar="PATH", help="For `iree` and `lowering`.")
@click.option(
    "--dialect", "dialects", multiple=True, default=lit_tests.DIALECTS, help="For `lit`: a folder of its tests."
)
@click.option("--timeout", default=coverage.TIMEOUT, metavar="SECONDS", help="For `verdicts`: of each entry point.")
@click.option("--save", type=_FOLDER, help="Keep the results there, as JSON, and the counterexamples of C++.")
def main(
    checkout: Path | None,
    mlir_opt: Path | None,
    iree: Path | None,
    circt: Path | None,
    stablehlo: Path | None,
    parts: tuple[str, ...],
    mlir_opt_22: str,
    iree_opt: str,
    dialects: tuple[str, ...],
    save: Path | None,
    timeout: int,
) -> None:
    named = {downstream.CIRCT: circt, downstream.STABLEHLO: stablehlo}
    projects = {each: _expect(path, each.file, each.name, each.name.upper()) for each, path in named.items() if path}
    others = (*["iree"] * bool(iree), *["downstream"] * bool(projects), *["lowering"] * bool(stablehlo))
    parts = parts or (*((*_OF_CPP, "lit") if checkout or not others else ()), *others)
    # Whatever is missing is said before anything long begins.
    suites = []
    if "lit" in parts:
        tests = _expect(checkout, lit_tests.LLVM_TESTS, "llvm-project", "LLVM") / lit_tests.LLVM_TESTS
        suites.append((tests, dialects, program(mlir_opt_22), save and save / "lit.json"))
    if "iree" in parts:
        tests = _expect(iree, lit_tests.IREE_TESTS, "IREE", "IREE") / lit_tests.IREE_TESTS
        suites.append((tests, (".",), program(iree_opt), save and save / "iree.json"))
    with TemporaryDirectory() as cache:
        os.environ["VERIFY_CACHE"] = str(Path(cache, "cache"))
        if set(parts).intersection(_OF_CPP):
            _cpp(_expect(checkout, ARITH, "llvm-project", "LLVM"), mlir_opt, parts, save, timeout)
        if "downstream" in parts:
            downstream.run(projects, save)
        if "lowering" in parts:
            downstream.lowering(
                _expect(stablehlo, downstream.STABLEHLO.file, "StableHLO", "STABLEHLO"), program(iree_opt)
            )
        for suite in suites:
            lit_tests.run(*suite)


main()
