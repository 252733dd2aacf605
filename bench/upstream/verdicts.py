"""Whether the catalogue and the compiler say of the entry points what we do."""

from __future__ import annotations

import re
from pathlib import Path

from bench.measuring import heading, row
from bench.upstream.checkout import FILES, Result, is_decided, results_of

_RELEASE = "21"
_CONFORM_TIMEOUT = 30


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


def conformance(mlir_opt: Path, found: dict[str, list[Result]]) -> None:
    heading("File", "Differing", "Decided", "Of those, seen to fire", "Paths run", "Inputs")
    for dialect, file in FILES.items():
        results = results_of("conform", file, "--mlir-opt", mlir_opt, "-j", 2, "--timeout", _CONFORM_TIMEOUT)
        decided = {each["name"] for each in found[dialect] if is_decided(each)}
        fired = sum(each["name"] in decided and each["inputs"]["fired"] > 0 for each in results)
        differing = sum(each["verdict"] == "differing" for each in results)
        reached, paths = (sum(each[name] for each in results) for name in ("paths_reached", "paths"))
        inputs = sum(sum(each["inputs"].values()) for each in results)
        row(file.name, differing, len(decided), fired, f"{reached} of {paths}", inputs)
