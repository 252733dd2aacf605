"""Gives the C++ files of a command their trees."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.base.errors import Location
from verify.cpp.source.files import Files, is_source
from verify.cpp.source.folders import absolute
from verify.frontends.cpp.source import CppSource
from verify.frontends.rules.results import Result
from verify.run.cache.store import digest
from verify.run.loader import RuleFile, file_error


def is_cpp(file: RuleFile) -> bool:
    return is_source(file.path)


def reading_from(file: RuleFile, source: CppSource) -> RuleFile:
    return evolve(file, cpp=source, transcript=digest(file.transcript, source.settings, source.tablegen))


def _includer(file: RuleFile, files: Files) -> str | None:
    """The source beside a DRR file that includes what is generated from it, and so has its helpers."""
    include = re.compile(rf'#\s*include\s*"(.*/)?{re.escape(file.path.stem)}(\.cpp|\.h)?\.inc"'.encode())
    beside = files.sources_in(absolute(file.path).parent) if file.path.suffix == ".td" and file.patterns else []
    names = (path.name for path in beside if include.search(files.contents(path) or b""))
    return next((str(Path(file.shown).with_name(name)) for name in names), None)


def with_sources(
    known: Sequence[RuleFile], mlir_opt: str | None, includes: Sequence[str]
) -> tuple[list[RuleFile], list[Result]]:
    """Raises `ToolError` if the compiler that is named is not there."""
    ready, errors, companions = [], [], tuple(file for file in known if file.is_python)
    for file in known:
        name = file.shown if is_cpp(file) else _includer(file, Files())
        try:
            own = name and reading_from(file, CppSource(name, includes, mlir_opt, Files()))
            ready.append(evolve(own, companions=companions) if own else file)
        except BadFile as error:
            errors.append(file_error(Location(file.shown, error.line), str(error)))
    return ready, errors
