"""Writes counterexamples to a folder."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from verify.prove.results import Result
from verify.run.reproducer import file_name, lit_test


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
            path.write_text(lit_test(result), encoding="utf-8")
        paths.append(path)
    return paths
