"""Gives the C++ files of a command their trees."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.base.errors import Location
from verify.cpp.source.files import Files, is_source
from verify.cpp.source.folders import absolute
from verify.frontends.cpp.source import CppSource
from verify.frontends.rules.results import Result
from verify.run.cache.store import digest
from verify.run.loader import RuleFile, file_error, with_companions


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


def _with_included_ops(files: list[RuleFile]) -> list[RuleFile]:
    """The Python files get the ODS of the C++ ones, and each other file gets them as its companions."""
    sources = [file.cpp for file in files if file.cpp and file.is_cpp]
    if sources and any(file.is_python for file in files):
        from verify.cpp.source.included_ops import IncludedOps

        # A file that cannot be read is reported when it is loaded.
        with suppress(BadFile):
            included = IncludedOps([each.ods for each in sources])
            key = digest(included.texts, [each.tablegen for each in sources])
            files = [
                evolve(file, included=included, ods=digest(file.ods, key)) if file.is_python else file for file in files
            ]
    return with_companions(files)


def with_sources(
    known: Sequence[RuleFile], mlir_opt: str | None, includes: Sequence[str]
) -> tuple[list[RuleFile], list[Result]]:
    """Raises `ToolError` if the compiler that is named is not there."""
    ready, errors, first = [], [], None
    for file in known:
        name = file.shown if is_cpp(file) else _includer(file, Files())
        try:
            if name:
                first = first or CppSource(name, includes, mlir_opt, Files())
            ready.append(reading_from(file, first.beside(name, Files())) if name and first else file)
        except BadFile as error:
            errors.append(file_error(Location(file.shown, error.line), str(error)))
    return _with_included_ops(ready), errors
