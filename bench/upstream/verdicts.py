"""How many entry points are decided, and whether the catalogue and the compiler say the same of them."""

from __future__ import annotations

import re
import time
from collections import Counter
from pathlib import Path

from bench.measuring import heading, row
from bench.upstream.checkout import ARITH, INDEX, LINALG, TENSOR, TOSA, Result, is_decided, results_of

_RELEASE = "21"
_FILES = {"arith": ARITH, "index": INDEX, "tensor": TENSOR, "tosa": TOSA, "linalg": LINALG}


def coverage() -> dict[str, list[Result]]:
    """Gives the results of each dialect."""
    heading("File", "Entry points", "With a verdict on every path", "Of those, proved", "Time")
    found = {}
    for dialect, file in _FILES.items():
        start = time.perf_counter()
        results = found[dialect] = results_of("check", file)
        decided = Counter(each["verdict"] for each in results if is_decided(each))
        row(file.name, len(results), decided.total(), decided["proved"], f"{time.perf_counter() - start:.0f} s")
    return found


def _plain(name: str) -> str:
    """As the catalogue names it."""
    return re.sub(r"<.*>|::matchAndRewrite| \(.*|^[a-z]+::", "", name).replace("foldReshapeOp", "ExpandShapeOp::fold")


def agreement(found: dict[str, list[Result]]) -> None:
    """Of the functions that the catalogue has a rule for. The instances of a template count as one."""
    faulty: dict[tuple[str, str], bool] = {}
    for each in results_of("all"):
        key = each["name"].partition(".")[0], _plain(each["upstream"] or "")
        faulty[key] = faulty.get(key, False) or (each["verdict"] == "refuted" and _RELEASE in each["missing_in"])
    heading("Differs", "The catalogue", "The C++")
    compared = 0
    for (dialect, name), has_fault in faulty.items():
        own = [each for each in found.get(dialect, ()) if _plain(each["name"]) == name]
        reasons = [fault["reason"] for each in own for fault in each["faults"]]
        if reasons or (own and all(map(is_decided, own))):
            compared += 1
            if bool(reasons) != has_fault:
                row(f"{dialect}: {name}", "a fault" if has_fault else "no fault", reasons[0] if reasons else "no fault")
    print(f"\n{compared} functions were compared.")


def conformance(mlir_opt: Path) -> None:
    heading("File", "Against the compiler", "Paths run", "Inputs")
    for file in (ARITH, INDEX):
        results = results_of("conform", file, "--mlir-opt", mlir_opt)
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(r["verdict"] for r in results).items())
        reached, paths = (sum(each[name] for each in results) for name in ("paths_reached", "paths"))
        row(file.name, verdicts, f"{reached} of {paths}", sum(sum(each["inputs"].values()) for each in results))
