"""The folds of two projects outside LLVM, checked with the meanings in `examples/`."""

from __future__ import annotations

import json
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

from attrs import frozen

from bench.measuring import heading, row
from bench.upstream.checkout import is_decided, results_of

_EXAMPLES = Path(__file__).parents[2] / "examples"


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
            results = results_of("check", project.file, *meanings, "-I", project.includes, "-j", 2)
        counts, seconds = Counter(each["verdict"] for each in results), time.perf_counter() - start
        decided = sum(map(is_decided, results))
        row(project.file.name, len(results), counts["proved"], counts["refuted"], decided, f"{seconds:.0f} s")
        if saved:
            (saved / f"{project.name}.json").write_text(json.dumps({"results": results}), encoding="utf-8")
