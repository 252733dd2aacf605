"""Keeps a folder of generated files in step with what should be in it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from verify.report.files import write_file
from verify.report.markdown import NOTICE


def _text(path: Path) -> str | None:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None


def _left_over(folder: Path, wanted: Mapping[str, str]) -> list[Path]:
    """Only what an earlier run wrote. A file of the user's is left alone."""
    marks = {"rules/*.md": NOTICE, "causes/*.md": NOTICE, "counterexamples/*.mlir": "\n// Releases with the fault: "}
    return [
        path
        for pattern, mark in marks.items()
        for path in sorted(folder.glob(pattern))
        if path.relative_to(folder).as_posix() not in wanted and mark in (_text(path) or "")
    ]


def stale_files(folder: Path, wanted: Mapping[str, str]) -> list[Path]:
    differing = [folder / name for name, text in wanted.items() if _text(folder / name) != text]
    return differing + _left_over(folder, wanted)


def write_folder(folder: Path, wanted: Mapping[str, str]) -> None:
    for path in _left_over(folder, wanted):
        path.unlink()
    for name, text in wanted.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_file(folder / name, text)
