"""`verify check` beside xdsl-smt's `verify-pdl`, on that project's own arith patterns."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

from bench.measuring import VERIFY, attempted, heading, measured, one_core, row

_PATTERNS = Path("tests", "arith-canonicalization-mlir")
_TIMEOUT = 150.0


class _Rejected(Exception):
    pass


def _ours(*files: Path) -> tuple[float, str]:
    cost = measured(VERIFY, "check", *files, "-j", 1, "--no-cache", "--json", statuses=range(4))
    results = json.loads(cost.output)["results"]
    for result in results:
        if result["verdict"] in ("error", "unsupported"):
            raise _Rejected(f"`verify`: {result['reason']}")
    counts = Counter(result["verdict"] for result in results)
    return cost.seconds, ", ".join(f"{count} {verdict}" for verdict, count in counts.items())


def _theirs(tool: Path, file: Path, timeout: float) -> tuple[float, str]:
    # It runs the `z3` on the path, and its own is installed beside it.
    environment = os.environ | {"PATH": os.pathsep.join([str(tool.parent), *os.get_exec_path()])}
    cost = attempted(tool, "-opt", "-max-bitwidth=64", file, timeout=timeout, environment=environment)
    if cost.status is None:
        return timeout, "out of time"
    if cost.status:
        raise _Rejected(f"`verify-pdl` exits with {cost.status}")
    return cost.seconds, cost.output.strip().rpartition("\n")[2].lower()


def _tool(peer: Path, given: Path | None) -> Path:
    places = [given] if given else [peer / ".venv/bin/verify-pdl", peer / "venv/bin/verify-pdl", Path("verify-pdl")]
    for found in filter(None, map(shutil.which, places)):
        return Path(found).absolute()
    sys.exit(f"cannot run {' or '.join(map(str, places))}; name the peer's verify-pdl with --verify-pdl")


def run(peer: Path, verify_pdl: Path | None = None, timeout: float = _TIMEOUT) -> None:
    """`peer` is a checkout. Ours is the median of three runs, and theirs one run."""
    files = sorted((peer / _PATTERNS).glob("*.mlir"))
    if not files:
        sys.exit(f"{peer} is no checkout of xdsl-smt: it has no {_PATTERNS}/*.mlir")
    tool, times, left_out = _tool(peer, verify_pdl), {}, []

    def compare(title: str, ours: tuple[float, str], theirs: tuple[float, str]) -> None:
        cells = (f"{seconds:.2f} s ({outcome})" for seconds, outcome in (ours, theirs))
        row(title, *cells, f"{theirs[0] / ours[0]:.1f}")

    heading("File", "`verify check`", "`verify-pdl`", "Times faster")
    with one_core():
        for file in files:
            try:
                ours, theirs = _ours(file), _theirs(tool, file, timeout)
            except _Rejected as why:
                left_out.append(f"Left out: {file.name} ({why})")
            else:
                times[file] = theirs[0]
                compare(file.name, ours, theirs)
        if times:
            compare(f"all {len(times)}, ours in one call", _ours(*times), (sum(times.values()), "the sum"))
    print("", *left_out, sep="\n")
