"""Instruments each module that a rule file imports, wherever it lies, and keeps it from the other rule files."""

from __future__ import annotations

import ast
import runpy
import sys
import zipimport
from collections.abc import Sequence
from importlib import _bootstrap_external
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, find_spec
from itertools import accumulate
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from verify.base.errors import RuleError
from verify.frontends.python.checks import Checks
from verify.frontends.python.instrumenting import CHECKS, instrumented
from verify.frontends.python.watchdog import unwatched
from verify.smt.terms.refusals import acts_for_rule, is_rule_code, outward_from, suspended

ACTS_FOR_RULES = True

_ENGINE = ("verify", "attr", "attrs", "cvc5", "mpmath", "sympy", "tree_sitter", "tree_sitter_cpp", "z3")
_TRUSTED = {
    **dict.fromkeys(sys.stdlib_module_names, Path(ast.__file__).parent),
    **{spec.name: Path(spec.origin).parent for spec in map(find_spec, _ENGINE) if spec and spec.origin},
}
"""The packages that the engine shares with the rules, and so stay as they are. A helper may have the name of one."""


class _LeavingNoBytecode(SourceFileLoader):
    def set_data(self, *args: Any, **options: Any) -> None:
        pass


class Helpers:
    """The modules and the search path of one rule file. Those of one file at a time are in `sys`."""

    _active: ClassVar[Helpers | None] = None
    _usual_path: ClassVar[list[str]] = []

    def __init__(self, folder: Path, shown: Path) -> None:
        self.checks = Checks(self)
        self._folder, self._shown = folder.resolve(), shown
        self._names: set[str] = set()
        self._modules: dict[str, ModuleType] = {}
        """While another file's are in `sys`."""
        self._path: list[str] | None = None

    def activate(self) -> None:
        if (other := Helpers._active) is self:
            return
        if other is None:
            Helpers._usual_path = sys.path.copy()
            # Each of Python's ways to run a file ends in a call to `exec` from one of these.
            for module in (_bootstrap_external, runpy, zipimport):
                vars(module)["exec"] = _execute_module
        else:
            other._withdraw()
        Helpers._active = self
        sys.modules.update(self._modules)
        sys.path[:] = self._path or Helpers._usual_path
        # Last, so that a helper shadows nothing.
        sys.meta_path.append(self)

    def _withdraw(self) -> None:
        self._modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        self._path = sys.path.copy()
        sys.meta_path.remove(self)

    def modules(self) -> list[ModuleType]:
        return [sys.modules[name] for name in sorted(self._names) if name in sys.modules]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = None if path else PathFinder.find_spec(name, [str(self._folder)])
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _LeavingNoBytecode(name, spec.origin)
        return spec

    def own(self, name: str) -> None:
        """With its parents, which run no code if they have no `__init__.py`."""
        self._names.update(accumulate(name.split("."), "{}.{}".format))

    def execute(self, path: str, names: dict[str, Any]) -> None:
        """Always from the source, since cached bytecode has not been instrumented."""
        name, loader = names["__name__"], names.get("__loader__")
        origin = getattr(names.get("__spec__"), "name", name)
        source = loader.get_source(origin) if loader else decode_source(Path(path).read_bytes())
        if source is None:
            raise RuleError(f"the module {name} has no source, so it cannot be checked")
        is_beside = Path(path).is_relative_to(self._folder)
        self.checks.adopt(names, str(self._shown / Path(path).relative_to(self._folder)) if is_beside else path)
        if getattr(sys.modules.get(name), "__dict__", None) is names or name not in sys.modules:
            self.own(name)
        with unwatched():
            code = instrumented(ast.parse(source, path), path)
        try:
            with suspended():
                exec(code, names)
        finally:
            self.activate()
            self._share_if_compiled(name)

    def _share_if_compiled(self, package: str) -> None:
        """A process can load an extension module only once, so all files get the same copy of its package."""
        parts = [name for name in sys.modules if name.startswith(f"{package}.")] if "." not in package else []
        if any(isinstance(getattr(sys.modules[name], "__loader__", None), ExtensionFileLoader) for name in parts):
            self._names.difference_update(parts, [package])


def _package(names: dict[str, Any]) -> str:
    return str(names.get("__name__")).partition(".")[0]


def _is_trusted(path: str, names: dict[str, Any]) -> bool:
    folder = _TRUSTED.get(_package(names))
    return folder is not None and Path(path).is_relative_to(folder)


def _importer() -> Helpers | None:
    """Those of the rule code that has asked for the module, if any has."""
    for frame in outward_from(sys._getframe()):
        if is_rule_code(frame):
            helpers: Helpers = frame.f_globals[CHECKS].imports
            return helpers
        if not acts_for_rule(frame) and _package(frame.f_globals) not in sys.stdlib_module_names:
            break
    return None


def _execute_module(code: CodeType, names: dict[str, Any]) -> None:
    if _is_trusted(code.co_filename, names) or (helpers := _importer()) is None:
        exec(code, names)
    else:
        helpers.execute(code.co_filename, names)
