"""A folder of entries, one file each."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from verify.run.cache.records import decoded, encoded
from verify.run.files import write_whole
from verify.smt.solvers.solver import solver_version

_KEPT_ENGINES = 4
_LIBRARIES = ("sympy", "cvc5")


def digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


def _installed(library: str) -> list[str]:
    """Its version is in the name of a folder beside it. Asking `importlib.metadata` takes ten times as long."""
    spec = find_spec(library)
    found = Path(spec.origin).parents[1].glob(f"{library}*-info") if spec and spec.origin else ()
    return sorted(path.name for path in found)


@cache
def _engine() -> str:
    package = Path(__file__).parents[2]
    sources = sorted(
        path
        for path in (*package.rglob("*.py"), *package.rglob("*.json"), *package.rglob("*.h"))
        if path.relative_to(package).parts[0] != "catalogue"
    )
    texts = [(path.relative_to(package).as_posix(), sha256(path.read_bytes()).digest()) for path in sources]
    return digest(texts, sys.version, solver_version(), [*map(_installed, _LIBRARIES)])


def _home() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("VERIFY_CACHE") or Path(base, "mlir-fold-verify"))


class Store:
    """The cache of this version of the engine. An entry that cannot be read counts as absent."""

    def __init__(self, is_used: bool) -> None:
        self._folder = _home() / _engine() if is_used else None

    def get(self, key: str | None) -> Any:
        if key is None or self._folder is None:
            return None
        try:
            check, _, text = (self._folder / key).read_text(encoding="ascii").partition("\n")
            return decoded(json.loads(text)) if check == digest(key, text) else None
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return None

    def put(self, key: str | None, value: object) -> None:
        if key is None or self._folder is None:
            return
        text = json.dumps(encoded(value))
        with suppress(OSError):
            if not self._folder.is_dir():
                self._folder.mkdir(parents=True, exist_ok=True)
                _forget_old_engines(self._folder.parent)
            write_whole(self._folder / key, f"{digest(key, text)}\n{text}")


def _forget_old_engines(home: Path) -> None:
    folders = (path for path in home.iterdir() if re.fullmatch("[0-9a-f]{64}", path.name))
    for folder in sorted(folders, key=lambda path: path.stat().st_mtime)[:-_KEPT_ENGINES]:
        shutil.rmtree(folder, ignore_errors=True)
