"""Imports the modules beside a rule file, with the checks and repairs that the rule file itself gets."""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from verify.ir.errors import RuleError
from verify.rewrite.rule import Location
from verify.run.lint import REPAIRS, objections, repaired

_INSTALLED = (Path(__file__).resolve().parents[1], Path(ast.__file__).resolve().parent)
"""This package and the standard library, which may well lie below a rule file."""


class RejectedHelper(RuleError):
    def __init__(self, location: Location, objection: str) -> None:
        super().__init__(f"{location}: {objection}")
        self.location, self.objection = location, objection


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, shown: str) -> None:
        super().__init__(name, path)
        self._shown = shown

    def get_code(self, fullname: str) -> CodeType:
        """Always from the source, since cached bytecode has not been repaired."""
        tree = ast.parse(self.get_data(self.path), self._shown)
        for line, message in objections(tree):
            raise RejectedHelper(Location(self._shown, line), message)
        return compile(repaired(*tree.body), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        prepare(module)
        super().exec_module(module)


class _Finder:
    """It stays in place after a file has loaded, since a rule may import while it runs."""

    def __init__(self) -> None:
        self.folders: dict[Path, Path] = {}
        """Each as locations give it. The latest comes first."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        usual = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, usual), None)
        # Last, so that a helper shadows nothing.
        if spec is None and path is None:
            spec = PathFinder.find_spec(name, list(map(str, self.folders)))
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader) and (shown := self._shown(spec.origin)):
            spec.loader = _Loader(name, spec.origin, shown)
        return spec

    def _shown(self, origin: str) -> str | None:
        """None if the file is no helper. One that is a link to elsewhere still counts."""
        for path in (Path(origin).absolute(), Path(origin).resolve()):
            for folder, shown in self.folders.items():
                if path.is_relative_to(folder) and not any(map(path.resolve().is_relative_to, _INSTALLED)):
                    inner = path.relative_to(folder)
                    return None if {"site-packages", "dist-packages"} & set(inner.parts) else str(shown / inner)
        return None


_finder = _Finder()


def prepare(module: ModuleType) -> None:
    """For a rule file or a helper that is about to run. Its imports seek the latest folder first, whenever they run."""
    folder, shown = next(iter(_finder.folders.items()))

    def own_import(*args: Any, **options: Any) -> ModuleType:
        if next(iter(_finder.folders)) != folder:
            import_helpers_from(folder, shown)
        return builtins.__import__(*args, **options)

    vars(module).update(REPAIRS, __builtins__=vars(builtins) | {"__import__": own_import})


def import_helpers_from(folder: Path, shown: Path) -> None:
    """Forgets the helpers of earlier files, since another folder may have its own under the same name."""
    for name, module in list(sys.modules.items()):
        if isinstance(getattr(module, "__loader__", None), _Loader):
            del sys.modules[name]
    latest = {folder.resolve(): shown}
    _finder.folders = latest | _finder.folders | latest
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
