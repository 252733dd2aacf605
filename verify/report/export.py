"""Writes counterexamples to a folder, each with a draft of its bug report."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from verify.frontends.functions.results import FunctionResult
from verify.frontends.rules.results import Result
from verify.report.bug_reports import BugReport, blocks_of
from verify.report.drafts import function_report, rule_report
from verify.report.files import report_path, write_file
from verify.report.markdown import text_of
from verify.reproduce.exhibits import Exhibitor
from verify.reproduce.reproducer import file_name, lit_test

MAIN_SUFFIX = ".main.mlir"
_MAX_NAME = 80

R = TypeVar("R", Result, FunctionResult)


def _write(path: Path, test: str, report: BugReport) -> None:
    write_file(path, test)
    write_file(report_path(path), text_of(blocks_of(report)))


def export(results: Sequence[Result], folder: Path) -> list[list[Path]]:
    """For each result, the file of each of its faults. A first fault gets the plain name if it can."""
    paths: list[list[Path]] = [[] for _ in results]
    taken: set[Path] = set()
    for place, number, result in _by_seriousness(results):
        # Rule `a.b` without guard `c` and rule `a.b.c` would share a name.
        first = folder / file_name(result)
        options = (first.with_suffix(f".{n}.mlir") if n > 1 else first for n in count(1))
        taken.add(path := next(option for option in options if option not in taken))
        # In C++ a guard is sought for the first fault alone. That of a rule mends all of them.
        if place and result.suggestion and result.suggestion.before:
            result = evolve(result, suggestion=None)
        test = lit_test(result)
        _write(path, test, rule_report(result, path.name, test))
        paths[number].append(path)
    return paths


def _by_seriousness(results: Sequence[R]) -> list[tuple[int, int, R]]:
    """Each fault as a result of its own, with its place among its result's and the number of that result."""
    faults = (
        (place, number, result.about(fault))
        for number, result in enumerate(results)
        for place, fault in enumerate(result.faults)
    )
    return sorted(faults, key=lambda each: each[:2])


def export_functions(
    results: Sequence[FunctionResult], folder: Path, exhibitor: Exhibitor
) -> list[list[tuple[Path, Path | None]]]:
    """For each fault of each result, the file of its counterexample and the one that has its `main`."""
    paths: list[list[tuple[Path, Path | None]]] = [[] for _ in results]
    taken: set[str] = set()
    faults = _by_seriousness(results)
    rewrites = exhibitor.rewrites([result for _, _, result in faults])
    for (_, number, result), rewrite in zip(faults, rewrites, strict=True):
        names = dict.fromkeys((result.location.file, result.name))
        parts = (Path(name).stem if name == result.location.file else name for name in names)
        first = "-".join(re.sub(r"[^A-Za-z0-9_]+", "_", part)[:_MAX_NAME] for part in parts)
        stem = next(each for n in count(1) if (each := f"{first}.{n}" if n > 1 else first).lower() not in taken)
        taken.add(stem.lower())
        exported, test = exhibitor.export(result), folder / f"{stem}.mlir"
        main = folder / f"{stem}{MAIN_SUFFIX}" if exported.main else test if exported.has_main else None
        _write(test, exported.test, function_report(result, test.name, exported.test, exhibitor.release, rewrite, main))
        if main and exported.main:
            write_file(main, exported.main)
        paths[number].append((test, main))
    return paths
