"""How much `verify opt` decides of a real compiler's own tests, and at what cost."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from bench.measuring import VERIFY, heading, measured, row
from bench.upstream.checkout import Result, forget_cache

LLVM_TESTS = Path("mlir/test/Dialect")
DIALECTS = (
    *("Affine", "Arith", "Complex", "ControlFlow", "Index", "Linalg"),
    *("Math", "MemRef", "SCF", "Tensor", "Tosa", "Vector"),
)
IREE_TESTS = Path("compiler/src/iree/compiler/GlobalOptimization/test")
_TIMEOUT, _WORKERS = 10, 2
_DECIDED = ("proved", "refuted", "vacuous")
_MAX_BLOCKERS = 20


def _file(result: Result) -> Path:
    return Path(result["location"].rpartition(":")[0])


def _share(title: str, results: Sequence[Result]) -> None:
    counts = Counter(each["verdict"] for each in results if each["changed"])
    decided, total = sum(counts[verdict] for verdict in _DECIDED), counts.total()
    share = f"{decided} ({decided * 1000 // total / 10:g}%)" if total else 0
    row(title, total, share, *(counts[verdict] for verdict in (*_DECIDED, "unknown", "unsupported", "error")))


def run(root: Path, folders: Sequence[str], compiler: str, saved: Path | None) -> None:
    """`folders` are in `root`. The JSON of the first run is written to `saved`."""
    command = VERIFY, "opt", *folders, "--mlir-opt", compiler, "--timeout", _TIMEOUT, "-j", _WORKERS, "--json"
    forget_cache()
    with chdir(root):
        costs = {title: measured(*command, runs=1, statuses=(0, 1, 2, 3)) for title in ("cold", "again")}
    if not costs["cold"].output.startswith("{"):
        raise SystemExit(costs["cold"].output)
    if saved:
        saved.write_text(costs["cold"].output, encoding="utf-8")
    report, _ = json.JSONDecoder().raw_decode(costs["cold"].output)
    results = report["results"]
    heading(f"Under {Path(compiler).name}", "Changed", "Decided", *_DECIDED, "unknown", "unsupported", "error")
    for folder in folders if len(folders) > 1 else ():
        _share(folder, [each for each in results if _file(each).is_relative_to(folder)])
    if canonicalizing := [each for each in results if "canonicalize" in _file(each).name]:
        _share("files named `*canonicalize*`", canonicalizing)
    _share("all", results)
    heading(f"With {_WORKERS} workers and `--timeout {_TIMEOUT}`", "Time", "Peak memory of all processes")
    for title, cost in costs.items():
        row(title, f"{cost.seconds:.0f} s", f"{cost.all_megabytes:.0f} MB")
    heading("Blocker", "Functions")
    for each in report["summary"]["blockers"][:_MAX_BLOCKERS]:
        row(each["name"], each["count"])
    heading("Refuted", "Flags", "Fault")
    for each in results:
        if each["verdict"] == "refuted":
            cells = f"{each['location']} @{each['name']}", f"`{each['flags']}`", f"{each['kind']}: {each['reason']}"
            row(*(cell.replace("|", "\\|") for cell in cells))
