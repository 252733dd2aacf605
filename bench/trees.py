"""Copies of the project that run apart from the installed one: of the working tree, or of a Git revision."""

from __future__ import annotations

import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import mkdtemp

from bench.measuring import measured, program

ROOT = Path(__file__).parents[1]
VERIFY_HERE = (sys.executable, "-m", "verify")
"""It runs the copy in the current folder, and that finds the catalogue beside itself."""
_PARTS = ("verify", "encodings")


def _ready(tree: Path) -> Path:
    with chdir(tree):
        measured(sys.executable, "-m", "compileall", "-q", "verify", runs=1)
        found = measured(sys.executable, "-c", "import verify; print(verify.__path__[0])", runs=1).output.strip()
    # With PYTHONSAFEPATH, for one, the installed project would be measured in the place of each copy.
    if Path(found).resolve() != (tree / "verify").resolve():
        sys.exit(f"in {tree}, Python imports {found} and not the copy")
    return tree


def working_copy(folder: Path) -> Path:
    """A new folder in `folder`. Edits to the project during a long run do not reach it."""
    tree = Path(mkdtemp(dir=folder))
    for part in _PARTS:
        shutil.copytree(ROOT / part, tree / part)
    return _ready(tree)


def extracted(revision: str, folder: Path) -> Path:
    """A new folder in `folder`."""
    tree = Path(mkdtemp(dir=folder))
    archive = tree / "revision.zip"
    measured(program("git"), "-C", ROOT, "archive", "-o", archive, "--end-of-options", revision, *_PARTS, runs=1)
    shutil.unpack_archive(archive, tree)
    return _ready(tree)
