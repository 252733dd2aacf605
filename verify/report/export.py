"""Writes counterexamples to a folder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from verify.frontends.functions.results import FunctionResult
from verify.prove.results import Result, Verdict
from verify.report.files import write_file
from verify.reproduce.exhibits import Exhibitor
from verify.reproduce.reproducer import file_name, lit_test

MAIN_SUFFIX = ".main.mlir"
_MAX_NAME = 80


def export(results: Sequence[Result], folder: Path) -> list[Path | None]:
    """For each result, the file of its counterexample."""
    paths: list[Path | None] = []
    for result in results:
        path = None
        if result.counterexample:
            # Rule `a.b` without guard `c` and rule `a.b.c` would share a name.
            first = folder / file_name(result)
            options = (first.with_suffix(f".{n}.mlir") if n > 1 else first for n in count(1))
            path = next(option for option in options if option not in paths)
            write_file(path, lit_test(result))
        paths.append(path)
    return paths


def export_functions(
    results: Sequence[FunctionResult], folder: Path, exhibitor: Exhibitor
) -> list[tuple[Path | None, Path | None]]:
    """For each result, the file of its counterexample and the one that has its `main`."""
    paths: list[tuple[Path | None, Path | None]] = []
    taken: set[str] = set()
    for result in results:
        test = main = None
        if result.verdict is Verdict.REFUTED:
            names = dict.fromkeys((result.location.file, result.name))
            parts = (Path(name).stem if name == result.location.file else name for name in names)
            first = "-".join(re.sub(r"[^A-Za-z0-9_]+", "_", part)[:_MAX_NAME] for part in parts)
            stem = next(each for n in count(1) if (each := f"{first}.{n}" if n > 1 else first).lower() not in taken)
            taken.add(stem.lower())
            exported, test = exhibitor.export(result), folder / f"{stem}.mlir"
            write_file(test, exported.test)
            main = folder / f"{stem}{MAIN_SUFFIX}" if exported.main else test if exported.has_main else None
            if main and exported.main:
                write_file(main, exported.main)
        paths.append((test, main))
    return paths
