"""The folds of two projects outside LLVM, checked with the meanings in `examples/`."""

from __future__ import annotations

import json
import subprocess
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from bench.measuring import heading, row
from bench.upstream.checkout import is_decided, results_of

_EXAMPLES = Path(__file__).parents[2] / "examples"
_NATIVE = """
from verify.api import native

@native("hlo::isValidQuantizedDimension")
def is_valid_quantized_dimension(type_):
    return True
"""
"""`tv` reads no C++, and the functions have no quantized type."""


@frozen
class Project:
    name: str
    file: Path
    includes: str


CIRCT = Project("circt", Path("lib/Dialect/Comb/CombFolds.cpp"), "include")
STABLEHLO = Project(
    "stablehlo", Path("stablehlo/transforms/optimization/StablehloAggressiveSimplificationPatterns.td"), "."
)


def run(checkouts: dict[Project, Path], saved: Path | None) -> None:
    heading("File", "Entry points", "Proved", "Refuted", "With a verdict on every path", "Time")
    for project, checkout in checkouts.items():
        meanings, start = sorted((_EXAMPLES / project.name).glob("*.py")), time.perf_counter()
        with chdir(checkout):
            results = results_of("check", project.file, *meanings, "-I", project.includes, "-j", 2, "--timeout", 20)
        counts, seconds = Counter(each["verdict"] for each in results), time.perf_counter() - start
        decided = sum(map(is_decided, results))
        row(project.file.name, len(results), counts["proved"], counts["refuted"], decided, f"{seconds:.0f} s")
        if saved:
            (saved / f"{project.name}.json").write_text(json.dumps({"results": results}), encoding="utf-8")


def lowering(checkout: Path, iree_opt: str) -> None:
    """Whether what IREE lowers each op of StableHLO to refines its meaning."""
    folder = _EXAMPLES / STABLEHLO.name
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name, flag in (("before", "--mlir-print-op-generic"), ("after", "--iree-stablehlo-to-iree-input")):
            subprocess.run([iree_opt, folder / "lowering.mlir", flag, "-o", f"{name}.mlir"], check=True)
        options: list[object] = ["--ops", checkout / STABLEHLO.file, "-I", checkout]
        for meanings in folder.glob("*.py"):
            Path(meanings.name).write_text(meanings.read_text(encoding="utf-8") + _NATIVE, encoding="utf-8")
            options += ["--ops", meanings.name]
        results = results_of("tv", "before.mlir", "after.mlir", *options)
    heading("Lowered by IREE", "Verdict", "Reason")
    for each in (own for own in results if own["verdict"] != "proved"):
        row(each["name"], each["verdict"], each["reason"])
    print(f"\n{sum(each['verdict'] == 'proved' for each in results)} of {len(results)} functions are proved.")
