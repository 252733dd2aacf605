"""Finds the tools and headers of the compiler's own release. A bare `llvm-tblgen` on the path may be years older."""

from __future__ import annotations

import shutil
from contextlib import suppress
from pathlib import Path

from verify.toolchain.compiler import Compiler, ToolError, newest_versioned

_TABLEGEN = "llvm-tblgen"


def _home(program: str) -> Path:
    return Path(program).resolve().parent


def find_companion(compiler: Compiler, name: str) -> str:
    home, versioned = _home(compiler.path), f"{name}-{compiler.major_version}"
    path = shutil.which(name, path=home) or shutil.which(versioned)
    if path is None:
        raise ToolError(f"no {name} in {home}, and no {versioned} on the path; install it, or use --mlir-opt")
    return path


def include_folders(*programs: str) -> list[str]:
    """Where the headers that were installed or built with these programs are."""
    folders = (_home(program).parent / "include" for program in programs)
    return list(dict.fromkeys(str(folder) for folder in folders if (folder / "mlir").is_dir()))


def find_tablegen(version: int | None, compiler: Compiler | None, is_exact: bool = False) -> str:
    """For the ODS of a source tree of that release. A newer TableGen reads it too."""
    with suppress(ToolError):
        if compiler is not None and (is_exact or compiler.major_version >= (version or 0)):
            return find_companion(compiler, _TABLEGEN)
    path = None if is_exact else newest_versioned(_TABLEGEN) or shutil.which(_TABLEGEN)
    if path is None:
        raise ToolError(f"no {_TABLEGEN} beside the compiler or on the path; install it, or use --mlir-opt")
    return path
