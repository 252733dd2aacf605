"""A C++ file of the command, with the tree and the tools that it is read with."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from verify.base.releases import MAIN, MAIN_VERSION, NEWEST_NUMBERED, Release, stand_in
from verify.cpp.source.files import Files
from verify.cpp.source.folders import Folders, absolute, folders_of
from verify.toolchain.companions import find_tablegen, include_folders
from verify.toolchain.compiler import Compiler, ToolError, find_compiler

if TYPE_CHECKING:
    from verify.cpp.source.generated import Ods

_MARK_OF_MLIR = "mlir/IR/OpBase.td"


class CppSource:
    """Nothing is parsed until it is asked for, so that a result from the cache costs little."""

    def __init__(self, shown: str, includes: Sequence[str], mlir_opt: str | None, files: Files) -> None:
        self._first: CppSource | None = None
        self.path, self.shown, self.files = absolute(shown), shown, files
        self._includes, self._mlir_opt = includes, mlir_opt

    def among(self, files: Files) -> CppSource:
        """The same file at another revision."""
        return self.beside(self.shown, files)

    def beside(self, shown: str, files: Files) -> CppSource:
        """Another of the same command. They share a compiler, which is then asked for its version once."""
        other = CppSource(shown, self._includes, self._mlir_opt, files)
        other._first = self
        return other

    @cached_property
    def _compiler(self) -> Compiler | None:
        """C++ is checked without one too, unless the command names it."""
        if self._first:
            return self._first._compiler
        try:
            return find_compiler(self._mlir_opt)
        except ToolError:
            if self._mlir_opt:
                raise
            return None

    @cached_property
    def folders(self) -> Folders:
        """The installed headers are used only by a tree that has no MLIR: those of another release must not mix in."""
        own = folders_of(self.path, self._includes, self.files)
        if self._compiler is None or any(self.files.exists(folder / _MARK_OF_MLIR) for folder in own.includes):
            return own
        programs = [self._compiler.path]
        with suppress(ToolError):
            programs.append(find_tablegen(self._compiler.major_version, self._compiler, is_exact=True))
        return folders_of(self.path, self._includes, self.files, [*map(Path, include_folders(*programs))])

    @cached_property
    def release(self) -> Release:
        """Whose ops it is written against: that of its headers, or else of the compiler."""
        if (version := self.folders.major_version) is not None:
            return stand_in(MAIN if version == MAIN_VERSION else str(version))
        return self._compiler.modelled_as if self._compiler else NEWEST_NUMBERED

    @property
    def tablegen(self) -> str | None:
        with suppress(ToolError):
            return find_tablegen(self.folders.major_version, self._compiler)
        return None

    @property
    def settings(self) -> object:
        """All that it is read with, but for the contents of files."""
        return str(self.path), self.shown, str(Path.cwd()), self.folders, self.release, self.files.revision

    @cached_property
    def ods(self) -> Ods:
        """Raises `BadFile` if the file cannot be read."""
        from verify.cpp.source.generated import Ods
        from verify.cpp.source.tree import Tree

        tree = Tree(self.path, self.shown, self.folders, self.files)
        return Ods(tree, lambda: find_tablegen(self.folders.major_version, self._compiler))
