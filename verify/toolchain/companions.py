"""Finds the tools and headers of the compiler's own release. A bare `llvm-tblgen` on the path may be years older."""

from __future__ import annotations

import shutil
from pathlib import Path

from verify.toolchain.compiler import Compiler, ToolError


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
