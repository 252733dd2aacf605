"""How long a hunt takes to find each public miscompile, given only its dialect and its flags."""

from __future__ import annotations

import shlex
import time
import tomllib
from collections.abc import Sequence
from contextlib import closing
from math import inf
from pathlib import Path

from bench.hunts.hour import SETTINGS
from bench.measuring import heading, row
from verify.base.errors import Location
from verify.cli.hunting import schemas_of
from verify.hunt.causes import Cause
from verify.hunt.hunting import Hunt
from verify.hunt.known import ledger_for
from verify.hunt.ledger import Entry
from verify.run.functions.expecting import Expectation
from verify.run.functions.opt import given_command
from verify.toolchain.compiler import Compiler

CASES = Path(__file__).parents[2] / "tests" / "cases" / "wrong"
SECONDS = 120


def _is_of(case: Cause, found: Cause) -> bool:
    """Stricter than a merge. Two faults of one pass on the same ops still look alike, so read what is found."""
    return case.is_same_as(found) and case.rewrite.of_families.removed <= found.rewrite.of_families.removed


def _found(case: Path, dialect: str, flags: Sequence[str], compiler: Compiler, seed: int, folder: Path) -> str:
    """The hunt is told of the case only as `--expect` would tell it, which has no bearing on its programs."""
    test = folder / f"{case.name}.mlir"
    test.write_text(f"// RUN: mlir-opt %s {shlex.join(flags)}\n{(case / 'src.mlir').read_text()}")
    ledger, _ = ledger_for([Expectation(Location(str(test), 1), "", (test.name,), "")], compiler, SETTINGS)
    if not ledger.known:
        return "missed: the case itself is not refuted"
    wanted, ledger.known, start = ledger.known, (), time.monotonic()
    command, schemas = given_command(flags, compiler), schemas_of(compiler, (), ())
    hunt = Hunt(compiler, SETTINGS, schemas, command, {}, [dialect], seed, range(1 << 62), SECONDS, inf)
    with closing(hunt.run(ledger)) as events:
        for event in events:
            if isinstance(event, Entry) and any(_is_of(each, event.best.cause) for each in wanted):
                test.with_suffix(".found").write_text(f"// {event.best.result.reason}\n{event.best.result.code}")
                return f"{time.monotonic() - start:.0f} s"
    return "missed"


def run(mlir_opt: str, folder: Path, seed: int, keyword: str) -> None:
    """`folder` gets each reproducer, to be read beside its case."""
    compiler = Compiler(mlir_opt, SETTINGS.timeout)
    heading("Case", "Dialect", "Found after")
    for case in sorted(CASES.glob(f"*{keyword}*" if keyword else "*")):
        facts = tomllib.loads((case / "case.toml").read_text())
        if facts["observed"].get(compiler.release) == "wrong":
            dialect = facts["op"].partition(".")[0]
            row(case.name, dialect, _found(case, dialect, facts["flags"], compiler, seed, folder))
