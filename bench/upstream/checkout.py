"""A scratch copy of the parts of a checkout that are read. It is a Git repository, so that `--since` can run in it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.measuring import VERIFY

Result = dict[str, Any]
_PARTS = ("mlir/include", "mlir/lib", "cmake/Modules")
_DIALECTS = Path("mlir/lib/Dialect")
ARITH, INDEX = _DIALECTS / "Arith/IR/ArithOps.cpp", _DIALECTS / "Index/IR/IndexOps.cpp"
TENSOR, TOSA = _DIALECTS / "Tensor/IR/TensorOps.cpp", _DIALECTS / "Tosa/IR/TosaCanonicalizations.cpp"
LINALG, TRANSFORMS = _DIALECTS / "Linalg/IR/LinalgOps.cpp", _DIALECTS / "Linalg/Transforms"
FILES = {"arith": ARITH, "index": INDEX, "tensor": TENSOR, "tosa": TOSA, "linalg": LINALG} | {
    name.lower(): _DIALECTS / name / "IR" / f"{name}Ops.cpp"
    for name in ("Math", "Complex", "MemRef", "Vector", "Affine")
}


def _git(*arguments: str) -> None:
    subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=", *arguments], check=True, capture_output=True)


def copy_here(checkout: Path) -> None:
    for part in _PARTS:
        shutil.copytree(checkout / part, part)
    _git("init")
    _git("add", ".")
    _git("commit", "-m", "As released")


@contextmanager
def edited(file: Path, text: str, commits: bool = False) -> Iterator[None]:
    before = file.read_bytes()
    file.write_text(text, encoding="utf-8")
    if commits:
        _git("commit", "-am", "Edited")
    try:
        yield
    finally:
        file.write_bytes(before)
        if commits:
            _git("reset", "HEAD~")


def forget_cache() -> None:
    shutil.rmtree(os.environ["VERIFY_CACHE"], ignore_errors=True)


def results_of(*arguments: object) -> list[Result]:
    done = subprocess.run([VERIFY, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    results: list[Result] = json.loads(done.stdout)["results"]
    return results


def is_decided(result: Result) -> bool:
    return result["verdict"] in ("proved", "refuted") and not result["undecided"]
